// What viewer/src/recorded_frames.cpp kept of a run.
import { Quaternion, type QuaternionTuple, Vector3, type Vector3Tuple } from "three";
import { element } from "./dom";

/** A start and a length in the recorded bytes. */
export type Data = [number, number];
export interface Lifetime { from: number; until: number }
export interface Placed { shape: number; position?: Vector3Tuple; rotation?: QuaternionTuple; trigger?: boolean }
export interface Shape { kind: string; extent: Vector3Tuple; vertices?: number[]; triangles?: number[] }
export interface Appearance extends Lifetime {
  body: number;
  enabled: boolean;
  mass: number;
  motion: "dynamic" | "kinematic" | "static" | "character";
  center: Vector3Tuple;
  colliders: Placed[];
}
export interface Link extends Lifetime { a: number; b: number; onA: Vector3Tuple; onB: Vector3Tuple }
export interface SoftBody { id: number; kind: number; radius: number; origin: Vector3Tuple; data: Data; indices: Data }
/** `a` and `b` are bodies or -1. For an input, `a` is the player and the text is hex. */
export type Mark = [tick: number, lane: "event" | "command" | "input", text: string, a: number, b: number];

export interface Header {
  title: string;
  math: "fixed" | "float";
  tickRate: number;
  firstTick: number;
  lastTick: number;
  names: string[];
  shapes: Shape[];
  looks: Appearance[];
  joints: Link[];
  springs: Link[];
  zones: (Placed & Lifetime)[];
  hashes: Data;
  tracks: { samples: number; poses: Data; exact: Data }[];
  exactTicks: number[];
  marks: Mark[];
  marksLeftOut: number;
  contacts: { tick: number; data: Data }[];
  soft: { tick: number; bodies: SoftBody[] }[];
}

export interface Notes {
  warnings: string[];
  comparison?: {
    equal: boolean;
    tick?: number;
    stateTick?: number;
    differences: { body: string | null; record: string; field: string; first: string; second: string }[];
  };
}

export const stateFields = ["position", "rotation", "velocity", "angularVelocity"].flatMap((name) =>
  (name === "rotation" ? ["x", "y", "z", "w"] : ["x", "y", "z"]).map((axis) => `${name}.${axis}`),
);
const exactBytes = 4 + 8 * stateFields.length;
const stepsPerMetre = 2048;

export const isAlive = (thing: Lifetime, tick: number): boolean => thing.from <= tick && tick < thing.until;

/** The last index whose tick is not after `tick`, or -1. */
export function lastUpTo(count: number, tickAt: (place: number) => number, tick: number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (tickAt(middle) <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function decodeBase64(text: string): Uint8Array {
  const native = (Uint8Array as { fromBase64?: (text: string) => Uint8Array }).fromBase64;
  if (native) return native(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** The poses of all bodies, unpacked. Those of body `i` are the samples from `starts[i]` to `starts[i + 1]`. */
class Samples {
  readonly starts: number[] = [0];
  readonly ticks: Int32Array;
  readonly asleep: Uint8Array;
  readonly positions: Float64Array;
  readonly rotations: Int16Array;

  constructor(tracks: Header["tracks"], bytes: Uint8Array) {
    for (const track of tracks) this.starts.push(this.starts[this.starts.length - 1] + track.samples);
    const count = this.starts[tracks.length];
    this.ticks = new Int32Array(count);
    this.asleep = new Uint8Array(count);
    this.positions = new Float64Array(3 * count);
    this.rotations = new Int16Array(4 * count);
    tracks.forEach((track, body) => this.unpack(bytes, track.poses[0], this.starts[body], this.starts[body + 1]));
  }

  private unpack(bytes: Uint8Array, at: number, first: number, end: number): void {
    // Values can exceed 32 bits, where JavaScript's shifts would truncate them.
    const varint = (): number => {
      let value = 0;
      for (let weight = 1; ; weight *= 128) {
        const byte = bytes[at++];
        value += (byte & 127) * weight;
        if (byte < 128) return value;
      }
    };
    const last = new Float64Array(7);
    const steps = new Float64Array(7);
    for (let sample = first, tick = 0; sample < end; sample++) {
      const head = varint();
      this.asleep[sample] = head & 1;
      this.ticks[sample] = tick += Math.floor(head / 2);
      for (let i = 0; i < 7; i++) {
        const coded = varint();
        last[i] += steps[i] += coded & 1 ? -(coded + 1) / 2 : coded / 2;
        if (sample === first) steps[i] = 0;
        if (i < 3) this.positions[3 * sample + i] = last[i] / stepsPerMetre;
        else this.rotations[4 * sample + i - 3] = last[i];
      }
    }
  }
}

export class Pose {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  asleep = false;

  place(point: Vector3Tuple): Vector3 {
    return new Vector3(...point).applyQuaternion(this.rotation).add(this.position);
  }
}

export class RecordedFrames {
  readonly header: Header;
  private readonly bytes: Uint8Array;
  private readonly samples: Samples;
  private readonly next = new Pose();

  constructor(number: number) {
    this.header = JSON.parse(element(`film${number}`).textContent) as Header;
    this.bytes = decodeBase64(element(`bytes${number}`).textContent);
    this.samples = new Samples(this.header.tracks, this.bytes);
  }

  view([start, length]: Data): DataView {
    return new DataView(this.bytes.buffer, start, length);
  }

  /** `time` is in ticks, and need not be whole. The world, body -1, stays at the origin. */
  pose(body: number, time: number, into = new Pose()): Pose {
    const { starts, ticks, asleep } = this.samples;
    if (body < 0 || starts[body] === starts[body + 1]) return into;
    const first = starts[body];
    const sample = first + Math.max(0, lastUpTo(starts[body + 1] - first, (i) => ticks[first + i], time));
    this.read(sample, into);
    into.asleep = asleep[sample] === 1;
    if (sample + 1 < starts[body + 1] && time > ticks[sample]) {
      const part = (time - ticks[sample]) / (ticks[sample + 1] - ticks[sample]);
      this.read(sample + 1, this.next);
      into.position.lerp(this.next.position, part);
      into.rotation.slerp(this.next.rotation, part);
    }
    return into;
  }

  moves(body: number): boolean {
    return this.header.tracks[body].samples > 1;
  }

  appearanceOf(body: number, tick: number): Appearance | undefined {
    return this.header.looks.find((appearance) => appearance.body === body && isAlive(appearance, tick));
  }

  hash(tick: number): string {
    const { firstTick, lastTick, hashes } = this.header;
    if (tick < firstTick || tick > lastTick) return "none";
    return this.view(hashes).getBigUint64(8 * (tick - firstTick), true).toString(16).padStart(16, "0");
  }

  /** The last tick up to `tick` whose states were kept to the bit. */
  exactTick(tick: number): number {
    const ticks = this.header.exactTicks;
    return ticks[Math.max(0, lastUpTo(ticks.length, (i) => ticks[i], tick))];
  }

  /** In the order of `stateFields`; empty if the body came later than the last exact tick. */
  exactState(body: number, tick: number): { text: string; bits: string }[] {
    const view = this.view(this.header.tracks[body].exact);
    const record = lastUpTo(view.byteLength / exactBytes, (i) => view.getInt32(i * exactBytes, true), tick);
    return (record < 0 ? [] : stateFields).map((_, field) => {
      const at = record * exactBytes + 4 + 8 * field;
      // A double holds every Q32.32 number of a state, and prints the digits that tell it from its neighbours.
      return { text: String(this.numberAt(view, at)), bits: `0x${view.getBigUint64(at, true).toString(16).padStart(16, "0")}` };
    });
  }

  /** Pairs of a tick and the value of one of `stateFields`. */
  history(body: number, field: number): [number, number][] {
    const view = this.view(this.header.tracks[body].exact);
    return Array.from({ length: view.byteLength / exactBytes }, (_, i) => [
      view.getInt32(i * exactBytes, true),
      this.numberAt(view, i * exactBytes + 4 + 8 * field),
    ]);
  }

  private numberAt(view: DataView, at: number): number {
    return this.header.math === "fixed" ? Number(view.getBigInt64(at, true)) / 2 ** 32 : view.getFloat64(at, true);
  }

  private read(sample: number, into: Pose): void {
    into.position.fromArray(this.samples.positions, 3 * sample);
    into.rotation.fromArray(this.samples.rotations, 4 * sample).normalize();
  }
}
