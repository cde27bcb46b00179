// What a match has in TypeScript beyond its generated members.
import { SamestepError } from "./errors.js";
import * as api from "./generated/api.js";
import type { BytesLike } from "./values.js";
import { flattened, type World, type WorldEvent } from "./world.js";

/** Addresses are the game's own numbers for machines. Packets may be lost, repeated and reordered. */
export interface Transport {
  send(address: number, packet: Uint8Array): void;
  /** The next packet that has arrived, if there is one. */
  receive(): { address: number; bytes: BytesLike } | undefined;
}

export interface PeerOptions extends api.PeerStruct {
  /** One tick of the game, which calls `world.step(inputs)` once. Without it, that is all that a tick does. */
  tick?: (inputs: Uint8Array[]) => void;
  /** A `WebRtcTransport`, an endpoint of a `SimulatedNetwork`, or the game's own. */
  transport?: Transport | api.Endpoint;
  /** In place of `transport`: sends a packet. Give those that arrive to `Match.receive`. */
  send?: (address: number, packet: Uint8Array) => void;
}

/** All that the host decides. `lockstep` is short for that `mode`. */
export type Rules = api.MatchRules & Omit<api.HostOptions, "rules"> & { lockstep?: boolean };
export type MatchEvent = WorldEvent & Pick<api.MatchReport, "id" | "certainty" | "tick">;

export interface MatchState {
  status: api.MatchStatus;
  confirmedTick: number;
  rollbacks: number;
  /** The slowest link's. */
  pingSeconds: number;
  /** Why it is over. */
  reason: string;
  desync?: { tick: number; body: string; field: string };
}

function partsOf(world: World, { tick, transport, send, ...options }: PeerOptions) {
  const line = transport ?? (send && { send, receive: () => undefined });
  if (!line) throw new SamestepError("invalidArgument", "a peer needs a transport or send");
  return { logic: tick ?? ((inputs: Uint8Array[]) => world.step(inputs)), line, options };
}

/** One machine's part in a match. Times are the seconds of any clock that never goes back. */
export class Match extends api.MatchBase {
  private desync?: api.Desync;

  private constructor(address: number, private readonly line: Transport | api.Endpoint) {
    super(address);
  }

  static host(world: World, peer: PeerOptions, given: Rules = {}): Match {
    const { logic, line, options } = partsOf(world, peer);
    const { lockstep, lastTick, openSeats, maxSpectators, resume, repair, refuse, substitute, manualStart, transferRate, ...rules } = given;
    const hosting = { openSeats, maxSpectators, resume, repair, refuse, substitute, manualStart, transferRate };
    const whole: api.MatchRules = { mode: lockstep ? "lockstep" : undefined, lastTick: lastTick === 0 ? undefined : lastTick, ...rules };
    return new Match(Match.nativeHost(world, logic, options, { ...hosting, rules: whole }), line);
  }

  /** Of several addresses, it takes the first that answers. */
  static join(world: World, peer: PeerOptions, host: number | readonly number[]): Match {
    const { logic, line, options } = partsOf(world, peer);
    return new Match(Match.nativeJoinWithAddressList(world, logic, options, [host].flat()), line);
  }

  receive(address: number, packet: BytesLike, now: number): void { this.nativeReceive({ address, bytes: packet }, now); }

  /** Call it at least once a frame. Returns the events of the physics that it brought. */
  update(now: number): MatchEvent[] {
    const { line } = this;
    if (line instanceof api.Endpoint) this.nativeUpdate(line, now);
    else {
      for (let packet; (packet = line.receive()); ) this.nativeReceive(packet, now);
      for (const { address, bytes } of this.advance(now)) line.send(address, bytes);
    }
    this.desync = this.desyncs.at(-1) ?? this.desync;
    return this.events;
  }

  /** Those that the last update brought. */
  get events(): MatchEvent[] { return this.nativeEvents.map(({ event, ...report }) => ({ ...flattened(event), ...report })); }

  /** What a game shows most often, in one piece. */
  get state(): MatchState {
    const { status, confirmedTick, reason, desync, stats } = this;
    const first = desync?.differences.at(0);
    return {
      status, confirmedTick, reason,
      rollbacks: stats.rollbacks,
      pingSeconds: Math.max(0, ...stats.links.map(({ ping }) => ping)),
      desync: desync && { tick: desync.tick, body: first?.body ?? "", field: first?.field ?? "" },
    };
  }
}
