// Keeps the moment in the page's address, so that it can be shared and survives a reload.
import { type Session, switches } from "./state";
import type { OrbitCamera } from "./camera";

/** Safari refuses more than a hundred changes in thirty seconds. */
const leastInterval = 350;

export class Address {
  private writtenAt = -Infinity;
  private timer = 0;

  constructor(private readonly session: Session, private readonly camera: OrbitCamera | undefined) {}

  /** Takes what the address has, and passes over what makes no sense here. */
  read(): void {
    const { session, camera } = this;
    const { state, catalog } = session;
    const query = new URLSearchParams(location.hash.slice(1));
    const tick = Number.parseInt(query.get("tick") ?? "");
    if (Number.isFinite(tick)) session.seek(tick);
    const on = query.get("on")?.split(",");
    if (on) state.on = new Set(switches.map(([id]) => id).filter((id) => on.includes(id)));
    if (query.has("select") || on) state.selected = catalog.withId(query.get("select") ?? "");
    state.hidden = new Set(query.getAll("hide").flatMap((id) => catalog.withId(id) ?? []));
    state.plotted = query.get("plot") ?? state.plotted;
    const place = query.get("camera")?.split(",").map(Number);
    if (place?.length === 6 && place.every(Number.isFinite)) camera?.restore(place);
    session.redraw();
  }

  /** Writes it now, or shortly if it was just written. */
  update(): void {
    clearTimeout(this.timer);
    const wait = this.writtenAt + leastInterval - performance.now();
    if (wait > 0) this.timer = setTimeout(() => this.update(), wait);
    else if (location.hash !== this.fragment()) {
      this.writtenAt = performance.now();
      history.replaceState(null, "", this.fragment());
    }
  }

  private fragment(): string {
    const { time, selected, hidden, on, plotted } = this.session.state;
    const query = new URLSearchParams({ tick: String(Math.floor(time)), on: switches.flatMap(([id]) => (on.has(id) ? id : [])).join() });
    if (selected) query.set("select", selected.id);
    if (selected) query.set("plot", plotted);
    for (const item of hidden) query.append("hide", item.id);
    if (this.camera) query.set("camera", this.camera.save().map((each) => Number(each.toFixed(4))).join());
    return `#${query.toString().replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
  }
}
