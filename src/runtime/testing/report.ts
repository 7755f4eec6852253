import type { SkillFile } from "../../effects/skills/read.js";
import { diagnose, type Diagnosis } from "../../journal/diagnose.js";
import { contrastScreens } from "../../journal/diff/screens.js";
import type { JournalReader } from "../../journal/reader.js";
import type { PlayedFact, SkillRun } from "../../journal/skill-run.js";
import { nest, type StepNode } from "../../model/blocks.js";
import type { FailureAdvice } from "../../model/consultation.js";
import { stepLabel } from "../../model/describe.js";
import type { Screen } from "../../model/screen.js";
import type { SceneReport } from "../../model/scene.js";
import type { Step } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { content } from "../../screen/changes.js";

const MOST_CONTRASTS = 12;

export interface StepReport {
  type: string;
  label: string;
  status: "passed" | "healed" | "failed" | "skipped";
  ms: number;
  line?: number;
  message?: string;
  /** What a block's test came to, and its steps: of both branches, or of every pass. */
  holds?: boolean;
  steps?: StepReport[];
  branch?: "then" | "else";
  pass?: number;
  scene?: SceneReport;
}

export interface SkillReport {
  name: string;
  /** What it is of, where that is no skill. */
  kind?: string;
  path: string;
  /** Null for a dry run. */
  run: string | null;
  ok: boolean;
  ms: number;
  ocrReads: number;
  /** Variables with no value. */
  needs: string[];
  steps: StepReport[];
  warnings: string[];
  /** Says that it was played on a twin, and of what date. */
  twin?: string;
  /** Why it was refused before its first step, or fails though no step did. */
  error?: string;
  diagnosis?: Diagnosis;
  /** What a model made of the failure, or why it made nothing. Neither bears on `ok`. */
  advice?: FailureAdvice;
  adviceError?: string;
  /** How the screen that it failed on differs from the one that it passed on. */
  difference?: string[];
  metrics?: Record<string, number>;
  finalScreen?: string;
  /** More for the attachment of a report in Playwright's shape. */
  captures?: Record<string, unknown>;
  /** What was written for it. */
  files?: string[];
}

export function allSteps(steps: StepReport[]): StepReport[] {
  return steps.flatMap((step) => [step, ...allSteps(step.steps ?? [])]);
}

/** A literal text in a skill is hidden like any other until its field is known. */
function unplayedLabel(step: Step): string {
  const isHidden = step.type === "type" && !(typeof step.text === "string" && /^\$\{\w+\}$/.test(step.text));
  return isHidden ? "…" : stepLabel({ step });
}

export function factReport({ fact, ms }: PlayedFact): StepReport {
  const { step, status, fault, note, holds, scene } = fact;
  const message =
    fault?.message ??
    note ??
    (step.type === "remember" ? "It needs a model, and nothing uses it." : undefined);
  return { type: step.type, label: stepLabel(fact), status, ms, message, holds, scene };
}

/** A skill's steps as a tree, with what came of each. */
export function stepReports(
  { steps, lines }: Pick<SkillFile, "steps" | "lines">,
  played: PlayedFact[],
): StepReport[] {
  const queue = played
    .filter(({ fact }) => fact.status !== "skipped" || fact.step.type === "remember")
    .reverse();
  const take = (index: number) => (queue.at(-1)?.fact.index === index ? queue.pop() : undefined);
  const visit = ({ step, index, children, otherwise }: StepNode): StepReport => {
    const first = take(index);
    const unplayed: StepReport = { type: step.type, label: unplayedLabel(step), status: "skipped", ms: 0 };
    const report = { ...(first ? factReport(first) : unplayed), line: lines[index] };
    const inner = (nodes: StepNode[], mark: Partial<StepReport>) =>
      nodes.map((node) => ({ ...visit(node), ...mark }));
    if (step.type === "condition")
      return {
        ...report,
        steps: [...inner(children, { branch: "then" }), ...inner(otherwise, { branch: "else" })],
      };
    if (step.type !== "repeat") return report;
    const passes = inner(children, { pass: 1 });
    for (let pass = 2, test = first; test?.fact.holds && pass <= step.max && (test = take(index)); pass++) {
      if (test.fact.status === "failed") Object.assign(report, factReport(test));
      if (test.fact.holds) passes.push(...inner(children, { pass }));
    }
    return { ...report, steps: passes };
  };
  return nest(steps).map(visit);
}

/** What a journal that has been read says of a skill's run. */
export function runReport(
  file: SkillFile,
  journal: JournalReader,
  run: SkillRun,
): Omit<SkillReport, "needs"> {
  const { played, done, ms, ocrReads, skill } = run;
  const facts = played.map(({ fact }) => fact);
  const failed = facts.find(({ status }) => status === "failed");
  const lastId = facts.map((fact) => fact.after ?? fact.before).findLast(Boolean);
  const last = lastId === undefined ? undefined : journal.screen(lastId);
  const metrics = facts.flatMap(({ step, measuredMs }) =>
    step.type === "measure" && measuredMs !== undefined ? [[step.name, measuredMs] as const] : [],
  );
  return {
    ...{ name: file.name, path: file.path, run: journal.header.id, ok: done?.ok ?? false, ms, ocrReads },
    steps: stepReports(file, played),
    warnings: skill?.warnings ?? file.warnings,
    twin: skill?.twin,
    error: done?.fault?.message,
    diagnosis: diagnose(facts, (id) => journal.screen(id)),
    difference: differenceOf(failed && passingScreen(file, failed.index), last),
    metrics: metrics.length > 0 ? Object.fromEntries(metrics) : undefined,
    finalScreen:
      last &&
      content(last)
        .map(({ text }) => text)
        .filter(Boolean)
        .join("\n"),
  };
}

export function differenceOf(passing: Screen | undefined, last: Screen | undefined): string[] | undefined {
  const contrasts = passing && last && passing.source === last.source ? contrastScreens(passing, last) : [];
  const words = contrasts.map((contrast) =>
    contrast.kind === "only"
      ? `${contrast.side === "a" ? "-" : "+"} ${quote(contrast.text, 80)}`
      : `~ ${contrast.words.replace(/ in a, (.*) in b$/, " then, $1 now")}`,
  );
  if (words.length <= MOST_CONTRASTS) return words.length > 0 ? words : undefined;
  return [...words.slice(0, MOST_CONTRASTS), `and ${words.length - MOST_CONTRASTS} more`];
}

/** The screen that a step saw when the skill passed: its own, or what the last step before it left. */
function passingScreen({ compiled }: SkillFile, index: number) {
  const [own, ...earlier] = compiled?.steps.slice(0, index + 1).reverse() ?? [];
  const id = own?.before ?? earlier.map(({ before, after }) => after ?? before).find(Boolean);
  return id === undefined ? undefined : compiled?.screens[id]?.screen;
}
