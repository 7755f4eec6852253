import type { Box } from "../../model/screen.js";
import { unlessDeclined, type Bus } from "./dbus/bus.js";
import type { Value } from "./dbus/message.js";
import { states } from "./vocabulary.js";

/** An accessible object: the name of its app on the bus, and its path. */
export type Ref = [owner: string, path: string];

export interface Facts {
  ref: Ref;
  role: number;
  name: string;
  description: string;
  stateWords: number[];
  /** Negative where the app does not say. */
  childCount: number;
}

/** `gtk4` places controls in their window, not on the screen. `early` is before 4.10, when it hid nothing. */
export interface Toolkit {
  gtk3: boolean;
  gtk4: boolean;
  early: boolean;
}

const ROOT_PATH = "/org/a11y/atspi/accessible/root";
const CACHE_PATH = "/org/a11y/atspi/cache";
const NULL_PATH = "/org/a11y/atspi/null";
const PROPERTIES = "org.freedesktop.DBus.Properties";
const coordinates = { screen: 0, window: 1 };
/** GTK 3 puts what it does not show at the least integer. */
const FARTHEST = 1 << 30;

type Item = [Ref, Ref, Ref, number, number | Ref[], string[], string, number, string, number[]];

export function has({ stateWords }: Facts, state: keyof typeof states): boolean {
  return (((stateWords[states[state] >> 5] ?? 0) >>> (states[state] & 31)) & 1) === 1;
}

export function refOf(value: Value | undefined): Ref | undefined {
  return Array.isArray(value) && value.length === 2 && value[1] !== NULL_PATH ? (value as Ref) : undefined;
}

/** One app's objects. A question gives undefined, or nothing, if the object has gone or cannot answer it. */
export class App {
  readonly root: Ref;
  toolkit: Toolkit = { gtk3: false, gtk4: false, early: false };
  /** Some apps also listen on a socket of their own, which spares every call two trips through the bus. */
  direct?: Bus;
  isSandboxed = false;
  private prefetched = new Map<string, Item>();

  constructor(
    private readonly bus: Bus,
    owner: string,
  ) {
    this.root = [owner, ROOT_PATH];
  }

  get coordinates(): number {
    return this.toolkit.gtk4 ? coordinates.window : coordinates.screen;
  }

  async ask([to, path]: Ref, api: string, member: string, signature?: string, ...args: (string | number)[]) {
    const bus = (to === this.root[0] && this.direct) || this.bus;
    const call = {
      to,
      path,
      api: api === PROPERTIES ? api : `org.a11y.atspi.${api}`,
      member,
      signature,
      args,
    };
    return (await unlessDeclined(bus.call(call)))?.[0];
  }

  get(ref: Ref, api: string, property: string): Promise<Value | undefined> {
    return this.ask(ref, PROPERTIES, "Get", "ss", `org.a11y.atspi.${api}`, property);
  }

  async setValue(ref: Ref, value: number): Promise<void> {
    await this.ask(ref, PROPERTIES, "Set", "ssv", "org.a11y.atspi.Value", "CurrentValue", value);
  }

  /**
   * Does `work` with the facts of all the objects that the app lists, which come in one call. It reads them afresh
   * for it, but the list may lack objects and keep others that are gone, so it never says who is whose child.
   */
  async prefetching<Result>(work: () => Promise<Result>): Promise<Result> {
    const items = ((await this.ask([this.root[0], CACHE_PATH], "Cache", "GetItems")) ?? []) as Item[];
    this.prefetched = new Map(items.filter((item) => item.length === 10).map((item) => [item[0][1], item]));
    return work().finally(() => this.prefetched.clear());
  }

  /** While prefetching: the listed objects that have this role. */
  listed(role: number): Ref[] {
    return [...this.prefetched.values()].filter((item) => item[7] === role).map(([ref]) => ref);
  }

  async facts(ref: Ref): Promise<Facts | undefined> {
    const item = ref[0] === this.root[0] ? this.prefetched.get(ref[1]) : undefined;
    const [childCount, name, role, description, stateWords] = item
      ? [item[4], item[6], item[7], item[8], item[9]]
      : await Promise.all([
          this.get(ref, "Accessible", "ChildCount"),
          this.get(ref, "Accessible", "Name"),
          this.ask(ref, "Accessible", "GetRole"),
          this.get(ref, "Accessible", "Description"),
          this.ask(ref, "Accessible", "GetState"),
        ]);
    if (typeof role !== "number" || !Array.isArray(stateWords)) return undefined;
    return {
      ref,
      role,
      name: textOf(name),
      description: textOf(description),
      stateWords: stateWords as number[],
      childCount: typeof childCount === "number" ? childCount : -1,
    };
  }

  async children(ref: Ref): Promise<Ref[]> {
    return listOf(await this.ask(ref, "Accessible", "GetChildren")).flatMap((child) =>
      refOf(child) ? [child as Ref] : [],
    );
  }

  async childAt(ref: Ref, index: number): Promise<Ref | undefined> {
    return refOf(await this.ask(ref, "Accessible", "GetChildAtIndex", "i", index));
  }

  /** In the app's own coordinates. */
  async extents(ref: Ref): Promise<Box | undefined> {
    const [x, y, w, h] = listOf(await this.ask(ref, "Component", "GetExtents", "u", this.coordinates));
    const box = { x: Number(x), y: Number(y), w: Number(w), h: Number(h) };
    return Math.abs(box.x) < FARTHEST && Math.abs(box.y) < FARTHEST && box.w >= 0 && box.h >= 0
      ? box
      : undefined;
  }

  async related(ref: Ref, relation: number): Promise<Ref[]> {
    const all = listOf(await this.ask(ref, "Accessible", "GetRelationSet")) as [number, Ref[]][];
    return all.flatMap(([type, targets]) => (type === relation ? targets : []));
  }

  async attribute(ref: Ref, name: string): Promise<string> {
    const all = listOf(await this.ask(ref, "Accessible", "GetAttributes")) as [string, string][];
    return all.find(([key]) => key === name)?.[1] ?? "";
  }
}

export function textOf(value: Value | undefined): string {
  return typeof value === "string" ? value : "";
}

function listOf(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : [];
}
