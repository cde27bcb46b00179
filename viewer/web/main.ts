// Playback and its controls.
import { Address } from "./address";
import { Browser } from "./browser";
import type { OrbitCamera } from "./camera";
import { Catalog, type Item } from "./catalog";
import { Comparison } from "./comparison";
import { byId, element, make, setText } from "./dom";
import type { Notes } from "./format";
import { Inspector } from "./inspector";
import { type KeyAction, listenToKeys } from "./keys";
import { Log } from "./log";
import { Recording } from "./recording";
import { letterOf, overlays, type Session, type State, switches } from "./state";
import type { TickRange } from "./ticks";
import { Timeline } from "./timeline";
import { Viewport } from "./viewport";

const speeds = [0.1, 0.25, 0.5, 1, 2, 4, 16];

class Player implements Session {
  private readonly notes = JSON.parse(element("notes").textContent) as Notes;
  readonly recordings = (this.notes.comparison ? [0, 1] : [0]).map((number) => new Recording(number));
  readonly catalog = new Catalog(this.recordings);
  readonly range: TickRange = [
    Math.min(...this.recordings.map(({ header }) => header.firstTick)),
    Math.max(...this.recordings.map(({ header }) => header.lastTick)),
  ];
  readonly state: State = {
    time: this.range[0], playing: false, hidden: new Set(), plotted: "",
    on: new Set(overlays.filter(([, , , on]) => on).map(([id]) => id)),
  };
  private requested = false;
  private drawnAt = 0;

  private readonly tickRate = this.recordings[0].header.tickRate;
  private readonly speed = byId("speed", HTMLSelectElement);
  private readonly tickBox = byId("tick", HTMLInputElement);
  private readonly keys = new Map<string, KeyAction>();
  private readonly viewport = this.makeViewport();
  private readonly timeline = new Timeline(this, this.notes.comparison?.tick);
  private readonly comparison = this.notes.comparison && new Comparison(this, this.notes.comparison);
  private readonly browser = new Browser(this);
  private readonly inspector = new Inspector(this);
  private readonly log = new Log(this);
  private readonly address = new Address(this, this.viewport?.camera);

  start(): void {
    this.describe();
    this.wirePlayback();
    this.wireSwitches();
    this.wireSelection();
    if (this.viewport) this.wireCamera(this.viewport.camera);
    listenToKeys(this.keys);
    addEventListener("resize", () => this.redraw());
    addEventListener("hashchange", () => this.address.read());
    // A plot in a closed section has no size.
    addEventListener("toggle", () => this.redraw(), true);
    this.comparison?.goToDifference();
    this.address.read();
  }

  seek(tick: number): void {
    this.state.playing = false;
    this.state.time = Math.min(Math.max(tick, this.range[0]), this.range[1]);
    this.redraw();
  }

  select(item: Item | undefined): void {
    this.state.selected = item;
    this.redraw();
  }

  lookAtSelection(): void {
    this.viewport?.lookAtSelection();
  }

  redraw(): void {
    if (!this.requested) requestAnimationFrame(() => this.draw());
    this.requested = true;
  }

  /** Without WebGL the rest of the page is still of use. */
  private makeViewport(): Viewport | undefined {
    try {
      return new Viewport(byId("view", HTMLCanvasElement), this);
    } catch (error) {
      this.notes.warnings.push(`There is no 3D view: ${String(error)}`);
      return undefined;
    }
  }

  private describe(): void {
    const { math, things } = this.recordings[0].header;
    const bodies = things.filter(({ kind }) => kind === "body" || kind === "character").length;
    document.title = element("title").textContent = this.recordings.map(({ header }) => header.title).join(" against ");
    element("about").textContent = `${math} math · ${this.tickRate} ticks a second · ${bodies} ${bodies === 1 ? "body" : "bodies"}`;
    element("warnings").append(...this.notes.warnings.map((warning) => make("li", warning)));
  }

  /** Gives a button and a key the same action. */
  private wire(id: string, key: string, action: () => void): void {
    element(id).onclick = () => {
      action();
      this.redraw();
    };
    this.keys.set(key, () => element(id).click());
  }

  private wirePlayback(): void {
    const step = (ticks: number): void => this.seek(Math.floor(this.state.time) + ticks);
    const changeSpeed = (by: number): void => {
      this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + by, 0), speeds.length - 1);
    };
    this.speed.append(...speeds.map((speed) => make("option", `${speed}×`)));
    this.speed.selectedIndex = speeds.indexOf(1);
    this.wire("play", " ", () => this.toggle());
    element("back").onclick = () => step(-1);
    element("forward").onclick = () => step(1);
    this.tickBox.onchange = () => this.seek(Math.round(this.tickBox.valueAsNumber || 0));
    this.tickBox.onblur = () => this.redraw();
    this.keys
      .set("arrowleft", (event) => step(event.shiftKey ? -this.tickRate : -1))
      .set("arrowright", (event) => step(event.shiftKey ? this.tickRate : 1))
      .set("arrowup", () => changeSpeed(1))
      .set("arrowdown", () => changeSpeed(-1))
      .set("home", () => this.seek(this.range[0]))
      .set("end", () => this.seek(this.range[1]))
      .set("[", () => this.inspector.goToExact(-1))
      .set("]", () => this.inspector.goToExact(1))
      .set("p", () => this.log.go(-1))
      .set("n", () => this.log.go(1))
      .set("d", () => this.comparison?.goToDifference());
  }

  private wireSwitches(): void {
    for (const [id, text, key] of overlays) {
      const label = element("overlays").appendChild(make("label"));
      label.append(Object.assign(make("input"), { type: "checkbox", id }), ` ${text} `, make("kbd", key.toUpperCase()));
    }
    for (const [id, key] of switches) {
      this.wire(id, key, () => {
        if (!this.state.on.delete(id)) this.state.on.add(id);
      });
    }
  }

  private wireSelection(): void {
    const { state } = this;
    const open = (id: string): HTMLDetailsElement => Object.assign(byId(id, HTMLDetailsElement), { open: true });
    this.wire("hide", "x", () => {
      if (state.selected && !state.hidden.delete(state.selected)) state.hidden.add(state.selected);
    });
    this.wire("showAll", "u", () => state.hidden.clear());
    this.wire("look", "g", () => this.lookAtSelection());
    this.keys
      .set("escape", () => this.select(undefined))
      .set("/", () => open("everything").querySelector("input")?.focus())
      .set("?", () => open("keys").scrollIntoView());
    // A drag of the camera ends in a click too.
    let downAt = [0, 0];
    element("view").addEventListener("pointerdown", (event) => (downAt = [event.clientX, event.clientY]));
    element("view").onclick = (event) => {
      if (Math.hypot(event.clientX - downAt[0], event.clientY - downAt[1]) < 4) this.select(this.viewport?.pick(event));
    };
  }

  /** The digits lie as on a number pad. */
  private wireCamera(camera: OrbitCamera): void {
    const [turn, slide, zoom] = [Math.PI / 24, 0.05, 1.15];
    this.wire("resetCamera", "r", () => {
      this.state.on.delete("follow");
      camera.reset();
    });
    this.keys
      .set("4", () => camera.orbit(-turn, 0))
      .set("6", () => camera.orbit(turn, 0))
      .set("8", () => camera.orbit(0, turn))
      .set("2", () => camera.orbit(0, -turn))
      .set("1", () => camera.pan(-slide, 0))
      .set("3", () => camera.pan(slide, 0))
      .set("9", () => camera.pan(0, slide))
      .set("7", () => camera.pan(0, -slide))
      .set("+", () => camera.dolly(1 / zoom))
      .set("=", () => camera.dolly(1 / zoom))
      .set("-", () => camera.dolly(zoom));
  }

  private toggle(): void {
    const { state } = this;
    state.playing = !state.playing;
    if (state.playing && state.time >= this.range[1]) state.time = this.range[0];
    if (!state.playing) state.time = Math.floor(state.time);
    this.drawnAt = performance.now();
  }

  private draw(): void {
    const { state } = this;
    const now = performance.now();
    this.requested = false;
    if (state.playing) {
      const seconds = Math.min((now - this.drawnAt) / 1000, 0.25);
      state.time = Math.min(state.time + seconds * this.tickRate * speeds[this.speed.selectedIndex], this.range[1]);
      state.playing = state.time < this.range[1];
      this.redraw();
    }
    this.drawnAt = now;
    const tick = Math.floor(state.time);
    this.drawControls(tick);
    this.drawCaveats(tick);
    this.comparison?.draw(tick);
    this.viewport?.draw(this.comparison?.differing ?? new Set());
    this.timeline.draw(state.time);
    this.browser.draw(tick);
    this.inspector.draw(tick);
    this.log.draw(tick);
    if (!state.playing) this.address.update();
    document.body.dataset.tick = String(tick);
  }

  private drawControls(tick: number): void {
    const { state, recordings } = this;
    setText(element("play"), state.playing ? "Pause" : "Play");
    if (document.activeElement !== this.tickBox) this.tickBox.valueAsNumber = tick;
    setText(element("clock"), `of ${this.range[1]} · ${(tick / this.tickRate).toFixed(2)} s`);
    for (const [id, label, of] of [["hash", "hash", "hashes"], ["gameHash", "game", "gameHashes"]] as const) {
      const hashes = recordings.map((each) => each.hash(tick, of));
      setText(element(id), hashes.some(Boolean) ? `${label} ${hashes.map((hash) => hash ?? "none").join(" · ")}` : "");
      element(id).classList.toggle("bad", hashes.every(Boolean) && new Set(hashes).size > 1);
    }
    for (const [id] of switches) byId(id, HTMLInputElement).checked = state.on.has(id);
    element("showAll").hidden = state.hidden.size === 0;
    setText(element("showAll"), `Show ${state.hidden.size} hidden`);
  }

  /** What the picture does not show, or shows without knowing it. */
  private drawCaveats(tick: number): void {
    const lines = this.recordings.flatMap((each, run) => {
      const label = this.recordings.length > 1 ? `${letterOf(run)}: ` : "";
      if (!each.covers(tick)) return `${label}The run has no tick ${tick}.`;
      if (!each.knows(tick)) return `${label}The state at tick ${tick} is unknown. What is drawn in grey is an estimate.`;
      return this.state.on.has("contacts") && !each.withContacts.has(tick) ? `${label}Contacts were not kept for tick ${tick}. [ and ] go to one that has them.` : [];
    });
    setText(element("caveats"), lines.join("\n"));
  }
}

new Player().start();
