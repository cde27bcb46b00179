// The npm package as a user gets it: installed from the tarball that $SAMESTEP_TARBALL names.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import type * as Samestep from "../../bindings/js/src/index";
import { options } from "./installed";
import "./package_faults";
import "./playground";
import { coloursOf, root, samestep, scratch, withPage } from "./support";

declare const library: typeof Samestep;

for (const math of ["fixed", "float"]) {
  test(`it verifies native ${math} replays, and the program verifies its own`, async () => {
    await withPage("blank.html", async (page) => {
      for (const scene of ["examples/scenes/demo.json", "tests/platforms/corpus/soft.json"]) {
        const run = samestep("run", join(root, scene), "--math", math, "--bots", "1", "--record", "native.ssr", "--json");
        const result = await page.evaluate(async (bytes) => {
          await library.init();
          const world = library.World.fromReplay(Uint8Array.from(bytes));
          const verified = { ok: world.verify(), hash: world.hash };
          const own = library.World.create({ math: world.replayInfo.math });
          own.importState(world.exportState());
          own.startRecording();
          for (let i = 0; i < 30; i++) own.step();
          return { verified, replay: Array.from(own.finishRecording()) };
        }, Array.from(readFileSync(join(scratch, "native.ssr"))));
        assert.deepEqual(result.verified, { ok: true, hash: (JSON.parse(run) as { hash: string }).hash });
        writeFileSync(join(scratch, "browser.ssr"), Uint8Array.from(result.replay));
        samestep("verify", "browser.ssr");
      }
    });
  });
}

test("bodies, joints, characters, queries, events, matrices, errors and snapshots cross the boundary", async () => {
  await withPage("blank.html", async (page) => {
    const seen = await page.evaluate(async () => {
      await library.init();
      const world = library.World.create();
      const sphere = { type: "sphere", radius: 0.5 } as const;
      world.add({ motion: "static", colliders: [{ shape: { type: "plane" } }] });
      const ball = world.add({ name: "ball", position: [1, 2, 3], contactEvents: true, colliders: [{ shape: sphere }] });
      const lamp = world.add({ position: [5, 2, 0], mass: 10, colliders: [{ shape: sphere }] });
      const joint = world.addJoint({ type: "point", anchor: [5, 3, 0] }, lamp);
      const walker = world.addCharacter({ position: [-5, 0, 0] });
      world.walk(walker, [0, 0, 1]);
      const score = world.registerState("score", 4);
      const start = world.save();
      const events = new Set<string>();
      for (let i = 0; i < 120; i++) {
        world.update(1 / 60);
        for (const event of world.events) events.add(event.type);
      }
      const matrix = new Float32Array(16);
      world.writeMatrices([ball], matrix);
      const numbers = [
        ...matrix.slice(12), ...world.state(ball).position, Math.abs(world.jointState(joint).force[1]),
        world.characterState(walker).position[2], world.castRay([1, 5, 3], [0, -1, 0])?.distance ?? 0,
        world.castShape(sphere, { position: [1, 5, 3] }, [0, -1, 0])?.distance ?? 0,
      ];
      const overlapping = world.overlap(sphere, { position: [1, 1.2, 3] }).map((body) => world.name(body));
      const end = world.hash;
      score().setInt32(0, 7);
      world.restore(start);
      for (let i = 0; i < 120; i++) world.step();
      const repeats = world.hash === end && score().getInt32(0) === 0;
      world.remove(ball);
      let code = "";
      try {
        world.state(ball);
      } catch (error) {
        if (error instanceof library.SamestepError) code = error.code;
      }
      return { numbers: numbers.map((number) => Number(number.toFixed(1))), touched: events.has("contactEnter"), overlapping, repeats, code };
    });
    const numbers = [1, 0.5, 3, 1, 1, 0.5, 3, 98.1, 2, 4, 3.5];
    assert.deepEqual(seen, { numbers, touched: true, overlapping: ["ball"], repeats: true, code: "staleHandle" });
  });
});

test("two peers in one page finish a match on one hash", async () => {
  await withPage("blank.html", async (page) => {
    const [host, guest] = await page.evaluate(async () => {
      await library.init();
      const inboxes: Uint8Array[][] = [[], []];
      const peers = [0, 1].map((seat) => {
        const world = library.World.create();
        const ball = world.add({ mass: 1, colliders: [{ shape: { type: "sphere", radius: 0.5 } }] });
        const peer: Samestep.PeerOptions = {
          seats: [seat],
          input: (player, tick) => Uint8Array.of(tick / 7 + player),
          tick: (inputs) => {
            world.applyForce(ball, [inputs[0].at(0) ?? 0, 0, inputs[1].at(0) ?? 0]);
            world.step(inputs);
          },
          send: (address, packet) => inboxes[address].push(packet),
        };
        return { world, ball, match: seat === 0 ? library.Match.host(world, peer, { players: 2, lastTick: 120 }) : library.Match.join(world, peer, 0) };
      });
      for (let now = 0; now < 8; now += 0.04) {
        peers.forEach(({ match }, seat) => {
          for (const packet of inboxes[seat].splice(0)) match.receive(1 - seat, packet, now);
          match.update(now);
        });
      }
      return peers.map(({ world, ball, match }) => ({ status: match.state.status, hash: world.hash, pushed: world.state(ball).velocity[2] > 1 }));
    });
    assert.deepEqual(host, { status: "finished", hash: guest.hash, pushed: true });
    assert.deepEqual(guest, host);
  });
});

test("the manual's snippet runs", async () => {
  const snippet = /```ts\n(.*?)```/s.exec(readFileSync(join(root, "docs/typescript.md"), "utf8"))?.[1] ?? "";
  writeFileSync(join(scratch, "snippet.ts"), `${snippet}\ndocument.title = String(matrices[13]);`);
  const { outputFiles } = buildSync({ ...options, entryPoints: ["snippet.ts"], format: "esm", write: false });
  await withPage("blank.html", async (page) => {
    await page.addScriptTag({ content: outputFiles[0].text, type: "module" });
    await page.waitForFunction(() => Math.abs(Number(document.title) - 3) < 0.01);
  });
});

test("the three.js example fits the package's types, runs and draws", async () => {
  for (const file of ["main.ts", "index.html"]) copyFileSync(join(root, "examples/three", file), join(scratch, file));
  const paths = { three: [join(root, "node_modules/@types/three")] };
  writeFileSync(join(scratch, "types.json"), JSON.stringify({ extends: join(root, "tsconfig.base.json"), compilerOptions: { paths }, files: ["main.ts"] }));
  execFileSync("npx", ["tsc", "--noEmit", "-p", join(scratch, "types.json")], { stdio: "inherit" });
  buildSync({ ...options, entryPoints: ["main.ts"], outfile: "main.js" });
  await withPage("index.html", async (page) => {
    await page.waitForFunction(() => /tick (6\d|[7-9]\d|\d{3,}),/.test(document.body.textContent));
    assert.ok((await coloursOf(page, "canvas")) > 30);
  });
});
