// The playground, as a visitor uses it. With $SAMESTEP_SCREENSHOTS, a picture of each scene goes to that folder.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import type { Page } from "playwright-core";
import { options } from "./installed";
import { coloursOf, root, samestep, scratch, withPage } from "./support";

cpSync(join(root, "examples/playground"), join(scratch, "playground"), { recursive: true, filter: (path) => !path.endsWith(".json") });
buildSync({ ...options, entryPoints: ["playground/main.ts"], outfile: "playground/main.js" });
// A page that is opened as a file cannot load a module.
writeFileSync(join(scratch, "playground/index.html"), readFileSync(join(scratch, "playground/index.html"), "utf8").replace(' type="module"', ""));

const reach = (page: Page, tick: number) =>
  page.waitForFunction((least) => Number(/tick (\d+)/.exec(document.querySelector("figcaption")?.textContent ?? "")?.[1]) >= least, tick, { timeout: 120000 });

async function open(page: Page, name: string, tick: number): Promise<void> {
  await page.click(`nav >> text=${name}`);
  await page.waitForSelector(`[aria-current=true] >> text=${name}`);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(done)));
  await reach(page, tick);
}

async function verifiedCommands(page: Page): Promise<number> {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await download.saveAs(join(scratch, "downloaded.ssr"));
  samestep("verify", "downloaded.ssr");
  return (JSON.parse(samestep("info", "downloaded.ssr", "--json")) as { commands: number }).commands;
}

test("every scene of the playground runs and draws", async () => {
  await withPage("playground/index.html", async (page) => {
    const folder = process.env.SAMESTEP_SCREENSHOTS;
    for (const name of ["Stacks", "Chains", "Cars", "Ragdolls", "Cloth", "Water", "Football"]) {
      await open(page, name, !folder ? 6 : name === "Football" ? 200 : 66);
      assert.ok((await coloursOf(page, "figure:first-child canvas")) > 30, name);
      if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
    }
  });
});

test("a drag moves a body, and both peers agree on a bad line, in replays that verify", async () => {
  await withPage("playground/index.html", async (page) => {
    await open(page, "Stacks", 3);
    await page.mouse.move(470, 380);
    await page.mouse.down();
    await page.mouse.move(470, 150);
    await reach(page, 90);
    await page.mouse.up();
    assert.ok((await verifiedCommands(page)) > 10);

    await open(page, "Football", 1);
    await page.fill("#ping", "200");
    await page.fill("#loss", "15");
    await reach(page, 150);
    const [host, guest] = (await page.locator("figcaption").allTextContents()).map((text) => /hash \w{16} at \d+, equal/.exec(text)?.[0]);
    assert.ok(host !== undefined && host === guest);
    assert.ok((await verifiedCommands(page)) > 100);
  });
});
