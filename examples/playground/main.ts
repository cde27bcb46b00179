// The playground: a gallery of scenes, and car football between two peers. `./dev playground` serves it.
import { init, type NumberPath } from "samestep";
import { Duel } from "./duel";
import { Gallery } from "./gallery";
import { find, type Show } from "./page";
import { scenes } from "./scenes";
import { Stage } from "./stage";

const football = "Football";
const stages = ["figure", "#second"].map((figure) => new Stage(find(`${figure} canvas`, HTMLCanvasElement), find(`${figure} figcaption`, HTMLElement)));
const math = find("#math", HTMLSelectElement);
const names = [...Object.keys(scenes), football];
const links = names.map((name) => Object.assign(document.createElement("a"), { href: `#${name}`, textContent: name }));
const chosen = (): string => names.find((name) => `#${name}` === location.hash) ?? names[0];
let show: Show | undefined;

function start(): void {
  const name = chosen(), path = math.value as NumberPath;
  show?.destroy();
  show = name === football ? new Duel(stages, path) : new Gallery(stages[0], scenes[name], path);
  for (const link of links) link.ariaCurrent = String(link.textContent === name);
  for (const id of ["#second", "#line"]) find(id, HTMLElement).hidden = name !== football;
  find("#hint", HTMLElement).textContent =
    name === football ? "W, A, S and D take over the host's car. Shift boosts." : `${scenes[name].hint} Drag a body to grab it, or the ground to look around.`;
}

function download(): void {
  const href = URL.createObjectURL(new Blob([show?.replay() ?? ""]));
  Object.assign(document.createElement("a"), { href, download: `${chosen().toLowerCase()}.ssr` }).click();
  URL.revokeObjectURL(href);
}

function animate(last: number): void {
  requestAnimationFrame((now) => {
    show?.frame(Math.min(Math.max(now - last, 0) / 1000, 0.1));
    animate(now);
  });
}

void init().then(() => {
  find("nav", HTMLElement).append(...links);
  addEventListener("hashchange", start);
  math.onchange = find("#restart", HTMLButtonElement).onclick = start;
  find("#download", HTMLButtonElement).onclick = download;
  start();
  animate(performance.now());
});
