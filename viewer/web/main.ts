// Playback and its controls.
import { byId, element, make } from "./dom";
import { RecordedFrames, type Notes } from "./recorded_frames";
import { Inspector } from "./inspector";
import { Log } from "./log";
import { Viewport, type View } from "./viewport";
import { Timeline } from "./timeline";

const speeds = [0.1, 0.25, 0.5, 1, 2, 4, 16];
const overlays = [
  ["contacts", "Contacts", "c"],
  ["joints", "Joints", "j"],
  ["triggers", "Triggers", "t"],
  ["sleep", "Sleep", "s"],
  ["centers", "Centres of mass", "m"],
  ["shadows", "Shadows", "h"],
] as const;

class Player {
  private readonly notes = JSON.parse(element("notes").textContent) as Notes;
  private readonly recordings = (this.notes.comparison ? [0, 1] : [0]).map((number) => new RecordedFrames(number));
  private readonly header = this.recordings[0].header;
  private readonly range: [number, number] = [
    Math.min(...this.recordings.map((frames) => frames.header.firstTick)),
    Math.max(...this.recordings.map((frames) => frames.header.lastTick)),
  ];
  private readonly view: View = {
    time: this.range[0], selected: -1, marked: new Set(), follow: false,
    contacts: false, joints: true, triggers: true, sleep: false, centers: false, shadows: true,
  };
  private readonly speed = byId("speed", HTMLSelectElement);
  private readonly tickBox = byId("tick", HTMLInputElement);
  private readonly keys = new Map<string, (event: KeyboardEvent) => void>();
  private readonly viewport = this.makeViewport();
  private readonly timeline = new Timeline(byId("timeline", HTMLCanvasElement), this.header.marks, this.range, this.notes.comparison?.tick, (tick) => this.seek(tick));
  private readonly inspector = new Inspector(this.recordings, this.range, (tick) => this.seek(tick), () => this.redraw());
  private readonly log = new Log(this.header, (tick, body) => {
    this.select(body);
    this.seek(tick);
  });
  private playing = false;
  private requested = false;
  private drawnAt = 0;

  start(): void {
    this.describe();
    this.wirePlayback();
    this.wireOptions();
    this.compare();
    addEventListener("resize", () => this.redraw());
    addEventListener("keydown", (event) => {
      const typing = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
      const action = this.keys.get(event.key.toLowerCase());
      if (typing || !action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action(event);
    });
    this.redraw();
  }

  /** Without WebGL the rest of the page is still of use. */
  private makeViewport(): Viewport | undefined {
    try {
      return new Viewport(byId("view", HTMLCanvasElement), this.recordings, () => this.redraw());
    } catch (error) {
      this.notes.warnings.push(`There is no 3D view: ${String(error)}`);
      return undefined;
    }
  }

  private describe(): void {
    const { math, tickRate, names, marksLeftOut } = this.header;
    document.title = element("title").textContent = this.recordings.map((frames) => frames.header.title).join(" against ");
    element("about").textContent = `${math} math · ${tickRate} ticks a second · ${names.length} bodies`;
    if (marksLeftOut > 0) this.notes.warnings.push(`The last ${marksLeftOut} events and inputs are left out. View a shorter stretch for them.`);
    element("warnings").append(...this.notes.warnings.map((warning) => make("li", warning)));
  }

  private wirePlayback(): void {
    const step = (ticks: number): void => this.seek(Math.floor(this.view.time) + ticks);
    const changeSpeed = (by: number): void => {
      this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + by, 0), speeds.length - 1);
    };
    this.speed.append(...speeds.map((speed) => make("option", `${speed}×`)));
    this.speed.selectedIndex = speeds.indexOf(1);
    element("play").onclick = () => this.toggle();
    element("back").onclick = () => step(-1);
    element("forward").onclick = () => step(1);
    this.tickBox.onchange = () => this.seek(Math.round(this.tickBox.valueAsNumber || 0));
    this.keys
      .set(" ", () => this.toggle())
      .set("arrowleft", (event) => step(event.shiftKey ? -this.header.tickRate : -1))
      .set("arrowright", (event) => step(event.shiftKey ? this.header.tickRate : 1))
      .set("arrowup", () => changeSpeed(1))
      .set("arrowdown", () => changeSpeed(-1))
      .set("home", () => this.seek(this.range[0]))
      .set("end", () => this.seek(this.range[1]))
      .set("escape", () => this.select(-1));
  }

  private wireOptions(): void {
    const bind = (box: HTMLInputElement, option: (typeof overlays)[number][0] | "follow", key: string): void => {
      box.checked = this.view[option];
      box.onchange = () => {
        this.view[option] = box.checked;
        this.redraw();
      };
      this.keys.set(key, () => box.click());
    };
    for (const [option, text, key] of overlays) {
      const [label, box] = [make("label"), Object.assign(make("input"), { type: "checkbox", id: option })];
      label.append(box, ` ${text} `, make("kbd", key.toUpperCase()));
      element("overlays").append(label);
      bind(box, option, key);
    }
    bind(byId("follow", HTMLInputElement), "follow", "f");

    const find = byId("find", HTMLInputElement);
    find.oninput = () => {
      const { names } = this.header;
      const exact = names.indexOf(find.value);
      this.select(exact >= 0 || find.value === "" ? exact : names.findIndex((name) => name.includes(find.value)));
    };
    // A drag of the camera ends in a click too.
    let downAt = [0, 0];
    element("view").addEventListener("pointerdown", (event) => (downAt = [event.clientX, event.clientY]));
    element("view").onclick = (event) => {
      if (Math.hypot(event.clientX - downAt[0], event.clientY - downAt[1]) < 4) this.select(this.viewport?.pick(event) ?? -1);
    };
  }

  private compare(): void {
    if (!this.notes.comparison) return;
    const { equal, tick, stateTick, differences } = this.notes.comparison;
    element("comparison").hidden = false;
    const outlined = `${this.recordings[1].header.title} is drawn in outline.`;
    if (tick === undefined) {
      element("verdict").textContent = `${equal ? "They agree at every tick." : "They agree at every tick that both have."} ${outlined}`;
      return;
    }
    const fields = stateTick === undefined || stateTick === tick ? "" : ` The fields are those of tick ${stateTick}.`;
    element("verdict").textContent = `They first differ at tick ${tick}.${fields} ${outlined}`;
    const lines = differences.map(({ body, record, field, first, second }) => `${body ?? record} ${field}: ${first} against ${second}`);
    element("differences").append(...lines.slice(0, 4).map((line) => make("li", line, "bad")));
    const body = this.header.names.indexOf(differences.at(0)?.body ?? "");
    const jump = (): void => {
      this.select(body);
      this.seek(tick);
      if (body >= 0) this.viewport?.lookAt(body, tick);
    };
    this.view.marked.add(body);
    this.keys.set("d", jump);
    jump();
  }

  private toggle(): void {
    this.playing = !this.playing;
    if (this.playing && this.view.time >= this.range[1]) this.view.time = this.range[0];
    if (!this.playing) this.view.time = Math.floor(this.view.time);
    this.drawnAt = performance.now();
    this.redraw();
  }

  private seek(tick: number): void {
    this.playing = false;
    this.view.time = Math.min(Math.max(tick, this.range[0]), this.range[1]);
    this.redraw();
  }

  private select(body: number): void {
    this.view.selected = body;
    this.redraw();
  }

  private redraw(): void {
    if (!this.requested) requestAnimationFrame(() => this.draw());
    this.requested = true;
  }

  private draw(): void {
    const { view, header } = this;
    const now = performance.now();
    this.requested = false;
    if (this.playing) {
      const seconds = Math.min((now - this.drawnAt) / 1000, 0.25);
      view.time = Math.min(view.time + seconds * header.tickRate * speeds[this.speed.selectedIndex], this.range[1]);
      this.playing = view.time < this.range[1];
      this.redraw();
    }
    this.drawnAt = now;
    const tick = Math.floor(view.time);
    const hashes = this.recordings.map((frames) => frames.hash(tick));
    element("play").textContent = this.playing ? "Pause" : "Play";
    if (document.activeElement !== this.tickBox) this.tickBox.valueAsNumber = tick;
    element("clock").textContent = `of ${this.range[1]} · ${(tick / header.tickRate).toFixed(2)} s`;
    element("hash").textContent = `hash ${hashes.join(" · ")}`;
    element("hash").classList.toggle("bad", new Set(hashes).size > 1);
    this.viewport?.draw(view);
    this.timeline.draw(view.time);
    this.inspector.draw(view.selected, tick);
    this.log.draw(tick);
    document.body.dataset.tick = String(tick);
  }
}

new Player().start();
