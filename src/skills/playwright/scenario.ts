import { nest, type StepNode } from "../../model/blocks.js";
import type { Boot, Scenario } from "../../model/scenario.js";
import { isChore, type Step } from "../../model/step.js";
import { plural } from "../../model/text.js";
import { Code, indented, type Piece } from "./code.js";
import { pageLimitOf, STEP_MS } from "./page-steps.js";
import { choreLimitOf, choreLines, watchLine, type Stage } from "./runner-steps.js";
import { followLine, mayOutrun, webLines } from "./web-steps.js";

export interface Surroundings {
  /** The scenario's file, as comments name it. */
  file: string;
  boot?: Boot;
  processEnv: Stage["processEnv"];
  split: (text: string) => Piece[];
  fromSpec: Stage["fromSpec"];
}

export interface ScenarioSpec {
  text: string;
  limitMs: number;
  /** What it leaves undone, needs, or may do otherwise than a run. */
  warnings: string[];
}

/** A scenario as one test. What Playwright cannot do is a comment, an annotation and a gap. */
export function scenarioSpec(
  scenario: Scenario,
  { file, boot, processEnv, split, fromSpec }: Surroundings,
): ScenarioSpec {
  const { steps, origins, blocks } = scenario;
  const code = new Code(split);
  const placeOf = (index: number) => `${file}:${origins[index]?.line ?? 1}`;
  const blockOf = (index: number) => blocks.findLast(({ at }) => at <= index);
  const isOffPage = (step: Step, index: number) =>
    !isChore(step) && step.type !== "mark" && blockOf(index)?.surface !== "web";
  const stage = { code, boot, processEnv, fromSpec, spawned: [] };

  function linesOf({ step, index, children, otherwise }: StepNode): string[] {
    if (isChore(step)) return choreLines(step, { ...stage, place: placeOf(index) });
    if (step.type === "mark") return [code.comment(step.label)];
    const block = blockOf(index);
    if (block && block.surface !== "web") {
      if (block.at !== index) return [];
      const count = steps.filter(
        (other, at) => at > index && blockOf(at) === block && isOffPage(other, at),
      ).length;
      return code.gap(
        `${placeOf(index)}: the ${block.surface} block, of ${plural(count, "step")}, needs its device.`,
      );
    }
    if (step.type === "target") return [];
    if (step.type !== "condition") return webLines(step, code);
    const test = `await ${code.call("isShown", "web", code.text(step.label))}`;
    const elses = otherwise.length > 0 ? ["} else {", ...indented(otherwise.flatMap(linesOf))] : [];
    return [
      `if (${step.negated ? `!(${test})` : test}) {`,
      ...indented(children.flatMap(linesOf)),
      ...elses,
      "}",
    ];
  }

  const watch = steps.flatMap((step) =>
    step.type === "assert_page_clean" ? watchLine(step.allow, code) : [],
  );
  const opening = blocks.some(({ surface }) => surface === "web") ? [followLine(code)] : [];
  const body = [...opening, ...watch, ...nest(steps).flatMap(linesOf)];
  if (
    Object.keys(scenario.drift).length > 0 ||
    steps.some((step, at) => step.type === "measure" && !isOffPage(step, at))
  )
    body.push(...code.gap(`${file}: drift from the last passing run is not looked for.`));
  const checksAnything = body.some((line) => /^\s*(await )?(expect|throw\b)/.test(line));
  if (!checksAnything && code.gaps.length > 0)
    body.unshift('test.skip(true, "Playwright can run none of the checks of this scenario.");');

  const limits = steps.map((step, at) =>
    isChore(step) ? choreLimitOf(step) : isOffPage(step, at) ? 0 : pageLimitOf(step),
  );
  const limitMs = Math.ceil(limits.reduce((total, limit) => total + limit, STEP_MS));
  const description = scenario.description?.trim().split("\n") ?? [];
  const about = [`Emitted by reprise from ${file}.`, ...(description.length > 0 ? ["", ...description] : [])];
  const text = code.spec({ title: scenario.name, about, tags: scenario.tags, limitMs }, body);
  const needs = [...code.variables.values()].filter(
    ({ isCaptured, fallback }) => !isCaptured && fallback === undefined,
  );
  const hasty = steps.flatMap((step, at) =>
    mayOutrun(steps[at - 1], step) ? (origins[at - 1]?.line ?? []) : [],
  );
  const warnings = [
    ...code.gaps.map((gap) => `Not in the spec: ${gap}`),
    ...(needs.length > 0
      ? [`The spec reads ${needs.map(({ name }) => name).join(", ")} from its environment.`]
      : []),
    ...(hasty.length > 0
      ? [
          `${file}:${hasty.join(", ")}: If a tap there opens a tab by script, the spec may do the next step on the old tab. Then put a wait_for between them.`,
        ]
      : []),
  ];
  return { text, limitMs, warnings };
}
