import { engine, Frame, readEvents, Struct } from "./memory.js";
import type { MatchEvent } from "./types.js";
import type { World } from "./world.js";

const statuses = ["connecting", "waiting", "playing", "paused", "finished", "left", "refused", "dropped", "hostLost", "desynced"] as const;

export interface PeerOptions {
  /** The players at this machine. None makes a spectator or a dedicated server. */
  seats: readonly number[];
  /** 512 bytes at most. */
  input?: (player: number, tick: number) => Uint8Array;
  /** One tick of the game, which calls `world.step(inputs)` once. Without it, that is all that a tick does. */
  tick?: (inputs: Uint8Array[]) => void;
  /** Sends a packet over an unreliable channel, such as WebRTC's. Addresses are the game's own numbers for machines. */
  send: (address: number, packet: Uint8Array) => void;
  buildId?: string;
}

export interface Rules { players: number; lockstep?: boolean; inputDelay?: number; lastTick?: number; openSeats?: readonly number[] }

export interface MatchState {
  status: (typeof statuses)[number];
  confirmedTick: number;
  rollbacks: number;
  pingSeconds: number;
  /** Why it is over. */
  reason: string;
  desync?: { tick: number; body: string; field: string };
}

const bitsOf = (seats: readonly number[] = []): number => seats.reduce((bits, seat) => bits | (1 << seat), 0);

/** One machine's part in a match. Times are the seconds of any clock that never goes back. */
export class Match {
  private address: number;
  private readonly callbacks: number[];
  /** What a callback has thrown. It must not unwind through WebAssembly, so it waits for the end of `update`. */
  private failure?: Error;

  private constructor(world: World, peer: PeerOptions, rules: Rules | undefined, host: number) {
    const heap = (): Uint8Array => engine().HEAPU8;
    const input = (_: number, player: number, tick: number, buffer: number): number =>
      this.guard(() => {
        const bytes = peer.input?.(player, tick) ?? new Uint8Array();
        if (bytes.length > 512) throw new RangeError("an input has 512 bytes at most");
        heap().set(bytes, buffer);
        return bytes.length;
      }) ?? 0;
    const tick = (_: number, _world: number, list: number, count: number): void => {
      const inputs = Array.from({ length: count }, (_, i) => new Struct(list).bytes(8 * i));
      this.guard(() => (peer.tick ? peer.tick(inputs) : world.step(inputs)));
    };
    const send = (_: number, address: bigint, data: number, size: number): void => {
      this.guard(() => peer.send(Number(address), heap().slice(data, data + size)));
    };
    this.callbacks = [engine().addFunction(input, "iiiii"), engine().addFunction(tick, "viiii"), engine().addFunction(send, "vijii")];
    this.address = Frame.run((frame) => {
      const def = Uint32Array.of(
        0, ...this.callbacks, Number(frame.pass(peer.buildId)), 0, 0, 0, host, host / 2 ** 32,
        bitsOf(peer.seats), rules ? 1 : 0, 0, rules?.players ?? 0, rules?.lockstep ? 1 : 0, rules?.inputDelay ?? 2,
        rules?.lastTick ?? 0, bitsOf(rules?.openSeats),
      );
      return frame.get("match_create", world.address, def).pointer();
    });
  }

  static host(world: World, peer: PeerOptions, rules: Rules): Match {
    return new Match(world, peer, rules, 0);
  }

  static join(world: World, peer: PeerOptions, hostAddress: number): Match {
    return new Match(world, peer, undefined, hostAddress);
  }

  /** Frees the match. Call it before the world's `destroy`. */
  destroy(): void {
    engine()._ss_match_destroy(this.address);
    for (const callback of this.callbacks.splice(0)) engine().removeFunction(callback);
    this.address = 0;
  }

  receive(address: number, packet: Uint8Array, now: number): void {
    Frame.run((frame) => frame.call("match_receive", this.address, BigInt(address), packet, packet.length, now));
  }

  /** Call it at least once a frame. Returns the events that it brought. */
  update(now: number): MatchEvent[] {
    this.guard(() => Frame.run((frame) => frame.call("match_update", this.address, now)));
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
    return readEvents("match_events", this.address);
  }

  setPaused(paused: boolean): void {
    Frame.run((frame) => frame.call("match_set_paused", this.address, paused));
  }

  leave(): void {
    Frame.run((frame) => frame.call("match_leave", this.address));
  }

  get state(): MatchState {
    return Frame.run((frame) => {
      const state = frame.get("match_state", this.address);
      return {
        status: statuses[state.int(0)],
        confirmedTick: state.int(4),
        rollbacks: Number(state.long(16)),
        pingSeconds: state.double(24),
        reason: state.text(32),
        desync: state.int(12) < 0 ? undefined : { tick: state.int(12), body: state.text(36), field: state.text(40) },
      };
    });
  }

  private guard<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.failure ??= error instanceof Error ? error : new Error(String(error));
      return undefined;
    }
  }
}
