// All that the page shows has to be true. SAMESTEP_SOAK makes the long run five minutes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { root, samestep, scratch } from "./support";
import { ball, box, countPixels, factsOf, floor, press, record, rowsOf, textOf, tickOf, view, visit } from "./viewer_support";

type Values = Record<string, unknown>;
interface TraceLine {
  tick: number;
  hash: string;
  bodies: Record<string, Values | undefined>;
  joints?: Record<string, Values>;
  characters?: Record<string, Values>;
  events?: { type: string; a: string; b: string; impulse: number }[];
}
interface Shown { tick: number; hash: string; status: string; caveats: string; facts: Record<string, string> }

const traceOf = (name: string): TraceLine[] => readFileSync(join(scratch, `${name}.jsonl`), "utf8").trim().split("\n").map((line) => JSON.parse(line) as TraceLine);

/** What the page shows at each tick. Nothing is painted, and there is no 3D view, so that thousands take a second. */
async function sweep(page: Page, fragment: string, last: number): Promise<Shown[]> {
  await page.addInitScript(() => {
    const original: unknown = Reflect.get(HTMLCanvasElement.prototype, "getContext");
    Reflect.set(HTMLCanvasElement.prototype, "getContext", function (this: HTMLCanvasElement, kind: string): unknown {
      return kind === "2d" ? (original as (kind: string) => unknown).call(this, kind) : null;
    });
    Reflect.set(window, "requestAnimationFrame", (draw: () => void) => queueMicrotask(draw));
  });
  await page.reload();
  await visit(page, `tick=0&${fragment}`);
  return page.evaluate(async (count) => {
    document.documentElement.hidden = true;
    const text = (id: string): string => document.getElementById(id)?.textContent ?? "";
    const shown = [];
    for (let i = 0; i <= count; i++) {
      const facts = Array.from(document.querySelectorAll("#state tr"), ({ children }) => [children[0].textContent, children[1].textContent] as const);
      shown.push({ tick: Number(document.body.dataset.tick), hash: text("hash"), status: text("exactness"), caveats: text("caveats"), facts: Object.fromEntries(facts) });
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      await Promise.resolve();
    }
    return shown;
  }, last);
}

/** A trace's entry under the page's names, as "position.x". */
function flattened(value: unknown, path = ""): [string, number | string][] {
  if (typeof value === "boolean") return [[path, value ? "yes" : "no"]];
  if (typeof value === "number" || typeof value === "string") return [[path, value]];
  return Object.entries(value as Values).flatMap(([key, each]) => flattened(each, (path && `${path}.`) + (Array.isArray(value) ? "xyzw"[Number(key)] : key)));
}

/** Returns the ticks that the page calls exact. */
function checkAgainst(trace: TraceLine[], shown: Shown[], math: string, pick: (line: TraceLine) => Values | undefined): number[] {
  const bits = (value: number | string): number => (math === "fixed" ? Math.round(Number(value) * 2 ** 32) : Number(value)) + 0;
  assert.deepEqual(shown.map(({ tick, hash }) => `${tick} ${hash}`), trace.map(({ tick, hash }) => `${tick} hash ${hash}`));
  for (const { tick, status, facts } of shown) {
    const claimed = /^Exact at tick (\d+)$|These are of tick (\d+)$/.exec(status);
    if (status.startsWith("Not there")) assert.equal(pick(trace[tick]), undefined);
    if (!claimed) assert.deepEqual(facts, {}, status);
    if (!claimed) continue;
    if (status.startsWith("Exact")) assert.equal(Number(claimed[1]), tick);
    for (const [name, value] of flattened(pick(trace[Number(claimed.at(1) ?? claimed[2])]))) {
      if (typeof value === "string") assert.equal(facts[name], value, `${name} at tick ${tick}`);
      else assert.equal(bits(facts[name]), bits(value), `${name} at tick ${tick}`);
    }
  }
  return shown.filter(({ status }) => status.startsWith("Exact")).map(({ tick }) => tick);
}

const span = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);
const red = [[200, 0, 0], [255, 100, 120]] as const;

for (const math of ["fixed", "float"]) {
  test(`a faulty run in ${math} shows its recorded hashes, and no value that cannot be known`, async () => {
    const stack = [0, 1, 2].map((i) => box(`b${i}`, [0.3 * i, 0.5 + 1.2 * i, 0]));
    // Ten ticks a second put a stored state at every hundredth tick, or every second of those.
    record("faulty", { ticks: 260, world: { tickRate: 10, sleep: false }, bodies: [floor, ball("first", [5, 0.5, 0], { velocity: [1, 0, 0] }), ...stack] }, "--math", math, "--inject-desync", "40");
    await view(["faulty.ssr"], async (page) => {
      const unknown = /unknown for ticks 40 to (99|199)$/.exec((await page.getAttribute("#timeline", "title")) ?? "");
      assert.ok(unknown);
      const stored = Number(unknown[1]) + 1;
      await visit(page, "tick=70&select=body:first&plot=position.x");
      assert.match((await page.getAttribute("#plot", "aria-label")) ?? "", new RegExp(`for ticks 0 to 39, ticks ${stored} to 260,`));
      assert.match(await textOf(page, "#caveats"), /unknown.*estimate/);
      assert.match(await textOf(page, "#gaps"), new RegExp(`Events are unknown for ticks 40 to ${stored}`));
      await press(page, "]");
      assert.equal(await tickOf(page), stored);

      const shown = await sweep(page, "select=body:first", 260);
      assert.deepEqual(checkAgainst(traceOf("faulty"), shown, math, (line) => line.bodies.first), [...span(0, 39), ...span(stored, 260)]);
      assert.equal(shown[40].status, "Unknown at tick 40");
    });
  });
}

test("a long run is thinned out, and says so wherever it is", async () => {
  const ticks = process.env.SAMESTEP_SOAK ? 18_000 : 900;
  // These have no names, so they are not in the trace.
  const crowd = span(0, 149).map((i) => ball("", [2 * (i % 15), 0.5, 4 + 2 * Math.floor(i / 15)], { name: undefined, velocity: [0.1, 0, 0] }));
  const bodies = [floor, ball("bob", [1, 4, 0]), ...crowd];
  record("long", { ticks, world: { sleep: false }, bodies, joints: [{ name: "pin", type: "hinge", body: "bob", anchor: [0, 4, 0], axis: [0, 0, 1] }] });
  await view(["long.ssr"], async (page) => {
    const trace = traceOf("long");
    const shown = await sweep(page, "select=body:bob&on=contacts", ticks);
    const exact = checkAgainst(trace, shown, "fixed", (line) => line.bodies.bob);
    assert.ok(exact.length > 500 && exact.length < ticks * 0.9, `${exact.length} ticks are exact`);
    for (const { status, caveats } of shown) if (!status.startsWith("Exact")) assert.match(caveats, /Contacts were not kept/);
    checkAgainst(trace, await sweep(page, "select=joint:pin", ticks), "fixed", (line) => line.joints?.pin);

    const [kept, dropped] = [true, false].map((wanted) => shown.findLast(({ caveats }) => (caveats === "") === wanted)?.tick ?? NaN);
    const fresh = await page.context().browser()?.newPage({ viewport: { width: 700, height: 400 } });
    assert.ok(fresh);
    await fresh.goto(page.url());
    await visit(fresh, `tick=${kept}&on=contacts`);
    const withContacts = await countPixels(fresh, ...red);
    await visit(fresh, `tick=${dropped}&on=contacts`);
    assert.ok(withContacts > 20 + (await countPixels(fresh, ...red)));
    await fresh.close();
  });
});

test("a character's values are those of the trace", async () => {
  record("walk", JSON.parse(readFileSync(join(root, "examples/scenes/character.json"), "utf8").replace(/^\/\/.*/, "")) as object);
  await view(["walk.ssr"], async (page) => {
    const shown = await sweep(page, "select=character:hero", 300);
    assert.equal(checkAgainst(traceOf("walk"), shown, "fixed", (line) => line.characters?.hero).length, 301);
    assert.ok(shown.some(({ facts }) => facts["ground.body"] === "stairs[2]"));
  });
});

test("a replay of version 1 shows its own hashes, and values only where it stores them", async () => {
  const file = join(root, "tests/fixtures/0.1/fixed.ssr");
  const info = JSON.parse(samestep("info", file, "--json")) as { hash: string; lastTick: number; keyframes: number[] };
  await view([file], async (page) => {
    assert.match(await textOf(page, "#warnings"), /simulation version 1/);
    const shown = await sweep(page, "select=body:flotsam", info.lastTick);
    assert.deepEqual(shown.filter(({ status }) => !status.startsWith("Unknown")).map(({ tick }) => tick), [...new Set(info.keyframes)]);
    assert.equal(shown.at(-1)?.hash, `hash ${info.hash}`);
    assert.equal(shown[0].facts["position.y"], "2.2");
  });
});

test("the contacts of a body that asks for no events are listed as if it did, and its plot ends with it", async () => {
  const scene = (contactEvents: boolean) => ({
    ticks: 200,
    bodies: [floor, { ...ball("ball", [0, 3, 0], { mass: 2, contactEvents }), colliders: [{ shape: { type: "sphere", radius: 0.5 }, material: { restitution: 0.6, restitutionCombine: "max" } }] }, box("crate", [3, 0.5, 0], [1, 1, 1], { mass: 6 })],
    commands: [{ tick: 150, type: "remove", body: "ball" }],
  });
  record("loud", scene(true));
  record("quiet", scene(false));
  const events = traceOf("loud").flatMap(({ tick, events: own }) => (own ?? []).filter(({ type }) => type !== "contactStay").map((event) => ({ tick, ...event })));
  assert.ok(events.length >= 4);
  await view(["quiet.ssr"], async (page) => {
    await visit(page, "tick=200&select=body:ball&on=only");
    const rows = (await rowsOf(page, "#events")).filter((row) => row.includes("contact")).reverse();
    assert.deepEqual(rows.map((row) => row.split(" ", 2).join(" ")), events.map(({ tick, type }) => `${tick} ${type}`));
    assert.match(rows[0], new RegExp(`floor, ball at \\(0, [-0-9.]+, 0\\), ${Number(events[0].impulse.toPrecision(4))} N·s`));
    assert.equal(await textOf(page, "#exactness"), "Not there at tick 200");
    assert.match((await page.getAttribute("#plot", "aria-label")) ?? "", /for ticks 0 to 150,/);

    await visit(page, "tick=20&select=body:crate");
    const impulses = (await rowsOf(page, "#touching")).map((row) => Number(/^touches floor at .*, ([-0-9.e]+) N·s$/.exec(row)?.[1]));
    assert.equal(impulses.length, 4);
    assert.ok(Math.abs(impulses.reduce((a, b) => a + b) - (6 * 9.81) / 60) < 0.02, impulses.join());
  });
});

test("the game's own state is shown where it is stored, and its difference is named", async () => {
  const recordGame = join(dirname(resolve(process.env.SAMESTEP ?? "build/samestep")), "tests/tools/record_game");
  execFileSync(recordGame, ["fair.ssr", "0"], { cwd: scratch });
  execFileSync(recordGame, ["cheat.ssr", "7"], { cwd: scratch });
  await view(["fair.ssr", "cheat.ssr"], async (page) => {
    assert.match(await textOf(page, "#verdict"), /game's states first differ at tick 31.*tick 40/);
    assert.equal(await textOf(page, "#exactness"), "Not stored for tick 31. These are of tick 20");
    await page.click("#toFields");
    assert.deepEqual(await rowsOf(page, "#differing"), ["score score"]);
    assert.deepEqual(await page.locator("#state div").allTextContents(), ["40", "47"]);
    await page.fill("#find", "health");
    assert.deepEqual(await factsOf(page), { "units.size": "1", "units[0].health": "60" });
  });
});
