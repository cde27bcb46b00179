import { Fixed } from "./generated/api.js";
import { SamestepError } from "./errors.js";

const wrapped = (value: bigint): bigint => BigInt.asUintN(64, value);

/** SplitMix64, with the same numbers as in C++. Register it with the game's state. */
export class Random {
  state: bigint;

  constructor(seed: bigint | number = 0) {
    this.state = wrapped(BigInt(seed));
  }

  /** 64 bits. */
  next(): bigint {
    let bits = (this.state = wrapped(this.state + 0x9e3779b97f4a7c15n));
    bits = wrapped((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = wrapped((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  }

  /** A whole number from 0 to `count` - 1. */
  below(count: number): number {
    if (!Number.isSafeInteger(count) || count < 1) throw new SamestepError("invalidArgument", "count: must be a whole number above zero");
    if (count === 1) return 0;
    const unused = BigInt(64 - (count - 1).toString(2).length);
    for (;;) {
      const value = Number(this.next() >> unused);
      if (value < count) return value;
    }
  }

  /** A whole number, with both ends included. */
  between(low: number, high: number): number { return low + this.below(high - low + 1); }

  /** From `low` up to `high`. */
  uniformFixed(low: Fixed | number = 0, high: Fixed | number = 1): Fixed {
    const [from, to] = [low, high].map((end) => (typeof end === "number" ? Fixed.from(end) : end));
    return from.add(to.sub(from).mul(Fixed.fromRaw(this.next() >> 32n))).min(to);
  }

  uniformFloat(low = 0, high = 1): number { return Math.min(low + (high - low) * (Number(this.next() >> 11n) / 2 ** 53), high); }
}
