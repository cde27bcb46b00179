// The chosen body's exact state, and a plot of one of its numbers.
import { byId, element, freshContext, make, onScrub } from "./dom";
import { type RecordedFrames, stateFields } from "./recorded_frames";

export class Inspector {
  private readonly canvas = byId("plot", HTMLCanvasElement);
  private readonly quantity = byId("quantity", HTMLSelectElement);
  private plotted = { key: "", curves: [] as [number, number][][] };

  constructor(private readonly recordings: RecordedFrames[], private readonly range: [number, number], seek: (tick: number) => void, redraw: () => void) {
    this.quantity.append(...stateFields.map((field) => make("option", field)));
    this.quantity.value = "position.y";
    this.quantity.onchange = redraw;
    onScrub(this.canvas, (x) => seek(Math.round(range[0] + (x / this.canvas.clientWidth) * (range[1] - range[0]))));
  }

  draw(body: number, tick: number): void {
    element("inspector").hidden = body < 0;
    if (body < 0) return;
    const [frames] = this.recordings;
    const name = frames.header.names[body];
    const twins = this.recordings.map((each, i) => (i === 0 ? body : each.header.names.indexOf(name)));
    const appearance = frames.appearanceOf(body, tick);
    const mass = appearance && appearance.motion !== "static" ? `, ${Number(appearance.mass.toPrecision(5))} kg` : "";
    element("name").textContent = name;
    element("kind").textContent = appearance ? appearance.motion + mass + (frames.pose(body, tick).asleep ? ", asleep" : "") : "not there at this tick";

    const exactTick = frames.exactTick(tick);
    element("exactness").textContent =
      exactTick === tick ? `Exact at tick ${tick}` : `Exact at tick ${exactTick}, the last that was kept. View a shorter stretch for every tick.`;
    const other = this.recordings.length > 1 && twins[1] >= 0 && this.recordings[1].exactTick(exactTick) === exactTick ? this.recordings[1].exactState(twins[1], exactTick) : [];
    const rows = (appearance ? frames.exactState(body, tick) : []).map(({ text, bits }, field) => {
      const [row, cell] = [make("tr"), make("td", text)];
      const theirs = other.at(field);
      cell.title = bits;
      if (theirs && theirs.bits !== bits) cell.append(Object.assign(make("div", theirs.text, "bad"), { title: theirs.bits }));
      row.append(make("th", stateFields[field].replace("angularVelocity", "spin")), cell);
      return row;
    });
    element("state").replaceChildren(...rows);
    this.plot(twins, tick);
  }

  private plot(twins: number[], tick: number): void {
    const key = `${twins.join()} ${this.quantity.value}`;
    if (this.plotted.key !== key) {
      this.plotted = { key, curves: this.recordings.map((frames, i) => (twins[i] < 0 ? [] : frames.history(twins[i], this.quantity.selectedIndex))) };
    }
    const values = this.plotted.curves.flat().map(([, value]) => value);
    const [least, most] = [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
    const context = freshContext(this.canvas);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const x = (at: number): number => ((at - this.range[0]) / Math.max(1, this.range[1] - this.range[0])) * width;
    const y = (value: number): number => height - 14 - ((value - least) / (most - least || 1)) * (height - 28);
    context.fillStyle = "#202632";
    context.fillRect(0, 0, width, height);
    this.plotted.curves.forEach((curve, i) => {
      context.strokeStyle = i === 0 ? "#f2b134" : "#00f0ff";
      context.beginPath();
      // A state is kept only when it changes, so it holds until the next.
      curve.forEach(([at, value], k) => {
        context.lineTo(x(at), y(value));
        context.lineTo(x(this.recordings[i].exactTick((curve.at(k + 1)?.[0] ?? Infinity) - 1)), y(value));
      });
      context.stroke();
    });
    context.fillStyle = "#ffffff";
    context.fillRect(x(tick), 0, 1, height);
    context.fillStyle = "#93a0b4";
    if (values.length > 0) for (const [value, top] of [[most, 10], [least, height - 3]]) context.fillText(value.toPrecision(5), 4, top);
  }
}
