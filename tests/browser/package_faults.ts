// What crosses the npm package's boundary, and what must not.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import type * as Samestep from "../../bindings/js/src/index";
import "./installed";
import { root, scratch, withPage } from "./support";

declare const library: typeof Samestep;

let own: typeof Samestep;
before(async () => {
  own = (await import(pathToFileURL(join(scratch, "node_modules/samestep/index.js")).href)) as typeof Samestep;
  await own.init();
});

const colliders = [{ shape: { type: "sphere", radius: 0.5 } }] as const;
const floor = { motion: "static", colliders: [{ shape: { type: "plane" } }] } as const;

test("a vector comes in any usual form, and in no other", () => {
  const world = own.World.create();
  const body = world.add({ colliders, userValue: 2n ** 63n + 5n });
  for (const form of [[1, 2, 3], Float32Array.of(1, 2, 3), { x: 1, y: 2, z: 3 }, own.FixedVec3.from([1, 2, 3])]) {
    world.setVelocity(body, form);
    assert.deepEqual(world.velocity(body, new Float64Array(3)), Float64Array.of(1, 2, 3));
    assert.deepEqual(world.position(world.add({ position: form, colliders: [{ shape: colliders[0].shape, material: "wood" }] })), [1, 2, 3]);
  }
  for (const form of [[1, 2], [1, 2, 3, 4], { x: 1, y: 2 }, [1, NaN, 3], [1, "2", 3], "123", undefined])
    assert.throws(() => world.setVelocity(body, form as never), /SamestepError: velocity: must/);
  assert.equal(world.userValue(body), 2n ** 63n + 5n);
});

test("a number has the same bits by struct, by entry, by scene and as a Fixed", () => {
  const numbers = Array.from({ length: 400 }, (_, i) => Math.fround((i % 2 ? i : -i) / 100000) + 0);
  const world = own.World.create();
  const fromScene = own.World.fromScene({ bodies: numbers.map((x) => ({ position: [x, 0, 0], colliders })) });
  numbers.forEach((x, i) => {
    const bodies = [world.add({ position: [x, 0, 0], colliders }), world.add({ position: [x, 0, 0], colliders, group: 1 })];
    const seen = [...bodies.map((body) => world.position(body)[0]), fromScene.position(fromScene.bodies[i])[0]];
    assert.deepEqual(seen, Array(3).fill(own.Fixed.from(x).toNumber()));
  });
});

test("a refused command says why, and leaves the events", () => {
  const world = own.World.create();
  world.add(floor);
  world.add({ name: "ball", position: [0, 0.5, 0], contactEvents: true, colliders });
  world.step();
  assert.throws(() => world.command({ type: "impulse", body: "bal", impulse: [1, 0, 0] }), /nothing is called "bal"/);
  assert.throws(() => world.command({ type: "setMass", body: "ball", mass: -1 }), /mass/);
  assert.throws(() => world.add({ positon: [0, 0, 0] } as never), /did you mean "position"/);
  assert.deepEqual(world.events.map(({ type }) => type), ["contactEnter"]);
});

test("the game's state grows, rolls back, and is in saved games and replays", () => {
  const start = (world: Samestep.World) => {
    const game = { names: [] as string[], luck: new own.Random(3), debt: 0 };
    world.addState(game, { names: own.fields.list(own.fields.text), luck: own.fields.random, debt: own.fields.int });
    const tick = (inputs: Uint8Array[]): void => {
      game.names.push(`ü${game.luck.below(1000)}`);
      game.debt -= 70;
      world.step(inputs);
    };
    return { world, game, tick };
  };
  const first = start(own.World.create());
  assert.equal(first.world.syncTest(first.tick, { ticks: 20 }).firstBadTick, undefined);
  first.world.startRecording();
  for (let i = 0; i < 30; i++) first.world.play(first.tick, {});
  const replay = first.world.finishRecording();

  const [loaded, shown, played] = [start(own.World.create()), start(own.World.fromReplay(replay)), start(own.World.create())];
  loaded.world.importState(first.world.exportState());
  assert.ok(shown.world.verify() && new own.Playback(own.Replay.fromBytes(replay), played.world, played.tick).verify());
  for (const { world, game } of [loaded, shown, played]) assert.deepEqual([game, world.gameHash], [first.game, first.world.gameHash]);
  assert.deepEqual([first.game.names.length, first.game.debt], [50, -3500]);
});

test("a match takes ArrayBuffers, passes a throw on, and holds its world", () => {
  const inboxes: ArrayBuffer[][] = [[], []];
  let [fails, caught] = [true, 0];
  const peers = [0, 1].map((seat) => {
    const world = own.World.create();
    const tick = (inputs: Uint8Array[]): void => {
      world.step(inputs);
      if (fails && world.tick === 9) throw ((fails = false), new RangeError("once"));
    };
    const peer = { seats: [seat], tick, input: () => [1], send: (to: number, packet: Uint8Array) => inboxes[to].push(packet.slice().buffer) };
    return { world, match: seat === 0 ? own.Match.host(world, peer, { lastTick: 30 }) : own.Match.join(world, peer, 0) };
  });
  for (let now = 0; now < 4; now += 0.02) {
    for (const [seat, { match }] of peers.entries()) {
      for (const packet of inboxes[seat].splice(0)) match.receive(1 - seat, packet, now);
      try {
        match.update(now);
      } catch (error) {
        caught += Number(error instanceof RangeError);
      }
    }
  }
  assert.deepEqual([caught, ...peers.map(({ match }) => match.status)], [1, "finished", "finished"]);
  assert.throws(() => peers[0].world.destroy(), { code: "wrongMoment" });
  peers[0].match.destroy();
  peers[0].world.destroy();
  assert.throws(() => peers[0].world.step(), /destroyed/);
});

test("a mistyped key, word or command does not compile", () => {
  const lines = ["world.add({ positon: [0, 0, 0] })", 'world.add({ motion: "statik" })', 'world.command({ type: "impuls", body: "a", impulse: [0, 0, 0] })', "world.addCloth({ colums: 3 })"];
  writeFileSync(join(scratch, "typos.ts"), ['import { World } from "samestep"; const world = World.create(); world.add({ position: [0, 0, 0], layer: "a" })', ...lines].join(";\n"));
  writeFileSync(join(scratch, "typos.json"), JSON.stringify({ extends: join(root, "tsconfig.base.json"), compilerOptions: { skipLibCheck: false }, files: ["typos.ts"] }));
  const { stdout } = spawnSync("npx", ["tsc", "--noEmit", "-p", join(scratch, "typos.json")], { encoding: "utf8" });
  assert.deepEqual([...stdout.matchAll(/(\w+)\.ts\((\d+),/g)].map(([, file, line]) => file + line), ["typos2", "typos3", "typos4", "typos5"], stdout);
});

test("the maths has the same bits in Node.js and in Chromium", async () => {
  const sum = ({ Float, Fixed }: typeof Samestep): number[] => {
    const all = Array.from({ length: 5000 }, (_, i) => i / 7 + 0.1);
    return all.flatMap((x) => [Float.sin(x), Float.pow(x, 0.3), Fixed.from(x).cos().toNumber()]);
  };
  const here = sum(own);
  assert.ok(here.every((value, i) => Math.abs(value - [Math.sin, (x: number) => x ** 0.3, Math.cos][i % 3](Math.floor(i / 3) / 7 + 0.1)) < 1e-7));
  await withPage("blank.html", async (page) => assert.deepEqual(await page.evaluate(`library.init().then(() => (${sum.toString()})(library))`), here));
});

test("two peers with a secret play over WebRTC on loopback", async () => {
  await withPage("blank.html", async (page) => {
    // Only a page that may record is offered more than the default route.
    await page.context().grantPermissions(["microphone"]);
    const ends = await page.evaluate(async () => {
      await library.init();
      const connections = [new RTCPeerConnection(), new RTCPeerConnection()];
      const peers = connections.map((connection, seat) => {
        const [world, transport] = [library.World.create(), new library.WebRtcTransport()];
        transport.add(1 - seat, connection);
        connection.onicecandidate = ({ candidate }) => candidate?.address === "127.0.0.1" && connections[1 - seat].addIceCandidate(candidate);
        world.addPlayer({ body: world.add({ colliders: [{ shape: { radius: 0.5 } }] }), force: 1000 });
        const peer = { seats: [1 - seat], transport, secret: "open sesame", input: (player: number, tick: number) => library.encodeGamepad(library.botGamepad(1, player, tick)) };
        return { world, match: seat === 0 ? library.Match.host(world, peer, { lastTick: 60 }) : library.Match.join(world, peer, 0) };
      });
      // The descriptions are passed on before they have any candidates, so only those above count.
      for (const [from, to] of [connections, [...connections].reverse()]) {
        const description = await (from.remoteDescription ? from.createAnswer() : from.createOffer());
        await to.setRemoteDescription(description);
        await from.setLocalDescription(description);
      }
      for (const began = performance.now(); peers.some(({ match }) => !match.isOver) && performance.now() - began < 30000; await new Promise((go) => setTimeout(go, 5)))
        for (const { match } of peers) match.update(performance.now() / 1000);
      return peers.map(({ world, match }) => `${match.status} ${world.tick} ${world.hash}`);
    });
    assert.match(ends[0], /^finished 60 /);
    assert.equal(ends[1], ends[0]);
  });
});
