// The colliders and zones of a run, as one instanced mesh for each geometry.
import * as THREE from "three";
import type { Appearance, Lifetime, Placed, Shape } from "./format";
import { colors, modelOf, outline, palettes, type Style, xRay } from "./models";
import { Pose } from "./poses";
import type { Recording } from "./recording";
import { isAlive } from "./ticks";

export interface Hit { thing: number; distance: number }

interface Part {
  thing: number;
  life: Lifetime;
  /** Absent for a zone. */
  appearance?: Appearance;
  local: THREE.Matrix4;
  color: THREE.Color;
}

/** Half the width, in metres, from which a static box counts as the floor. */
const floorReach = 7;
/** More static parts than this get no edges. */
const mostEdged = 5000;
const unitScale = new THREE.Vector3(1, 1, 1);

function colorOf(shape: Shape, placed: Placed, appearance: Appearance | undefined): THREE.Color {
  if (!appearance) return colors.zone;
  if (placed.trigger) return colors.trigger;
  const isWide = shape.kind === "plane" || Math.min(shape.extent[0], shape.extent[2]) >= floorReach;
  if (appearance.motion === "static" && (isWide || shape.kind === "mesh")) return isWide ? colors.floor : colors.terrain;
  const palette = palettes[appearance.motion];
  return palette[appearance.thing % palette.length];
}

/** Parts that share a geometry and a material. */
class Batch {
  readonly mesh: THREE.InstancedMesh;
  /** Without them, the top of a static step looks like that of the next. */
  readonly edges = new THREE.LineSegments(undefined, new THREE.LineBasicMaterial({ color: colors.edge }));
  /** By instance, as last drawn. */
  drawn: Part[] = [];

  constructor(readonly parts: Part[], geometry: THREE.BufferGeometry, readonly translucent: boolean, readonly still: boolean, ghost: boolean) {
    const material = ghost ? outline() : new THREE.MeshLambertMaterial({ transparent: translucent, opacity: translucent ? 0.22 : 1, depthWrite: !translucent, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
    this.mesh = new THREE.InstancedMesh(geometry, material, parts.length);
    this.mesh.frustumCulled = this.edges.frustumCulled = false;
    this.mesh.castShadow = !translucent && !ghost && geometry.type !== "PlaneGeometry";
    this.mesh.receiveShadow = !translucent && !ghost;
    const corners = geometry.getAttribute("position").count * parts.length;
    this.edges.visible = still && this.mesh.castShadow && corners <= 24 * mostEdged;
  }

  /** For the instances as they are placed now. */
  traceEdges(): void {
    const own = new THREE.EdgesGeometry(this.mesh.geometry, 35).getAttribute("position");
    const points = new THREE.BufferAttribute(new Float32Array(3 * own.count * this.drawn.length), 3);
    const [matrix, point] = [new THREE.Matrix4(), new THREE.Vector3()];
    for (let instance = 0; instance < this.drawn.length; instance++) {
      this.mesh.getMatrixAt(instance, matrix);
      for (let i = 0; i < own.count; i++) points.setXYZ(instance * own.count + i, ...point.fromBufferAttribute(own, i).applyMatrix4(matrix).toArray());
    }
    this.edges.geometry.dispose();
    this.edges.geometry = new THREE.BufferGeometry().setAttribute("position", points);
  }
}

export class Bodies extends THREE.Group {
  private readonly batches: Batch[] = [];
  private readonly selection = new THREE.Group();
  /** Batches in which nothing moves are filled again only when these change. */
  private stillKey = "";
  private hiddenKey?: string;

  /** Everything is drawn relative to `origin`. With `isCovered` it is the second run: outlines, but for what the first shows already. */
  constructor(private readonly recording: Recording, private readonly origin: THREE.Vector3, private readonly isCovered?: (thing: number) => boolean) {
    super();
    const { header, poses } = recording;
    const groups = new Map<string, { parts: Part[]; make: () => THREE.BufferGeometry; translucent: boolean; still: boolean }>();
    const add = (placed: Placed, life: Lifetime & { thing: number }, appearance?: Appearance): void => {
      const shape = header.shapes[placed.shape];
      const { key, scale, make } = modelOf(shape, placed.shape);
      const translucent = appearance === undefined || placed.trigger === true;
      const still = !poses.moves(life.thing) && isAlive(life, header.firstTick) && isAlive(life, header.lastTick);
      if (still && isCovered?.(life.thing)) return;
      const name = [key, translucent, still].join();
      const group = groups.get(name) ?? { parts: [], make, translucent, still };
      const position = new THREE.Vector3().fromArray(placed.position ?? [0, 0, 0]);
      const rotation = new THREE.Quaternion().fromArray(placed.rotation ?? [0, 0, 0, 1]);
      const local = new THREE.Matrix4().compose(position, rotation, new THREE.Vector3(...scale));
      group.parts.push({ thing: life.thing, life, appearance, local, color: colorOf(shape, placed, appearance) });
      groups.set(name, group);
    };
    for (const appearance of header.looks) if (appearance.enabled) for (const collider of appearance.colliders) add(collider, appearance, appearance);
    for (const zone of header.zones) add(zone, zone);
    for (const { parts, make, translucent, still } of groups.values()) {
      const batch = new Batch(parts, make(), translucent, still, isCovered !== undefined);
      this.batches.push(batch);
      this.add(batch.mesh, batch.edges);
    }
    this.add(this.selection);
  }

  update(time: number, style: Style): void {
    const hiddenKey = [...style.hidden].join();
    const stillKey = [style.selected, style.sleep, style.estimate, [...style.differing].filter((thing) => !this.recording.poses.moves(thing)), hiddenKey].join(" ");
    this.selection.clear();
    for (const batch of this.batches) {
      batch.mesh.visible = !batch.translucent || style.triggers;
      if (!batch.still || stillKey !== this.stillKey) this.fill(batch, time, style);
      if (batch.edges.visible && hiddenKey !== this.hiddenKey) batch.traceEdges();
      if (style.selected.length > 0) this.showThrough(batch, style.selected);
    }
    [this.stillKey, this.hiddenKey] = [stillKey, hiddenKey];
  }

  /** A trigger or a zone counts only if nothing solid is there. */
  hits(caster: THREE.Raycaster): Hit[] {
    return this.batches
      .filter((batch) => batch.mesh.visible)
      .flatMap((batch) =>
        caster.intersectObject(batch.mesh).map((hit) => ({ thing: batch.drawn[hit.instanceId ?? 0].thing, distance: hit.distance + (batch.translucent ? 1e9 : 0) })),
      );
  }

  private fill(batch: Batch, time: number, style: Style): void {
    const { mesh } = batch;
    const [matrix, pose] = [new THREE.Matrix4(), new Pose()];
    batch.drawn = batch.parts.filter((part) => (batch.still || isAlive(part.life, time)) && !style.hidden.has(part.thing));
    batch.drawn.forEach((part, instance) => {
      const own = part.appearance ? this.recording.poses.at(part.thing, time, pose) : new Pose();
      mesh.setMatrixAt(instance, matrix.compose(own.position.sub(this.origin), own.rotation, unitScale).multiply(part.local));
      mesh.setColorAt(instance, this.colorNow(part, own.asleep, style));
    });
    mesh.count = batch.drawn.length;
    mesh.boundingSphere = null;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  private showThrough(batch: Batch, selected: number[]): void {
    batch.drawn.forEach((part, instance) => {
      // The floor would veil everything.
      if (!selected.includes(part.thing) || part.color === colors.floor || part.color === colors.terrain) return;
      const mesh = Object.assign(new THREE.Mesh(batch.mesh.geometry, xRay), { matrixAutoUpdate: false, frustumCulled: false, renderOrder: 2 });
      batch.mesh.getMatrixAt(instance, mesh.matrix);
      mesh.matrixWorldNeedsUpdate = true;
      this.selection.add(mesh);
    });
  }

  private colorNow({ thing, appearance, color }: Part, asleep: boolean, style: Style): THREE.Color {
    if (style.estimate && appearance && appearance.motion !== "static") return colors.estimate;
    if (this.isCovered) return colors.ghost;
    if (style.differing.has(thing)) return colors.differing;
    if (style.selected.includes(thing)) return colors.selected;
    return asleep && style.sleep && appearance?.motion === "dynamic" ? colors.asleep : color;
  }
}
