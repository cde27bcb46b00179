// What viewer/src writes into the page.
import type { QuaternionTuple, Vector3Tuple } from "three";

/** A start and a length in the recorded bytes. */
export type Data = [number, number];
/** The ticks at which a set of ticks begins and ends, by turns. */
export type Edges = number[];

export interface Lifetime { from: number; until: number }
export interface Placed { shape: number; position?: Vector3Tuple; rotation?: QuaternionTuple; trigger?: boolean }
export interface Shape { kind: string; extent: Vector3Tuple; vertices?: number[]; triangles?: number[] }
export interface Thing { kind: string; name: string; life: Edges }
export interface Appearance extends Lifetime {
  thing: number;
  enabled: boolean;
  motion: "dynamic" | "kinematic" | "static" | "character" | "wheel";
  center: Vector3Tuple;
  colliders: Placed[];
}
export interface Link extends Lifetime { thing: number; a: number; b: number; onA: Vector3Tuple; onB: Vector3Tuple }
export interface Zone extends Placed, Lifetime { thing: number }
export interface SoftBody { thing: number; radius: number; origin: Vector3Tuple; data: Data; indices: Data }

/** One run. A thing's number is its place in `things`, and in `poses` and `facts`. */
export interface Header {
  title: string;
  math: "fixed" | "float";
  tickRate: number;
  firstTick: number;
  lastTick: number;
  /** As recorded, for every tick. */
  hashes: Data;
  gameHashes: Data;
  /** Where the state could not be had, so that what is drawn is an estimate. */
  unknown: Edges;
  eventsUnknown: Edges;
  withFacts: Edges;
  withContacts: Edges;
  things: Thing[];
  shapes: Shape[];
  looks: Appearance[];
  joints: Link[];
  springs: Link[];
  zones: Zone[];
  poses: { samples: number; data: Data }[];
  facts: Data[];
  factTexts: string[];
  marks: Data;
  markTexts: string[];
  /** By lane. */
  marksLeftOut: Edges[];
  /** Each holds for the ticks with contacts up to the next. */
  contacts: { tick: number; data: Data }[];
  soft: { tick: number; bodies: SoftBody[] }[];
}

export interface ComparisonNotes {
  equal: boolean;
  gameState: boolean;
  tick?: number;
  stateTick?: number;
  causeTick?: number;
  causeBody?: string;
  causes: string[];
  differences: { body: string; record: string; field: string; first: string; second: string }[];
}

export interface Notes {
  warnings: string[];
  comparison?: ComparisonNotes;
}
