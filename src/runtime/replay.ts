import type { JournalReader } from "../journal/reader.js";
import type { Outgoing, Request } from "../machines/effect.js";
import { playedText, stepText } from "../model/describe.js";
import { InputError } from "../model/errors.js";
import { BEHAVIOUR_VERSION, type EventOf, type Fact, type JournalEvent } from "../model/event.js";
import { isObject, sameJson } from "../model/json.js";
import { clip } from "../model/text.js";
import { Loop } from "./loop.js";

export interface Divergence {
  seq: number;
  /** What the journal holds there. */
  expected: unknown;
  /** What the machines do there now. */
  actual: unknown;
  /** The seq of the call that was being served. */
  call?: number;
  message: string;
}

export interface Replayed {
  ok: boolean;
  events: number;
  divergence?: Divergence;
}

/** Runs the machines again on a journal's inputs. It needs nothing but the events file. */
export async function replay(journal: JournalReader, until = Infinity): Promise<Replayed> {
  const { replayer, ...replayed } = await replayWith(journal, until);
  return replayed;
}

/** Where the machines stand at the end of a journal. */
export interface Standing {
  loop: Loop;
  /** The requests that have no result, by their seqs. */
  requests: Map<number, Request>;
  /** The calls that have not ended, by their seqs. */
  calls: Map<number, EventOf<"call">>;
  /** What the machines said that was never written, last first. */
  said: Outgoing[];
  last?: JournalEvent;
}

export async function replayWith(
  journal: JournalReader,
  until = Infinity,
): Promise<Replayed & { replayer?: Standing }> {
  let replayer: Replayer | undefined;
  let divergence: Divergence | undefined;
  let events = 0;
  await journal.read((event) => {
    if (event.seq > until) return false;
    events += 1;
    divergence = (replayer ??= new Replayer(journal)).take(event);
    return !divergence;
  });
  if (!divergence) return { ok: true, events, replayer };
  const { behaviour, version } = journal.header;
  if (behaviour !== BEHAVIOUR_VERSION) {
    divergence.message += ` The run was recorded by reprise ${version} under behaviour version ${behaviour}, and this is ${BEHAVIOUR_VERSION}, which may be the cause; show, diff and export still read it.`;
  }
  return { ok: false, events, divergence };
}

/** The gateway of a replay: it answers each effect from the journal, once it is the one that was recorded. */
class Replayer implements Standing {
  readonly loop: Loop;
  readonly requests = new Map<number, Request>();
  readonly calls = new Map<number, EventOf<"call">>();
  said: Outgoing[] = [];
  last?: JournalEvent;
  private readonly screenOf = (id: string) => this.journal.screen(id);

  constructor(private readonly journal: JournalReader) {
    this.loop = new Loop(journal.header);
  }

  take(event: JournalEvent): Divergence | undefined {
    this.last = event;
    switch (event.type) {
      case "request": {
        const next = this.said.pop();
        if (next?.kind !== "request" || !sameJson(next.request.effect, event.effect))
          return this.mismatch(event, next);
        this.requests.set(event.seq, next.request);
        return undefined;
      }
      case "step":
      case "place":
      case "way":
      case "explored":
      case "handed":
      case "pursued":
      case "done": {
        const next = this.said.pop();
        if (next?.kind !== "fact" || !sameJson(outcomeOf(next.fact), outcomeOf(event)))
          return this.mismatch(event, next);
        if (event.type === "done") this.calls.delete(event.call);
        return undefined;
      }
      case "result":
        return this.takeResult(event);
      case "resumed":
        this.loop.resumed();
        return undefined;
      case "call":
      case "cancel":
      case "end":
        return this.said.length > 0 ? this.mismatch(event, this.said.pop()) : this.takeInput(event);
      default:
        return undefined;
    }
  }

  private takeResult(event: EventOf<"result">): Divergence | undefined {
    const request = this.requests.get(event.request);
    this.requests.delete(event.request);
    const next = this.said.pop();
    if (next?.kind === "withdrawal" && next.request === request && event.status === "cancelled")
      return undefined;
    if (next || !request || (event.status === "ok" && event.value.type !== request.effect.type))
      return this.mismatch(event, next);
    this.said = this.loop.answer(request, event, this.screenOf).reverse();
    return undefined;
  }

  private takeInput(event: EventOf<"call" | "cancel" | "end">): Divergence | undefined {
    if (event.type === "end") {
      const [waiting] = this.requests.values();
      return waiting && this.mismatch(event, { kind: "request", request: waiting });
    }
    try {
      this.said = (
        event.type === "call"
          ? this.loop.call(event.seq, event.tool, event.args, event.toolset)
          : this.loop.cancel(event.call)
      ).reverse();
      if (event.type === "call") this.calls.set(event.seq, event);
      return undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const message = `At seq ${event.seq} the call cannot be planned: ${error.message}.`;
      return {
        seq: event.seq,
        expected: recorded(event),
        actual: { error: error.message },
        call: event.seq,
        message,
      };
    }
  }

  private mismatch(event: JournalEvent, next: Outgoing | undefined): Divergence {
    const [expected, actual] = [recorded(event), next ? spoken(next) : null];
    const { seq: call, tool } = this.calls.values().next().value ?? {};
    const where = `At seq ${event.seq}${call === undefined ? "" : `, in the ${tool} call of seq ${call}`}`;
    const sameKind = next?.kind === "fact" ? next.fact.type === event.type : next?.kind === event.type;
    const detail = sameKind ? firstDifference(expected, actual, "") : undefined;
    const message = detail
      ? `${where}, the ${event.type === "request" ? "effect" : "outcome"} differs: ${detail}.`
      : `${where}, the journal has ${inWords(event)}, but the machines ${next ? `came to ${inWords(next)}` : "do nothing"}.`;
    return { seq: event.seq, expected, actual, call, message };
  }
}

/** What must repeat. The wording of a message need not. */
function outcomeOf(fact: Fact) {
  if (fact.type === "done") {
    const { call, ok, fault, ruling } = fact;
    return {
      call,
      ok,
      fault: fault?.code,
      verdict: ruling?.verdict,
      drift: ruling?.findings.map(({ metric }) => metric),
    };
  }
  if (fact.type === "place") return { id: fact.id, views: fact.place.views, controls: fact.place.controls };
  if (fact.type === "way") return { id: fact.id, way: fact.way };
  if (fact.type === "handed") return { call: fact.call, index: fact.index };
  if (fact.type === "pursued") return { ending: fact.ending, steps: fact.steps };
  if (fact.type === "explored")
    return { ending: fact.ending, complete: fact.complete, actions: fact.actions };
  const { call, index, step, target, status, fault, actions, before, after, element, typed } = fact;
  return { call, index, status, fault: fault?.code, step, target, actions, before, after, element, typed };
}

function recorded(event: JournalEvent): unknown {
  if (event.type === "request") return event.effect;
  return "call" in event && event.type !== "cancel" ? outcomeOf(event) : event;
}

function spoken(outgoing: Outgoing): unknown {
  if (outgoing.kind === "fact") return outcomeOf(outgoing.fact);
  return outgoing.kind === "request" ? outgoing.request.effect : { cancelled: outgoing.request.effect };
}

function inWords(item: JournalEvent | Outgoing): string {
  if ("kind" in item && item.kind === "withdrawal") return "a cancelled effect";
  const line =
    "kind" in item
      ? item.kind === "fact"
        ? item.fact
        : { type: "request" as const, ...item.request }
      : item;
  if (line.type === "request") {
    const { effect } = line;
    if (effect.type === "task") return `a request to ${effect.task.kind.replace("_", " ")}`;
    if (effect.type !== "act")
      return `a request to ${effect.type === "skill" ? "load a skill" : effect.type}`;
    return `a request to ${stepText(effect.action.kind, effect.element?.text ?? "")}`;
  }
  if (line.type !== "step") return `a ${line.type} line`;
  const why = line.fault ? ` (${line.fault.message.split("\n")[0]})` : "";
  return `the step ${playedText(line)}, ${line.status}${why}`;
}

function firstDifference(expected: unknown, actual: unknown, path: string): string | undefined {
  if (sameJson(expected, actual)) return undefined;
  if (isObject(expected) && isObject(actual)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
      const difference = firstDifference(expected[key], actual[key], path ? `${path}.${key}` : key);
      if (difference) return difference;
    }
  }
  const text = (value: unknown) => (value === undefined ? "absent" : clip(JSON.stringify(value), 200));
  return `${path} is ${text(expected)} in the journal, and ${text(actual)} in the replay`;
}

export function replayText({ events, divergence }: Replayed): string {
  if (!divergence) return `Replayed ${events} events with no divergence.`;
  const json = (value: unknown) => clip(JSON.stringify(value), 2000);
  return [
    `Diverged. ${divergence.message}`,
    `  journal: ${json(divergence.expected)}`,
    `  replay:  ${json(divergence.actual)}`,
    "If the journal was edited, this is where the edit first matters; restore it to replay the rest.",
  ].join("\n");
}
