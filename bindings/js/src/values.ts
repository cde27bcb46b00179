// The forms in which a program may give numbers, vectors and bytes.
import { FormError } from "./errors.js";

/** What a `Fixed` is made of. */
export class FixedValue {
  /** `raw` is the value times 2³². */
  constructor(readonly raw: bigint) {}

  /** Exact within ±2,000,000, and so for all that a world takes. */
  toNumber(): number { return Number(this.raw) / 2 ** 32; }
  /** So that `<` and `>` compare two. */
  valueOf(): number { return this.toNumber(); }
  toString(): string { return String(this.toNumber()); }
  equals(other: Real): boolean { return this.raw === rawOf(other); }
}

export type Real = number | FixedValue;
export type Vec3Like = ArrayLike<Real> | { readonly x: Real; readonly y: Real; readonly z: Real };
export type QuatLike = ArrayLike<Real> | { readonly x: Real; readonly y: Real; readonly z: Real; readonly w: Real };
export type BytesLike = ArrayBufferLike | ArrayBufferView | readonly number[];
/** An array to read a vector into, so that nothing is allocated. */
export type Writable = number[] | Float32Array | Float64Array;

export function numberOf(value: unknown): number {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (value instanceof FixedValue) return value.toNumber();
  throw new FormError("must be a finite number");
}

/** Rounds as C++ does: to nearest, and a half away from zero. */
export function rawOf(value: unknown): bigint {
  if (value instanceof FixedValue) return value.raw;
  const number = numberOf(value);
  const size = Math.abs(number) < 2 ** 31 ? BigInt(Math.round(Math.abs(number) * 2 ** 32)) : 2n ** 63n - 1n;
  return number < 0 ? -size : size;
}

const isByte = (value: unknown): boolean => typeof value === "number" && (value & 255) === value;

export function bytesOf(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (Array.isArray(value) && value.every(isByte)) return Uint8Array.from(value);
  // By its tag, since one from another realm is no instance of ours.
  if (Object.prototype.toString.call(value).endsWith("ArrayBuffer]")) return new Uint8Array(value as ArrayBuffer);
  throw new FormError("must be bytes: a typed array, a DataView or an ArrayBuffer");
}

/** As `JSON.stringify`, but it takes all the forms above, and each number keeps the bits that a call would give it. */
export function toJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" || value instanceof FixedValue) {
    // Only half way between two `Fixed` can the shortest decimal round otherwise than the double.
    const number = numberOf(value);
    return Math.abs(number * 2 ** 33) % 2 === 1 ? number.toFixed(33) : String(number);
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value as unknown[], toJson).join()}]`;
  if ("x" in value && "y" in value && "z" in value) return toJson([value.x, value.y, value.z, ...("w" in value ? [value.w] : [])]);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${toJson(member)}`).join()}}`;
}
