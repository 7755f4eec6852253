import { createActor, type Actor, type AnyActorRef, type StateValue } from "xstate";
import { outboxOf, type Outgoing, type Request } from "../machines/effect.js";
import { runMachine, type RunInput } from "../machines/run.js";
import type { EffectEvent, EffectResult } from "../model/effect.js";
import { InputError } from "../model/errors.js";
import type { Tuning } from "../model/job.js";
import type { Screen } from "../model/screen.js";
import { toolNamed } from "../tools/index.js";
import type { Arguments } from "../tools/tool.js";

/**
 * The machines of one run. Each input is one synchronous turn, and returns all that the machines
 * said in it. A live run journals and performs that; a replay compares it with the lines that follow.
 */
export class Loop {
  private readonly actor: Actor<typeof runMachine>;
  private readonly outbox: Outgoing[];
  private readonly tuning: Tuning;

  constructor({ target, tuning }: RunInput) {
    this.tuning = tuning;
    this.actor = createActor(runMachine, { input: { target, tuning } }).start();
    this.outbox = outboxOf(this.actor.system);
  }

  /** Throws `InputError` if the call cannot be planned. */
  call(seq: number, name: string, args: Arguments, toolset?: string): Outgoing[] {
    const tool = toolNamed(name, toolset);
    if (tool?.kind !== "job")
      throw new InputError(`There is no tool ${JSON.stringify(name)} that the machines serve`);
    this.actor.send({ type: "call", call: seq, job: tool.plan(args, this.tuning) });
    return this.outbox.splice(0);
  }

  cancel(call: number): Outgoing[] {
    this.actor.send({ type: "cancel", call });
    return this.outbox.splice(0);
  }

  /** Another process has taken the run up, so what the machines last saw may be gone. They say nothing to that. */
  resumed(): void {
    this.actor.send({ type: "resumed" });
  }

  answer(request: Request, result: EffectResult, screenOf: (id: string) => Screen): Outgoing[] {
    const { answer } = request;
    request.answer = undefined;
    answer?.(eventFor(result, screenOf));
    return this.outbox.splice(0);
  }

  get activeTarget(): string {
    return this.actor.getSnapshot().context.sight.target;
  }

  /** The state that each running machine is in, by the machine's name. */
  states(): Record<string, string> {
    const states: Record<string, string> = {};
    const visit = (name: string, actor: AnyActorRef | undefined) => {
      const { value, children = {} } = (actor?.getSnapshot() ?? {}) as MachineState;
      if (value === undefined) return;
      states[name] = statePath(value);
      for (const [id, child] of Object.entries(children)) visit(id, child);
    };
    visit("run", this.actor);
    return states;
  }
}

interface MachineState {
  value?: StateValue;
  children?: Record<string, AnyActorRef | undefined>;
}

/** Such as: searching.typing */
function statePath(value: StateValue): string {
  if (typeof value === "string") return value;
  return Object.entries(value)
    .map(([name, inner = ""]) => `${name}.${statePath(inner)}`)
    .join(" ");
}

function eventFor(result: EffectResult, screenOf: (id: string) => Screen): EffectEvent {
  if (result.status !== "ok") {
    const { status, error, typed, usage } = result;
    return { type: "mishap", status, error, typed, usage };
  }
  const { value } = result;
  switch (value.type) {
    case "observe":
      return {
        type: "observed",
        id: value.screen,
        screen: screenOf(value.screen),
        elapsedMs: value.elapsedMs,
        sinceActionMs: value.sinceActionMs,
        ocr: value.ocr,
        located: value.located,
      };
    case "act":
      return {
        type: "acted",
        typed: value.typed,
        echo: value.echo,
        liftedAt: value.liftedAt,
        byHand: value.byHand,
      };
    case "film":
      return { type: "filmed", path: value.path, note: value.note };
    case "capture":
      return { type: "captured", picture: value.picture };
    case "connect":
      return { type: "connected" };
    case "desk":
      return { type: "listed", desk: value.desk };
    case "skill":
      return { type: "loaded", skill: value.skill };
    case "patterns":
      return { type: "patterned", patterns: value.patterns };
    case "brief":
      return { type: "briefed", brief: value.brief };
    case "clock":
      return { type: "timed", ms: value.ms, date: value.date };
    case "sighted":
    case "hierarchy":
      return { type: "noted" };
    case "advice":
      return { type: "advised", advice: value.advice };
    case "decide":
      return { type: "decided", reply: value.reply };
    case "models":
      return { type: "introduced", models: value.models };
    case "ask":
      return { type: "answered", answer: value.answer };
    case "scenario":
      return { type: "staged", skill: value.skill, staging: value.staging };
    case "task":
      return { type: "reported", report: value.report };
    case "jev":
      return { type: "judged", answer: value.answer };
  }
}
