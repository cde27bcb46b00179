// Two peers of one match side by side, with a simulated line between them.
import { encodeGamepad, type Endpoint, Match, type NumberPath, SimulatedNetwork } from "samestep";
import { Football } from "./football";
import { find, keyboardPad, type Show, Tape } from "./page";
import type { Stage } from "./stage";

/** The hashes that are shown are those of every 30th tick, which both peers confirm. */
const interval = 30;

interface Peer { game: Football; match: Match; line: Endpoint; hashes: Map<number, string> }

export class Duel implements Show {
  private readonly network = new SimulatedNetwork(1);
  private readonly tape = new Tape();
  private readonly peers: Peer[];
  private hasDriver = false;

  constructor(private readonly stages: Stage[], math: NumberPath) {
    this.peers = stages.map((stage, seat) => {
      const [game, line, hashes] = [new Football(math), this.network.endpoint(seat), new Map<number, string>()];
      const { world } = game;
      const tick = (inputs: Uint8Array[]): void => {
        game.tick(inputs);
        if (world.tick % interval !== 0) return;
        hashes.set(world.tick, world.hash).delete(world.tick - 20 * interval);
      };
      const input = (): Uint8Array => {
        this.hasDriver ||= keyboardPad() !== undefined;
        return encodeGamepad(seat === 0 && this.hasDriver ? (keyboardPad() ?? {}) : game.bot(seat));
      };
      const peer = { seats: [seat], input, tick, transport: line };
      stage.show(world, [-38 * (1 - 2 * seat), 24, 0], [-2 * (1 - 2 * seat), 0, 0]);
      return { game, line, hashes, match: seat === 0 ? Match.host(world, { ...peer, record: this.tape.write }) : Match.join(world, peer, 0) };
    });
  }

  frame(seconds: number): void {
    const { network, peers } = this;
    const [ping, loss] = ["#ping", "#loss"].map((id) => find(id, HTMLInputElement).valueAsNumber);
    find("#pingText", HTMLOutputElement).value = `${ping} ms`;
    find("#lossText", HTMLOutputElement).value = `${loss} %`;
    network.setConditions({ delay: ping / 2000, jitter: ping / 20000, loss: loss / 100 });
    // In slices, so that a slow frame does not add to the ping.
    for (let left = seconds; left > 0; left -= 0.01) {
      network.advance(Math.min(left, 0.01));
      for (const { match } of peers) match.update(network.now);
    }
    const shared = Math.floor(Math.min(...peers.map(({ match }) => match.confirmedTick)) / interval) * interval;
    const agree = peers[0].hashes.get(shared) === peers[1].hashes.get(shared);
    peers.forEach(({ game, match, hashes }, seat) => {
      const { rollbacks, lastRollbackDepth } = match.stats;
      game.world.advancePoses(seconds);
      this.stages[seat].draw(game.world);
      this.stages[seat].caption.textContent = [
        `${seat === 0 ? "Host" : "Guest"}, ${match.status}   ${game.score.join(" : ")}`,
        `tick ${game.world.tick}, ${rollbacks} rollbacks, the last of ${lastRollbackDepth}`,
        hashes.has(shared) ? `hash ${hashes.get(shared) ?? ""} at ${shared}, ${agree ? "equal" : "DIFFERENT"}` : "",
      ].join("\n");
    });
  }

  replay(): Uint8Array<ArrayBuffer> { return this.tape.bytes(); }

  destroy(): void {
    for (const { match, line, game } of this.peers) for (const each of [match, line, game.world]) each.destroy();
    this.network.destroy();
  }
}
