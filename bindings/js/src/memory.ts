// The engine's memory, and a stack in it for the arguments and results of calls.
import type { Engine } from "./engine.mjs";
import { SamestepError } from "./errors.js";
import { loadEngine } from "./load.js";

const stackSize = 1 << 18;

/** @internal */
export let wasm: Engine;
let loading: Promise<void> | undefined;
let view = new DataView(new ArrayBuffer(0));
let [base, top] = [0, 0];
/** What did not fit the stack, with the top that it was reserved at. */
const overflow: [top: number, address: number][] = [];

/** Compiles the WebAssembly. Wait for it once, before anything else. */
export function init(): Promise<void> {
  return (loading ??= loadEngine().then((engine) => {
    wasm = engine;
    base = top = allocate(stackSize);
  }));
}

/** @internal Memory moves when it grows, so ask again after every call or reservation. */
export function heap(): DataView {
  if (view.buffer !== wasm.HEAPU8.buffer) view = new DataView(wasm.HEAPU8.buffer);
  return view;
}

function allocate(size: number): number {
  const address = size < 2 ** 31 ? wasm._malloc(size) >>> 0 : 0;
  if (address === 0) throw new SamestepError("outOfMemory", "there is not enough memory");
  return address;
}

/** @internal Starts a call. What it reserves lasts until `leave` is given the result. */
export function enter(): number {
  if (base === 0) throw new SamestepError("wrongMoment", "call and await init() first");
  while (overflow.length > 0 && overflow[overflow.length - 1][0] > top) wasm._free(overflow.pop()?.[1] ?? 0);
  return (top += 8) - 8;
}

/** @internal The memory stays as it is until the next `enter`, so a callback can leave and still return a result in it. */
export function leave(before: number): void {
  top = before;
}

/** @internal */
export function reserve(size: number): number {
  const rounded = Math.ceil(size / 8) * 8;
  if (top + rounded <= base + stackSize) return (top += rounded) - rounded;
  const address = allocate(size);
  overflow.push([top, address]);
  return address;
}

/** @internal */
export const readPointer = (at: number): number => heap().getUint32(at, true);
/** @internal */
export const writePointer = (at: number, value: number): void => heap().setUint32(at, value, true);
/** @internal */
export const readRaw = (at: number): bigint => heap().getBigInt64(at, true);

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** @internal */
export function readText(at: number): string {
  const bytes = wasm.HEAPU8;
  return bytes[at] === 0 ? "" : decoder.decode(bytes.subarray(at, bytes.indexOf(0, at)));
}

/** @internal */
export function reserveText(text: string): number {
  const room = 3 * text.length;
  const at = reserve(room + 1);
  wasm.HEAPU8[at + encoder.encodeInto(text, wasm.HEAPU8.subarray(at, at + room)).written] = 0;
  return at;
}

/** @internal */
export function reserveBytes(bytes: Uint8Array): number {
  const at = reserve(bytes.length);
  wasm.HEAPU8.set(bytes, at);
  return at;
}
