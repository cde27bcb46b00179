// The selection's own facts and contacts.
import { type Item, nearestExact, read, type Reading } from "./catalog";
import { byId, element, make, pointText, rounded, setText } from "./dom";
import type { FactRecord } from "./facts";
import { List, type Row } from "./list";
import { Plot } from "./plot";
import { letterOf, type Session } from "./state";

const recordOf = (reading: Reading): FactRecord | undefined => ("record" in reading ? reading.record : undefined);

function describe(reading: Reading, tick: number, kind: string): string {
  const isGame = kind === "game";
  switch (reading.status) {
    case "exact":
      return `Exact at tick ${tick}`;
    case "earlier":
      return `Not ${isGame ? "stored" : "kept"} for tick ${tick}. These are of tick ${reading.tick}`;
    case "notKept":
      return `Not ${isGame ? "stored" : "kept"} for tick ${tick}`;
    case "unknown":
      return `Unknown at tick ${tick}`;
    case "absent":
      return `Not there at tick ${tick}`;
    case "outside":
      return `The run has no tick ${tick}`;
  }
}

export class Inspector {
  private readonly plot: Plot;
  private readonly contacts: List;
  private shown = "";

  constructor(private readonly session: Session) {
    this.plot = new Plot(session);
    this.contacts = new List(element("touching"), 8, "", () => session.redraw());
    element("earlierExact").onclick = () => this.goToExact(-1);
    element("laterExact").onclick = () => this.goToExact(1);
  }

  /** Goes to the nearest tick that has exact values, or contacts while those are shown. */
  goToExact(direction: -1 | 1): void {
    const tick = this.nearest(direction);
    if (tick !== undefined) this.session.seek(tick);
  }

  draw(tick: number): void {
    const { recordings, state } = this.session;
    const item = state.selected;
    element("inspector").hidden = !item;
    if (!item) return;
    setText(element("name"), item.name);
    setText(element("kind"), this.kindOf(item, tick));
    setText(element("hide"), state.hidden.has(item) ? "Show" : "Hide");
    byId("earlierExact", HTMLButtonElement).ariaDisabled = String(this.nearest(-1) === undefined);
    byId("laterExact", HTMLButtonElement).ariaDisabled = String(this.nearest(1) === undefined);
    if (this.shown !== `${tick} ${item.id}`) this.drawFacts(item, tick, recordings.map((each, run) => read(each, item.numbers[run], tick)));
    this.shown = `${tick} ${item.id}`;
    const rows = item.kind === "body" || item.kind === "character" ? recordings.flatMap((_, run) => this.contactsOf(item, run, tick)) : [];
    this.contacts.fill(rows.length, (i) => rows[i]);
    this.plot.draw(item, tick);
  }

  private nearest(direction: -1 | 1): number | undefined {
    const { recordings, state } = this.session;
    const now = Math.floor(state.time);
    const ticks = recordings.flatMap((each, run) => {
      const contacts = direction < 0 ? each.withContacts.latest(now - 1) : each.withContacts.earliest(now + 1);
      const wantsContacts = state.on.has("contacts") && state.selected?.kind !== "game";
      return (wantsContacts ? contacts : undefined) ?? nearestExact(each, state.selected?.numbers[run] ?? -1, now, direction) ?? [];
    });
    return ticks.sort((a, b) => direction * (a - b)).at(0);
  }

  private kindOf(item: Item, tick: number): string {
    const [first] = this.session.recordings;
    if (item.kind !== "body" || !first.knows(tick)) return item.kind === "game" ? "the game's state" : item.kind;
    const looks = first.appearanceOf(item.numbers[0], tick);
    return looks ? `${looks.enabled ? "" : "disabled "}${looks.motion} body` : "body";
  }

  private drawFacts(item: Item, tick: number, readings: Reading[]): void {
    const statuses = readings.map((reading) => describe(reading, tick, item.kind));
    const alike = new Set(statuses).size === 1;
    element("exactness").replaceChildren(
      ...(alike ? statuses.slice(0, 1) : statuses).map((text, run) => make("li", alike ? text : `${letterOf(run)}: ${text}`, readings[run].status === "exact" ? "dim" : "warn")),
    );
    const records = readings.map(recordOf);
    const [a, b] = [records[0], records.at(1)];
    // Values of different ticks say nothing about a difference.
    const differing = alike && a && b ? new Set(a.differences(b)) : undefined;
    const rows = [...new Set(records.flatMap((record) => record?.names() ?? []))].map((name) => {
      const [row, cell] = [make("tr"), make("td")];
      const same = records.length === 1 || (differing !== undefined && !differing.has(name));
      records.slice(0, same ? 1 : 2).forEach((record, run) => {
        if (!record) return;
        const value = make("div", record.text(name) ?? "none", readings[run].status === "exact" ? "" : "stale");
        if (!same) value.dataset.run = letterOf(run);
        cell.append(Object.assign(value, { title: record.bits(name) ?? "" }));
      });
      row.append(make("th", name, differing?.has(name) ? "bad" : ""), cell);
      return row;
    });
    element("state").replaceChildren(...rows);
  }

  private contactsOf(item: Item, run: number, tick: number): Row[] {
    const { session } = this;
    const [recording, own] = [session.recordings[run], item.numbers[run]];
    if (!recording.knows(tick) || !recording.exists(own, tick)) return [];
    const label = session.recordings.length > 1 ? `${letterOf(run)}: ` : "";
    const contacts = recording.contacts(tick)?.filter(({ a, b }) => a === own || b === own);
    if (!contacts) return [{ text: `${label}contacts not kept for this tick`, className: "warn" }];
    if (contacts.length === 0) return [{ text: `${label}touches nothing`, className: "dim" }];
    return contacts.map(({ a, b, point, impulse }) => ({
      text: `${label}touches ${recording.nameOf(a === own ? b : a)}`,
      note: `at ${pointText(point.toArray())}${Number.isNaN(impulse) ? "" : `, ${rounded(impulse)} N·s`}`,
      choose: () => session.select(session.catalog.of(run, a === own ? b : a)),
    }));
  }
}
