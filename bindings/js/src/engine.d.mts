/** The C interface, as Emscripten builds it. Its functions have an underscore in front. */
export type Engine = {
  HEAPU8: Uint8Array<ArrayBuffer>;
  addFunction(callback: (...values: never[]) => unknown, signature: string): number;
} & Record<`_${string}`, (...values: (number | bigint)[]) => number>;

/** libsodium takes its random numbers from `getRandomValue`. */
export default function createEngine(given: { wasmBinary: Uint8Array; getRandomValue: () => number }): Promise<Engine>;
