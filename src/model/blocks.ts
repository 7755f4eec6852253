import type { Step } from "./step.js";

/** A step with those of its block, for what reads better as a tree. `index` is its place in the flat list. */
export interface StepNode {
  step: Step;
  index: number;
  children: StepNode[];
  otherwise: StepNode[];
}

/** Where the first part of a step's block ends, and where the whole does. Both are just past it. */
export function endsOf(step: Step, index: number): { first: number; whole: number } {
  const first =
    index + 1 + (step.type === "condition" ? step.ifSteps : step.type === "repeat" ? step.bodySteps : 0);
  return { first, whole: first + (step.type === "condition" ? step.elseSteps : 0) };
}

export function nest(steps: Step[], from = 0, to = steps.length): StepNode[] {
  const nodes: StepNode[] = [];
  for (let index = from, step; index < to && (step = steps[index]);) {
    const { first, whole } = endsOf(step, index);
    nodes.push({
      step,
      index,
      children: nest(steps, index + 1, first),
      otherwise: nest(steps, first, whole),
    });
    index = whole;
  }
  return nodes;
}

export function isInLoop(steps: Step[], index: number): boolean {
  return steps.some((step, at) => step.type === "repeat" && at <= index && index < endsOf(step, at).whole);
}
