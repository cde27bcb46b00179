// The exact values of each thing: what viewer/src/fact_log.cpp kept.
import type { Data, Header } from "./format";
import { lastUpTo } from "./ticks";

/** Each is eight bytes: a number of the simulation, a count, a flag, the number of a text, and a hash. */
type FactType = "n" | "c" | "f" | "t" | "h";
type Layout = Map<string, { type: FactType; offset: number }>;

const fixedOne = 1n << 32n;
const hex = (bits: bigint): string => BigInt.asUintN(64, bits).toString(16).padStart(16, "0");

/** The fewest decimals that give back a Q32.32 number. A double has too few bits for a large one. */
function fixedToText(raw: bigint): string {
  const size = raw < 0n ? -raw : raw;
  for (let decimals = 0, scale = 1n; ; decimals++, scale *= 10n) {
    const digits = (size * scale + fixedOne / 2n) / fixedOne;
    if ((digits * fixedOne + scale / 2n) / scale !== size) continue;
    const fraction = decimals === 0 ? "" : `.${String(digits % scale).padStart(decimals, "0")}`;
    return `${raw < 0n ? "-" : ""}${String(digits / scale)}${fraction}`;
  }
}

/** A thing's values from one tick on. */
export class FactRecord {
  constructor(private readonly header: Header, private readonly view: DataView, private readonly layout: Layout, readonly tick: number, private readonly start: number) {}

  names(): string[] {
    return [...this.layout.keys()];
  }

  text(name: string): string | undefined {
    const field = this.layout.get(name);
    if (!field) return undefined;
    const raw = this.view.getBigInt64(this.start + field.offset, true);
    switch (field.type) {
      case "n":
        if (this.header.math === "fixed") return fixedToText(raw);
        return Object.is(this.value(name), -0) ? "-0" : String(this.value(name));
      case "c":
        return String(raw);
      case "f":
        return raw === 0n ? "no" : "yes";
      case "t":
        return this.header.factTexts[Number(raw)];
      case "h":
        return hex(raw);
    }
  }

  /** Of a number of the simulation. */
  bits(name: string): string | undefined {
    const field = this.layout.get(name);
    return field?.type === "n" ? `0x${hex(this.view.getBigInt64(this.start + field.offset, true))}` : undefined;
  }

  /** NaN if it cannot be plotted. */
  value(name: string): number {
    const field = this.layout.get(name);
    if (!field || field.type === "h") return NaN;
    const at = this.start + field.offset;
    if (field.type === "n" && this.header.math === "float") return this.view.getFloat64(at, true);
    const raw = Number(this.view.getBigInt64(at, true));
    if (field.type === "t") return this.header.factTexts[raw] === "" ? NaN : Number(this.header.factTexts[raw]);
    return field.type === "n" ? raw / 2 ** 32 : raw;
  }

  /** The names whose values differ, or that only one of the two has. */
  differences(other: FactRecord): string[] {
    return [...new Set([...this.names(), ...other.names()])].filter((name) => (this.bits(name) ?? this.text(name)) !== (other.bits(name) ?? other.text(name)));
  }
}

export class Facts {
  private readonly layouts = new Map<number, Layout>();
  private readonly tracks = new Map<number, FactRecord[]>();

  constructor(private readonly header: Header, private readonly viewOf: (data: Data) => DataView) {}

  /** In order. */
  of(thing: number): FactRecord[] {
    let records = this.tracks.get(thing);
    if (records) return records;
    this.tracks.set(thing, (records = []));
    const view = this.viewOf(this.header.facts[thing]);
    for (let at = 0; at < view.byteLength; ) {
      const layout = this.layout(view.getUint32(at + 4, true));
      records.push(new FactRecord(this.header, view, layout, view.getInt32(at, true), at + 8));
      at += 8 + 8 * layout.size;
    }
    return records;
  }

  /** The last record up to `tick`. */
  at(thing: number, tick: number): FactRecord | undefined {
    const records = this.of(thing);
    const place = lastUpTo(records.length, (i) => records[i].tick, tick);
    return place < 0 ? undefined : records[place];
  }

  private layout(number: number): Layout {
    let layout = this.layouts.get(number);
    if (layout) return layout;
    layout = new Map();
    this.layouts.set(number, layout);
    for (const line of this.header.factTexts[number].split("\n").slice(0, -1)) {
      // A joint can have two limits on one axis.
      let name = line.slice(1);
      while (layout.has(name)) name += "′";
      layout.set(name, { type: line[0] as FactType, offset: 8 * layout.size });
    }
    return layout;
  }
}
