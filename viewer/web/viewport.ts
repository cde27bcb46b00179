// The 3D view: lights, camera and everything in it.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Bodies, type DrawOptions } from "./bodies";
import { type RecordedFrames, isAlive } from "./recorded_frames";
import { Overlays } from "./overlays";
import { SoftBodies } from "./soft";

export interface View extends DrawOptions {
  time: number;
  follow: boolean;
  contacts: boolean;
  joints: boolean;
  centers: boolean;
  shadows: boolean;
}

/** A ball around most of what moves, so that one body that falls for ever does not spoil the view. */
function areaOfInterest(frames: RecordedFrames): THREE.Sphere {
  const { firstTick, lastTick, looks, soft } = frames.header;
  const moving = looks.filter((appearance) => appearance.motion !== "static");
  const points = [firstTick, (firstTick + lastTick) / 2].flatMap((tick) =>
    (moving.length > 0 ? moving : looks).filter((appearance) => isAlive(appearance, tick)).map((appearance) => frames.pose(appearance.body, tick).position),
  );
  for (const body of soft.at(0)?.bodies ?? []) points.push(new THREE.Vector3(...body.origin));
  const quantile = (values: number[], share: number): number => values.sort((a, b) => a - b).at(Math.floor(values.length * share)) ?? 0;
  const center = new THREE.Vector3(...[0, 1, 2].map((axis) => quantile(points.map((point) => point.getComponent(axis)), 0.5)));
  return new THREE.Sphere(center, 2.5 + quantile(points.map((point) => point.distanceTo(center)), 0.85));
}

export class Viewport {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(45);
  private readonly controls: OrbitControls;
  private readonly sun = new THREE.DirectionalLight(0xfff4e0, 2.2);
  /** Single precision would shake a scene that is far out, so all is drawn relative to this. */
  private readonly origin: THREE.Vector3;
  private readonly bodies: Bodies[];
  private readonly soft: SoftBodies;
  private readonly overlays: Overlays;

  constructor(private readonly canvas: HTMLCanvasElement, private readonly recordings: RecordedFrames[], onMove: () => void) {
    const area = areaOfInterest(recordings[0]);
    this.origin = area.center;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    this.scene.background = new THREE.Color(0x222a36);
    this.sun.shadow.mapSize.set(2048, 2048);
    this.bodies = recordings.map((frames, i) => new Bodies(frames, this.origin, i > 0));
    this.soft = new SoftBodies(recordings[0], this.origin);
    this.overlays = new Overlays(recordings[0], this.origin);
    this.scene.add(new THREE.HemisphereLight(0xdfeaff, 0x3a3f4a, 1.5), this.sun, this.sun.target, this.soft, this.overlays, ...this.bodies);
    this.camera.position.set(0.9, 1.05, 1.6).multiplyScalar(area.radius);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", onMove);
  }

  draw(view: View): void {
    const { camera, canvas, controls, renderer, sun } = this;
    const size = renderer.getSize(new THREE.Vector2());
    if (size.x !== canvas.clientWidth || size.y !== canvas.clientHeight) renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
    if (view.follow && view.selected >= 0) this.lookAt(view.selected, view.time);
    const distance = camera.position.distanceTo(controls.target);
    Object.assign(camera, { aspect: canvas.clientWidth / canvas.clientHeight, near: distance / 50, far: distance * 200 });
    camera.updateProjectionMatrix();

    sun.castShadow = view.shadows;
    sun.target.position.copy(controls.target);
    sun.position.set(-0.8, 2, 1).multiplyScalar(distance).add(controls.target);
    Object.assign(sun.shadow.camera, { left: -distance, right: distance, top: distance, bottom: -distance, far: 5 * distance });
    sun.shadow.camera.updateProjectionMatrix();
    sun.shadow.normalBias = distance / 600;

    for (const bodies of this.bodies) bodies.update(view.time, view);
    this.soft.update(view.time);
    this.overlays.update(view.time, distance / 50, view);
    renderer.render(this.scene, camera);
  }

  lookAt(body: number, time: number): void {
    const shift = this.recordings[0].pose(body, time).position.sub(this.origin).sub(this.controls.target);
    this.controls.target.add(shift);
    this.camera.position.add(shift);
  }

  pick(event: MouseEvent): number {
    const caster = new THREE.Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    caster.setFromCamera(new THREE.Vector2((2 * event.offsetX) / clientWidth - 1, 1 - (2 * event.offsetY) / clientHeight), this.camera);
    return this.bodies[0].pick(caster);
  }
}
