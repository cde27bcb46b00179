// One of the selection's numbers over time, and for two runs their difference.
import { type Item, read } from "./catalog";
import { byId, element, freshContext, hatch, make, onScrub, setText } from "./dom";
import type { Recording } from "./recording";
import { colorOfRun, type Session } from "./state";
import { describeRange, type TickRange } from "./ticks";

/** Stretches of ticks and values. No line goes from one to the next. */
type Curve = [tick: number, value: number][][];

/** The ticks at which a run has exact values of a thing, or would have if it were there. */
function exactTicks(recording: Recording, thing: number): number[] {
  if (thing < 0) return [];
  if (recording.header.things[thing].kind === "game") return recording.facts.of(thing).map((record) => record.tick);
  return recording.withFacts.ranges().flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i));
}

/** `valueAt` gives NaN where the line ends, and nothing for a tick to pass over. */
function curveOf(ticks: number[], valueAt: (tick: number) => number | undefined, joins: (from: number, to: number) => boolean): Curve {
  const curve: Curve = [[]];
  for (const tick of ticks) {
    const value = valueAt(tick);
    if (value === undefined) continue;
    const last = curve[curve.length - 1].at(-1);
    if (last && (!Number.isFinite(value) || !joins(last[0], tick))) curve.push([]);
    if (Number.isFinite(value)) curve[curve.length - 1].push([tick, value]);
  }
  return curve.filter((stretch) => stretch.length > 0);
}

class Chart {
  private curves: Curve[] = [];
  private unknown: TickRange[] = [];
  private bounds = [0, 0];

  constructor(readonly canvas: HTMLCanvasElement, private readonly session: Session, private readonly colors: string[]) {
    const [first, last] = session.range;
    onScrub(canvas, (x) => session.seek(Math.round(first + (x / canvas.clientWidth) * (last - first))));
  }

  set(title: string, curves: Curve[], unknown: TickRange[]): void {
    [this.curves, this.unknown] = [curves, unknown];
    this.bounds = curves.flat(2).reduce(([least, most], [, value]) => [Math.min(least, value), Math.max(most, value)], [Infinity, -Infinity]);
    const spans = curves.map((curve) => curve.slice(0, 8).map((stretch) => describeRange([stretch[0][0], stretch[stretch.length - 1][0]])).join(", ") || "no tick");
    this.canvas.ariaLabel = `${title} for ${spans.join(" and ")}${curves.flat().length > 0 ? `, from ${this.bounds[0]} to ${this.bounds[1]}` : ""}`;
  }

  draw(tick: number): void {
    const context = freshContext(this.canvas);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [[first, last], [least, most]] = [this.session.range, this.bounds];
    const x = (at: number): number => 1 + ((at - first) / Math.max(1, last - first)) * (width - 2);
    const y = (value: number): number => (most === least ? height / 2 : height - 14 - ((value - least) / (most - least)) * (height - 28));
    context.fillStyle = "#202632";
    context.fillRect(0, 0, width, height);
    for (const [from, to] of this.unknown) hatch(context, x(from - 0.5), 0, x(to + 1) - x(from), height, "#4a5468");
    this.curves.forEach((curve, i) => {
      context.strokeStyle = context.fillStyle = this.colors[i];
      // The first is wider, so that it shows where the second covers it.
      context.lineWidth = i + 1 < this.curves.length ? 3 : 1.25;
      for (const stretch of curve) {
        context.beginPath();
        for (const [at, value] of stretch) context.lineTo(x(at), y(value));
        context.stroke();
        if (x(stretch[stretch.length - 1][0]) - x(stretch[0][0]) < 2) context.fillRect(x(stretch[0][0]) - 1.5, y(stretch[0][1]) - 1.5, 3, 3);
      }
    });
    context.fillStyle = "#ffffff";
    context.fillRect(x(tick), 0, 1, height);
    context.fillStyle = "#c5cedc";
    if (least <= most) for (const [value, top] of [[most, 10], [least, height - 3]]) context.fillText(value.toPrecision(5), 4, top);
  }
}

export class Plot {
  private readonly quantity = byId("quantity", HTMLSelectElement);
  private readonly values: Chart;
  private readonly difference: Chart;
  private item?: Item;
  private name = "";

  constructor(private readonly session: Session) {
    this.values = new Chart(byId("plot", HTMLCanvasElement), session, colorOfRun);
    this.difference = new Chart(byId("difference", HTMLCanvasElement), session, ["#ff6b7a"]);
    element("differencePlot").hidden = session.recordings.length < 2;
    this.quantity.onchange = () => {
      session.state.plotted = this.quantity.value;
      session.redraw();
    };
  }

  draw(item: Item, tick: number): void {
    if (item !== this.item) this.offer(item);
    const offered = Array.from(this.quantity.options, (option) => option.value);
    const name = [this.session.state.plotted, "position.y", "value", "load"].find((each) => offered.includes(each)) ?? offered.at(0);
    element("plots").hidden = name === undefined;
    if (name !== undefined && (item !== this.item || name !== this.name)) this.compute(item, (this.quantity.value = name));
    [this.item, this.name] = [item, name ?? ""];
    this.values.draw(tick);
    if (this.session.recordings.length > 1) this.difference.draw(tick);
  }

  private offer(item: Item): void {
    const names = new Set<string>();
    this.session.recordings.forEach((recording, run) => {
      for (const record of item.numbers[run] < 0 ? [] : recording.facts.of(item.numbers[run])) {
        for (const name of record.names()) if (!names.has(name) && !Number.isNaN(record.value(name))) names.add(name);
      }
    });
    this.quantity.replaceChildren(...[...names].map((name) => Object.assign(make("option", name), { value: name })));
  }

  private compute(item: Item, name: string): void {
    const { recordings } = this.session;
    const isGame = item.kind === "game";
    const valueIn = (run: number) => (tick: number): number | undefined => {
      const reading = read(recordings[run], item.numbers[run], tick);
      if (reading.status === "earlier" || reading.status === "notKept") return undefined;
      return reading.status === "exact" ? reading.record.value(name) : NaN;
    };
    const joinsIn = (runs: Recording[]) => (from: number, to: number): boolean => !isGame && runs.every((each) => (each.unknown.earliest(from) ?? Infinity) > to);
    const ticks = recordings.map((each, run) => exactTicks(each, item.numbers[run]));
    const unknown = isGame ? [] : recordings.flatMap((each) => each.unknown.ranges());
    this.values.set(name, recordings.map((each, run) => curveOf(ticks[run], valueIn(run), joinsIn([each]))), unknown);
    if (recordings.length < 2) return;
    const gap = (tick: number): number | undefined => {
      const [a, b] = [valueIn(0)(tick), valueIn(1)(tick)];
      return a === undefined || b === undefined ? undefined : b - a;
    };
    setText(element("differenceTitle"), `${name} of B, less that of A`);
    this.difference.set(`The difference in ${name}`, [curveOf(ticks[0], gap, joinsIn(recordings))], unknown);
  }
}
