// The lists of what each player holds and of what has just happened.
import { element, make } from "./dom";
import { type Header, lastUpTo, type Mark } from "./recorded_frames";

export class Log {
  private readonly happenings: Mark[];
  private readonly byPlayer = new Map<number, Mark[]>();

  constructor(private readonly header: Header, private readonly seek: (tick: number, body: number) => void) {
    this.happenings = header.marks.filter(([, lane]) => lane !== "input");
    for (const mark of header.marks.filter(([, lane]) => lane === "input")) {
      const own = this.byPlayer.get(mark[3]) ?? [];
      own.push(mark);
      this.byPlayer.set(mark[3], own);
    }
  }

  draw(tick: number): void {
    const upTo = (marks: Mark[]): number => lastUpTo(marks.length, (i) => marks[i][0], tick);
    const held = [...this.byPlayer].sort(([a], [b]) => a - b).map(([player, marks]) => {
      const place = upTo(marks);
      return make("li", `player ${player}  ${(place < 0 ? "" : marks[place][2]) || "nothing"}`);
    });
    element("inputs").replaceChildren(...(held.length > 0 ? held : [make("li", "nobody plays", "dim")]));

    const end = upTo(this.happenings) + 1;
    const latest = this.happenings.slice(Math.max(0, end - 10), end).reverse().map(([at, , text, a, b]) => {
      const bodies = [a, b].filter((body) => body >= 0).map((body) => this.header.names[body]);
      const item = make("li", `${at}  ${text} ${bodies.join(", ")}`, at === tick ? "" : "dim");
      item.dataset.tick = String(at);
      item.onpointerdown = () => this.seek(at, a);
      return item;
    });
    element("events").replaceChildren(...(latest.length > 0 ? latest : [make("li", "none so far", "dim")]));
  }
}
