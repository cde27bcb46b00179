// Contacts, joints and centres of mass, as lines that show through everything.
import * as THREE from "three";
import type { Style } from "./models";
import type { Recording } from "./recording";
import type { Switch } from "./state";
import { isAlive } from "./ticks";

const white = [1, 1, 1];

export class Overlays extends THREE.LineSegments {
  private points: number[] = [];
  private colors: number[] = [];

  /** A ghost is the second of two runs. */
  constructor(private readonly recording: Recording, private readonly origin: THREE.Vector3, private readonly ghost: boolean) {
    super(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true }));
    this.frustumCulled = false;
    this.renderOrder = ghost ? 3 : 4;
  }

  /** `size` is the length of a marker, in metres. */
  update(time: number, size: number, on: Set<Switch>, style: Style): void {
    const { header, poses } = this.recording;
    [this.points, this.colors] = [[], []];
    if (on.has("contacts")) this.addContacts(Math.floor(time), size, style);
    this.addJoints(time, size, on.has("joints"), style);
    for (const appearance of on.has("centers") ? header.looks : []) {
      const { motion, thing, center } = appearance;
      if (motion === "dynamic" && isAlive(appearance, time) && !style.hidden.has(thing)) this.cross(poses.at(thing, time).place(center), size / 2, white);
    }
    this.geometry.dispose();
    this.geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.Float32BufferAttribute(this.points, 3))
      .setAttribute("color", new THREE.Float32BufferAttribute(this.colors, 3));
  }

  /** A line along the normal, which is up to three times as long for the greatest impulse. */
  private addContacts(tick: number, size: number, style: Style): void {
    const contacts = (this.recording.contacts(tick) ?? []).filter(({ a }) => !style.hidden.has(a));
    const greatest = contacts.reduce((most, { impulse }) => (impulse > most ? impulse : most), Number.MIN_VALUE);
    for (const { point, normal, impulse } of contacts) {
      const length = size * (1 + 2 * Math.sqrt(impulse > 0 ? impulse / greatest : 0));
      this.line(point, normal.multiplyScalar(-length).add(point), [1, 0.1, 0.15]);
      this.cross(point, size / 6, [1, 0.1, 0.15]);
    }
  }

  private addJoints(time: number, size: number, all: boolean, style: Style): void {
    const { header, poses } = this.recording;
    for (const joint of [...header.joints, ...header.springs]) {
      const selected = style.selected.includes(joint.thing);
      if (!(all || selected) || !isAlive(joint, time) || style.hidden.has(joint.thing)) continue;
      const color = selected ? white : [0.1, 0.6, 1];
      const [a, b] = [poses.at(joint.a, time), poses.at(joint.b, time)];
      const [onA, onB] = [a.place(joint.onA), b.place(joint.onB)];
      if (joint.a >= 0) this.line(a.position, onA, color);
      if (joint.b >= 0) this.line(b.position, onB, color);
      this.line(onA, onB, color);
      this.cross(onA, selected ? size : size / 3, color);
    }
  }

  private cross(center: THREE.Vector3, reach: number, color: number[]): void {
    for (let axis = 0; axis < 3; axis++) {
      const arm = new THREE.Vector3().setComponent(axis, reach);
      this.line(center.clone().sub(arm), arm.add(center), color);
    }
  }

  private line(from: THREE.Vector3, to: THREE.Vector3, color: number[]): void {
    for (const point of [from, to]) {
      this.points.push(point.x - this.origin.x, point.y - this.origin.y, point.z - this.origin.z);
      this.colors.push(...(this.ghost ? [0, 0.9, 1] : color));
    }
  }
}
