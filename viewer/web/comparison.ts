// Why two runs part, and what differs between them at a tick.
import { type Item, read } from "./catalog";
import { element, make, setText } from "./dom";
import type { ComparisonNotes } from "./format";
import { List } from "./list";
import { letterOf, type Session } from "./state";

interface Differing {
  item: Item;
  /** Empty if only one run has the item. */
  fields: string[];
  note: string;
}

export class Comparison {
  /** Those that are known to differ at the tick that was drawn last. */
  differing = new Set<Item>();
  private readonly list: List;
  private found: { tick: number; summary: string; entries: Differing[] } = { tick: NaN, summary: "", entries: [] };

  constructor(private readonly session: Session, private readonly notes: ComparisonNotes) {
    const { causes, causeTick, tick, stateTick, differences } = notes;
    element("comparison").hidden = false;
    this.list = new List(element("differing"), 20, "", () => session.redraw());
    element("causes").append(...causes.map((line) => make("li", `${line}.`)));
    setText(element("verdict"), this.verdict());
    element("legend").append(
      ...session.recordings.map(({ header }, run) => make("li", `${letterOf(run)} is ${header.title}${run > 0 ? ", drawn in outline" : ""}`, letterOf(run))),
    );
    const link = (id: string, target: number | undefined, go: (tick: number) => void): void => {
      element(id).hidden = target === undefined || target < session.range[0] || target > session.range[1];
      element(id).onclick = () => go(target ?? 0);
    };
    link("toCause", causeTick, (target) => this.show(target, notes.causeBody));
    link("toDifference", tick, () => this.goToDifference());
    link("toFields", stateTick === tick ? undefined : stateTick, (target) => this.show(target, differences.at(0)?.body));
    element("fields").hidden = differences.length === 0;
    setText(element("fieldsTitle"), `First fields that differ at tick ${stateTick ?? 0}`);
    element("differences").append(...differences.map(({ body, record, field, first, second }) => make("li", `${body || record} ${field}: ${first} against ${second}`)));
  }

  goToDifference(): void {
    const { tick, causeBody, differences, gameState } = this.notes;
    const first = differences.at(0);
    if (tick === undefined) return;
    if (gameState) this.session.state.plotted = first?.field ?? "";
    this.show(tick, gameState ? first?.field.split(/[.[]/)[0] : (causeBody ?? "") || first?.body, gameState);
  }

  draw(tick: number): void {
    const { session } = this;
    const { state } = session;
    // To compare many things takes longer than a frame.
    const tooMany = state.playing && session.catalog.items.length > 1000;
    if (tooMany) this.found = { tick: NaN, summary: "Pause to list what differs.", entries: [] };
    else if (this.found.tick !== tick) this.found = this.compare(tick);
    const { summary, entries } = this.found;
    this.differing = new Set(entries.map(({ item }) => item));
    setText(element("summary"), summary);
    this.list.fill(entries.length, (i) => {
      const { item, fields, note } = entries[i];
      const choose = (): void => {
        state.plotted = fields.at(0) ?? state.plotted;
        session.select(item);
      };
      return { text: item.name, note, className: "bad", current: item === state.selected, choose };
    });
  }

  private verdict(): string {
    const { equal, gameState, tick, stateTick } = this.notes;
    if (tick === undefined) return equal ? "They agree at every tick." : "They agree at every tick that both have.";
    const start = `${gameState ? "The game's states" : "They"} first differ at tick ${tick}.`;
    if (stateTick === undefined) return `${start} No state from then on is known of both.`;
    return stateTick === tick ? start : `${start} The next state that is known of both is that of tick ${stateTick}.`;
  }

  private show(tick: number, name: string | undefined, isGame = false): void {
    const { session } = this;
    const kinds = isGame ? ["game"] : ["body", "character"];
    const named = session.catalog.items.filter((item) => item.name === name && kinds.includes(item.kind));
    const item = named.find(({ numbers }) => session.recordings.some((each, run) => each.exists(numbers[run], tick))) ?? named.at(0);
    session.seek(tick);
    if (!item) return;
    session.select(item);
    const moved = this.compare(tick).entries.find((entry) => entry.item === item)?.fields.at(0);
    if (!isGame) session.state.plotted = moved ?? this.notes.differences.at(0)?.field ?? "";
    session.lookAtSelection();
  }

  private compare(tick: number): typeof this.found {
    const { recordings, catalog } = this.session;
    const [a, b] = recordings;
    const result = (summary: string, entries: Differing[] = []): typeof this.found => ({ tick, summary, entries });
    const runWhere = (test: (run: number) => boolean): string => [0, 1].filter(test).map(letterOf).join(" and ");
    if (!a.covers(tick) || !b.covers(tick)) return result(`Tick ${tick} is not in ${runWhere((run) => !recordings[run].covers(tick))}.`);
    const samePhysics = a.hash(tick) === b.hash(tick);
    const [gameA, gameB] = recordings.map((each) => each.hash(tick, "gameHashes"));
    const sameGame = gameA === gameB || gameA === undefined || gameB === undefined;

    const entries = catalog.items.flatMap((item): Differing[] => {
      if (samePhysics && item.kind !== "game") return [];
      const [first, second] = recordings.map((each, run) => read(each, item.numbers[run], tick));
      if (first.status === "exact" && second.status === "exact") {
        const fields = first.record.differences(second.record);
        return fields.length === 0 ? [] : [{ item, fields, note: fields.slice(0, 3).join(", ") + (fields.length > 3 ? ` and ${fields.length - 3} more` : "") }];
      }
      const only = item.kind !== "game" && a.knows(tick) && b.knows(tick) && (first.status === "absent") !== (second.status === "absent");
      return only ? [{ item, fields: [], note: `only in ${letterOf(first.status === "absent" ? 1 : 0)}` }] : [];
    });
    const count = `${entries.length} ${entries.length === 1 ? "thing differs" : "things differ"} at tick ${tick}:`;
    if (samePhysics) return result(entries.length > 0 ? count : sameGame ? `The hashes agree at tick ${tick}.` : `Only the game's hashes differ at tick ${tick}.`, entries);
    const start = `The hashes differ at tick ${tick}`;
    if (!a.knows(tick) || !b.knows(tick)) return result(`${start}, where the state of ${runWhere((run) => !recordings[run].knows(tick))} is unknown.`, entries);
    if (!a.withFacts.has(tick) || !b.withFacts.has(tick)) return result(`${start}, whose values were not kept. [ and ] go to a tick that has them.`, entries);
    return result(entries.length > 0 ? count : `${start}, but in nothing that this page lists.`, entries);
  }
}
