// What the browser tests share. $SAMESTEP is the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { launchChromium } from "./chromium";

export const root = process.cwd();
export const scratch = mkdtempSync(join(tmpdir(), "samestep-"));
const program = resolve(process.env.SAMESTEP ?? "build/samestep");

/** Runs the program in the scratch folder, and returns what it printed. */
export const samestep = (...args: string[]): string => execFileSync(program, args, { cwd: scratch, encoding: "utf8" });

let browser: Browser;
before(async () => (browser = await launchChromium()));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Opens a file of the scratch folder, and fails if the page throws or asks for anything but a file. */
export async function withPage(file: string, use: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 } });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.route(/^(?!file:)/, async (route) => {
    faults.push(`a request for ${route.request().url()}`);
    await route.abort();
  });
  try {
    await page.goto(pathToFileURL(join(scratch, file)).href);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/** How many colours a canvas shows, coarsely. An empty one has one. */
export async function coloursOf(page: Page, selector: string): Promise<number> {
  const picture = (await page.locator(selector).screenshot()).toString("base64");
  return page.evaluate(async (data) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context?.getImageData(0, 0, image.width, image.height).data.buffer ?? new ArrayBuffer(0));
    return new Set(pixels.map((pixel) => pixel & 0xf0f0f0)).size;
  }, picture);
}
