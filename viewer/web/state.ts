// What the user has chosen, and what the parts of the page share.
import type { Catalog, Item } from "./catalog";
import type { Recording } from "./recording";
import type { TickRange } from "./ticks";

/** With its label, its key, and whether it is on at first. */
export const overlays = [
  ["contacts", "Contacts", "c", false],
  ["joints", "Joints", "j", true],
  ["triggers", "Triggers", "t", true],
  ["sleep", "Sleep", "s", false],
  ["centers", "Centres of mass", "m", false],
  ["shadows", "Shadows", "h", true],
] as const;

/** Each is a checkbox with this id. */
export const switches = [...overlays.map(([id, , key]) => [id, key] as const), ["follow", "f"], ["only", "o"]] as const;
export type Switch = (typeof switches)[number][0];

export interface State {
  /** In ticks. It is whole unless it is playing. */
  time: number;
  playing: boolean;
  selected?: Item;
  hidden: Set<Item>;
  on: Set<Switch>;
  /** The name of the fact that is plotted. */
  plotted: string;
}

export interface Session {
  readonly recordings: Recording[];
  readonly catalog: Catalog;
  readonly range: TickRange;
  readonly state: State;
  /** Stops the playback too. */
  seek(tick: number): void;
  select(item: Item | undefined): void;
  /** Turns the camera to the selection. */
  lookAtSelection(): void;
  redraw(): void;
}

/** Two runs are called A and B. */
export const letterOf = (run: number): string => "AB"[run];
export const colorOfRun = ["#f2b134", "#00f0ff"];
