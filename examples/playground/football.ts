// Car football for two teams of two. Seats 0 and 1 are the peers', and the game's own bots drive the other two cars.
import { type Body, decodeGamepad, encodeGamepad, fields, Float, type Gamepad, type GamepadOut, type NumberPath, Quat, Vec3, type VehicleId, World } from "samestep";
import { addCar } from "./scenes";

const [halfLength, halfWidth, ramp, corner, steps] = [30, 20, 4, 5, 6];
const colors = ["#e8674a", "#5fb0e8"];
const sideOf = (team: number): number => (team % 2 === 0 ? 1 : -1);

/** A hall whose floor curves up into its walls, and those into its roof, as rings of vertices. */
function arena(): { vertices: Vec3[]; triangles: number[][] } {
  const around = 4 * (steps + 1);
  const ring = (out: number, y: number): Vec3[] =>
    Array.from({ length: around }, (_, i) => {
      const quarter = Math.floor(i / (steps + 1)), angle = (Math.PI / 2) * (quarter + (i % (steps + 1)) / steps);
      const [x, z] = [(quarter % 3 === 0 ? 1 : -1) * (halfLength - ramp - corner), (quarter < 2 ? 1 : -1) * (halfWidth - ramp - corner)];
      return [x + Float.cos(angle) * (corner + out), y, z + Float.sin(angle) * (corner + out)];
    });
  const vertices: Vec3[] = Array.from({ length: around }, () => [0, 0, 0]);
  for (let i = 0; i <= 2 * steps + 1; i++) {
    const angle = ((Math.PI / 2) * (i > steps ? i - 1 : i)) / steps;
    vertices.push(...ring(ramp * Float.sin(angle), (i > steps ? 6 : ramp) - ramp * Float.cos(angle)));
  }
  vertices.push(...Array.from({ length: around }, (): Vec3 => [0, 6 + ramp, 0]));
  const triangles = vertices.slice(around).flatMap((_, own) => {
    const next = own % around === around - 1 ? own + 1 - around : own + 1;
    return [[own, next + around, own + around], [own, next, next + around]];
  });
  return { vertices, triangles };
}

export class Football {
  readonly world: World;
  readonly ball: Body;
  score = [0, 0];
  /** Ticks: until the kick-off, and for each car since it last moved. */
  countdown = 0;
  stuckFor = [0, 0, 0, 0];
  private readonly goals: Body[];
  private readonly cars: { body: Body; vehicle: VehicleId }[];

  constructor(math: NumberPath) {
    const world = (this.world = World.create({ math }));
    world.add({ name: "arena", tag: "#3f7d5a", motion: "static", position: [0, -0.005, 0], colliders: [{ shape: { type: "mesh", ...arena() }, material: { friction: 1 } }] });
    const mouth = [{ shape: { type: "box", size: [4, 5, 14] }, trigger: true }] as const;
    this.goals = [0, 1].map((team) => world.add({ tag: colors[1 - team], motion: "static", position: [sideOf(team) * (halfLength - 2), 2.5, 0], colliders: mouth }));
    this.ball = world.add({ name: "ball", tag: "#ffffff", mass: 40, linearDamping: 0.1, colliders: [{ shape: { radius: 1.2 }, material: { friction: 0.3, restitution: 0.6 } }] });
    this.cars = this.stuckFor.map((_, seat) => addCar(world, { name: `car ${seat}`, tag: colors[seat % 2] }));
    world.addState<Football>(this, { score: fields.list(fields.int), countdown: fields.int, stuckFor: fields.list(fields.int) });
    this.lineUp();
  }

  /** It gets behind the ball, and then drives through it. */
  bot(seat: number): Gamepad {
    const { world } = this, { body } = this.cars[seat];
    const [at, target] = [world.position(body), world.position(this.ball)];
    const shot = Vec3.normalized(Vec3.sub(world.position(this.goals[seat % 2]), target));
    const aim = Vec3.sub(target, Vec3.mul(shot, Math.min(Vec3.length(Vec3.sub(target, at)) / 2, 7)));
    const way = Quat.rotate(Quat.inverse(world.rotation(body)), Vec3.sub(aim, at));
    const bearing = Float.atan2(way[2], way[0]), backs = this.stuckFor[seat] % 120 > 60 ? -1 : 1;
    const coasts = Math.abs(bearing) > 0.6 && Vec3.length(world.velocity(body)) > 10;
    return { axes: [Math.round(Float.clamp(2 * bearing * backs, -1, 1) * 8) * 8192, coasts ? 0 : 65536 * backs, 0, 0], buttons: Math.abs(bearing) < 0.15 && backs > 0 ? 2 : 0 };
  }

  readonly tick = (inputs: Uint8Array[]): void => {
    const { world } = this;
    this.countdown = Math.max(this.countdown - 1, 0);
    this.cars.forEach(({ vehicle }, seat) => {
      if (this.countdown > 0) world.drive(vehicle, { brake: 1 });
      else this.drive(seat, decodeGamepad(inputs.at(seat) ?? encodeGamepad(this.bot(seat))));
    });
    world.step(inputs);
    const goal = world.events.find(({ type, b }) => type === "triggerEnter" && b === this.ball);
    if (!goal) return;
    this.score[this.goals.indexOf(goal.a)]++;
    this.lineUp();
  };

  private place(seat: number, position: Vec3): void {
    this.world.teleport(this.cars[seat].body, position, Quat.lookAt([sideOf(seat), 0, 0]));
    this.stuckFor[seat] = 0;
  }

  private lineUp(): void {
    this.countdown = 60;
    this.world.teleport(this.ball, [0, 1.2, 0]);
    this.cars.forEach((_, seat) => this.place(seat, [-sideOf(seat) * (seat < 2 ? 12 : 20), 0.7, seat < 2 ? 3 + seat : -5]));
  }

  private drive(seat: number, { axes, buttons }: GamepadOut): void {
    const { world } = this, { body, vehicle } = this.cars[seat];
    const [steer, throttle] = axes.map((axis) => Float.clamp(axis / 65536, -1, 1));
    const speed = Vec3.length(world.velocity(body));
    world.drive(vehicle, { throttle, steer: -steer / Math.max(speed / 8, 1), handbrake: buttons & 1 });
    const isGrounded = world.vehicleState(vehicle).wheels.filter(({ grounded }) => grounded).length >= 3;
    // The boost, and a pull toward its own floor that lets it climb the walls.
    world.applyForce(body, Quat.rotate(world.rotation(body), [buttons & 2 ? 4000 : 0, isGrounded ? -3000 : 0, 0]));
    this.stuckFor[seat] = speed < 1 || this.stuckFor[seat] % 120 > 60 ? this.stuckFor[seat] + 1 : 0;
    const [x, , z] = world.position(body);
    if (!isGrounded && this.stuckFor[seat] > 90) this.place(seat, [0.8 * x, 2, 0.7 * z]);
  }
}
