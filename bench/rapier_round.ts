// One round of rapier.ts, for the engine that the argument names. It prints its three times.
import type * as Samestep from "../bindings/js/src/index";

interface Yard { addBox(x: number, y: number, z: number): void; step(): void }

async function startRapier(): Promise<() => Yard> {
  const { default: rapier } = await import("@dimforge/rapier3d-compat");
  await rapier.init();
  return () => {
    const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
    world.createCollider(rapier.ColliderDesc.cuboid(100, 0.5, 100).setTranslation(0, -0.5, 0));
    return {
      addBox: (x, y, z) => world.createCollider(rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5), world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(x, y, z).setCanSleep(false))),
      step: () => world.step(),
    };
  };
}

async function startSamestep(math: Samestep.NumberPath): Promise<() => Yard> {
  const { init, World } = (await import(new URL("../packages/package/index.js", import.meta.url).href)) as typeof Samestep;
  await init();
  return () => {
    const world = World.create({ math, sleep: false });
    world.add({ motion: "static", position: [0, -0.5, 0], colliders: [{ shape: { type: "box", size: [200, 1, 200] } }] });
    return { addBox: (x, y, z) => world.add({ position: [x, y, z], colliders: [{ shape: { type: "box", size: [1, 1, 1] } }] }), step: () => world.step() };
  };
}

function timeOf(count: number, action: (index: number) => void): number {
  const began = performance.now();
  for (let i = 0; i < count; i++) action(i);
  return performance.now() - began;
}

const began = performance.now();
const makeYard = await (process.argv[2] === "rapier" ? startRapier() : startSamestep(process.argv[2] as Samestep.NumberPath));
const [large, small] = [makeYard(), makeYard()];
const starting = performance.now() - began;
const stack = (yard: Yard) => (i: number) => yard.addBox(1.5 * (Math.floor(i / 5) % 32), 0.5 + (i % 5), 1.5 * Math.floor(i / 160));
const adding = timeOf(5000, stack(large));
timeOf(500, stack(small));
timeOf(200, () => small.step());
console.log(JSON.stringify([starting, adding, timeOf(200, () => small.step()) / 200]));
