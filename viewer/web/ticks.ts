// Searching what is ordered by tick.
import type { Edges, Lifetime } from "./format";

/** Both are included. */
export type TickRange = [first: number, last: number];

export const isAlive = (thing: Lifetime, tick: number): boolean => thing.from <= tick && tick < thing.until;

/** The last index whose tick is not after `tick`, or -1. */
export function lastUpTo(count: number, tickAt: (place: number) => number, tick: number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (tickAt(middle) <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class TickSet {
  /** None is after `lastTick`. */
  constructor(private readonly edges: Edges, private readonly lastTick: number) {}

  has(tick: number): boolean {
    return Math.floor(tick) <= this.lastTick && this.edgeAt(tick) % 2 === 0;
  }

  /** The last member that is not after `tick`. */
  latest(tick: number): number | undefined {
    const bounded = Math.min(tick, this.lastTick);
    const edge = this.edgeAt(bounded);
    if (edge < 0) return undefined;
    return edge % 2 === 0 ? bounded : this.edges[edge] - 1;
  }

  /** The first member that is not before `tick`. */
  earliest(tick: number): number | undefined {
    if (tick > this.lastTick) return undefined;
    const edge = this.edgeAt(tick);
    return edge % 2 === 0 ? tick : this.edges.at(edge + 1);
  }

  ranges(): TickRange[] {
    return this.edges.flatMap((edge, i): TickRange[] => (i % 2 === 0 ? [[edge, (this.edges.at(i + 1) ?? this.lastTick + 1) - 1]] : []));
  }

  private edgeAt(tick: number): number {
    return lastUpTo(this.edges.length, (i) => this.edges[i], tick);
  }
}

export const describeRange = ([first, last]: TickRange): string => (first === last ? `tick ${first}` : `ticks ${first} to ${last}`);
