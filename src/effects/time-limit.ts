import type { Effect } from "../model/effect.js";
import { actionMs } from "./acting.js";
import type { Device } from "./device.js";
import type { Vault } from "./vault.js";

/** Extra time for an effect that has to start its device first. */
const START_MS = 30_000;
const HIERARCHY_MS = 30_000;
export const VIDEO_MS = 300_000;

/** The user's limit, on top of what the effect is meant to take. */
export function timeLimit(
  effect: Effect,
  { timeLimitMs, vault }: { timeLimitMs: number; vault: Vault },
  deviceOf: (target: string) => Device,
): number {
  if ("withinMs" in effect && effect.withinMs !== undefined) return effect.withinMs;
  // A question to a model keeps its own limits and retries.
  if (effect.type === "ask" || effect.type === "jev") return Infinity;
  if (effect.type === "scenario") return timeLimitMs + START_MS;
  // A runner step has a limit of its own, and a watch lasts as long as its scenario.
  if (effect.type === "task") return "target" in effect.task ? timeLimitMs + START_MS * 2 : Infinity;
  if (effect.type === "clock") return timeLimitMs + (effect.afterMs ?? 0);
  if (!("target" in effect) || effect.type === "connect" || effect.type === "sighted") return timeLimitMs;
  if (effect.type === "skill" || effect.type === "brief" || effect.type === "advice")
    return timeLimitMs + START_MS;
  const limit = timeLimitMs + (deviceOf(effect.target).target.status().state === "connected" ? 0 : START_MS);
  if (effect.type === "observe")
    return limit + effect.settleMs + Math.max(effect.until?.waitMs ?? 0, effect.locate?.patienceMs ?? 0);
  if (effect.type === "capture" || effect.type === "desk") return limit;
  if (effect.type === "hierarchy") return limit + HIERARCHY_MS;
  return limit + (effect.type === "film" ? VIDEO_MS : actionMs(effect.action, vault));
}
