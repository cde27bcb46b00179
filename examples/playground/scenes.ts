// The gallery's scenes. None of them tunes the solver.
import { type Body, type BodyStruct, type Bone, generateRagdoll, Quat, RagdollModel, type NumberPath, type Vec3, type VehicleId, type World } from "samestep";

export interface GalleryScene {
  hint: string;
  eye: Vec3;
  target: Vec3;
  build(world: World, math: NumberPath): void;
}

const box = (world: World, size: Vec3, position: Vec3, more: BodyStruct = {}): Body => world.add({ position, colliders: [{ shape: { type: "box", size } }], ...more });
const ball = (world: World, radius: number, position: Vec3, more: BodyStruct = {}): Body => world.add({ position, colliders: [{ shape: { radius } }], ...more });
const count = (length: number): number[] => Array.from({ length }, (_, i) => i);

/** A car along X, with its cabin. */
export function addCar(world: World, more: BodyStruct): { body: Body; vehicle: VehicleId } {
  const material = { friction: 0.1 };
  const colliders = [{ shape: { type: "box", size: [2.6, 0.5, 1.3] }, material }, { shape: { type: "box", size: [1.2, 0.45, 1.1] }, position: [-0.25, 0.45, 0], material }] as const;
  const body = world.add({ colliders, mass: 500, centerOfMass: [0, -0.4, 0], linearDamping: 0.25, angularDamping: 1, ...more });
  const wheels = [1, -1].flatMap((x) =>
    [-0.78, 0.78].map((z) => ({ position: [0.9 * x, -0.15, z], travel: 0.2, frequency: 2.5, friction: 2.5, maxSteer: x > 0 ? 0.5 : 0, driveTorque: 350, brakeTorque: 1500, handbrakeTorque: x > 0 ? 0 : 3000 })),
  );
  return { body, vehicle: world.addVehicle({ body, wheels, axles: [{ left: 0, right: 1, antiRoll: 8000 }, { left: 2, right: 3, antiRoll: 8000 }] }) };
}

function skeleton(): Bone[] {
  const bones: Bone[] = [];
  const limb = (parent: number | undefined, ...steps: Vec3[]): number =>
    steps.reduce<number | undefined>((last, position) => bones.push({ name: `bone ${bones.length}`, parent: last, bind: { position } }) - 1, parent) ?? 0;
  const hips = limb(undefined, [0, 1, 0]);
  const chest = limb(hips, [0, 0.28, 0]);
  limb(chest, [0, 0.27, 0], [0, 0.25, 0]);
  for (const side of [-1, 1]) {
    limb(chest, [0.2 * side, 0.2, 0], [0.3 * side, 0, 0], [0.3 * side, 0, 0]);
    limb(hips, [0.11 * side, -0.08, 0], [0, -0.45, 0], [0, -0.45, 0]);
  }
  return bones;
}

export const scenes: Record<string, GalleryScene> = {
  Stacks: {
    hint: "The dark block weighs 1,000 times as much as each one under it.",
    eye: [9, 6, 15],
    target: [0, 3, 0],
    build(world) {
      for (const row of count(12)) for (const i of count(12 - row)) box(world, [0.6, 0.6, 0.6], [0.64 * (i + row / 2 - 5.5) - 2, 0.3 + 0.6 * row, 0], { mass: 10 });
      for (const level of count(16)) {
        for (const side of [-0.5, 0.5]) {
          const [size, position]: [Vec3, Vec3] = level % 2 ? [[1.6, 0.25, 0.3], [4.5, 0, side]] : [[0.3, 0.25, 1.6], [4.5 + side, 0, 0]];
          box(world, size, [position[0], 0.125 + 0.25 * level, position[2]], { mass: 2, tag: "#d9b382" });
        }
      }
      box(world, [1.2, 0.8, 1.2], [4.5, 4.4, 0], { mass: 2000, tag: "#3a4050" });
      ball(world, 0.6, [0, 0.6, 4], { mass: 100 });
    },
  },
  Chains: {
    hint: "Half a tonne swings on links of one kilogram.",
    eye: [4, 6, 17],
    target: [0, 4, 0],
    build(world) {
      let last: Body | undefined;
      for (const i of count(17)) {
        const link = i < 16 ? box(world, [0.36, 0.14, 0.14], [-0.2 - 0.4 * i, 8.5, 0], { mass: 1, tag: "#c9d1df" }) : ball(world, 0.8, [-7.2, 8.5, 0], { mass: 500, tag: "#3a4050" });
        world.addJoint({ type: "point", anchor: [-0.4 * i, 8.5, 0] }, link, last);
        last = link;
      }
      for (const i of count(24)) box(world, [0.7, 0.7, 0.7], [2.5, 0.35 + 0.7 * (i >> 2), 0.72 * ((i & 3) - 1.5)], { mass: 15 });
      last = undefined;
      for (const i of count(20)) {
        const plank = box(world, [0.55, 0.1, 1.6], [0.6 * i - 5.7, 2, 4], { mass: 8, tag: "#d9b382" });
        world.addJoint({ type: "hinge", anchor: [0.6 * i - 6, 2, 4], axis: [0, 0, 1] }, plank, last);
        last = plank;
      }
      world.addJoint({ type: "distance", anchor: [6, 2, 4], connectedAnchor: [6.2, 2, 4], limits: { lower: 0, upper: 0.35 } }, last);
      for (const x of [-6.6, 6.8]) box(world, [1, 2, 2], [x, 1, 4], { motion: "static" });
      ball(world, 0.45, [-2, 4, 4], { mass: 60 });
    },
  },
  Cars: {
    hint: "Drive with W, A, S and D. X is the handbrake.",
    eye: [-15, 10, 17],
    target: [2, 0, 0],
    build(world) {
      world.addPlayer({ body: addCar(world, { position: [-10, 0.8, 0], tag: "#e8674a" }).body });
      world.drive(addCar(world, { position: [0, 0.8, -5], tag: "#5fb0e8" }).vehicle, { throttle: 0.5, steer: 0.6 });
      box(world, [7, 0.3, 4], [0, 0.6, 0], { motion: "static", rotation: Quat.fromAxisAngle([0, 0, 1], 0.22) });
      for (const i of count(32)) box(world, [0.8, 0.8, 0.8], [12, 0.4 + 0.8 * (i >> 3), 0.82 * ((i & 7) - 3.5)], { mass: 8 });
    },
  },
  Ragdolls: {
    hint: "Each is made from a skeleton alone.",
    eye: [6, 4.5, 8],
    target: [0, 1.5, 0],
    build(world, math) {
      for (const i of count(10)) box(world, [5, 0.3 * (i + 1), 0.45], [0, 0.15 * (i + 1), 2 - 0.45 * i], { motion: "static" });
      const model = new RagdollModel(math, generateRagdoll(math, skeleton(), { radius: 0.085 }));
      for (const i of count(9)) model.spawn(world, { root: { position: [1.7 * ((i % 3) - 1), 3.2 + 0.7 * i, -1.8], rotation: Quat.fromAxisAngle([1, 0, 0], 0.4) }, velocity: [0, 0, 0.5], group: i + 1 });
      model.destroy();
    },
  },
  Cloth: {
    hint: "Drag a body through the cloth, or drop one into it.",
    eye: [5, 4.5, 7.5],
    target: [0, 1.2, 0],
    build(world) {
      world.setCapability("cloth");
      ball(world, 0.8, [-2, 0.8, 0], { mass: 200, tag: "#5fb0e8" });
      world.addCloth({ position: [-2, 2.2, 0], width: 3, depth: 3, columns: 22, rows: 22, radius: 0.03, mass: 1 });
      world.addCloth({ position: [2, 1.8, 0], width: 2.4, depth: 2.4, columns: 14, rows: 14, radius: 0.03, mass: 2, ties: [0, 13, 182, 195].map((particle) => ({ particle })) });
      for (const x of [0.72, 3.28]) for (const z of [-1.28, 1.28]) box(world, [0.08, 1.9, 0.08], [x, 0.95, z], { motion: "static" });
      for (const i of count(3)) ball(world, 0.25, [1.8 + 0.2 * i, 2.6 + 0.8 * i, 0.1 * i], { mass: 1 });
    },
  },
  Water: {
    hint: "Push a crate under.",
    eye: [2.8, 3, 4.4],
    target: [0, 0.5, 0],
    build(world) {
      world.setCapability("liquids");
      for (const side of [-1, 1]) {
        box(world, [0.1, 1.6, 1.7], [1.55 * side, 0.8, 0], { motion: "static", tag: "glass" });
        box(world, [3, 1.6, 0.1], [0, 0.8, 0.8 * side], { motion: "static", tag: "glass" });
      }
      world.addLiquid({ radius: 0.07, blocks: [{ position: [-0.75, 0.72, 0], size: [1.4, 1.4, 1.4] }] });
      for (const i of count(2)) box(world, [0.45, 0.45, 0.45], [0.4 + 0.6 * i, 0.3 + i, 0], { mass: 25 });
    },
  },
};
