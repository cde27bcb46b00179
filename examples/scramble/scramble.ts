// The game of scramble.cpp in TypeScript, for Node.js. It takes the host's port, and plays seat 2.
import { createSocket } from "node:dgram";
import { setTimeout } from "node:timers/promises";
import { type Body, fields, Fixed, FixedVec3, init, Match, Random, World } from "samestep";

await init();
const world = World.create();
world.add({ motion: "static", colliders: [{ shape: { type: "plane" } }] });
const balls = [0, 1, 2].map((seat) => world.add({ position: [2 * seat - 2, 1, 0], colliders: [{ shape: { type: "sphere" } }], mass: 5, contactEvents: true }));
const round = { random: new Random(7), phase: Fixed.from(0), scores: [0, 0, 0], crates: [] as Body[] };
world.addState({ round }, { round: fields.record({ random: fields.random, phase: fields.fixed, scores: fields.list(fields.int), crates: fields.list(fields.body) }) });

function tick(inputs: Uint8Array[]): void {
  round.phase = round.phase.add(0.05);
  balls.forEach((ball, seat) => {
    const angle = round.phase.add(Fixed.from(inputs[seat].at(0) ?? 0).div(40));
    world.applyForce(ball, FixedVec3.from([angle.sin(), 0, angle.cos()]).mul(20));
  });
  if (world.tick % 20 === 0) {
    const above = FixedVec3.from(world.position(balls[round.random.below(3)]));
    const position = above.add(FixedVec3.from([0, round.random.uniformFixed(1, 2), 0]));
    round.crates.push(world.add({ position, colliders: [{ shape: { type: "box" } }], mass: 2 }));
  }
  world.step(inputs);
  for (const { type, a } of world.events) if (type === "contactEnter" && balls.includes(a)) round.scores[balls.indexOf(a)]++;
}

const socket = createSocket("udp4").bind(0, "127.0.0.1");
const now = (): number => performance.now() / 1000;
const send = (port: number, packet: Uint8Array): void => socket.send(packet, port, "127.0.0.1");
const match = Match.join(world, { seats: [2], tick, send, input: (_, at) => Uint8Array.of(Math.floor(at / 10) * 13), secret: process.env.SAMESTEP_SECRET }, Number(process.argv[2]));
socket.on("message", (packet, { port }) => match.receive(port, packet, now()));
while (!match.isOver) {
  match.update(now());
  await setTimeout(2);
}
socket.close();
console.log(world.hash, world.gameHash, String(round.scores[0]));
console.error(match.reason);
process.exitCode = match.status === "finished" ? 0 : 1;
