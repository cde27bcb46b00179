// One run, as viewer/src/recorded_frames.cpp kept it.
import { Vector3 } from "three";
import { element } from "./dom";
import { Facts } from "./facts";
import type { Appearance, Data, Header } from "./format";
import { Marks } from "./marks";
import { Poses } from "./poses";
import { isAlive, lastUpTo, TickSet } from "./ticks";

export interface Contact {
  a: number;
  b: number;
  point: Vector3;
  /** From `a` to `b`. */
  normal: Vector3;
  /** NaN for a character's. */
  impulse: number;
}

const contactBytes = 36;

function decodeBase64(text: string): Uint8Array {
  const native = (Uint8Array as { fromBase64?: (text: string) => Uint8Array }).fromBase64;
  if (native) return native(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

export class Recording {
  readonly header: Header;
  readonly poses: Poses;
  readonly facts: Facts;
  readonly marks: Marks;
  readonly unknown: TickSet;
  readonly eventsUnknown: TickSet;
  readonly withFacts: TickSet;
  readonly withContacts: TickSet;
  private readonly bytes: Uint8Array;

  constructor(number: number) {
    const header = (this.header = JSON.parse(element(`recording${number}`).textContent) as Header);
    this.bytes = decodeBase64(element(`bytes${number}`).textContent);
    this.poses = new Poses(header.poses, this.bytes);
    this.facts = new Facts(header, (data) => this.view(data));
    this.marks = new Marks(header, this.view(header.marks));
    this.unknown = new TickSet(header.unknown, header.lastTick);
    this.eventsUnknown = new TickSet(header.eventsUnknown, header.lastTick);
    this.withFacts = new TickSet(header.withFacts, header.lastTick);
    this.withContacts = new TickSet(header.withContacts, header.lastTick);
  }

  view([start, length]: Data): DataView {
    return new DataView(this.bytes.buffer, start, length);
  }

  covers(time: number): boolean {
    return this.header.firstTick <= time && time < this.header.lastTick + 1;
  }

  /** Whether the state of that tick is the recorded one. */
  knows(time: number): boolean {
    return this.covers(time) && !this.unknown.has(time);
  }

  exists(thing: number, tick: number): boolean {
    return thing >= 0 && new TickSet(this.header.things[thing].life, this.header.lastTick).has(tick);
  }

  appearanceOf(thing: number, time: number): Appearance | undefined {
    return this.header.looks.find((appearance) => appearance.thing === thing && isAlive(appearance, time));
  }

  nameOf(thing: number): string {
    return this.header.things[thing].name;
  }

  hash(tick: number, of: "hashes" | "gameHashes" = "hashes"): string | undefined {
    if (!this.covers(tick) || this.header[of][1] === 0) return undefined;
    return this.view(this.header[of]).getBigUint64(8 * (tick - this.header.firstTick), true).toString(16).padStart(16, "0");
  }

  /** Those of this very tick, or nothing if they were not kept. */
  contacts(tick: number): Contact[] | undefined {
    if (!this.withContacts.has(tick)) return undefined;
    const frames = this.header.contacts;
    const frame = lastUpTo(frames.length, (i) => frames[i].tick, tick);
    if (frame < 0) return [];
    const view = this.view(frames[frame].data);
    const vector = (at: number): Vector3 => new Vector3(...[0, 4, 8].map((offset) => view.getFloat32(at + offset, true)));
    return Array.from({ length: view.byteLength / contactBytes }, (_, i) => {
      const at = i * contactBytes;
      const [a, b] = [view.getInt32(at, true), view.getInt32(at + 4, true)];
      return { a, b, point: vector(at + 8).add(this.poses.at(a, tick).position), normal: vector(at + 20), impulse: view.getFloat32(at + 32, true) };
    });
  }
}
