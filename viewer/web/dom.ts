// Text reaches the page only as `textContent` or on a canvas, so a name can never become markup.

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no element "${id}"`);
  return found;
}

export const element = (id: string): HTMLElement => byId(id, HTMLElement);

export function make<K extends keyof HTMLElementTagNameMap>(tag: K, text = "", className = ""): HTMLElementTagNameMap[K] {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Leaves alone what has not changed, so that text stays selected. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** For a measure that need not be exact. */
export const rounded = (value: number): string => String(Number(value.toPrecision(4)));
/** To a millimetre, which is what poses are kept to. */
export const pointText = (point: number[]): string => `(${point.map((each) => Number(each.toFixed(3))).join(", ")})`;

/** Stripes, for what is unknown. */
export function hatch(context: CanvasRenderingContext2D, x: number, y: number, width: number, height: number, color: string): void {
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.beginPath();
  for (let at = Math.floor((x - height) / 6) * 6; at < x + width; at += 6) {
    context.moveTo(at, y + height);
    context.lineTo(at + height, y);
  }
  context.strokeStyle = color;
  context.stroke();
  context.restore();
}

/** Clears a canvas, and gives a context that counts in CSS pixels. */
export function freshContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (context === null) throw new Error("this browser cannot draw on a canvas");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "10px system-ui, sans-serif";
  return context;
}

/** Calls `seek` with the pointer's x for as long as it is down on the canvas. */
export function onScrub(canvas: HTMLCanvasElement, seek: (x: number) => void): void {
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    seek(event.offsetX);
  };
  canvas.onpointermove = (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) seek(event.offsetX);
  };
}
