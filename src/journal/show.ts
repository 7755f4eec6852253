import { clockText, stepText } from "../model/describe.js";
import type { Range, RunStatus } from "../model/event.js";
import { fold, plural, quote } from "../model/text.js";
import { changesBetween } from "../screen/changes.js";
import type { Journal } from "./journal.js";
import { isAction, readTimeline, type Entry, type Task } from "./timeline.js";
import { tokensText, type Tokens } from "./tokens.js";

export interface ShowOptions extends Range {
  grep?: string;
  failed?: boolean;
}

export interface ShownStep extends Omit<Entry, "fact"> {
  /** Its number among the actions shown, as diff counts them. */
  step?: number;
  /** The title of the screen that it left. */
  screen?: string;
}

export interface Shown {
  id: string;
  status: RunStatus;
  startedAt: string;
  target: string;
  tasks: Task[];
  steps: ShownStep[];
  tokens?: Tokens;
}

export async function show(journal: Journal, { grep, failed, ...range }: ShowOptions): Promise<Shown> {
  const steps: ShownStep[] = [];
  const wanted = grep === undefined ? undefined : fold(grep);
  let actions = 0;
  const { status, tasks, tokens } = await readTimeline(journal, range, (entry) => {
    const { seq, t, ms, task, type, label, status, message, fact } = entry;
    const step = isAction(entry) ? ++actions : undefined;
    if (failed && entry.status !== "failed" && entry.status !== "unfinished") return;
    const screenId = fact?.after ?? fact?.before;
    const screen = screenId === undefined ? undefined : journal.screen(screenId).title;
    const texts = () => [entry.type, entry.label, entry.message, screen, ...appearedTexts(journal, fact)];
    if (wanted !== undefined && !texts().some((text) => text !== undefined && fold(text).includes(wanted)))
      return;
    steps.push({ seq, t, ms, task, type, label, status, message, step, screen });
  });
  const { id, startedAt, target } = journal.header;
  return { id, status, startedAt, target, tasks, steps, tokens };
}

export function appearedTexts(journal: Journal, fact?: { before?: string; after?: string }): string[] {
  if (fact?.before === undefined || fact.after === undefined) return [];
  return changesBetween(journal.screen(fact.before), journal.screen(fact.after)).appeared.map(
    ({ text }) => text,
  );
}

export function showText({ id, status, startedAt, target, tasks, steps, tokens }: Shown): string {
  const lines = [
    `Run ${id} on ${quote(target)}: ${status}, started ${startedAt}, ${plural(tasks.length, "task")}`,
    ...(tokens ? [tokensText(tokens)] : []),
  ];
  if (steps.length === 0) return [...lines, "No steps match."].join("\n");
  lines.push("", "   seq      time  step");
  let previous: ShownStep | undefined;
  for (const step of steps) {
    const task = tasks[step.task - 1];
    if (task && step.task !== previous?.task) {
      lines.push(
        `Task ${task.task}: ${task.marked ? quote(task.label) : task.label} (seq ${task.from} to ${task.to})`,
      );
    }
    const arrival =
      step.screen !== undefined && step.screen !== previous?.screen ? `  → ${quote(step.screen, 60)}` : "";
    const verdict = step.status === "passed" ? "" : `  ${step.status.toUpperCase()}`;
    const columns = `${String(step.seq).padStart(6)} ${clockText(step.t).padStart(9)}  ${String(step.step ?? "").padStart(4)}`;
    lines.push(`${columns}  ${stepText(step.type, step.label)}${arrival}${verdict}`);
    for (const line of step.message?.split("\n") ?? []) lines.push(`${" ".repeat(26)}${line}`);
    previous = { ...step, screen: step.screen ?? previous?.screen };
  }
  return lines.join("\n");
}
