import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { coloursOf, root, samestep, scratch, withPage } from "./support";

const markup = `</script><img src=x onerror="throw Error('markup ran')">`;

function writeScene(file: string, name: string, commands: object[] = []): void {
  const ground = { motion: "static", colliders: [{ shape: { type: "plane" } }] };
  const ball = { name, position: [0, 5, 0], contactEvents: true, colliders: [{ shape: { type: "sphere", radius: 1 } }] };
  writeFileSync(join(scratch, file), JSON.stringify({ ticks: 120, bodies: [ground, ball], commands }));
}

const reach = (page: Page, tick: number) => page.waitForSelector(`body[data-tick="${tick}"]`);
const textOf = async (page: Page, selector: string) => (await page.textContent(selector)) ?? "";

test("it steps, scrubs and plays, and shows the recorded hash and the state", async () => {
  writeScene("drop.json", "ball");
  samestep("run", "drop.json", "--record", "drop.ssr", "--hashes", "drop.txt");
  samestep("view", "drop.ssr", "-o", "drop.html");
  await withPage("drop.html", async (page) => {
    await reach(page, 0);
    await page.keyboard.press("ArrowRight");
    await reach(page, 1);
    await page.fill("#find", "ball");
    await page.fill("#tick", "30");
    await page.keyboard.press("Tab");
    await reach(page, 30);
    assert.equal(await textOf(page, "#name"), "ball");
    assert.match(await textOf(page, "#state"), /-4\.90/);
    const [, hash] = (await textOf(page, "#hash")).split(" ");
    assert.match(readFileSync(join(scratch, "drop.txt"), "utf8"), new RegExp(`^30 ${hash}$`, "m"));

    await page.keyboard.press("Escape");
    await page.keyboard.press("End");
    await reach(page, 120);
    assert.match(await textOf(page, "#events"), /ball/);
    await page.click("#timeline", { position: { x: 1, y: 5 } });
    await reach(page, 0);
    await page.selectOption("#speed", "16×");
    await page.click("#play");
    await reach(page, 120);
  });
});

test("a click picks the body under it", async () => {
  const crate = { name: "crate", motion: "kinematic", colliders: [{ shape: { type: "box", size: [2, 2, 2] } }] };
  writeFileSync(join(scratch, "one.json"), JSON.stringify({ ticks: 2, bodies: [crate] }));
  samestep("view", "one.json", "-o", "one.html");
  await withPage("one.html", async (page) => {
    await reach(page, 0);
    await page.click("#view");
    await page.waitForSelector("#inspector");
    assert.equal(await textOf(page, "#name"), "crate");
  });
});

test("two replays open at their first difference, and names stay text", async () => {
  writeScene("a.json", markup);
  writeScene("b.json", markup, [{ tick: 40, type: "impulse", body: markup, impulse: [900, 0, 0] }]);
  samestep("run", "a.json", "--record", "a.ssr");
  samestep("run", "b.json", "--record", "b.ssr");
  samestep("view", "a.ssr", "b.ssr", "-o", "both.html");
  await withPage("both.html", async (page) => {
    await reach(page, 41);
    assert.match(await textOf(page, "#verdict"), /first differ at tick 41/);
    assert.equal(await textOf(page, "#name"), markup);
    assert.equal(await page.locator("img").count(), 0);
  });
});

for (const scene of ["examples/scenes/terrain.json", "tests/platforms/corpus/soft.json", "tests/platforms/corpus/yard.gltf"]) {
  test(`it draws ${scene} with every overlay`, async () => {
    samestep("view", join(root, scene), "--ticks", "60", "-o", "scene.html");
    await withPage("scene.html", async (page) => {
      await reach(page, 0);
      for (const key of ["c", "s", "m", "End"]) await page.keyboard.press(key);
      await reach(page, 60);
      assert.equal(await textOf(page, "#warnings"), "");
      assert.ok((await coloursOf(page, "#view")) > 30);
    });
  });
}
