// The things of one run or two, matched by kind and name.
import type { FactRecord } from "./facts";
import type { Recording } from "./recording";

export interface Item {
  /** Unique, and the same in every page of this run. */
  id: string;
  kind: string;
  name: string;
  /** In each run, or -1. */
  numbers: number[];
}

export class Catalog {
  readonly items: Item[] = [];
  private readonly byId = new Map<string, Item>();
  private readonly byNumber: Item[][];

  constructor(recordings: Recording[]) {
    this.byNumber = recordings.map(({ header }, run) => {
      const seen = new Map<string, number>();
      return header.things.map(({ kind, name }, number) => {
        // A name can be used again once its thing is gone.
        const key = `${kind}:${name}`;
        const earlier = seen.get(key) ?? 0;
        seen.set(key, earlier + 1);
        const id = earlier === 0 ? key : `${earlier + 1}:${key}`;
        let item = this.byId.get(id);
        if (!item) {
          this.byId.set(id, (item = { id, kind, name, numbers: recordings.map(() => -1) }));
          this.items.push(item);
        }
        item.numbers[run] = number;
        return item;
      });
    });
  }

  withId(id: string): Item | undefined {
    return this.byId.get(id);
  }

  of(run: number, thing: number): Item | undefined {
    return thing < 0 ? undefined : this.byNumber[run][thing];
  }
}

/** What one run can say of an item at a tick. Only "exact" and "earlier" have values. */
export type Reading =
  | { status: "exact" | "earlier"; tick: number; record: FactRecord }
  | { status: "outside" | "unknown" | "absent" | "notKept" };

export function read(recording: Recording, thing: number, tick: number): Reading {
  if (!recording.covers(tick)) return { status: "outside" };
  if (thing >= 0 && recording.header.things[thing].kind === "game") {
    // Nothing is known of the game's state between the ticks at which it was stored.
    const record = recording.facts.at(thing, tick);
    return record ? { status: record.tick === tick ? "exact" : "earlier", tick: record.tick, record } : { status: "notKept" };
  }
  if (!recording.knows(tick)) return { status: "unknown" };
  if (!recording.exists(thing, tick)) return { status: "absent" };
  const kept = recording.withFacts.latest(tick);
  const record = kept !== undefined && recording.exists(thing, kept) ? recording.facts.at(thing, kept) : undefined;
  return kept !== undefined && record ? { status: kept === tick ? "exact" : "earlier", tick: kept, record } : { status: "notKept" };
}

/** The nearest tick before or after `tick` at which a run has exact values: of `thing`, if that is the game's state. */
export function nearestExact(recording: Recording, thing: number, tick: number, direction: -1 | 1): number | undefined {
  if (thing < 0 || recording.header.things[thing].kind !== "game") {
    return direction < 0 ? recording.withFacts.latest(tick - 1) : recording.withFacts.earliest(tick + 1);
  }
  const stored = recording.facts.of(thing).map((record) => record.tick);
  return direction < 0 ? stored.findLast((each) => each < tick) : stored.find((each) => each > tick);
}
