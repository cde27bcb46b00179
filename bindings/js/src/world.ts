// What a world has in TypeScript beyond its generated members.
import { call, check, construct, pass } from "./calls.js";
import * as codecs from "./codecs.js";
import { FormError, SamestepError } from "./errors.js";
import { type FieldsOf, Reader, Writer } from "./fields.js";
import * as api from "./generated/api.js";
import type { SceneBody, SceneCharacter, SceneCommand, SceneDescription, SceneJoint } from "./generated/scene.js";
import { enter, heap, leave, reserve, reserveBytes, reserveText, wasm } from "./memory.js";
import { type BytesLike, bytesOf, type QuatLike, type Real, toJson, type Vec3Like } from "./values.js";

/** A definition has the members that it has in C++, or is an entry of a scene. */
export type BodyDef = api.BodyStruct | SceneBody;
export type CharacterDef = api.CharacterStruct | SceneCharacter;
export type JointDef = api.JointStruct | Omit<SceneJoint, "body" | "connectedBody">;
export type Command = SceneCommand;
export type SceneSource = BytesLike | string | SceneDescription;
export type Primitive = api.Shape;
export interface Placement { position?: Vec3Like; rotation?: QuatLike }
export type ReplayInfo = api.ReplayDetails & { math: api.NumberPath; hash: string; firstBadTick?: number };

/** `a` and `b` are the bodies of its two parties. */
export type WorldEvent = Omit<api.StepEventOut, "a" | "b"> & { a: api.Body; b?: api.Body; parties: [api.PartyOut, api.PartyOut] };
/** @internal */
export const flattened = (event: api.StepEventOut): WorldEvent => ({ ...event, a: event.a.body, b: event.b.body, parties: [event.a, event.b] });

const paths = codecs.enumeration(["fixed", "float"]);
const readHandle = (result: number): unknown => codecs.Handle.read(result);

function sceneBytes(scene: SceneSource): Uint8Array {
  if (typeof scene === "string") return new TextEncoder().encode(scene);
  return Object.prototype.toString.call(scene) === "[object Object]" ? sceneBytes(toJson(scene)) : bytesOf(scene);
}

/** What is not in the form of the struct is read as an entry of a scene, whose reader names any mistake. */
function eitherForm<Result>(byStruct: () => Result, byEntry: (result: number) => number): Result {
  try {
    return byStruct();
  } catch (error) {
    if (!(error instanceof FormError)) throw error;
    return call((result) => check(byEntry(result)), readHandle) as Result;
  }
}

/** A simulation. WebAssembly's memory is not collected, so call `destroy` when done. */
export class World extends api.WorldBase {
  static create({ math = "fixed", ...def }: api.WorldDef & { math?: api.NumberPath } = {}): World {
    return new World(World.nativeCreate(math, def));
  }

  /** From a scene, a `.glb` or a self-contained `.gltf`. Each step then applies the scene's commands first. */
  static fromScene(scene: SceneSource, math?: api.NumberPath): World {
    const bytes = sceneBytes(scene);
    return new World(construct((result) => check(wasm._ss_world_from_scene(reserveBytes(bytes), bytes.length, math ? pass(paths, math, "math") : -1, result))));
  }

  /** A world that plays a replay. Move through it with `seek`. */
  static fromReplay(replay: BytesLike): World {
    const bytes = bytesOf(replay);
    return new World(construct((result) => check(wasm._ss_replay_open(reserveBytes(bytes), bytes.length, result))));
  }

  /** Those of the last step. */
  get events(): WorldEvent[] { return this.nativeEvents.map(flattened); }
  /** Is called after each step for the events of the body. Without a function, it takes the listener away. */
  setListener(body: api.Body, listener?: (event: WorldEvent) => void): void {
    this.nativeSetListener(body, listener && ((event) => listener(flattened(event))));
  }

  /** 16 floats for each body, column by column, as an instanced mesh takes them. `scales` has three for each. */
  writeMatrices(bodies: ArrayLike<api.Body>, matrices: Float32Array, options?: { scales?: Float32Array; origin?: Vec3Like }): void {
    const [count, scales] = [bodies.length, options?.scales];
    if (matrices.length < 16 * count || (scales && scales.length < 3 * count)) {
      throw new SamestepError("invalidArgument", "each body needs 16 floats in `matrices` and 3 in `scales`");
    }
    const top = enter();
    try {
      // Copied one by one, since a view of the memory would be an allocation.
      const handles = reserve(84 * count), floats = handles + 8 * count, sizes = floats + 64 * count;
      const origin = options?.origin ? pass(codecs.Vec3, options.origin, "origin") : 0;
      let view = heap();
      for (let i = 0; i < count; i++) view.setBigUint64(handles + 8 * i, bodies[i], true);
      for (let i = 0; scales && i < 3 * count; i++) view.setFloat32(sizes + 4 * i, scales[i], true);
      check(wasm._ss_world_write_matrices(this.address, handles, scales ? sizes : 0, count, origin, floats));
      view = heap();
      for (let i = 0; i < 16 * count; i++) matrices[i] = view.getFloat32(floats + 4 * i, true);
    } finally {
      leave(top);
    }
  }

  /** Any command of the scene format. It finds things by name. */
  command(command: Command): void {
    call(() => check(wasm._ss_world_command(this.address, reserveText(toJson(command)))), Number);
  }
  /** Adds a scene to the running world. `removeLevel` takes it away. */
  loadLevel(name: string, scene: SceneSource): void {
    const bytes = sceneBytes(scene);
    call(() => check(wasm._ss_world_load_level(this.address, reserveText(name), reserveBytes(bytes), bytes.length)), Number);
  }

  add(def: BodyDef): api.Body {
    return eitherForm(() => this.nativeAdd(def as api.BodyStruct), (result) => wasm._ss_body_add_json(this.address, reserveText(toJson(def)), result));
  }
  addCharacter(def: CharacterDef): api.Body {
    return eitherForm(() => this.nativeAddCharacter(def as api.CharacterStruct), (result) => wasm._ss_character_add_json(this.address, reserveText(toJson(def)), result));
  }
  /** The bodies stand in the definition or after it. Without a connected one, it is joined to the world. */
  addJoint(def: JointDef, body = (def as api.JointStruct).body, connectedBody = (def as api.JointStruct).connectedBody): api.Joint {
    const entry = (): string => toJson({ ...def, body: undefined, connectedBody: undefined });
    return eitherForm(
      () => this.nativeAddJoint({ ...(def as api.JointStruct), body, connectedBody }),
      (result) => wasm._ss_joint_add_json(this.address, pass(codecs.Handle, body, "body"), pass(codecs.Handle, connectedBody, "connectedBody"), reserveText(entry()), result),
    );
  }

  /** Also stops the body. */
  teleport(body: api.Body, position: Vec3Like, rotation: QuatLike = [0, 0, 0, 1]): void { this.nativeTeleport(body, position, rotation); }
  /** A kinematic body arrives with the next step. */
  moveTo(body: api.Body, position: Vec3Like, rotation: QuatLike = [0, 0, 0, 1]): void { this.nativeMoveTo(body, position, rotation); }
  /** For a hinge, slider or distance joint. A negative `maxForce` is no limit. */
  setMotor(joint: api.Joint, motor: api.Motor | api.MotorMode, target: Real = 0, maxForce: Real = -1): void {
    this.nativeSetMotor(joint, typeof motor === "string" ? { mode: motor, target, maxForce: Number(maxForce) < 0 ? undefined : maxForce } : motor);
  }

  /** The nearest hit. */
  castRay(origin: Vec3Like, direction: Vec3Like, maxDistance?: Real, filter?: api.QueryFilter): api.Hit | undefined {
    return this.nativeCastRay({ origin, direction, maxDistance }, filter);
  }
  /** From near to far, one for each body. */
  castRayAll(origin: Vec3Like, direction: Vec3Like, maxDistance?: Real, filter?: api.QueryFilter): api.Hit[] {
    return this.nativeCastRayAll({ origin, direction, maxDistance }, filter);
  }
  castShape(shape: api.Shape, { position, rotation }: Placement, direction: Vec3Like, maxDistance: Real = 1000, filter?: api.QueryFilter): api.Hit | undefined {
    return this.nativeCastShape({ shape, position, rotation }, direction, maxDistance, filter);
  }
  /** The bodies of `overlapShape`. */
  overlap(shape: api.Shape, { position, rotation }: Placement, filter?: api.QueryFilter): api.Body[] {
    return this.overlapShape({ shape, position, rotation }, filter).map(({ body }) => body);
  }

  /** Has the listed fields of `owner` saved, restored, hashed and recorded with the world, each under its name. */
  addState<Owner extends object>(owner: Owner, listed: FieldsOf<Owner>): void {
    for (const name in listed) {
      const field = listed[name];
      if (!field) continue;
      const written = (write: (out: Writer) => void): number[] => {
        const out = new Writer();
        write(out);
        return out.bytes;
      };
      this.nativeAddState(name, {
        layout: written((layout) => field.describe(layout)),
        save: () => written((out) => field.save(out, owner[name])),
        load: (saved) => void (owner[name] = field.load(new Reader(saved), owner[name])),
      });
    }
  }
  /** The same for plain bytes. The result gives a view of them. */
  registerState(name: string, size: number): () => DataView {
    const bytes = new Uint8Array(size);
    const view = new DataView(bytes.buffer);
    const load = (saved: Uint8Array): void => {
      if (saved.length !== size) throw new SamestepError("incompatible", `${name}: the stored state has another size`);
      bytes.set(saved);
    };
    this.nativeAddState(name, { save: () => bytes, load });
    return () => view;
  }

  /** Saving into an earlier snapshot reuses its memory. */
  save(into = new api.Snapshot()): api.Snapshot {
    this.saveInto(into);
    return into;
  }

  /** For a world from `fromReplay`. `hash` is the last recorded one. */
  get replayInfo(): ReplayInfo {
    const details = this.nativeReplayInfo;
    return { ...details, math: details.path, hash: details.lastHash, firstBadTick: this.mismatch?.tick };
  }
}
