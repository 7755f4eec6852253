import { Refusal } from "../../model/errors.js";
import { fold } from "../../model/text.js";
import { namedKeyCodes, type InputEvent } from "../../native/input.js";
import type { Desktop, DesktopWindow } from "../../native/port.js";
import { appNamesOf, windowsUnder } from "../../native/window-list.js";
import { appsWithinReach } from "../../screen/ios.js";
import { croppedTo } from "../bitmaps.js";
import type { Natives } from "../natives.js";
import { Policy, type Rules } from "../policy.js";
import type { OwnRules } from "../remote/protocol.js";
import { toolsFor, type InputKind } from "./input-tools.js";

/** In this time other windows may have come under the pointer or taken the keys. */
const RECHECK_MS = 250;

export interface KeeperOptions {
  /** This machine's, read anew as their files change. */
  rules: Rules & { fault?: string };
  /** Every tool that changes anything. */
  tools: string[];
  /** The app that shows a phone, whose own apps only its pixels name. */
  phoneAppId: string;
}

/** Holds every caller to this machine's `deny` and `blockedApps`. Each check throws `Refusal`. */
export class Keeper {
  private readonly policy: Policy;

  constructor(private readonly options: KeeperOptions) {
    this.policy = new Policy(options.rules);
  }

  get ownRules(): OwnRules {
    const { rules, tools } = this.options;
    const refusals = tools.map((tool) => [tool, rules.refusalOf(tool)] as const);
    return {
      denied: Object.fromEntries(refusals.flatMap(([tool, why]) => (why === undefined ? [] : [[tool, why]]))),
      blockedApps: rules.fault ? [] : rules.blockedApps(),
      confirmElements: rules.confirmElements(),
    };
  }

  get blocksApps(): boolean {
    return this.options.rules.blockedApps().length > 0;
  }

  checkKinds(...kinds: InputKind[]): void {
    const tools = kinds.flatMap((kind) => toolsFor[kind]);
    const refusal = tools.map((tool) => this.policy.refusalOfTool(tool)).find(Boolean);
    if (refusal) throw new Refusal(refusal);
  }

  async checkProcess(desktop: Desktop, pid: number): Promise<void> {
    if (!this.blocksApps) return;
    for (const window of await desktop.windows()) if (window.pid === pid) this.checkWindow(window);
  }

  /** Checks the apps that these events would reach if they were posted now. */
  async checkReach(
    desktop: Desktop,
    natives: Natives,
    events: InputEvent[],
    signal: AbortSignal,
  ): Promise<void> {
    const windows = (await desktop.windows()).filter(({ onScreen }) => onScreen);
    const reached = new Map<DesktopWindow, InputEvent[]>();
    for (const event of events.filter(reachesApp)) {
      const hit = "at" in event ? windowsUnder(windows, event.at) : windows.filter(({ focused }) => focused);
      for (const window of hit) {
        const own = reached.get(window) ?? [];
        own.push(event);
        reached.set(window, own);
      }
    }
    for (const window of reached.keys()) this.checkWindow(window);
    for (const [window, own] of reached)
      if (!window.overlay && fold(window.appId ?? "") === fold(this.options.phoneAppId))
        await this.checkPhone(desktop, natives, window, own, signal);
  }

  checkWindow(window: DesktopWindow): void {
    for (const name of appNamesOf(window)) this.policy.checkApp(name);
  }

  private async checkPhone(
    desktop: Desktop,
    natives: Natives,
    { id, pid, bounds }: DesktopWindow,
    events: InputEvent[],
    signal: AbortSignal,
  ): Promise<void> {
    const presses = events.flatMap((event) => (event.type === "down" ? [event.at] : []));
    const returns = events.some((event) => event.type === "key" && event.code === namedKeyCodes.return);
    if (presses.length === 0 && !returns) return;
    const size = { w: bounds.w, h: bounds.h };
    const bitmap = croppedTo(await desktop.capture({ window: { id, pid }, bounds }), size);
    const screen = await natives.read(bitmap, { size, phone: true }, signal);
    const touches = presses.map(({ x, y }) => ({ at: { x: x - bounds.x, y: y - bounds.y }, returns: false }));
    for (const touch of [...touches, { returns }])
      for (const name of appsWithinReach(screen, { ...touch, inSwitcher: false })) this.policy.checkApp(name);
  }
}

/** Cuts a list before each press that comes so late that what it would reach must be looked at again. */
export function partsOf(events: InputEvent[]): InputEvent[][] {
  const parts: InputEvent[][] = [[]];
  let waitedMs = 0;
  for (const event of events) {
    if (event.type === "wait") waitedMs += event.ms;
    if (waitedMs >= RECHECK_MS && reachesApp(event) && /^(down|key|text)$/.test(event.type)) {
      parts.push([]);
      waitedMs = 0;
    }
    parts.at(-1)?.push(event);
  }
  return parts;
}

/** A drop reaches the window under it, so `up` counts. */
function reachesApp(event: InputEvent): boolean {
  return event.type === "key" ? event.down : /^(down|up|wheel|scroll|gesture|text)$/.test(event.type);
}
