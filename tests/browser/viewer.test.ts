// The viewer's controls. viewer_truth.ts checks what it shows.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { coloursOf, root } from "./support";
import { ball, box, countPixels, drawn, factsOf, floor, press, record, rowsOf, textOf, tickOf, view, visit } from "./viewer_support";
import "./viewer_truth";

const markup = `</script><img src=x onerror="throw Error('markup ran')">`;
const flag = { capabilities: { cloth: {} }, cloth: [{ name: "flag", position: [0, 2, 0], width: 3, depth: 3, columns: 6, rows: 6 }] };
const yard = {
  ticks: 120,
  bodies: [floor, ball("ball", [0, 5, 0], { contactEvents: true }), box("door", [4, 2, 0], [1, 1, 0.2], { mass: 10 }), box("crate", [-3, 0.5, 0])],
  joints: [{ name: "hinge", type: "hinge", body: "door", anchor: [3.5, 2, 0], axis: [0, 1, 0], limits: [-0.5, 1.25] }],
  characters: [{ name: "hero", position: [0, 0, 4] }],
  players: [{ character: "hero" }],
  commands: [{ tick: 10, type: "impulse", body: "crate", impulse: [0, 0, -2500.5] }, { tick: 100, type: "impulse", body: "ball", impulse: [1, 0, 0] }],
};

/** The address is written within a moment. */
async function addressOf(page: Page): Promise<URLSearchParams> {
  await drawn(page);
  await page.waitForTimeout(400);
  return new URLSearchParams(await page.evaluate(() => location.hash.slice(1)));
}
const cameraOf = async (page: Page) => ((await addressOf(page)).get("camera") ?? "").split(",").map(Number);

test("it steps, scrubs and plays, and lists and describes everything", async () => {
  record("yard", yard, "--bots", "1");
  await view(["yard.ssr"], async (page) => {
    await press(page, "h", "ArrowRight", "Shift+ArrowRight");
    assert.equal(await tickOf(page), 61);
    await page.fill("#tick", "30");
    await press(page, "Enter");
    assert.equal(await tickOf(page), 30);
    assert.deepEqual(await rowsOf(page, "#things"), ["hero character", "floor body", "ball body", "door body", "crate body", "hinge joint"]);
    await page.fill("#find", "BALL ");
    assert.match((await factsOf(page))["velocity.y"], /^-4\.90/);

    await page.fill("#find", "joint");
    const hinge = await factsOf(page);
    assert.deepEqual([hinge.type, hinge.body, hinge["twist x from"], hinge["twist x to"]], ["hinge", "door", "-0.5", "1.25"]);
    assert.ok(Math.abs(Number(hinge["force.y"]) - 98.1) < 1 && Math.abs(Number(hinge.value)) < 0.01);
    await page.fill("#find", "");
    await page.click("#things >> text=hero");
    assert.equal(await textOf(page, "#name"), "hero");
    assert.match(await textOf(page, "#inputs"), /^hero \(player 0\)axes -?[01][.0-9]*, -?[01][.0-9]* · (no button|button 0)$/);

    await page.click("#timeline", { position: { x: 1, y: 5 } });
    assert.equal(await tickOf(page), 0);
    await page.selectOption("#speed", "16×");
    await page.click("#play");
    await page.waitForSelector('body[data-tick="120"]');
  });
});

test("events are filtered by the selection, with next and previous, and keys leave a focused control alone", async () => {
  await view(["yard.ssr"], async (page) => {
    await press(page, "h", "/", "b", "a", "l", "l", "ArrowLeft", "End", "Escape", "o", "n");
    // It falls 4.5 m.
    const landing = await tickOf(page);
    assert.ok(Math.abs(landing - 60 * Math.sqrt(9 / 9.81)) < 1.5, `${landing}`);
    await page.click("#next");
    assert.deepEqual((await rowsOf(page, "#events")).map((row) => row.split(" at ")[0]), ["100 impulse ball (1, 0, 0)", `${landing} contactEnter floor, ball`]);
    await page.click("#previous");
    assert.equal(await tickOf(page), landing);
    await page.uncheck("#only");
    await page.click("#events >> text=10 impulse crate (0, 0, -2500.5)");
    assert.deepEqual([await tickOf(page), await textOf(page, "#name")], [10, "crate"]);

    await page.focus("#forward");
    await press(page, " ");
    assert.deepEqual([await tickOf(page), await textOf(page, "#play")], [11, "Play"]);
    await page.focus("#contacts");
    await press(page, " ");
    assert.deepEqual([await page.isChecked("#contacts"), await textOf(page, "#play")], [true, "Play"]);
    await page.focus("#quantity");
    await press(page, "ArrowDown", "End", "Home");
    assert.deepEqual([await tickOf(page), await page.inputValue("#speed"), await page.inputValue("#quantity")], [11, "1×", "position.x"]);
  });
});

test("keys move the camera, and the address brings a moment back", async () => {
  await view(["yard.ssr"], async (page) => {
    const home = await cameraOf(page);
    const arm = (place: number[]): number => Math.hypot(place[0] - place[3], place[1] - place[4], place[2] - place[5]);
    await press(page, "h", "6", "8");
    const turned = await cameraOf(page);
    assert.ok(turned[0] !== home[0] && turned[1] > home[1] && Math.abs(arm(turned) - arm(home)) < 0.01);
    await press(page, "+", "9");
    const moved = await cameraOf(page);
    assert.ok(arm(moved) < arm(home) - 0.1 && moved[4] > home[4]);

    await press(page, "c", "Shift+ArrowRight", "/", "c", "r", "a", "Escape", "x", "/", "Control+a", "d", "o", "Enter", "Escape");
    const address = await addressOf(page);
    assert.deepEqual((await cameraOf(page)).slice(3).map(Math.round), [4, 2, 0]);
    await page.reload();
    await page.waitForSelector('body[data-tick="60"]');
    assert.equal((await addressOf(page)).toString(), address.toString());
    assert.deepEqual([await textOf(page, "#name"), await page.isChecked("#contacts"), await page.isChecked("#shadows"), await textOf(page, "#showAll")], ["door", true, false, "Show 1 hidden"]);
    await page.click("#resetCamera");
    assert.deepEqual(await cameraOf(page), home);
    await visit(page, "tick=oops&select=nobody&camera=1,2&hide=nothing");
    assert.equal(await tickOf(page), 60);
  });
});

test("a click picks a body, the selection shows through a wall, the wall can be hidden, and it stands out from the floor", async () => {
  record("wall", { ticks: 1, bodies: [floor, box("wall", [0, 2, 2], [12, 4, 0.2], { motion: "static" }), box("crate", [0, 1, 0], [2, 2, 2], { motion: "kinematic" })] });
  await view(["wall.ssr"], async (page) => {
    const green = () => countPixels(page, [0, 110, 90], [90, 255, 190]);
    const bright = (least: number) => countPixels(page, [least, least, least], [255, 255, 255]);
    await visit(page, "camera=0,1,8,0,1,0&on=");
    assert.equal(await green(), 0);
    const [wall, all] = [await bright(115), await bright(0)];
    assert.ok(wall > all / 3 && wall < all * 0.9);
    const veil = await bright(175);
    await page.fill("#find", "crate");
    assert.ok((await bright(175)) > veil + 5000);

    await page.click("#view");
    assert.equal(await textOf(page, "#name"), "wall");
    await page.click("#hide");
    assert.ok((await green()) > 5000);
    assert.equal(await bright(115), 0);
    await page.click("#view");
    assert.equal(await textOf(page, "#name"), "crate");
    await press(page, "Escape", "u");
    assert.equal(await green(), 0);
  });
});

test("a comparison names its cause first, lists all that differs and plots the difference, and names stay text", async () => {
  const names = [markup, ...Array.from({ length: 24 }, (_, i) => `ball${i}`)];
  const bodies = [...names.map((name, i) => ball(name, [2 * i, 50, 0], { mass: 1 })), box("still", [0, 0, 9], [1, 1, 1], { motion: "static" })];
  const scene = (push: number) => ({ ticks: 100, bodies, commands: names.map((body) => ({ tick: 40, type: "impulse", body, impulse: [push, 0, 0] })) });
  record("a", scene(1));
  record("b", scene(3));
  await view(["a.ssr", "b.ssr"], async (page) => {
    assert.deepEqual([await tickOf(page), await textOf(page, "#name")], [41, markup]);
    assert.deepEqual(await rowsOf(page, "aside ul >> nth=0 >> :scope"), [`At tick 40 a command differs: impulse on ${markup} (1, 0, 0) against impulse on ${markup} (3, 0, 0).`]);
    assert.equal(await textOf(page, "#summary"), "25 things differ at tick 41:");
    await page.click("#comparison .more");
    assert.deepEqual(await rowsOf(page, "#differing"), names.map((name) => `${name} position.x, velocity.x`));
    await page.selectOption("#quantity", "velocity.x");
    await drawn(page);
    const [, most] = /for ticks 0 to 100, from 0 to (.*)$/.exec((await page.getAttribute("#difference", "aria-label")) ?? "") ?? [];
    assert.ok(Math.abs(Number(most) - 2) < 0.001);
    await page.check("#only");
    assert.deepEqual(await rowsOf(page, "#events"), [`40 B: impulse ${markup} (3, 0, 0)`, `40 A: impulse ${markup} (1, 0, 0)`]);
    await page.click("#toCause");
    assert.equal(await textOf(page, "#summary"), "The hashes agree at tick 40.");
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a comparison shows both sides' inputs, and draws the second run's cloth", async () => {
  const scene = { ticks: 20, ...flag, bodies: [ball("ball", [900, 0, 0])], players: [{ body: "ball", force: 100 }] };
  record("a", scene, "--bots", "1");
  record("b", scene, "--bots", "2");
  await view(["a.ssr", "b.ssr"], async (page) => {
    assert.match(await textOf(page, "#causes"), /^At tick 0 the input of player 0 \(ball\) differs/);
    assert.equal(await page.locator("#inputs [data-run]").count(), 2);
    await visit(page, "tick=5&camera=0,6,3,0,2,0&on=");
    const pink = await countPixels(page, [170, 60, 110], [255, 125, 180]);
    const outlined = await countPixels(page, [0, 135, 160], [190, 255, 255]);
    assert.ok(pink > 5000 && outlined > 200, `${pink} and ${outlined}`);
  });
});

test("on a phone the controls fit, and scrolling the events jumps to none", async () => {
  await view(["yard.ssr"], async (page) => {
    await page.setViewportSize({ width: 740, height: 360 });
    const touch = await page.context().newCDPSession(page);
    await touch.send("Emulation.setTouchEmulationEnabled", { enabled: true });
    await visit(page, "tick=120&on=");
    const outside = await page.$$eval("header *, footer *:not(option), main button", (all) =>
      all.filter((each) => ((box) => box.left < 0 || box.top < 0 || box.right > 740 || box.bottom > 360)(each.getBoundingClientRect())).map((each) => each.id || each.tagName),
    );
    assert.deepEqual(outside, []);
    assert.ok(((await page.locator("#view").boundingBox())?.height ?? 0) > 200);

    const row = page.locator("#events button").last();
    await row.scrollIntoViewIfNeeded();
    const { x, y } = (await row.boundingBox()) ?? { x: NaN, y: NaN };
    const scrolled = () => page.$eval("aside", (aside) => aside.scrollTop);
    const before = await scrolled();
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 30, y: y + 8 }] });
    for (const down of [30, 60]) await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 30, y: y + down }] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.waitForFunction((top) => (document.querySelector("aside")?.scrollTop ?? top) < top, before);
    assert.equal(await tickOf(page), 120);
    await row.click();
    assert.ok((await tickOf(page)) < 10);
  });
});

for (const [scene, kinds] of [["examples/scenes/terrain.json", ["body"]], ["tests/platforms/corpus/soft.json", ["rope", "cloth", "liquid"]], ["tests/platforms/corpus/yard.gltf", ["joint"]]] as const) {
  test(`it draws ${scene} with every overlay, and describes what is in it`, async () => {
    await view([join(root, scene), "--ticks", "30"], async (page) => {
      await press(page, "c", "s", "m", "End");
      assert.equal(await textOf(page, "#warnings"), "");
      assert.ok((await coloursOf(page, "#view")) > 30);
      for (const kind of kinds) {
        await page.fill("#find", kind);
        assert.ok(Object.keys(await factsOf(page)).length > 5, kind);
      }
    });
  });
}
