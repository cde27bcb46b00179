// Where things are drawn: what viewer/src/pose_log.cpp kept.
import { Quaternion, Vector3, type Vector3Tuple } from "three";
import type { Header } from "./format";
import { lastUpTo } from "./ticks";

const stepsPerMetre = 2048;

/** The poses of all bodies, unpacked. Those of body `i` are the samples from `starts[i]` to `starts[i + 1]`. */
class Samples {
  readonly starts: number[] = [0];
  readonly ticks: Int32Array;
  readonly asleep: Uint8Array;
  readonly positions: Float64Array;
  readonly rotations: Int16Array;

  constructor(tracks: Header["poses"], bytes: Uint8Array) {
    for (const track of tracks) this.starts.push(this.starts[this.starts.length - 1] + track.samples);
    const count = this.starts[tracks.length];
    this.ticks = new Int32Array(count);
    this.asleep = new Uint8Array(count);
    this.positions = new Float64Array(3 * count);
    this.rotations = new Int16Array(4 * count);
    tracks.forEach((track, body) => this.unpack(bytes, track.data[0], this.starts[body], this.starts[body + 1]));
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

export class Poses {
  private readonly samples: Samples;
  private readonly next = new Pose();

  constructor(private readonly tracks: Header["poses"], bytes: Uint8Array) {
    this.samples = new Samples(tracks, bytes);
  }

  /** `time` is in ticks, and need not be whole. The world, body -1, stays at the origin. */
  at(body: number, time: number, into = new Pose()): Pose {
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
    return this.tracks[body].samples > 1;
  }

  private read(sample: number, into: Pose): void {
    into.position.fromArray(this.samples.positions, 3 * sample);
    into.rotation.fromArray(this.samples.rotations, 4 * sample).normalize();
  }
}
