// The strip of events, commands and inputs that is also the scrubber.
import { freshContext, onScrub } from "./dom";
import type { Mark } from "./recorded_frames";

const labelWidth = 64;
const lanes = [
  { lane: "event", label: "events", color: "#f2b134" },
  { lane: "command", label: "commands", color: "#5fb0e8" },
  { lane: "input", label: "inputs", color: "#8ac926" },
];

export class Timeline {
  /** For each lane, how many marks each pixel has. */
  private counts: Uint32Array[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly marks: Mark[],
    private readonly range: [number, number],
    private readonly difference: number | undefined,
    seek: (tick: number) => void,
  ) {
    onScrub(canvas, (x) => seek(Math.round(range[0] + ((x - labelWidth) / this.width()) * (range[1] - range[0]))));
  }

  draw(time: number): void {
    const context = freshContext(this.canvas);
    const [width, height] = [this.width(), this.canvas.clientHeight];
    if (this.counts.at(0)?.length !== width + 1) this.count(width);
    const laneHeight = height / lanes.length;
    lanes.forEach(({ label, color }, i) => {
      const [top, most] = [i * laneHeight, this.counts[i].reduce((a, b) => Math.max(a, b), 1)];
      context.fillStyle = "#93a0b4";
      context.fillText(label, 0, top + laneHeight / 2 + 3);
      context.fillStyle = "#202632";
      context.fillRect(labelWidth, top + 1, width + 2, laneHeight - 2);
      context.fillStyle = color;
      this.counts[i].forEach((count, x) => {
        const bar = (laneHeight - 4) * (0.3 + (0.7 * count) / most);
        if (count > 0) context.fillRect(labelWidth + x, top + laneHeight - 2 - bar, 1.5, bar);
      });
    });
    for (const [tick, color] of [[this.difference, "#ff2d45"], [time, "#ffffff"]] as const) {
      context.fillStyle = color;
      if (tick !== undefined) context.fillRect(labelWidth + this.xOf(tick) - (color === "#ffffff" ? 0 : 1), 0, color === "#ffffff" ? 2 : 4, height);
    }
  }

  private width(): number {
    return Math.max(1, this.canvas.clientWidth - labelWidth - 2);
  }

  private xOf(tick: number): number {
    return Math.round(((tick - this.range[0]) / Math.max(1, this.range[1] - this.range[0])) * this.width());
  }

  private count(width: number): void {
    this.counts = lanes.map(() => new Uint32Array(width + 1));
    for (const [tick, lane] of this.marks) this.counts[lanes.findIndex((each) => each.lane === lane)][this.xOf(tick)]++;
  }
}
