// Ropes as rods, cloth as a sheet and liquids as drops.
import * as THREE from "three";
import type { Hit } from "./bodies";
import type { SoftBody } from "./format";
import { colors, outline, type Style, xRay } from "./models";
import type { Recording } from "./recording";
import { lastUpTo } from "./ticks";

const rod = new THREE.CylinderGeometry(1, 1, 1, 8);
const drop = new THREE.IcosahedronGeometry(1.25, 1);
const colorOfKind: Record<string, number> = { rope: 0xd9a066, cloth: 0xe06c9f, liquid: 0x3d8bfd };

export class SoftBodies extends THREE.Group {
  private shown = "";
  private things = new Map<THREE.Object3D, number>();
  private readonly materials = new Map<number, THREE.Material>();

  /** A ghost is the second of two runs. */
  constructor(private readonly recording: Recording, private readonly origin: THREE.Vector3, private readonly ghost: boolean) {
    super();
  }

  update(time: number, style: Style): void {
    const key = [time, style.selected, [...style.hidden], style.differing.size].join(" ");
    if (this.shown === key) return;
    this.shown = key;
    for (const child of this.children) {
      if (child instanceof THREE.InstancedMesh) child.dispose();
      else if (child instanceof THREE.Mesh) (child.geometry as THREE.BufferGeometry).dispose();
    }
    this.clear();
    this.things = new Map();
    for (const [body, points] of this.bodiesAt(time)) {
      if (style.hidden.has(body.thing)) continue;
      const mesh = Object.assign(this.meshOf(body, points, this.materialOf(body.thing, style)), { castShadow: !this.ghost, frustumCulled: false });
      this.things.set(mesh, body.thing);
      this.add(mesh);
      if (style.selected.includes(body.thing)) this.add(Object.assign(this.meshOf(body, points, xRay), { frustumCulled: false, renderOrder: 2 }));
    }
  }

  hits(caster: THREE.Raycaster): Hit[] {
    return [...this.things].flatMap(([mesh, thing]) => caster.intersectObject(mesh).map(({ distance }) => ({ thing, distance })));
  }

  /** In the world. */
  centerOf(thing: number, time: number): THREE.Vector3 | undefined {
    const points = this.bodiesAt(time).find(([body]) => body.thing === thing)?.[1];
    return points && new THREE.Box3().setFromPoints(points).getCenter(new THREE.Vector3()).add(this.origin);
  }

  private bodiesAt(time: number): [SoftBody, THREE.Vector3[]][] {
    const frames = this.recording.header.soft;
    const place = lastUpTo(frames.length, (i) => frames[i].tick, time);
    if (place < 0) return [];
    const [frame, next] = [frames[place], frames.at(place + 1)];
    return frame.bodies.map((body) => {
      const points = this.pointsOf(body);
      const later = next?.bodies.find((other) => other.thing === body.thing && other.data[1] === body.data[1]);
      if (next && later) this.pointsOf(later).forEach((point, i) => points[i].lerp(point, (time - frame.tick) / (next.tick - frame.tick)));
      return [body, points];
    });
  }

  private pointsOf(body: SoftBody): THREE.Vector3[] {
    const view = this.recording.view(body.data);
    const offset = new THREE.Vector3(...body.origin).sub(this.origin);
    return Array.from({ length: view.byteLength / 12 }, (_, i) =>
      new THREE.Vector3(view.getFloat32(12 * i, true), view.getFloat32(12 * i + 4, true), view.getFloat32(12 * i + 8, true)).add(offset),
    );
  }

  private materialOf(thing: number, style: Style): THREE.Material {
    const special = style.estimate ? colors.estimate : this.ghost ? colors.ghost : style.differing.has(thing) ? colors.differing : undefined;
    const hex = special?.getHex() ?? colorOfKind[this.recording.header.things[thing].kind];
    const material = this.materials.get(hex) ?? Object.assign(this.ghost ? outline() : new THREE.MeshLambertMaterial(), { color: new THREE.Color(hex), side: THREE.DoubleSide });
    this.materials.set(hex, material);
    return material;
  }

  private meshOf(body: SoftBody, points: THREE.Vector3[], material: THREE.Material): THREE.Mesh {
    const { kind } = this.recording.header.things[body.thing];
    const view = this.recording.view(body.indices);
    const indices = Array.from({ length: view.byteLength / 2 }, (_, i) => view.getUint16(2 * i, true));
    if (kind === "cloth") {
      const sheet = new THREE.BufferGeometry().setFromPoints(points).setIndex(indices);
      sheet.computeVertexNormals();
      return new THREE.Mesh(sheet, material);
    }
    const isRope = kind === "rope";
    const mesh = new THREE.InstancedMesh(isRope ? rod : drop, material, isRope ? indices.length / 2 : points.length);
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
