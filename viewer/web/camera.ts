// A camera that orbits a point, by pointer or by keys.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export class OrbitCamera extends THREE.PerspectiveCamera {
  private readonly controls: OrbitControls;

  /** It starts with a view of `area`, whose centre is the origin of all that is drawn. */
  constructor(canvas: HTMLCanvasElement, private readonly area: THREE.Sphere, onMove: () => void) {
    super(45);
    this.controls = new OrbitControls(this, canvas);
    Object.assign(this.controls, { minDistance: 0.01, maxDistance: 1e7 });
    this.reset();
    this.controls.addEventListener("change", onMove);
  }

  get target(): THREE.Vector3 {
    return this.controls.target;
  }

  get distance(): number {
    return this.position.distanceTo(this.target);
  }

  reset(): void {
    this.target.set(0, 0, 0);
    this.position.set(0.9, 1.05, 1.6).multiplyScalar(this.area.radius);
    this.controls.update();
  }

  /** In radians. */
  orbit(right: number, up: number): void {
    const arm = new THREE.Spherical().setFromVector3(this.position.clone().sub(this.target));
    arm.theta += right;
    arm.phi -= up;
    this.position.setFromSpherical(arm.makeSafe()).add(this.target);
    this.controls.update();
  }

  /** In shares of the distance. */
  pan(right: number, up: number): void {
    this.shift(new THREE.Vector3(right, up, 0).applyQuaternion(this.quaternion).multiplyScalar(this.distance));
  }

  dolly(factor: number): void {
    this.position.sub(this.target).multiplyScalar(factor).add(this.target);
    this.controls.update();
  }

  /** `point` is in the world. */
  centerOn(point: THREE.Vector3): void {
    this.shift(point.clone().sub(this.area.center).sub(this.target));
  }

  /** Its position and its target, in the world. */
  save(): number[] {
    return [this.position, this.target].flatMap((point) => point.clone().add(this.area.center).toArray());
  }

  restore(saved: number[]): void {
    this.position.fromArray(saved).sub(this.area.center);
    this.target.fromArray(saved, 3).sub(this.area.center);
    this.controls.update();
  }

  private shift(by: THREE.Vector3): void {
    this.target.add(by);
    this.position.add(by);
    this.controls.update();
  }
}
