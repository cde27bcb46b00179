// Definitions are entries of the scene format. The common keys are typed, and any other of that format is taken too.

export type Vec3 = readonly [x: number, y: number, z: number];
export type Quat = readonly [x: number, y: number, z: number, w: number];
/** Equal on all peers. */
export type Body = bigint & { readonly kind: "body" };
export type Joint = bigint & { readonly kind: "joint" };
export type NumberPath = "fixed" | "float";
export type Motion = "dynamic" | "kinematic" | "static";

export type Primitive =
  | { type: "sphere"; radius: number }
  | { type: "box"; size: Vec3 }
  | { type: "capsule" | "cylinder"; radius: number; height: number };
export type Shape =
  | Primitive
  | { type: "plane" }
  | { type: "hull"; points: Vec3[] }
  | { type: "mesh"; vertices: Vec3[]; triangles: Vec3[] }
  | { type: "heightfield"; heights: number[][]; spacing: number };

type Open<Keys> = Keys & Record<string, unknown>;
export interface Placement { position?: Vec3; rotation?: Quat }
export type Material = string | Open<{ friction?: number; restitution?: number; density?: number; strength?: number }>;
export type Collider = Open<Placement & { shape: Shape; material?: Material; trigger?: boolean }>;
export type BodyDef = Open<Placement & {
  name?: string;
  motion?: Motion;
  colliders?: Collider[];
  velocity?: Vec3;
  angularVelocity?: Vec3;
  mass?: number;
  ccd?: boolean;
  contactEvents?: boolean;
}>;
export type JointDef = Open<{
  type: "fixed" | "point" | "distance" | "hinge" | "slider" | "cone" | "spring" | "sixDof";
  name?: string;
  anchor?: Vec3;
  axis?: Vec3;
  limits?: readonly [number, number];
  breakForce?: number;
}>;
export type CharacterDef = Open<{ name?: string; position?: Vec3; radius?: number; height?: number }>;
export type Command = Open<{ type: string }>;

export interface BodyState { position: Vec3; rotation: Quat; velocity: Vec3; angularVelocity: Vec3; mass: number; userValue: bigint; motion: Motion; asleep: boolean }
export interface JointState { value: number; force: Vec3; torque: Vec3; broken: boolean }
export interface CharacterState { position: Vec3; velocity: Vec3; ground?: { body: Body; normal: Vec3; velocity: Vec3 }; crouching: boolean }
export interface QueryFilter { mask?: number; triggers?: boolean; ignore?: readonly Body[] }
export interface Hit { body: Body; collider: number; distance: number; point: Vec3; normal: Vec3 }

export const eventTypes = ["contactEnter", "contactStay", "contactExit", "triggerEnter", "triggerExit", "message", "leftWorld", "jointBreak", "damage", "break"] as const;
export interface WorldEvent {
  type: (typeof eventTypes)[number];
  a?: Body;
  b?: Body;
  joint?: Joint;
  point: Vec3;
  normal: Vec3;
  impulse: number;
  distance: number;
  target: string;
  text: string;
}
export interface MatchEvent extends WorldEvent { id: bigint; certainty: "predicted" | "confirmed" | "cancelled" }

export interface ReplayInfo {
  math: NumberPath;
  firstTick: number;
  lastTick: number;
  /** The last recorded hash. */
  hash: string;
  truncated: boolean;
  /** The first tick whose hash differed, among those simulated so far. */
  firstBadTick?: number;
}

export const errorCodes = ["invalidArgument", "staleHandle", "capacityExceeded", "wrongMoment", "badData", "incompatible", "io", "outOfMemory", "internal"] as const;

/** A refused call, which has changed nothing. */
export class SamestepError extends Error {
  override readonly name = "SamestepError";

  constructor(readonly code: (typeof errorCodes)[number], message: string) {
    super(message);
  }
}
