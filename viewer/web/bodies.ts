// The colliders and zones of a recording, as one instanced mesh for each geometry.
import * as THREE from "three";
import { type RecordedFrames, isAlive, type Lifetime, type Appearance, type Placed, Pose, type Shape } from "./recorded_frames";

export interface DrawOptions {
  selected: number;
  marked: Set<number>;
  triggers: boolean;
  sleep: boolean;
}

interface Item {
  life: Lifetime;
  /** Absent for a zone. */
  appearance?: Appearance;
  local: THREE.Matrix4;
}

const planeSize = 400;
const palette = [0xf2b134, 0xef8354, 0x5fb0e8, 0x8ac926, 0xe36397, 0xb79ced].map((hex) => new THREE.Color(hex));
const colors = {
  static: new THREE.Color(0x5d6878),
  kinematic: new THREE.Color(0x4fc3a1),
  character: new THREE.Color(0x4fc3a1),
  asleep: new THREE.Color(0x44546f),
  trigger: new THREE.Color(0xc678dd),
  zone: new THREE.Color(0x3fa7d6),
  selected: new THREE.Color(0xffffff),
  marked: new THREE.Color(0xff2d45),
  ghost: new THREE.Color(0x00f0ff),
};

/** Shapes that differ only in scale share a geometry. */
function modelOf(shape: Shape, number: number): { key: string; scale: THREE.Vector3Tuple; make: () => THREE.BufferGeometry } {
  const [x, y] = shape.extent;
  const key = shape.kind;
  switch (shape.kind) {
    case "box":
      return { key, scale: shape.extent, make: () => new THREE.BoxGeometry(2, 2, 2) };
    case "sphere":
      return { key, scale: shape.extent, make: () => new THREE.SphereGeometry(1, 20, 12) };
    case "cylinder":
      return { key, scale: shape.extent, make: () => new THREE.CylinderGeometry(1, 1, 2, 28) };
    case "capsule":
      return { key: `capsule ${(y / x).toFixed(2)}`, scale: [x, x, x], make: () => new THREE.CapsuleGeometry(1, (2 * y) / x, 5, 16) };
    case "plane":
      return { key, scale: [1, 1, 1], make: () => new THREE.PlaneGeometry(planeSize, planeSize).rotateX(-Math.PI / 2) };
  }
  const make = (): THREE.BufferGeometry => {
    const shared = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(shape.vertices ?? [], 3));
    const flat = shared.setIndex(shape.triangles ?? []).toNonIndexed();
    flat.computeVertexNormals();
    return flat;
  };
  return { key: String(number), scale: [1, 1, 1], make };
}

/** Items that share a geometry and a material. */
class Batch {
  readonly mesh: THREE.InstancedMesh;
  /** By instance, as last drawn. */
  drawn: Item[] = [];
  /** If nothing in the batch moves, it is rebuilt only when this key changes. */
  cacheKey = "";

  constructor(readonly items: Item[], geometry: THREE.BufferGeometry, readonly translucent: boolean, readonly still: boolean, ghost: boolean) {
    const material = ghost
      ? new THREE.MeshBasicMaterial({ wireframe: true, transparent: true, opacity: 0.35 })
      : new THREE.MeshLambertMaterial({ transparent: translucent, opacity: translucent ? 0.22 : 1, depthWrite: !translucent });
    this.mesh = new THREE.InstancedMesh(geometry, material, items.length);
    this.mesh.frustumCulled = false;
    this.mesh.castShadow = !translucent && !ghost && geometry.type !== "PlaneGeometry";
    this.mesh.receiveShadow = !translucent && !ghost;
  }
}

export class Bodies extends THREE.Group {
  private readonly batches: Batch[] = [];

  /** A ghost is the second of two recordings: outlines of what moves. Everything is drawn relative to `origin`. */
  constructor(private readonly frames: RecordedFrames, private readonly origin: THREE.Vector3, private readonly ghost: boolean) {
    super();
    const groups = new Map<string, { items: Item[]; make: () => THREE.BufferGeometry; translucent: boolean; still: boolean }>();
    const add = (placed: Placed, life: Lifetime, appearance?: Appearance): void => {
      const { key, scale, make } = modelOf(frames.header.shapes[placed.shape], placed.shape);
      const translucent = appearance === undefined || placed.trigger === true;
      const still = (appearance === undefined || !frames.moves(appearance.body)) && isAlive(life, frames.header.firstTick) && isAlive(life, frames.header.lastTick);
      if (ghost && still) return;
      const name = [key, translucent, still].join();
      const group = groups.get(name) ?? { items: [], make, translucent, still };
      const position = new THREE.Vector3().fromArray(placed.position ?? [0, 0, 0]);
      const rotation = new THREE.Quaternion().fromArray(placed.rotation ?? [0, 0, 0, 1]);
      group.items.push({ life, appearance, local: new THREE.Matrix4().compose(position, rotation, new THREE.Vector3(...scale)) });
      groups.set(name, group);
    };
    for (const appearance of frames.header.looks) if (appearance.enabled) for (const collider of appearance.colliders) add(collider, appearance, appearance);
    for (const zone of frames.header.zones) add(zone, zone);
    for (const { items, make, translucent, still } of groups.values()) {
      const batch = new Batch(items, make(), translucent, still, ghost);
      this.batches.push(batch);
      this.add(batch.mesh);
    }
  }

  update(time: number, shown: DrawOptions): void {
    const [matrix, pose, one] = [new THREE.Matrix4(), new Pose(), new THREE.Vector3(1, 1, 1)];
    const cacheKey = `${shown.selected} ${String(shown.sleep)}`;
    for (const batch of this.batches) {
      const { mesh } = batch;
      mesh.visible = !batch.translucent || shown.triggers;
      if (batch.still && batch.cacheKey === cacheKey) continue;
      batch.cacheKey = cacheKey;
      batch.drawn = batch.still ? batch.items : batch.items.filter((item) => isAlive(item.life, time));
      batch.drawn.forEach(({ appearance, local }, instance) => {
        const own = appearance ? this.frames.pose(appearance.body, time, pose) : new Pose();
        mesh.setMatrixAt(instance, matrix.compose(own.position.sub(this.origin), own.rotation, one).multiply(local));
        mesh.setColorAt(instance, this.colorOf(appearance, own.asleep, batch.translucent, shown));
      });
      mesh.count = batch.drawn.length;
      mesh.boundingSphere = null;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  /** The nearest body under the pointer, or -1. A trigger counts only if nothing solid is there. */
  pick(caster: THREE.Raycaster): number {
    const hits = this.batches
      .filter((batch) => batch.mesh.visible)
      .flatMap((batch) =>
        caster.intersectObject(batch.mesh).map((hit) => ({
          body: batch.drawn[hit.instanceId ?? 0].appearance?.body ?? -1,
          rank: hit.distance + (batch.translucent ? 1e9 : 0),
        })),
      );
    return hits.sort((a, b) => a.rank - b.rank).at(0)?.body ?? -1;
  }

  private colorOf(appearance: Appearance | undefined, asleep: boolean, translucent: boolean, shown: DrawOptions): THREE.Color {
    if (this.ghost) return colors.ghost;
    if (appearance === undefined) return colors.zone;
    if (shown.marked.has(appearance.body)) return colors.marked;
    if (appearance.body === shown.selected) return colors.selected;
    if (translucent) return colors.trigger;
    if (appearance.motion !== "dynamic") return colors[appearance.motion];
    return asleep && shown.sleep ? colors.asleep : palette[appearance.body % palette.length];
  }
}
