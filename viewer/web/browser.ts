// The searchable list of everything.
import type { Item } from "./catalog";
import { byId, element } from "./dom";
import { List } from "./list";
import type { Session } from "./state";

/** What there are few of comes first, or the bodies would bury it. */
const rankOf = (item: Item): number => ["body", "wheel", "joint", "spring"].indexOf(item.kind);

export class Browser {
  private readonly find = byId("find", HTMLInputElement);
  private readonly list: List;
  private readonly sorted: Item[];
  private found: Item[];

  constructor(private readonly session: Session) {
    this.list = new List(element("things"), 40, "nothing has that name or kind", () => session.redraw());
    this.found = this.sorted = [...session.catalog.items].sort((a, b) => rankOf(a) - rankOf(b));
    this.find.oninput = () => {
      this.search();
      session.select(this.find.value.trim() === "" ? undefined : this.found.at(0));
    };
    this.find.onkeydown = (event) => {
      if (event.key === "Enter") session.lookAtSelection();
    };
  }

  draw(tick: number): void {
    const { session } = this;
    const { recordings, state } = session;
    this.list.fill(this.found.length, (place) => {
      const item = this.found[place];
      const absent = recordings.every((each, run) => each.knows(tick) && !each.exists(item.numbers[run], tick));
      return {
        text: item.name,
        note: [item.kind, ...(state.hidden.has(item) ? ["hidden"] : []), ...(absent ? ["not there now"] : [])].join(", "),
        current: item === state.selected,
        choose: () => session.select(item),
      };
    });
  }

  /** Every word has to be in the name or the kind, or in a field of the game's state. A whole name comes first. */
  private search(): void {
    const query = this.find.value.trim().toLowerCase();
    const words = query.split(/\s+/);
    const fieldsOf = (item: Item): string[] =>
      item.kind === "game" && item.numbers[0] >= 0 ? (this.session.recordings[0].facts.of(item.numbers[0]).at(-1)?.names() ?? []) : [];
    const closeness = ({ name }: Item): number => (name === this.find.value ? 0 : name.toLowerCase() === query ? 1 : 2);
    this.found = this.sorted
      .filter((item) => {
        const text = [item.name, item.kind, ...fieldsOf(item)].join(" ").toLowerCase();
        return words.every((word) => text.includes(word));
      })
      .sort((a, b) => closeness(a) - closeness(b));
    this.list.collapse();
  }
}
