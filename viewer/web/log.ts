// The lists of what each player holds and of what has happened.
import { element, make, pointText, rounded } from "./dom";
import type { Item } from "./catalog";
import { List, type Row } from "./list";
import { describeGamepad, lanes, type Mark } from "./marks";
import type { Recording } from "./recording";
import { letterOf, type Session } from "./state";
import { describeRange, lastUpTo } from "./ticks";

interface Entry {
  mark: Mark;
  /** Both, if they have the same. */
  runs: number[];
}

function describe(mark: Mark, recording: Recording): { text: string; note: string } {
  const names = mark.lane === "commands" ? [] : [mark.a, mark.b].filter((thing) => thing >= 0).map((thing) => recording.nameOf(thing));
  const notes = [mark.point ? `at ${pointText(mark.point)}` : "", mark.impulse === undefined ? "" : `${rounded(mark.impulse)} N·s`];
  return { text: `${mark.text} ${names.join(", ")}`.trim(), note: notes.filter((note) => note !== "").join(", ") };
}

/** The marks of all runs in order, those that they share once. */
function merge(recordings: Recording[]): Entry[] {
  const entriesOf = (run: number): Entry[] => recordings[run].marks.all.filter((mark) => mark.lane !== "inputs").map((mark) => ({ mark, runs: [run] }));
  if (recordings.length === 1) return entriesOf(0);
  const merged: Entry[] = [];
  let unmatched = new Map<string, Entry[]>();
  for (const entry of [...entriesOf(0), ...entriesOf(1)].sort((x, y) => x.mark.tick - y.mark.tick)) {
    const { mark, runs: [run] } = entry;
    if (merged.at(-1)?.mark.tick !== mark.tick) unmatched = new Map();
    const key = [mark.lastTick, mark.text, mark.point, mark.impulse, ...[mark.a, mark.b].map((thing) => (thing < 0 ? "" : recordings[run].nameOf(thing)))].join();
    const twin = run === 1 ? unmatched.get(key)?.shift() : undefined;
    if (twin) twin.runs.push(1);
    else merged.push(entry);
    if (run === 0) unmatched.set(key, [...(unmatched.get(key) ?? []), entry]);
  }
  return merged;
}

export class Log {
  private readonly all: Entry[];
  private readonly events: List;
  private filtered: { by?: Item; entries: Entry[] };

  constructor(private readonly session: Session) {
    this.all = merge(session.recordings);
    this.filtered = { entries: this.all };
    this.events = new List(element("events"), 12, "none so far", () => session.redraw());
    element("previous").onclick = () => this.go(-1);
    element("next").onclick = () => this.go(1);
  }

  /** To the nearest other tick at which something that is listed happens. */
  go(direction: -1 | 1): void {
    const [entries, now] = [this.entries(), Math.floor(this.session.state.time)];
    const place = direction < 0 ? this.lastUpTo(now - 1) : this.lastUpTo(now) + 1;
    if (place >= 0 && place < entries.length) this.session.seek(entries[place].mark.tick);
  }

  draw(tick: number): void {
    const [entries, last] = [this.entries(), this.lastUpTo(tick)];
    this.events.fill(last + 1, (i) => this.rowOf(entries[last - i], tick));
    element("gaps").replaceChildren(...this.session.recordings.flatMap((_, run) => this.gapsOf(run, tick)).map((text) => make("li", text)));
    this.drawInputs(tick);
  }

  private entries(): Entry[] {
    const { selected, on } = this.session.state;
    const by = on.has("only") ? selected : undefined;
    const concerns = ({ mark, runs }: Entry): boolean => {
      const own = by?.numbers[runs[0]] ?? -1;
      return own >= 0 && (mark.a === own || mark.b === own);
    };
    if (by !== this.filtered.by) this.filtered = { by, entries: by ? this.all.filter(concerns) : this.all };
    return this.filtered.entries;
  }

  private lastUpTo(tick: number): number {
    const entries = this.entries();
    return lastUpTo(entries.length, (i) => entries[i].mark.tick, tick);
  }

  private rowOf({ mark, runs }: Entry, tick: number): Row {
    const { session } = this;
    const { text, note } = describe(mark, session.recordings[runs[0]]);
    const side = runs.length < session.recordings.length ? letterOf(runs[0]) : "";
    return {
      text: `${mark.tick}${mark.lastTick > mark.tick ? `–${mark.lastTick}` : ""} ${side === "" ? "" : `${side}: `}${text}`,
      note,
      className: `${side} ${tick <= mark.lastTick ? "" : "past"}`,
      choose: () => {
        if (!this.filtered.by && mark.a >= 0) session.select(session.catalog.of(runs[0], mark.a));
        session.seek(mark.tick);
      },
    };
  }

  /** What the list lacks, up to this tick. */
  private gapsOf(run: number, tick: number): string[] {
    const { recordings } = this.session;
    const { eventsUnknown, marks } = recordings[run];
    const label = recordings.length > 1 ? `${letterOf(run)}: ` : "";
    const sets = [{ what: "Events are unknown", set: eventsUnknown }, ...lanes.map((lane) => ({ what: `For lack of room, ${lane} are left out`, set: marks.leftOut[lane] }))];
    return sets.flatMap(({ what, set }) => {
      const ranges = set.ranges().filter(([first]) => first <= tick);
      return ranges.length === 0 ? [] : `${label}${what} for ${ranges.length > 3 ? "…, " : ""}${ranges.slice(-3).map(describeRange).join(", ")}`;
    });
  }

  private drawInputs(tick: number): void {
    const { recordings } = this.session;
    const players = Math.max(...recordings.map((each) => each.marks.byPlayer.length));
    const rows = Array.from({ length: players }, (_, player) => {
      const held = recordings.map((each) => {
        const marks = each.marks.byPlayer.at(player) ?? [];
        const place = lastUpTo(marks.length, (i) => marks[i].tick, tick);
        const mark = place < 0 ? undefined : marks[place];
        const steers = mark && mark.a >= 0 ? each.nameOf(mark.a) : undefined;
        if (!each.covers(tick) || !each.covers(tick + 1)) return { steers, text: "no step is taken" };
        if (each.marks.leftOut.inputs.has(tick)) return { steers, text: "left out" };
        return { steers, text: steers === undefined ? (mark?.text ? `bytes ${mark.text}` : "nothing") : describeGamepad(mark?.text ?? "") };
      });
      const steers = held.find((each) => each.steers !== undefined)?.steers;
      const same = held.every(({ text }) => text === held[0].text);
      const row = make("li");
      row.append(make("strong", steers === undefined ? `player ${player}` : `${steers} (player ${player})`));
      held.slice(0, same ? 1 : 2).forEach(({ text }, run) => {
        const value = row.appendChild(make("div", text));
        if (!same) value.dataset.run = letterOf(run);
      });
      return row;
    });
    element("inputs").replaceChildren(...(rows.length > 0 ? rows : [make("li", "nobody plays", "dim")]));
  }
}
