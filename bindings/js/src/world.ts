import { type Argument, engine, Frame, readEvents, type Struct } from "./memory.js";
import type * as T from "./types.js";
import { SamestepError } from "./types.js";

const paths = ["fixed", "float"] as const;
const motions = ["dynamic", "kinematic", "static"] as const;
const noTurn: T.Quat = [0, 0, 0, 1];

const bytesOf = (scene: Uint8Array | string | object): Uint8Array =>
  scene instanceof Uint8Array ? scene : new TextEncoder().encode(typeof scene === "string" ? scene : JSON.stringify(scene));

function passFilter(frame: Frame, { mask = 0xffffffff, triggers = false, ignore = [] }: T.QueryFilter): Uint32Array {
  return Uint32Array.of(mask, Number(triggers), Number(frame.pass(BigUint64Array.from(ignore))), ignore.length);
}

function passShape(shape: T.Primitive, { position = [0, 0, 0], rotation = noTurn }: T.Placement): Float64Array {
  const collider = new Float64Array(20);
  new Int32Array(collider.buffer)[0] = ["sphere", "box", "capsule", "cylinder"].indexOf(shape.type);
  collider.set(shape.type === "box" ? [0, 0, ...shape.size] : [shape.radius, shape.type === "sphere" ? 0 : shape.height], 2);
  collider.set([...position, ...rotation], 8);
  return collider;
}

const readHit = (hit: Struct): T.Hit => ({ body: hit.long(0) as T.Body, collider: hit.int(8), distance: hit.double(16), point: hit.vec3(24), normal: hit.vec3(48) });

/** A saved state, for its own world alone. Saving into it again reuses its memory. */
export class Snapshot {
  /** @internal */
  address = 0;

  destroy(): void {
    engine()._ss_snapshot_destroy(this.address);
    this.address = 0;
  }
}

/** WebAssembly's memory is not collected, so call `destroy` when done. */
export class World {
  /** @internal */
  address: number;
  /** Seconds that `update` has yet to simulate. */
  private due = 0;
  private readonly ownBlocks: number[] = [];

  private constructor(name: string, ...values: Argument[]) {
    this.address = Frame.run((frame) => frame.get(name, ...values).pointer());
  }

  static create({ math = "fixed", tickRate = 60 }: { math?: T.NumberPath; tickRate?: number } = {}): World {
    return new World("world_create", paths.indexOf(math), tickRate);
  }

  /** From a scene, a `.glb` or a self-contained `.gltf`. Each step then applies the scene's commands first. */
  static fromScene(scene: Uint8Array | string | object, math?: T.NumberPath): World {
    const bytes = bytesOf(scene);
    return new World("world_from_scene", bytes, bytes.length, math ? paths.indexOf(math) : -1);
  }

  /** A world that plays a replay. Move through it with `seek`. */
  static fromReplay(replay: Uint8Array): World {
    return new World("replay_open", replay, replay.length);
  }

  destroy(): void {
    engine()._ss_world_destroy(this.address);
    for (const block of this.ownBlocks.splice(0)) engine()._free(block);
    this.address = 0;
  }

  get tick(): number { return this.read((result) => result.int(), "world_tick"); }
  get tickRate(): number { return this.read((result) => result.int(), "world_tick_rate"); }
  /** 16 hex digits, as the command line prints it. */
  get hash(): string { return this.read((result) => result.hash(), "world_hash"); }
  /** The events of the last step. */
  get events(): T.WorldEvent[] { return readEvents("world_events", this.address); }
  get bodies(): T.Body[] { return Frame.run((frame) => frame.list(8, "world_bodies", this.address).map((body) => body.long() as T.Body)); }

  /** `inputs` has one for each player. */
  step(inputs: readonly Uint8Array[] = []): void {
    Frame.run((frame) => {
      const views = Uint32Array.from(inputs.flatMap((input) => [Number(frame.pass(input)), input.length]));
      frame.call("world_step", this.address, views, inputs.length);
    });
  }

  /** Runs the ticks that are due, and blends the poses for `writeMatrices`. A hitch counts as 100 ms at most. */
  update(seconds: number, tick: () => void = () => this.step(), maxSteps = 8): { steps: number; simulated: number; dropped: number } {
    if (!(seconds >= 0 && seconds < Infinity)) throw new SamestepError("invalidArgument", "seconds: must be a finite time that is not negative");
    const [counted, length] = [Math.min(seconds, 0.1), 1 / this.tickRate];
    const whole = Math.floor((this.due += counted) / length + 1e-7);
    const steps = Math.min(whole, maxSteps);
    this.due -= whole * length;
    for (let i = 0; i < steps; i++) tick();
    this.advancePoses(counted, Math.max(this.due / length, 0));
    return { steps, simulated: steps * length, dropped: seconds - counted + (whole - steps) * length };
  }

  /** In place of `update`, when something else steps the world, such as a match. */
  advancePoses(seconds: number, alpha = -1): void { this.call("world_advance_poses", seconds, alpha); }

  /** 16 floats for each body, column by column, as an instanced mesh takes them. `scales` has three for each. */
  writeMatrices(bodies: readonly T.Body[], matrices: Float32Array, { scales, origin }: { scales?: Float32Array; origin?: T.Vec3 } = {}): void {
    if (matrices.length < 16 * bodies.length || (scales && scales.length < 3 * bodies.length)) {
      throw new SamestepError("invalidArgument", "each body needs 16 floats in `matrices` and 3 in `scales`");
    }
    Frame.run((frame) => {
      const { address } = frame.allocate(64 * bodies.length);
      frame.call("world_write_matrices", this.address, BigUint64Array.from(bodies), scales, bodies.length, origin, address);
      matrices.set(new Float32Array(engine().HEAPU8.buffer, address, 16 * bodies.length));
    });
  }

  /** Any command of the scene format. It finds bodies by name. */
  command(command: T.Command): void { this.call("world_command", JSON.stringify(command)); }
  loadLevel(name: string, scene: Uint8Array | string | object): void {
    const bytes = bytesOf(scene);
    this.call("world_load_level", name, bytes, bytes.length);
  }
  setGravity(gravity: T.Vec3): void { this.call("world_set_gravity", gravity); }

  add(def: T.BodyDef): T.Body { return this.read((result) => result.long() as T.Body, "body_add_json", JSON.stringify(def)); }
  remove(body: T.Body): void { this.call("body_remove", body); }
  find(name: string): T.Body | undefined { return this.read((result) => result.body(), "body_find", name); }
  name(body: T.Body): string { return this.read((result) => new TextDecoder().decode(result.bytes()), "body_name", body); }
  state(body: T.Body): T.BodyState {
    return this.read((state) => ({
      position: state.vec3(0), rotation: state.quat(24), velocity: state.vec3(56), angularVelocity: state.vec3(80),
      mass: state.double(104), userValue: state.long(112), motion: motions[state.int(120)], asleep: state.int(124) !== 0,
    }), "body_state", body);
  }
  applyForce(body: T.Body, force: T.Vec3, point?: T.Vec3): void { this.call("body_apply_force", body, force, point); }
  applyImpulse(body: T.Body, impulse: T.Vec3, point?: T.Vec3): void { this.call("body_apply_impulse", body, impulse, point); }
  applyTorque(body: T.Body, torque: T.Vec3): void { this.call("body_apply_torque", body, torque); }
  setVelocity(body: T.Body, velocity: T.Vec3): void { this.call("body_set_velocity", body, velocity); }
  setAngularVelocity(body: T.Body, velocity: T.Vec3): void { this.call("body_set_angular_velocity", body, velocity); }
  teleport(body: T.Body, position: T.Vec3, rotation = noTurn): void { this.call("body_teleport", body, position, rotation); }
  moveTo(body: T.Body, position: T.Vec3, rotation = noTurn): void { this.call("body_move_to", body, position, rotation); }
  setMotion(body: T.Body, motion: T.Motion): void { this.call("body_set_motion", body, motions.indexOf(motion)); }
  setEnabled(body: T.Body, enabled: boolean): void { this.call("body_set_enabled", body, enabled); }

  /** Without a connected body it is joined to the world. */
  addJoint(def: T.JointDef, body: T.Body, connectedBody?: T.Body): T.Joint {
    return this.read((result) => result.long() as T.Joint, "joint_add_json", body, connectedBody ?? 0n, JSON.stringify(def));
  }
  removeJoint(joint: T.Joint): void { this.call("joint_remove", joint); }
  findJoint(name: string): T.Joint | undefined { return this.read((result) => (result.long() || undefined) as T.Joint | undefined, "joint_find", name); }
  setMotor(joint: T.Joint, mode: "off" | "velocity" | "position", target = 0, maxForce = -1): void {
    this.call("joint_set_motor", joint, ["off", "velocity", "position"].indexOf(mode), target, maxForce);
  }
  jointState(joint: T.Joint): T.JointState {
    return this.read((state) => ({ value: state.double(0), force: state.vec3(8), torque: state.vec3(32), broken: state.int(56) !== 0 }), "joint_state", joint);
  }

  addCharacter(def: T.CharacterDef): T.Body { return this.read((result) => result.long() as T.Body, "character_add_json", JSON.stringify(def)); }
  walk(character: T.Body, velocity: T.Vec3): void { this.call("character_walk", character, velocity); }
  displace(character: T.Body, displacement: T.Vec3): void { this.call("character_displace", character, displacement); }
  jump(character: T.Body, speed: number): void { this.call("character_jump", character, speed); }
  crouch(character: T.Body, crouching = true): void { this.call("character_crouch", character, crouching); }
  characterState(character: T.Body): T.CharacterState {
    return this.read((state) => {
      const body = state.body(96);
      const ground = body ? { body, normal: state.vec3(48), velocity: state.vec3(72) } : undefined;
      return { position: state.vec3(0), velocity: state.vec3(24), ground, crouching: state.int(104) !== 0 };
    }, "character_state", character);
  }

  castRay(origin: T.Vec3, direction: T.Vec3, maxDistance = 1000, filter: T.QueryFilter = {}): T.Hit | undefined {
    return Frame.run((frame) => {
      const hit = frame.allocate(72);
      return frame.get("cast_ray", this.address, origin, direction, maxDistance, passFilter(frame, filter), hit.address, 1).int() > 0 ? readHit(hit) : undefined;
    });
  }
  /** From near to far, one for each body. */
  castRayAll(origin: T.Vec3, direction: T.Vec3, maxDistance = 1000, filter: T.QueryFilter = {}): T.Hit[] {
    return Frame.run((frame) => frame.list(72, "cast_ray", this.address, origin, direction, maxDistance, passFilter(frame, filter)).map(readHit));
  }
  castShape(shape: T.Primitive, from: T.Placement, direction: T.Vec3, maxDistance = 1000, filter: T.QueryFilter = {}): T.Hit | undefined {
    return Frame.run((frame) => {
      const hit = frame.get("cast_shape", this.address, passShape(shape, from), direction, maxDistance, passFilter(frame, filter));
      return hit.body() ? readHit(hit) : undefined;
    });
  }
  overlap(shape: T.Primitive, at: T.Placement, filter: T.QueryFilter = {}): T.Body[] {
    return Frame.run((frame) => frame.list(8, "overlap_shape", this.address, passShape(shape, at), passFilter(frame, filter)).map((body) => body.long() as T.Body));
  }

  /** Bytes for the game's own state, which roll back with the world. Ask the result for a fresh view at each use. */
  registerState(name: string, size: number): () => DataView {
    const address = engine()._malloc(size) >>> 0;
    this.ownBlocks.push(address);
    this.call("world_register_state", name, address, size);
    engine().HEAPU8.fill(0, address, address + size);
    return () => new DataView(engine().HEAPU8.buffer, address, size);
  }
  save(into = new Snapshot()): Snapshot {
    into.address = Frame.run((frame) => {
      const place = frame.allocate(4);
      new Uint32Array(engine().HEAPU8.buffer, place.address, 1)[0] = into.address;
      frame.call("world_save", this.address, place.address);
      return place.pointer();
    });
    return into;
  }
  restore(snapshot: Snapshot): void { this.call("world_restore", snapshot.address); }
  exportState(): Uint8Array { return this.read((result) => result.bytes(), "world_export"); }
  importState(state: Uint8Array): void { this.call("world_import", state, state.length); }

  startRecording(): void { this.call("world_start_recording", undefined); }
  /** The bytes of an `.ssr` file. */
  finishRecording(): Uint8Array { return this.read((result) => result.bytes(), "world_finish_recording"); }
  /** These three are for a world from `fromReplay`. */
  seek(tick: number): void { this.call("replay_seek", tick); }
  verify(): boolean {
    this.call("replay_verify");
    return this.replayInfo.firstBadTick === undefined;
  }
  get replayInfo(): T.ReplayInfo {
    return this.read((info) => ({
      hash: info.hash(0), math: paths[info.int(8)], firstTick: info.int(12), lastTick: info.int(16),
      truncated: info.int(20) !== 0, firstBadTick: info.int(24) < 0 ? undefined : info.int(24),
    }), "replay_info");
  }

  private call(name: string, ...values: Argument[]): void {
    Frame.run((frame) => frame.call(name, this.address, ...values));
  }
  private read<Result>(convert: (result: Struct) => Result, name: string, ...values: Argument[]): Result {
    return Frame.run((frame) => convert(frame.get(name, this.address, ...values)));
  }
}
