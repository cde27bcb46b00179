// Ropes as rods, cloth as a sheet and liquids as drops.
import * as THREE from "three";
import { type RecordedFrames, lastUpTo, type SoftBody } from "./recorded_frames";

const [rope, cloth] = [0, 1];
const rod = new THREE.CylinderGeometry(1, 1, 1, 8);
const drop = new THREE.IcosahedronGeometry(1.25, 1);
const materials = [0xd9a066, 0xe06c9f, 0x3d8bfd].map((color) => new THREE.MeshLambertMaterial({ color, side: THREE.DoubleSide }));

export class SoftBodies extends THREE.Group {
  private shownAt = NaN;

  constructor(private readonly frames: RecordedFrames, private readonly origin: THREE.Vector3) {
    super();
  }

  update(time: number): void {
    if (this.shownAt === time) return;
    this.shownAt = time;
    for (const child of this.children) {
      if (child instanceof THREE.InstancedMesh) child.dispose();
      else if (child instanceof THREE.Mesh) (child.geometry as THREE.BufferGeometry).dispose();
    }
    this.clear();
    const frames = this.frames.header.soft;
    const place = lastUpTo(frames.length, (i) => frames[i].tick, time);
    if (place < 0) return;
    const [frame, next] = [frames[place], frames.at(place + 1)];
    for (const body of frame.bodies) {
      const points = this.pointsOf(body);
      const later = next?.bodies.find((other) => other.id === body.id && other.data[1] === body.data[1]);
      if (next && later) this.pointsOf(later).forEach((point, i) => points[i].lerp(point, (time - frame.tick) / (next.tick - frame.tick)));
      const mesh = this.meshOf(body, points);
      mesh.castShadow = true;
      mesh.frustumCulled = false;
      this.add(mesh);
    }
  }

  private pointsOf(body: SoftBody): THREE.Vector3[] {
    const view = this.frames.view(body.data);
    const offset = new THREE.Vector3(...body.origin).sub(this.origin);
    return Array.from({ length: view.byteLength / 12 }, (_, i) =>
      new THREE.Vector3(view.getFloat32(12 * i, true), view.getFloat32(12 * i + 4, true), view.getFloat32(12 * i + 8, true)).add(offset),
    );
  }

  private meshOf(body: SoftBody, points: THREE.Vector3[]): THREE.Mesh {
    const view = this.frames.view(body.indices);
    const indices = Array.from({ length: view.byteLength / 2 }, (_, i) => view.getUint16(2 * i, true));
    if (body.kind === cloth) {
      const sheet = new THREE.BufferGeometry().setFromPoints(points).setIndex(indices);
      sheet.computeVertexNormals();
      return new THREE.Mesh(sheet, materials[cloth]);
    }
    const isRope = body.kind === rope;
    const mesh = new THREE.InstancedMesh(isRope ? rod : drop, materials[body.kind], isRope ? indices.length / 2 : points.length);
    const [matrix, turn, up] = [new THREE.Matrix4(), new THREE.Quaternion(), new THREE.Vector3(0, 1, 0)];
    const scale = new THREE.Vector3().setScalar(body.radius);
    for (let i = 0; i < mesh.count; i++) {
      let center = points[i];
      if (isRope) {
        const link = points[indices[2 * i + 1]].clone().sub(points[indices[2 * i]]);
        center = points[indices[2 * i]].clone().addScaledVector(link, 0.5);
        scale.y = link.length();
        turn.setFromUnitVectors(up, link.normalize());
      }
      mesh.setMatrixAt(i, matrix.compose(center, turn, scale));
    }
    return mesh;
  }
}
