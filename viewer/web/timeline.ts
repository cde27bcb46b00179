// The strip of contacts, events, commands and inputs that is also the scrubber.
import { byId, freshContext, hatch, onScrub } from "./dom";
import { type Lane, lanes } from "./marks";
import type { Recording } from "./recording";
import { colorOfRun, letterOf, type Session } from "./state";
import { describeRange, type TickRange } from "./ticks";

const labelWidth = 64;
const colors: Record<Lane, string> = { contacts: "#ef8354", events: "#f2b134", commands: "#5fb0e8", inputs: "#8ac926" };

export class Timeline {
  private readonly canvas = byId("timeline", HTMLCanvasElement);
  /** All but the cursor, which is drawn again only for another size. */
  private backdrop?: ImageData;

  constructor(private readonly session: Session, private readonly difference: number | undefined) {
    const { range, recordings } = session;
    onScrub(this.canvas, (x) => session.seek(Math.round(range[0] + ((x - labelWidth) / this.width()) * (range[1] - range[0]))));
    const gaps = recordings.flatMap(({ unknown }, run) =>
      unknown.ranges().slice(0, 8).map((each) => `${recordings.length > 1 ? letterOf(run) : "The state"} is unknown for ${describeRange(each)}`),
    );
    Object.assign(this.canvas, { ariaValueMin: String(range[0]), ariaValueMax: String(range[1]), title: gaps.join("\n") });
  }

  draw(time: number): void {
    const context = freshContext(this.canvas);
    const { width, height } = this.canvas;
    if (width === 0 || height === 0) return;
    if (this.backdrop?.width === width && this.backdrop.height === height) {
      context.putImageData(this.backdrop, 0, 0);
    } else {
      this.drawBackdrop(context);
      this.backdrop = context.getImageData(0, 0, width, height);
    }
    context.fillStyle = "#ffffff";
    context.fillRect(labelWidth + this.xOf(time), 0, 2, height);
    this.canvas.ariaValueNow = String(Math.floor(time));
  }

  /** A row for what is known of the state, and one for each lane. Of two runs, A has the upper half of each. */
  private drawBackdrop(context: CanvasRenderingContext2D): void {
    const { recordings } = this.session;
    const rowHeight = this.canvas.clientHeight / (lanes.length + 1);
    const height = (rowHeight - 1) / recordings.length;
    context.font = `${Math.min(10, rowHeight)}px system-ui, sans-serif`;
    (["state", ...lanes] as const).forEach((lane, row) => {
      context.fillStyle = "#93a0b4";
      context.fillText(lane, 0, (row + 0.5) * rowHeight + 3);
      recordings.forEach((recording, run) => {
        const top = row * rowHeight + run * height;
        const fill = (ranges: TickRange[], color: string, striped = false): void => {
          context.fillStyle = color;
          for (const [first, last] of ranges) {
            const box = [labelWidth + this.xOf(first), top, this.xOf(last) - this.xOf(first) + 2, height] as const;
            if (striped) hatch(context, ...box, color);
            else context.fillRect(...box);
          }
        };
        fill([[recording.header.firstTick, recording.header.lastTick]], "#202632");
        if (lane === "state") {
          fill(recording.unknown.ranges(), "#ff6b7a", true);
          fill(recording.withFacts.ranges(), recordings.length > 1 ? colorOfRun[run] : "#56708f");
          return;
        }
        if (lane === "contacts" || lane === "events") fill(recording.eventsUnknown.ranges(), "#ff6b7a", true);
        fill(recording.marks.leftOut[lane].ranges(), "#93a0b4", true);
        this.drawMarks(context, recording, lane, top + height, height);
      });
    });
    context.fillStyle = "#ff2d45";
    if (this.difference !== undefined) context.fillRect(labelWidth + this.xOf(this.difference) - 1, 0, 4, this.canvas.clientHeight);
  }

  private drawMarks(context: CanvasRenderingContext2D, recording: Recording, lane: Lane, bottom: number, height: number): void {
    const counts = new Uint32Array(this.width() + 1);
    for (const mark of recording.marks.all) {
      if (mark.lane === lane) for (let x = this.xOf(mark.tick); x <= this.xOf(mark.lastTick); x++) counts[x]++;
    }
    const most = counts.reduce((a, b) => Math.max(a, b), 1);
    context.fillStyle = colors[lane];
    counts.forEach((count, x) => {
      const bar = height * (0.4 + (0.6 * count) / most);
      if (count > 0) context.fillRect(labelWidth + x, bottom - bar, 1.5, bar);
    });
  }

  private width(): number {
    return Math.max(1, this.canvas.clientWidth - labelWidth - 2);
  }

  private xOf(tick: number): number {
    const [first, last] = this.session.range;
    return Math.round(((tick - first) / Math.max(1, last - first)) * this.width());
  }
}
