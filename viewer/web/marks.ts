// What happened when: what viewer/src/mark_log.cpp kept.
import type { Vector3Tuple } from "three";
import type { Header } from "./format";
import { TickSet } from "./ticks";

export const lanes = ["contacts", "events", "commands", "inputs"] as const;
export type Lane = (typeof lanes)[number];

export interface Mark {
  tick: number;
  /** Later than `tick` for a command that was given again in each tick. */
  lastTick: number;
  lane: Lane;
  /** For an input, its bytes in hex. */
  text: string;
  /** Things, or -1. For an input, `a` is what it steers and `b` the player. */
  a: number;
  b: number;
  point?: Vector3Tuple;
  impulse?: number;
}

const markBytes = 56;

export class Marks {
  /** In order. */
  readonly all: Mark[] = [];
  readonly byPlayer: Mark[][] = [];
  readonly leftOut: Record<Lane, TickSet>;

  constructor(header: Header, view: DataView) {
    for (let at = 0; at < view.byteLength; at += markBytes) {
      const integer = (i: number): number => view.getInt32(at + 4 * i, true);
      const real = (i: number): number => view.getFloat64(at + 24 + 8 * i, true);
      const mark: Mark = {
        tick: integer(0), lastTick: integer(1), lane: lanes[integer(2)], text: header.markTexts[integer(3)], a: integer(4), b: integer(5),
        point: Number.isNaN(real(0)) ? undefined : [real(0), real(1), real(2)],
        impulse: Number.isNaN(real(3)) ? undefined : real(3),
      };
      this.all.push(mark);
      if (mark.lane === "inputs") (this.byPlayer[mark.b] ??= []).push(mark);
    }
    const [contacts, events, commands, inputs] = header.marksLeftOut.map((edges) => new TickSet(edges, header.lastTick));
    this.leftOut = { contacts, events, commands, inputs };
  }
}

/** The stock encoding of `Gamepad`. */
export function describeGamepad(digits: string): string {
  const bytes = new DataView(Uint8Array.from({ length: 20 }, (_, i) => parseInt(digits.slice(2 * i, 2 * i + 2) || "0", 16)).buffer);
  const axes = [1, 2, 3, 4].map((i) => bytes.getInt32(4 * i, true) / 65536);
  const buttons = Array.from({ length: 32 }, (_, i) => i).filter((i) => (bytes.getUint32(0, true) >>> i) & 1);
  // Five decimals tell any two Q16.16 numbers apart.
  const tilts = axes.slice(0, axes[2] === 0 && axes[3] === 0 ? 2 : 4).map((axis) => Number(axis.toFixed(5)));
  const pressed = buttons.length === 0 ? "no button" : `button${buttons.length > 1 ? "s" : ""} ${buttons.join(", ")}`;
  return `axes ${tilts.join(", ")} · ${pressed}${digits.length > 40 ? ` · then ${digits.slice(40)}` : ""}`;
}
