// Describing the game's own state, so that it has the bytes and the hash that the same fields have in C++ and C#.
// docs/replay-format.md has the encoding.
import { FormError, within } from "./errors.js";
import { type Body, Fixed, FixedQuat, FixedVec3 } from "./generated/api.js";
import { Random } from "./random.js";
import { numberOf, rawOf } from "./values.js";

export class Writer {
  readonly bytes: number[] = [];

  varint(value: bigint | number): void {
    let rest = BigInt(value);
    for (; rest > 127n; rest >>= 7n) this.bytes.push(Number(rest & 127n) | 128);
    this.bytes.push(Number(rest));
  }
  raw(bytes: Iterable<number>): void { for (const byte of bytes) this.bytes.push(byte); }
  text(text: string): void {
    const bytes = new TextEncoder().encode(text);
    this.varint(bytes.length);
    this.raw(bytes);
  }
}

export class Reader {
  private at = 0;
  constructor(private readonly bytes: Uint8Array) {}

  varint(): bigint {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = this.bytes[this.at++];
      value |= BigInt(byte & 127) << shift;
      if (!(byte > 127)) return value;
    }
  }
  raw(size: number): Uint8Array { return this.bytes.slice(this.at, (this.at += size)); }
}

/** The type of one value in the game's state. */
export interface Field<T> {
  describe(layout: Writer): void;
  save(out: Writer, value: T): void;
  /** An object or a list is changed in place, so that references to it hold. */
  load(from: Reader, present: T | undefined): T;
}
export type FieldsOf<T> = { [Name in keyof T]?: Field<T[Name]> };

enum Layout { Unsigned = 1, Signed, Fixed, Double, Text = 6, List = 8, Array, Record, Optional }

const simple = <T>(type: Layout, save: Field<T>["save"], load: (from: Reader) => T): Field<T> => ({ describe: (layout) => layout.varint(type), save, load });
const eightBytes = (write: (view: DataView) => void): Uint8Array => {
  const bytes = new Uint8Array(8);
  write(new DataView(bytes.buffer));
  return bytes;
};
function wholeOf(value: number | bigint, least: number): bigint {
  if ((typeof value === "bigint" || Number.isSafeInteger(value)) && value >= least) return BigInt(value);
  throw new FormError(`must be a whole number${least === 0 ? " that is not negative" : ""}, but is ${String(value)}`);
}

const uint64 = simple<bigint>(Layout.Unsigned, (out, value) => out.varint(BigInt.asUintN(64, wholeOf(value, 0))), (from) => from.varint());
const uint = simple<number>(Layout.Unsigned, (out, value) => out.varint(wholeOf(value, 0)), (from) => Number(from.varint()));
const fixed = simple<Fixed>(
  Layout.Fixed,
  (out, value) => out.raw(eightBytes((view) => view.setBigInt64(0, rawOf(value), true))),
  (from) => Fixed.fromRaw(new DataView(from.raw(8).buffer).getBigInt64(0, true)),
);

/** An object with these fields. `make` gives a new one, for the item of a list. */
function record<T extends object>(members: FieldsOf<T>, make = (): T => ({}) as T): Field<T> {
  const entries = Object.entries(members) as [keyof T & string, Field<T[keyof T & string]>][];
  return {
    describe(layout) {
      layout.varint(Layout.Record);
      for (const [name, field] of entries) {
        layout.text(name);
        field.describe(layout);
      }
      layout.text("");
    },
    save(out, value) {
      for (const [name, field] of entries) {
        try {
          field.save(out, value[name]);
        } catch (error) {
          throw within(name, error);
        }
      }
    },
    load(from, present = make()) {
      for (const [name, field] of entries) present[name] = field.load(from, present[name]);
      return present;
    },
  };
}

/** A value that is stored as another, and is made anew when it is loaded. */
const mapped = <T, Stored>(field: Field<Stored>, to: (value: T) => Stored, back: (stored: Stored) => T): Field<T> => ({
  describe: (layout) => field.describe(layout),
  save: (out, value) => field.save(out, to(value)),
  load: (from) => back(field.load(from, undefined)),
});

/** A list of any length, or with `size` of just that many. */
function list<T>(item: Field<T>, size?: number): Field<T[]> {
  return {
    describe(layout) {
      layout.varint(size === undefined ? Layout.List : Layout.Array);
      if (size !== undefined) layout.varint(size);
      item.describe(layout);
    },
    save(out, items) {
      if (size === undefined) out.varint(items.length);
      else if (items.length !== size) throw new FormError(`must have ${size} items`);
      for (const each of items) item.save(out, each);
    },
    load(from, present = []) {
      present.length = size ?? Number(from.varint());
      for (let i = 0; i < present.length; i++) present[i] = item.load(from, present[i]);
      return present;
    },
  };
}

function optional<T>(item: Field<T>): Field<T | undefined> {
  return {
    describe(layout) {
      layout.varint(Layout.Optional);
      item.describe(layout);
    },
    save(out, value) {
      out.varint(Number(value !== undefined));
      if (value !== undefined) item.save(out, value);
    },
    load: (from, present) => (from.varint() ? item.load(from, present) : undefined),
  };
}

const handle = <T extends bigint | undefined>(): Field<T> =>
  mapped(
    record<{ index: bigint; generation: bigint }>({ index: uint64, generation: uint64 }),
    (value: T) => ({ index: (value ?? 0n) & 0xffffffffn, generation: (value ?? 0n) >> 32n }),
    ({ index, generation }) => (((generation << 32n) | index) || undefined) as T,
  );

/** The types that `World.addState` takes. */
export const fields = {
  int: simple<number>(
    Layout.Signed,
    (out, value) => out.varint((wholeOf(value, -Infinity) << 1n) ^ (value < 0 ? -1n : 0n)),
    (from) => ((coded) => Number((coded >> 1n) ^ -(coded & 1n)))(from.varint()),
  ),
  uint,
  uint64,
  bool: mapped(uint, (value: boolean) => Number(value), Boolean),
  fixed,
  float: simple<number>(Layout.Double, (out, value) => out.raw(eightBytes((view) => view.setFloat64(0, numberOf(value), true))), (from) => new DataView(from.raw(8).buffer).getFloat64(0, true)),
  text: simple<string>(Layout.Text, (out, value) => out.text(value), (from) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(from.raw(Number(from.varint())))),
  fixedVec3: mapped(record<FixedVec3>({ x: fixed, y: fixed, z: fixed }), (value: FixedVec3) => value, (value) => FixedVec3.from(value)),
  fixedQuat: mapped(record<FixedQuat>({ x: fixed, y: fixed, z: fixed, w: fixed }), (value: FixedQuat) => value, (value) => FixedQuat.from(value)),
  random: record<Random>({ state: uint64 }, () => new Random()),
  body: handle<Body>(),
  /** Of a joint, a vehicle or anything else. */
  handle,
  record,
  list,
  optional,
};
