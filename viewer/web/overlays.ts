// Contacts, joints and centres of mass, as lines that show through everything.
import * as THREE from "three";
import { type RecordedFrames, isAlive, lastUpTo } from "./recorded_frames";

export class Overlays extends THREE.LineSegments {
  private points: number[] = [];
  private colors: number[] = [];

  constructor(private readonly frames: RecordedFrames, private readonly origin: THREE.Vector3) {
    super(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true }));
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  /** `size` is the length of a marker, in metres. */
  update(time: number, size: number, shown: { contacts: boolean; joints: boolean; centers: boolean }): void {
    [this.points, this.colors] = [[], []];
    if (shown.contacts) this.addContacts(time, size);
    if (shown.joints) this.addJoints(time, size);
    for (const appearance of shown.centers ? this.frames.header.looks : []) {
      if (appearance.motion === "dynamic" && isAlive(appearance, time)) this.cross(this.frames.pose(appearance.body, time).place(appearance.center), size / 2, [1, 1, 1]);
    }
    this.geometry.dispose();
    this.geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.Float32BufferAttribute(this.points, 3))
      .setAttribute("color", new THREE.Float32BufferAttribute(this.colors, 3));
  }

  private addContacts(time: number, size: number): void {
    const frames = this.frames.header.contacts;
    const frame = lastUpTo(frames.length, (i) => frames[i].tick, time);
    if (frame < 0) return;
    const view = this.frames.view(frames[frame].data);
    const vector = (at: number): THREE.Vector3 => new THREE.Vector3(...[0, 4, 8].map((offset) => view.getFloat32(at + offset, true)));
    for (let at = 0; at < view.byteLength; at += 28) {
      const point = vector(at + 4).add(this.frames.pose(view.getInt32(at, true), time).position);
      this.line(point, vector(at + 16).multiplyScalar(size).add(point), [1, 0.1, 0.15]);
    }
  }

  private addJoints(time: number, size: number): void {
    const blue = [0.1, 0.6, 1];
    for (const joint of [...this.frames.header.joints, ...this.frames.header.springs]) {
      if (!isAlive(joint, time)) continue;
      const [a, b] = [this.frames.pose(joint.a, time), this.frames.pose(joint.b, time)];
      const [onA, onB] = [a.place(joint.onA), b.place(joint.onB)];
      if (joint.a >= 0) this.line(a.position, onA, blue);
      if (joint.b >= 0) this.line(b.position, onB, blue);
      this.line(onA, onB, blue);
      this.cross(onA, size / 3, blue);
    }
  }

  private cross(center: THREE.Vector3, reach: number, color: number[]): void {
    for (let axis = 0; axis < 3; axis++) {
      const arm = new THREE.Vector3().setComponent(axis, reach);
      this.line(center.clone().sub(arm), arm.add(center), color);
    }
  }

  private line(from: THREE.Vector3, to: THREE.Vector3, color: number[]): void {
    for (const point of [from, to]) this.points.push(point.x - this.origin.x, point.y - this.origin.y, point.z - this.origin.z);
    this.colors.push(...color, ...color);
  }
}
