// A codec for each kind of type in <samestep/full.h>. Nothing of another form gets past them.
import { call, type Codec, guard, NativeObject } from "./calls.js";
import { FormError, within } from "./errors.js";
import { heap, readPointer, readText, reserve, reserveBytes, reserveText, wasm, writePointer } from "./memory.js";
import { bytesOf, numberOf, rawOf, type Real, type Writable } from "./values.js";

type Raw = number | bigint;
const storages = {
  i8: [1, "i", (at) => heap().getUint8(at), (at, raw) => heap().setUint8(at, raw as number)],
  i16: [2, "i", (at) => heap().getUint16(at, true), (at, raw) => heap().setUint16(at, raw as number, true)],
  i32: [4, "i", (at) => heap().getInt32(at, true), (at, raw) => heap().setInt32(at, raw as number, true)],
  i64: [8, "j", (at) => heap().getBigInt64(at, true), (at, raw) => heap().setBigInt64(at, raw as bigint, true)],
  f32: [4, "f", (at) => heap().getFloat32(at, true), (at, raw) => heap().setFloat32(at, raw as number, true)],
  f64: [8, "d", (at) => heap().getFloat64(at, true), (at, raw) => heap().setFloat64(at, raw as number, true)],
} satisfies Record<string, [size: number, letter: string, (at: number) => Raw, (at: number, raw: Raw) => void]>;

function scalar(storage: keyof typeof storages, to: (value: unknown) => Raw, from: (raw: Raw) => unknown): Codec {
  const [size, letter, get, set] = storages[storage];
  return { size, align: size, write: (at, value) => set(at, to(value)), read: (at) => from(get(at)), direct: { letter, to, from } };
}

function refuse(problem: string): never {
  throw new FormError(problem);
}

const whole = (least: number, most: number) => (value: unknown): number =>
  Number.isInteger(value) && (value as number) >= least && (value as number) <= most ? (value as number) : refuse(`must be a whole number from ${least} to ${most}`);
const count = whole(0, Number.MAX_SAFE_INTEGER);
const unsigned = (raw: Raw): bigint => BigInt.asUintN(64, raw as bigint);
const bits = (value: unknown): bigint => (typeof value !== "bigint" ? BigInt(count(value)) : unsigned(value) === value ? value : refuse("must be from 0 to 2⁶⁴ - 1"));

export const Bool = scalar("i32", (value) => (typeof value === "boolean" ? Number(value) : refuse("must be true or false")), Boolean);
export const Uint8 = scalar("i8", whole(0, 255), Number);
export const Uint16 = scalar("i16", whole(0, 65535), Number);
export const Int32 = scalar("i32", whole(-(2 ** 31), 2 ** 31 - 1), Number);
/** A mask that was made with `~` or `<<` may be negative. */
export const Uint32 = scalar("i32", whole(-(2 ** 31), 2 ** 32 - 1), (raw) => (raw as number) >>> 0);
export const Size = Uint32;
export const Uint64 = scalar("i64", bits, (raw) => Number(unsigned(raw)));
export const Address = Uint64;
export const Bits = scalar("i64", bits, unsigned);
export const Hash = scalar(
  "i64",
  (value) => (typeof value === "string" && /^[\da-f]{1,16}$/i.test(value) ? BigInt(`0x${value}`) : refuse("must be up to 16 hex digits")),
  (raw) => unsigned(raw).toString(16).padStart(16, "0"),
);
export const Handle = scalar("i64", (value) => (typeof value === "bigint" ? value : value === undefined ? 0n : refuse("must be a handle")), (raw) => unsigned(raw) || undefined);
export const Double = scalar("f64", numberOf, Number);
export const Single = scalar("f32", numberOf, Number);
export const Fixed = scalar("i64", rawOf, BigInt);
export const Text = scalar(
  "i32",
  (value) => (typeof value === "string" && !value.includes("\0") ? reserveText(value) : refuse("must be text without a NUL")),
  (raw) => readText((raw as number) >>> 0),
);

export const enumeration = (names: string[]): Codec =>
  scalar("i32", (value) => (names.includes(value as string) ? names.indexOf(value as string) : refuse(`must be one of ${names.join(", ")}`)), (raw) => names[raw as number]);

/** Text and objects are pointers already, and may be null as they are. */
const pointers = new Set([Text]);

export function object(kind: string): Codec {
  const codec = scalar("i32", (value) => NativeObject.addressOf(value, kind), () => undefined);
  pointers.add(codec);
  return codec;
}

export function optional(item: Codec): Codec {
  const to = (value: unknown): Raw => {
    if (value === undefined || value === null) return 0;
    const at = reserve(item.size);
    item.write(at, value);
    return pointers.has(item) ? readPointer(at) : at;
  };
  return scalar("i32", to, (raw) => (raw === 0 ? undefined : pointers.has(item) ? item.direct?.from(raw) : item.read((raw as number) >>> 0)));
}

const isList = (value: unknown): value is ArrayLike<unknown> => typeof value === "object" && value !== null && "length" in value && typeof value.length === "number";

/** Of a list of `size` numbers, or of an object with `x`, `y` and so on. */
export function componentOf(vector: unknown, place: number, size: number): Real {
  const component = isList(vector) ? vector.length === size && vector[place] : (vector as Record<string, unknown> | undefined)?.["xyzw"[place]];
  if (component === undefined || component === false) refuse(`must be ${size} numbers, or have ${size === 3 ? "x, y and z" : "x, y, z and w"}`);
  return component as Real;
}

function vector(item: Codec, size: number): Codec {
  return {
    size: 8 * size,
    align: 8,
    write(at, value) {
      for (let i = 0; i < size; i++) item.write(at + 8 * i, componentOf(value, i, size));
    },
    read(at, into = []) {
      for (let i = 0; i < size; i++) (into as Writable)[i] = heap().getFloat64(at + 8 * i, true);
      return into;
    },
  };
}
export const [Vec3, Quat, FixedVec3, FixedQuat] = [vector(Double, 3), vector(Double, 4), vector(Fixed, 3), vector(Fixed, 4)];

function writeItems(item: Codec, at: number, items: ArrayLike<unknown>): void {
  let i = 0;
  try {
    for (; i < items.length; i++) item.write(at + i * item.size, items[i]);
  } catch (error) {
    throw within(`[${i}]`, error);
  }
}
const readItems = (item: Codec, at: number, length: number): unknown[] => Array.from({ length }, (_, i) => item.read(at + i * item.size));

export const array = (item: Codec, length: number): Codec => ({
  size: item.size * length,
  align: item.align,
  write: (at, value) => writeItems(item, at, isList(value) && value.length === length ? value : refuse(`must be ${length} numbers`)),
  read: (at) => readItems(item, at, length),
});

function writeSpan(at: number, data: number, size: number): void {
  writePointer(at, data);
  writePointer(at + 4, size);
}

export const list = (item: Codec): Codec => ({
  size: 8,
  align: 4,
  write(at, value) {
    if (!isList(value)) refuse("must be a list");
    const data = reserve(item.size * value.length);
    writeItems(item, data, value);
    writeSpan(at, data, value.length);
  },
  read: (at) => readItems(item, readPointer(at), readPointer(at + 4)),
});

export const Bytes: Codec = {
  size: 8,
  align: 4,
  write(at, value) {
    const bytes = bytesOf(value);
    writeSpan(at, reserveBytes(bytes), bytes.length);
  },
  read: (at) => wasm.HEAPU8.slice(readPointer(at), readPointer(at) + readPointer(at + 4)),
};

/** `init` is the function that fills in the defaults. */
export function struct(init: `_${string}`, members: Record<string, Codec>): Codec {
  const fields = new Map<string, { codec: Codec; offset: number }>();
  let [size, align] = [0, 1];
  for (const [name, codec] of Object.entries(members)) {
    const offset = Math.ceil(size / codec.align) * codec.align;
    fields.set(name, { codec, offset });
    [size, align] = [offset + codec.size, Math.max(align, codec.align)];
  }
  return {
    size: Math.ceil(size / align) * align,
    align,
    write(at, value) {
      if (typeof value !== "object" || value === null || Array.isArray(value)) refuse("must be an object");
      wasm[init](at);
      for (const name in value) {
        const [field, member] = [fields.get(name), (value as Record<string, unknown>)[name]];
        if (!field) throw new FormError(`is not one of ${[...fields.keys()].join(", ")}`, name);
        try {
          if (member !== undefined) field.codec.write(at + field.offset, member);
        } catch (error) {
          throw within(name, error);
        }
      }
    },
    read(at) {
      const value: Record<string, unknown> = {};
      for (const [name, { codec, offset }] of fields) value[name] = codec.read(at + offset);
      return value;
    },
  };
}

/** The functions that the engine has been given, with the number of its holds on each. */
const held = new Map<number, { action: (...values: unknown[]) => unknown; holds: number }>();
let [lastId, holder] = [0, 0];

function hold(id: number, change: number): void {
  const entry = held.get(id);
  if (entry && (entry.holds += change) === 0) held.delete(id);
}

/** With `changes`, what the function does to its one argument counts. */
export function callback(parameters: Codec[], result: Codec | undefined, changes: boolean): Codec {
  const answer = (id: number, ...raws: Raw[]): number =>
    guard(() => {
      const address = (place: number): number => (raws[place] as number) >>> 0;
      const values = parameters.map((codec, i) => (codec.direct ? codec.direct.from(raws[i]) : codec.read(address(i))));
      const returned = held.get(id)?.action(...values);
      if (changes) parameters[0].write(address(0), values[0]);
      call(() => result?.write(address(parameters.length), returned), Number);
    });
  const signature = `ii${parameters.map(({ direct }) => direct?.letter ?? "i").join("")}${result ? "i" : ""}`;
  let entry = 0;
  return {
    size: 12,
    align: 4,
    write(at, action) {
      if (typeof action !== "function") refuse("must be a function");
      held.set(++lastId, { action: action as () => unknown, holds: 0 });
      writeSpan(at, (entry ||= wasm.addFunction(answer, signature)), lastId);
      writePointer(at + 8, (holder ||= wasm.addFunction(hold, "vii")));
    },
    read: () => undefined,
  };
}
