import type { Gateway } from "../effects/gateway.js";
import type { SkillProgress } from "../effects/skills/restore.js";
import type { Vault } from "../effects/vault.js";
import type { JournalReader } from "../journal/reader.js";
import type { JournalWriter } from "../journal/writer.js";
import { handlesIn } from "../model/action.js";
import type { EffectOf } from "../model/effect.js";
import { InputError } from "../model/errors.js";
import type { EventOf } from "../model/event.js";
import type { Brief } from "../model/exploration.js";
import type { Advice } from "../model/goal.js";
import { soundsSecret } from "../model/secret.js";
import type { Standing } from "./replay.js";
import type { Setup } from "./setup.js";

/** What a dead process held in memory, as far as its journal and the user can give it back. */
export interface Resumption {
  journal: JournalWriter;
  standing: Standing;
  /** Absent unless a skill had been loaded. */
  progress?: SkillProgress;
  /** Absent unless the machines had been briefed on an app. */
  briefed?: { brief: Brief; target: string };
  pursuit: { handles: number; advised: { effect: EffectOf<"advice">; advice: Advice }[] };
  vars: Record<string, string>;
}

/** Gives a new gateway the texts behind the handles that the machines still hold. */
export async function restore(
  { standing, progress, briefed, pursuit, vars }: Resumption,
  gateway: Gateway,
  vault: Vault,
  env: Setup["env"],
): Promise<void> {
  const [call] = standing.calls.values();
  vault.continueAfter(pursuit.handles);
  if (progress) await gateway.restore(progress, vars);
  for (const [name, handle] of progress ? [] : handlesIn(call?.args.vars)) {
    const value = vars[name] ?? env[name];
    if (value === undefined)
      throw new InputError(`To go on, the run needs ${name} again. Give it with --var ${name}=value.`);
    vault.restore(handle, value, soundsSecret(name));
  }
  for (const { effect, advice } of pursuit.advised) gateway.restoreAdvice(effect, advice, vars);
  if (briefed) gateway.restoreBrief(briefed.brief, briefed.target, vars);
}

export async function briefIn(reader: JournalReader, call: EventOf<"call">): Promise<Resumption["briefed"]> {
  let [briefed, target] = [undefined as Resumption["briefed"], ""];
  await reader.read((event) => {
    if (event.type === "done" && event.call < call.seq) briefed = undefined;
    if (event.type === "request" && event.effect.type === "brief") ({ target } = event.effect);
    if (event.type === "result" && event.status === "ok" && event.value.type === "brief")
      briefed = { brief: event.value.brief, target };
  });
  return briefed;
}

/** What the agent was told in that call, and the last handle that the run gave out. */
export async function pursuitIn(
  reader: JournalReader,
  call: EventOf<"call">,
): Promise<Resumption["pursuit"]> {
  const pursuit: Resumption["pursuit"] = { handles: 0, advised: [] };
  let asked: EffectOf<"advice"> | undefined;
  await reader.read((event) => {
    if (event.type !== "call" && event.type !== "request" && event.type !== "result") return;
    for (const [, number] of JSON.stringify(event).matchAll(/"handle":"t(\d+)"/g))
      pursuit.handles = Math.max(pursuit.handles, Number(number));
    if (event.seq < call.seq) return;
    if (event.type === "request" && event.effect.type === "advice") asked = event.effect;
    if (asked && event.type === "result" && event.status === "ok" && event.value.type === "advice")
      pursuit.advised.push({ effect: asked, advice: event.value.advice });
  });
  return pursuit;
}
