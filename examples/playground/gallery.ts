// One scene of the gallery on show.
import { encodeGamepad, type NumberPath, Recorder, World } from "samestep";
import { Hand } from "./hand";
import { keyboardPad, type Show, Tape } from "./page";
import type { GalleryScene } from "./scenes";
import type { Stage } from "./stage";

export class Gallery implements Show {
  private readonly world: World;
  private readonly hand: Hand;
  private readonly tape = new Tape();
  private readonly recorder: Recorder;
  private stepTime = 0;

  constructor(private readonly stage: Stage, scene: GalleryScene, math: NumberPath) {
    this.world = World.create({ math });
    this.world.add({ motion: "static", colliders: [{ shape: { type: "plane" } }] });
    scene.build(this.world, math);
    this.recorder = new Recorder(this.world, this.tape.write);
    this.hand = new Hand(this.world, stage);
    stage.show(this.world, scene.eye, scene.target);
  }

  frame(seconds: number): void {
    const { world, stage } = this;
    world.update(seconds, () => {
      this.hand.pull();
      const began = performance.now();
      world.step([encodeGamepad(keyboardPad() ?? {})]);
      this.stepTime += (performance.now() - began - this.stepTime) / 20;
      this.recorder.endTick();
    }, 3);
    stage.draw(world);
    stage.caption.textContent = `tick ${world.tick}\nhash ${world.hash}\n${world.bodyCount} bodies, ${this.stepTime.toFixed(1)} ms a step`;
  }

  replay(): Uint8Array<ArrayBuffer> { return this.tape.bytes(); }

  destroy(): void {
    for (const each of [this.hand, this.recorder, this.world]) each.destroy();
  }
}
