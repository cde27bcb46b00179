// Grabbing a body with the mouse.
import type { Body, World } from "samestep";
import * as THREE from "three";
import type { Stage } from "./stage";

export class Hand {
  private readonly caster = new THREE.Raycaster();
  private readonly listening = new AbortController();
  private grip?: { body: Body; anchor: THREE.Vector3; distance: number };

  constructor(private readonly world: World, private readonly stage: Stage) {
    // Captured, so that it comes before the camera's controls.
    const options = { signal: this.listening.signal, capture: true };
    stage.canvas.addEventListener("pointerdown", (event) => this.grab(event), options);
    addEventListener("pointermove", (event) => this.aim(event), options);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => this.release(), options);
  }

  /** Call it before each step. It pulls by an impulse, which the replay records. */
  pull(): void {
    const { world, grip } = this;
    if (!grip) return;
    const point = grip.anchor.clone().applyQuaternion(new THREE.Quaternion(...world.rotation(grip.body))).add(new THREE.Vector3(...world.position(grip.body)));
    const wanted = this.caster.ray.at(grip.distance, new THREE.Vector3()).sub(point).multiplyScalar(12).clampLength(0, 25);
    // A corner gives way several times as easily as the centre, so a larger share would overshoot.
    world.applyImpulse(grip.body, wanted.sub(new THREE.Vector3(...world.velocityAt(grip.body, point))).multiplyScalar(0.2 * world.mass(grip.body)), point);
  }

  destroy(): void {
    this.release();
    this.listening.abort();
  }

  private aim({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.stage.canvas.getBoundingClientRect();
    this.caster.setFromCamera(new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height), this.stage.camera);
  }

  private grab(event: PointerEvent): void {
    const { world } = this;
    this.aim(event);
    const hit = world.castRayAll(this.caster.ray.origin, this.caster.ray.direction).find(({ body }) => world.tag(body) !== "glass");
    if (event.button !== 0 || !hit || world.motion(hit.body) !== "dynamic") return;
    const anchor = new THREE.Vector3(...hit.point).sub(new THREE.Vector3(...world.position(hit.body)));
    this.grip = { body: hit.body, anchor: anchor.applyQuaternion(new THREE.Quaternion(...world.rotation(hit.body)).invert()), distance: hit.distance };
    this.stage.controls.enabled = false;
    this.stage.canvas.style.cursor = "grabbing";
  }

  private release(): void {
    this.grip = undefined;
    this.stage.controls.enabled = true;
    this.stage.canvas.style.cursor = "";
  }
}
