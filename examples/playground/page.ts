// What the parts of the playground share.
import type { Gamepad } from "samestep";

/** What is on show. */
export interface Show {
  frame(seconds: number): void;
  replay(): Uint8Array<ArrayBuffer>;
  destroy(): void;
}

export function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const element = document.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
}

/** Collects a replay as it is written. One that has not ended plays up to where it is. */
export class Tape {
  private readonly pieces: Uint8Array[] = [];
  readonly write = (bytes: Uint8Array): void => void this.pieces.push(bytes);

  bytes(): Uint8Array<ArrayBuffer> {
    const whole = new Uint8Array(this.pieces.reduce((size, piece) => size + piece.length, 0));
    this.pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
    return whole;
  }
}

const held = new Set<string>();
addEventListener("keydown", ({ code }) => held.add(code));
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());

/** W, A, S and D as the two axes, X as the handbrake and Shift as the second button. Nothing while no key is down. */
export function keyboardPad(): Gamepad | undefined {
  const key = (code: string): number => Number(held.has(code));
  const axes = [(key("KeyD") - key("KeyA")) * 65536, (key("KeyW") - key("KeyS")) * 65536, 0, 0];
  const buttons = key("KeyX") + 2 * key("ShiftLeft");
  return buttons !== 0 || axes.some(Boolean) ? { axes, buttons } : undefined;
}
