// Scenes and steps that the viewer's tests share.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { samestep, scratch, withPage } from "./support";

export const floor = { name: "floor", motion: "static", colliders: [{ shape: { type: "plane" } }] };
export const ball = (name: string, position: number[], more = {}) => ({ name, position, colliders: [{ shape: { type: "sphere", radius: 0.5 } }], ...more });
export const box = (name: string, position: number[], size = [1, 1, 1], more = {}) => ({ name, position, colliders: [{ shape: { type: "box", size } }], ...more });

/** Writes NAME.json, and runs it into NAME.ssr, NAME.txt and NAME.jsonl. */
export function record(name: string, scene: object, ...flags: string[]): void {
  writeFileSync(join(scratch, `${name}.json`), JSON.stringify(scene));
  samestep("run", `${name}.json`, "--record", `${name}.ssr`, "--hashes", `${name}.txt`, "--trace", `${name}.jsonl`, ...flags);
}

/** Opens the page of the files, and waits until it is drawn. */
export async function view(files: string[], use: (page: Page) => Promise<void>): Promise<void> {
  samestep("view", ...files, "-o", "page.html");
  await withPage("page.html", async (page) => {
    await page.waitForSelector("body[data-tick]");
    await use(page);
  });
}

export const drawn = (page: Page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(done)));

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
  await drawn(page);
}

/** Goes there by the address, as "tick=5&select=body:ball". */
export async function visit(page: Page, fragment: string): Promise<void> {
  await page.evaluate((hash) => {
    history.replaceState(null, "", `#${hash}`);
    dispatchEvent(new HashChangeEvent("hashchange"));
  }, fragment);
  await drawn(page);
}

export async function textOf(page: Page, selector: string): Promise<string> {
  await drawn(page);
  return (await page.textContent(selector)) ?? "";
}

export async function rowsOf(page: Page, selector: string): Promise<string[]> {
  await drawn(page);
  return page.locator(`${selector} > li`).allTextContents();
}

export async function tickOf(page: Page): Promise<number> {
  await drawn(page);
  return Number(await page.getAttribute("body", "data-tick"));
}

/** The selection's values by name. */
export async function factsOf(page: Page): Promise<Record<string, string>> {
  await drawn(page);
  return page.$$eval("#state tr", (rows) => Object.fromEntries(rows.map(({ children }) => [children[0].textContent, children[1].textContent])));
}

/** How many pixels of the 3D view lie between two colours. They are read in the frame in which they are drawn. */
export async function countPixels(page: Page, least: readonly number[], most: readonly number[]): Promise<number> {
  return page.evaluate(async ([low, high]) => {
    dispatchEvent(new Event("resize"));
    await new Promise((done) => requestAnimationFrame(done));
    const canvas = document.querySelector("canvas") ?? new OffscreenCanvas(1, 1);
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context?.drawImage(canvas, 0, 0);
    const data = context?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    let count = 0;
    for (let at = 0; at < data.length; at += 4) if (low.every((each, i) => each <= data[at + i] && data[at + i] <= high[i])) count++;
    return count;
  }, [least, most]);
}
