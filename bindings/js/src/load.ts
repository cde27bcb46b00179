// Starting the WebAssembly, in a browser or in Node.js.
import binary from "./binary.mjs";
import createEngine, { type Engine } from "./engine.mjs";

/** What only some hosts have. */
const host = globalThis as unknown as {
  Buffer?: { from(text: string, encoding: "base64"): Uint8Array };
  Uint8Array: { fromBase64?(text: string): Uint8Array };
  crypto?: Crypto;
};

async function decoded(): Promise<Uint8Array> {
  return host.Uint8Array.fromBase64?.(binary) ?? host.Buffer?.from(binary, "base64") ?? new Uint8Array(await (await fetch(`data:;base64,${binary}`)).arrayBuffer());
}

export async function loadEngine(): Promise<Engine> {
  // Node.js 18 has no global. The name is in a variable so that bundlers leave it alone.
  const name = "node:crypto";
  const random = host.crypto ?? ((await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as { webcrypto: Crypto }).webcrypto;
  return createEngine({ wasmBinary: await decoded(), getRandomValue: () => random.getRandomValues(new Uint32Array(1))[0] });
}
