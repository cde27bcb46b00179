// The 3D view: lights, camera and everything in it.
import * as THREE from "three";
import { Bodies } from "./bodies";
import { OrbitCamera } from "./camera";
import type { Item } from "./catalog";
import type { Style } from "./models";
import { Overlays } from "./overlays";
import type { Recording } from "./recording";
import { SoftBodies } from "./soft";
import type { Session } from "./state";
import { isAlive } from "./ticks";

/** A ball around most of what moves, so that one body that falls for ever does not spoil the view. */
function areaOfInterest({ header, poses }: Recording): THREE.Sphere {
  const { firstTick, lastTick, looks, soft } = header;
  const moving = looks.filter((appearance) => appearance.motion !== "static");
  const points = [firstTick, (firstTick + lastTick) / 2].flatMap((tick) =>
    (moving.length > 0 ? moving : looks).filter((appearance) => isAlive(appearance, tick)).map((appearance) => poses.at(appearance.thing, tick).position),
  );
  for (const body of soft.at(0)?.bodies ?? []) points.push(new THREE.Vector3(...body.origin));
  const quantile = (values: number[], share: number): number => values.sort((a, b) => a - b).at(Math.floor(values.length * share)) ?? 0;
  const center = new THREE.Vector3(...[0, 1, 2].map((axis) => quantile(points.map((point) => point.getComponent(axis)), 0.5)));
  return new THREE.Sphere(center, 2.5 + quantile(points.map((point) => point.distanceTo(center)), 0.85));
}

/** Whether a thing that stands still in the second run stands in the same place in the first. */
function isCoveredIn({ recordings: [first, second], catalog }: Session): (thing: number) => boolean {
  return (thing) => {
    const twin = catalog.of(1, thing)?.numbers[0] ?? -1;
    if (!first.exists(twin, first.header.firstTick) || !first.exists(twin, first.header.lastTick) || first.poses.moves(twin)) return false;
    const [a, b] = [first.poses.at(twin, 0), second.poses.at(thing, 0)];
    return a.position.equals(b.position) && a.rotation.equals(b.rotation);
  };
}

/** All that is drawn of one run. */
class RunView extends THREE.Group {
  readonly bodies: Bodies;
  readonly soft: SoftBodies;
  readonly overlays: Overlays;

  constructor(session: Session, run: number, origin: THREE.Vector3) {
    super();
    const recording = session.recordings[run];
    this.bodies = new Bodies(recording, origin, run > 0 ? isCoveredIn(session) : undefined);
    this.soft = new SoftBodies(recording, origin, run > 0);
    this.overlays = new Overlays(recording, origin, run > 0);
    this.add(this.bodies, this.soft, this.overlays);
  }
}

export class Viewport {
  readonly camera: OrbitCamera;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly sun = new THREE.DirectionalLight(0xfff4e0, 2.2);
  private readonly runs: RunView[];

  constructor(private readonly canvas: HTMLCanvasElement, private readonly session: Session) {
    // Single precision would shake a scene that is far out, so all is drawn relative to this area's centre.
    const area = areaOfInterest(session.recordings[0]);
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    this.scene.background = new THREE.Color(0x222a36);
    this.sun.shadow.mapSize.set(2048, 2048);
    this.runs = session.recordings.map((_, run) => new RunView(session, run, area.center));
    this.scene.add(new THREE.HemisphereLight(0xdfeaff, 0x3a3f4a, 1.5), this.sun, this.sun.target, ...this.runs);
    this.camera = new OrbitCamera(canvas, area, () => session.redraw());
  }

  draw(differing: Set<Item>): void {
    const { camera, canvas, renderer, sun } = this;
    const { recordings, state } = this.session;
    const size = renderer.getSize(new THREE.Vector2());
    if (size.x !== canvas.clientWidth || size.y !== canvas.clientHeight) renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
    if (state.on.has("follow")) this.lookAtSelection();
    const { distance, target } = camera;
    Object.assign(camera, { aspect: canvas.clientWidth / canvas.clientHeight, near: distance / 50, far: distance * 200 });
    camera.updateProjectionMatrix();

    sun.castShadow = state.on.has("shadows");
    sun.target.position.copy(target);
    sun.position.set(-0.8, 2, 1).multiplyScalar(distance).add(target);
    Object.assign(sun.shadow.camera, { left: -distance, right: distance, top: distance, bottom: -distance, far: 5 * distance });
    sun.shadow.camera.updateProjectionMatrix();
    sun.shadow.normalBias = distance / 600;

    this.runs.forEach((view, run) => {
      view.visible = recordings[run].covers(state.time);
      if (!view.visible) return;
      const style = this.styleOf(run, differing);
      view.bodies.update(state.time, style);
      view.soft.update(state.time, style);
      view.overlays.update(state.time, distance / 50, state.on, style);
    });
    renderer.render(this.scene, camera);
  }

  lookAtSelection(): void {
    const { recordings, state } = this.session;
    const run = recordings.findIndex((each, i) => each.exists(state.selected?.numbers[i] ?? -1, state.time));
    const point = run >= 0 && state.selected ? this.placeOf(run, state.selected.numbers[run], state.time) : undefined;
    if (point) this.camera.centerOn(point);
  }

  /** What is under the pointer. */
  pick(event: MouseEvent): Item | undefined {
    const caster = new THREE.Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    caster.setFromCamera(new THREE.Vector2((2 * event.offsetX) / clientWidth - 1, 1 - (2 * event.offsetY) / clientHeight), this.camera);
    const hits = this.runs.flatMap(({ visible, bodies, soft }, run) => (visible ? [...bodies.hits(caster), ...soft.hits(caster)] : []).map((hit) => ({ ...hit, run })));
    const nearest = hits.sort((a, b) => a.distance - b.distance).at(0);
    return nearest && this.session.catalog.of(nearest.run, nearest.thing);
  }

  private styleOf(run: number, differing: Set<Item>): Style {
    const { recordings, state } = this.session;
    const numbersOf = (items: Iterable<Item>): number[] => Array.from(items, (item) => item.numbers[run]).filter((thing) => thing >= 0);
    return {
      selected: numbersOf(state.selected ? [state.selected] : []),
      differing: new Set(numbersOf(differing)),
      hidden: new Set(numbersOf(state.hidden)),
      estimate: !recordings[run].knows(state.time),
      triggers: state.on.has("triggers"),
      sleep: state.on.has("sleep"),
    };
  }

  private placeOf(run: number, thing: number, time: number): THREE.Vector3 | undefined {
    const { header, poses } = this.session.recordings[run];
    if (header.poses[thing].samples > 0) return poses.at(thing, time).position;
    const link = [...header.joints, ...header.springs].findLast((each) => each.thing === thing && each.from <= time);
    if (link) return poses.at(link.a, time).place(link.onA);
    const zone = header.zones.find((each) => each.thing === thing);
    return zone ? new THREE.Vector3(...(zone.position ?? [0, 0, 0])) : this.runs[run].soft.centerOf(thing, time);
  }
}
