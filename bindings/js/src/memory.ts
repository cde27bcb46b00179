// Calling the C interface. The offsets in this package are those of samestep.h's structs in 32-bit WebAssembly.
import createEngine, { type Engine } from "./engine.mjs";
import { type Body, errorCodes, eventTypes, type Joint, type MatchEvent, type Quat, SamestepError, type Vec3 } from "./types.js";

let loaded: Engine | undefined;
let loading: Promise<Engine> | undefined;

/** Compiles the WebAssembly. Wait for it once, before anything else. */
export async function init(): Promise<void> {
  loaded = await (loading ??= createEngine());
}

/** @internal */
export function engine(): Engine {
  if (loaded === undefined) throw new SamestepError("wrongMoment", "call and await init() first");
  return loaded;
}

/** @internal Text, bytes and lists of doubles go by pointer to a copy, and `undefined` is null. */
export type Argument = number | bigint | boolean | string | readonly number[] | ArrayBufferView | undefined;

/** @internal Reads a struct. Memory may move when it grows, so nothing here keeps a view. */
export class Struct {
  constructor(readonly address: number) {}

  private get view(): DataView {
    return new DataView(engine().HEAPU8.buffer, this.address);
  }
  int(at = 0): number { return this.view.getInt32(at, true); }
  pointer(at = 0): number { return this.view.getUint32(at, true); }
  long(at = 0): bigint { return this.view.getBigUint64(at, true); }
  double(at = 0): number { return this.view.getFloat64(at, true); }
  vec3(at: number): Vec3 { return [this.double(at), this.double(at + 8), this.double(at + 16)]; }
  quat(at: number): Quat { return [...this.vec3(at), this.double(at + 24)]; }
  body(at = 0): Body | undefined { return (this.long(at) || undefined) as Body | undefined; }
  hash(at = 0): string { return this.long(at).toString(16).padStart(16, "0"); }
  text(at: number): string { return textAt(this.pointer(at)); }
  /** A copy of what an `SsBytes` points to. */
  bytes(at = 0): Uint8Array { return engine().HEAPU8.slice(this.pointer(at), this.pointer(at) + this.pointer(at + 4)); }
  item(index: number, size: number): Struct { return new Struct(this.address + index * size); }
}

function textAt(address: number): string {
  const heap = engine().HEAPU8;
  return new TextDecoder().decode(heap.subarray(address, heap.indexOf(0, address)));
}

/** @internal Owns what is allocated for one call. */
export class Frame {
  private readonly blocks: number[] = [];

  allocate(size: number): Struct {
    const address = engine()._malloc(Math.max(size, 1)) >>> 0;
    if (address === 0) throw new SamestepError("outOfMemory", "there is not enough memory");
    this.blocks.push(address);
    return new Struct(address);
  }

  pass(value: Argument): number | bigint {
    if (typeof value === "number" || typeof value === "bigint") return value;
    if (typeof value === "boolean" || value === undefined) return value ? 1 : 0;
    const data = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : ArrayBuffer.isView(value) ? value : Float64Array.from(value);
    const { address } = this.allocate(data.byteLength);
    engine().HEAPU8.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
    return address;
  }

  call(name: string, ...values: Argument[]): void {
    const status = engine()[`_ss_${name}`](...values.map((value) => this.pass(value)));
    if (status !== 0) throw new SamestepError(errorCodes[status - 1], textAt(engine()._ss_last_error()));
  }

  /** Calls a function whose last argument is the place for its result. */
  get(name: string, ...values: Argument[]): Struct {
    const result = this.allocate(128);
    this.call(name, ...values, result.address);
    return result;
  }

  /** Calls one that ends in a list, its capacity and its count, with more room until all fit. */
  list(size: number, name: string, ...values: Argument[]): Struct[] {
    for (let capacity = 64; ; capacity *= 8) {
      const items = this.allocate(size * capacity);
      const count = this.get(name, ...values, items.address, capacity).int();
      if (count < capacity) return Array.from({ length: count }, (_, i) => items.item(i, size));
    }
  }

  static run<T>(action: (frame: Frame) => T): T {
    const frame = new Frame();
    try {
      return action(frame);
    } finally {
      for (const block of frame.blocks) engine()._free(block);
    }
  }
}

/** @internal */
export function readEvents(name: string, owner: number): MatchEvent[] {
  return Frame.run((frame) =>
    frame.list(120, name, owner).map((event) => ({
      type: eventTypes[event.int(0)],
      certainty: (["predicted", "confirmed", "cancelled"] as const)[event.int(4)],
      id: event.long(8),
      a: event.body(16),
      b: event.body(24),
      joint: (event.long(32) || undefined) as Joint | undefined,
      point: event.vec3(48),
      normal: event.vec3(72),
      impulse: event.double(96),
      distance: event.double(104),
      target: event.text(112),
      text: event.text(116),
    })),
  );
}
