// Calling the C interface, and being called by it.
import { errorCodes, FormError, SamestepError, within } from "./errors.js";
import { enter, leave, readPointer, readText, reserve, wasm } from "./memory.js";

/** How the values of one C type lie in memory, in 32-bit WebAssembly. */
export interface Codec {
  size: number;
  align: number;
  /** Throws a `FormError` for a value of another form. */
  write(at: number, value: unknown): void;
  read(at: number, into?: unknown): unknown;
  /** For a type that goes by value: its letter in a signature, and the conversions. */
  direct?: { letter: string; to(value: unknown): number | bigint; from(value: number | bigint): unknown };
}

/** What a callback has thrown. It must not unwind through WebAssembly, so it waits for the end of the call. */
let thrown: { error: unknown } | undefined;

/** Runs the body of a callback, and returns its status. */
export function guard(action: () => void): number {
  try {
    action();
    return 0;
  } catch (error) {
    thrown ??= { error };
    return errorCodes.length;
  }
}

export function check(status: number): void {
  if (thrown) {
    const { error } = thrown;
    thrown = undefined;
    throw error;
  }
  if (status !== 0) throw new SamestepError(errorCodes[status - 1], readText(wasm._ss_last_error()));
}

/** Makes an argument. */
export function pass(codec: Codec, value: unknown, name: string): number | bigint {
  try {
    if (codec.direct) return codec.direct.to(value);
    const at = reserve(codec.size);
    codec.write(at, value);
    return at;
  } catch (error) {
    throw within(name, error);
  }
}

/** Makes a call that writes its result to the address which it is given. */
export function call<Result>(action: (result: number) => void, read: (result: number) => Result): Result {
  const top = enter();
  try {
    const result = reserve(8);
    action(result);
    return read(result);
  } finally {
    leave(top);
  }
}

export const construct = (action: (result: number) => void): number => call(action, readPointer);

/** Something in WebAssembly's memory, which is not collected. Call `destroy` when done. */
export abstract class NativeObject {
  protected abstract get className(): string;

  protected constructor(private pointer: number) {}

  /** @internal */
  get address(): number {
    if (this.pointer === 0) throw new SamestepError("invalidArgument", `the ${this.className} has been destroyed`);
    return this.pointer;
  }

  /** @internal */
  static addressOf(value: unknown, kind: string): number {
    if (value instanceof NativeObject && value.className === kind) return value.address;
    throw new FormError(`must be a ${kind}`);
  }

  /** Refuses while something uses it, as a match does its world. */
  destroy(): void {
    check(this.free(this.pointer));
    this.pointer = 0;
  }

  protected abstract free(address: number): number;
}

/** Wraps the object that a call has returned, without the constructor that would make another. */
export function adopt<Class extends NativeObject>({ prototype }: { prototype: Class }, result: number): Class {
  return Object.assign(Object.create(prototype) as Class, { pointer: readPointer(result) });
}
