export { Match, type MatchState, type PeerOptions, type Rules } from "./match.js";
export { init } from "./memory.js";
export type * from "./types.js";
export { SamestepError } from "./types.js";
export { Snapshot, World } from "./world.js";
