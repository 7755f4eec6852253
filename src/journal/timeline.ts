import { stepLabel, stepText } from "../model/describe.js";
import { InputError } from "../model/errors.js";
import type { EventOf, JournalEvent, Range, RunStatus } from "../model/event.js";
import { toolOfStep } from "../model/step.js";
import { fold, quote } from "../model/text.js";
import type { Journal } from "./journal.js";
import { withCostOf, type Tokens } from "./tokens.js";

/** A pause this long starts a new task. One that was named with a mark is given longer. */
const IDLE_MS = { unmarked: 2 * 60_000, marked: 10 * 60_000 };

/** One line of a run's story: a step, or a call that never came to one. */
export interface Entry {
  /** Where it began. */
  seq: number;
  t: number;
  ms: number;
  task: number;
  type: string;
  label: string;
  status: "passed" | "healed" | "failed" | "skipped" | "unfinished";
  message?: string;
  fact?: EventOf<"step">;
}

export interface Task {
  task: number;
  label: string;
  marked: boolean;
  from: number;
  to: number;
  t: number;
  actions: number;
}

export interface Timeline {
  status: RunStatus;
  tasks: Task[];
  /** Of the whole run. Absent where no model was asked. */
  tokens?: Tokens;
}

/** Whether the entry is a try at changing something, rather than a look or a check. */
export function isAction({ fact }: Entry): boolean {
  return fact !== undefined && fact.status !== "skipped" && toolOfStep[fact.step.type] !== undefined;
}

/** Streams the entries in a range. It reads facts only, so it does not depend on what the machines do today. */
export async function readTimeline(
  journal: Journal,
  range: Range,
  visit: (entry: Entry) => void,
): Promise<Timeline> {
  const { from = 0, to = Infinity } = range;
  if (from > to) throw new InputError(`The range is empty: from (${from}) lies after to (${to}).`);
  const task =
    range.task === undefined
      ? undefined
      : findTask((await readTimeline(journal, {}, () => {})).tasks, range.task, journal);
  const builder = new TimelineBuilder((entry) => {
    if (entry.seq >= from && entry.seq <= to && (task === undefined || entry.task === task)) visit(entry);
  });
  await journal.read((event) => builder.take(event));
  builder.finish();
  const { ending, tasks, tokens } = builder;
  return { status: ending ?? journal.statusWithoutEnd, tasks, tokens };
}

/** The number of the task that a number or a label names. */
export function findTask(tasks: Task[], name: string, journal: Journal): number {
  const wanted = fold(name);
  const matches = [
    tasks.filter(({ task }) => String(task) === wanted),
    tasks.filter(({ label }) => fold(label) === wanted),
    tasks.filter(({ label }) => !/^\d*$/.test(wanted) && fold(label).includes(wanted)),
  ].find(({ length }) => length > 0);
  if (matches?.length === 1 && matches[0]) return matches[0].task;
  const choices = (matches ?? tasks).slice(0, 20).map(({ task, label }) => `${task} ${quote(label, 60)}`);
  const problem = matches ? `${matches.length} tasks that fit` : "no task";
  throw new InputError(
    `Run ${journal.header.id} has ${problem} ${quote(name)}. Give a number: ${choices.join(", ") || "it has none"}.`,
  );
}

type Moment = Pick<JournalEvent, "seq" | "t">;
type Draft = Omit<Entry, "task" | "ms" | "seq" | "t">;

/** Turns events into entries and tasks as they come. */
export class TimelineBuilder {
  readonly tasks: Task[] = [];
  ending?: RunStatus;
  tokens?: Tokens;
  private readonly open = new Map<number, EventOf<"call">>();
  /** The end of the last step. A queued call's step begins there, not where the call arrived. */
  private served: Moment = { seq: 0, t: 0 };
  private last: Moment = { seq: 0, t: 0 };
  private lastEntryEnd = 0;
  private unanswered?: EventOf<"request">;

  constructor(private readonly emit: (entry: Entry) => void) {}

  take(event: JournalEvent): void {
    this.last = event;
    switch (event.type) {
      case "call":
        this.open.set(event.seq, event);
        break;
      case "request":
        this.unanswered = event;
        break;
      case "result":
        this.unanswered = undefined;
        this.tokens = withCostOf(event, this.tokens);
        break;
      case "step": {
        const { step, status, fault } = event;
        const draft = {
          type: step.type,
          label: stepLabel(event),
          status,
          message: fault?.message ?? event.note,
          fact: event,
        };
        this.add(draft, this.beginning(event.call), event);
        this.served = event;
        break;
      }
      case "done": {
        const call = this.open.get(event.call);
        if (call && event.ruling) {
          const { verdict, notes } = event.ruling;
          const message = [event.fault?.message, ...notes].filter(Boolean).join("\n") || undefined;
          const status = event.ok ? "passed" : "failed";
          this.add({ type: "verdict", label: verdict, status, message }, this.beginning(call.seq), event);
        } else if (call && event.fault) {
          this.add(
            { ...callName(call), status: "failed", message: event.fault.message },
            this.beginning(call.seq),
            event,
          );
        }
        this.open.delete(event.call);
        break;
      }
      case "rejected":
        this.add({ type: event.tool, label: "", status: "failed", message: event.error }, event, event);
        break;
      case "resumed":
        this.ending = undefined;
        break;
      case "end":
        this.ending = event.status;
        break;
      default:
    }
  }

  /** The call that is being served, if any. */
  get serving(): EventOf<"call"> | undefined {
    return this.open.values().next().value;
  }

  /** The entry that `finish` would add now. */
  get unfinished(): Entry | undefined {
    const call = this.serving;
    if (!call) return undefined;
    const message =
      this.unanswered?.effect.type === "act"
        ? `The journal ends during a ${this.unanswered.effect.action.kind} action, whose outcome is unknown.`
        : "The journal ends during this call.";
    const { seq, t } = this.beginning(call.seq);
    const task = Math.max(this.tasks.length, 1);
    return { seq, t, ms: this.last.t - t, task, ...callName(call), status: "unfinished", message };
  }

  finish(): void {
    if (!this.unfinished) return;
    const { seq, t, type, label, status, message } = this.unfinished;
    this.add({ type, label, status, message }, { seq, t }, this.last);
  }

  private beginning(callSeq: number): Moment {
    const call = this.open.get(callSeq);
    return call && call.seq > this.served.seq ? call : { seq: this.served.seq + 1, t: this.served.t };
  }

  private add(draft: Draft, begin: Moment, end: Moment): void {
    const task = this.taskFor(draft, begin);
    const entry = { seq: begin.seq, t: begin.t, ms: end.t - begin.t, task: task.task, ...draft };
    if (isAction(entry) && draft.type !== "target") {
      if (!task.marked && task.actions === 0) task.label = stepText(entry.type, entry.label);
      task.actions += 1;
    }
    task.to = end.seq;
    this.lastEntryEnd = end.t;
    this.emit(entry);
  }

  private taskFor({ type, label, status }: Draft, begin: Moment): Task {
    const current = this.tasks.at(-1);
    const marks = type === "mark" && status === "passed";
    const switches = type === "target" && status === "passed";
    const idle = current && begin.t - this.lastEntryEnd >= IDLE_MS[current.marked ? "marked" : "unmarked"];
    // Looks alone make no task: they belong with whatever is done next.
    const isSpent = current && (current.actions > 0 || (marks && current.marked));
    let task = current;
    if (!task || (isSpent && (marks || switches || idle))) {
      task = {
        task: this.tasks.length + 1,
        label: "looking",
        marked: false,
        from: begin.seq,
        to: begin.seq,
        t: begin.t,
        actions: 0,
      };
      this.tasks.push(task);
    }
    return marks ? Object.assign(task, { label, marked: true }) : task;
  }
}

export function callName({ tool, args }: EventOf<"call">): Pick<Entry, "type" | "label"> {
  const label = [args.name, args.label, args.text, args.goal, args.question].find(
    (value) => typeof value === "string",
  );
  return { type: tool, label: label ?? "" };
}
