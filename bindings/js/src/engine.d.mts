/** The C interface, as Emscripten builds it. Its functions have an underscore in front. */
export type Engine = {
  HEAPU8: Uint8Array<ArrayBuffer>;
  addFunction(callback: (...values: never[]) => unknown, signature: string): number;
  removeFunction(pointer: number): void;
} & Record<`_${string}`, (...values: (number | bigint)[]) => number>;

export default function createEngine(): Promise<Engine>;
