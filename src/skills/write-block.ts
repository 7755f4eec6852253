import type { StepNode } from "../model/blocks.js";

interface Block {
  fields: Record<string, unknown>;
  /** Its lists of steps by their keys, without an empty one. */
  lists: [key: string, nodes: StepNode[]][];
}

/** What stands under a block's verb. Undefined for a step that opens none. */
export function writeBlock({ step, children, otherwise }: StepNode): Block | undefined {
  const filled = (lists: Record<string, StepNode[]>) =>
    Object.entries(lists).filter(([, nodes]) => nodes.length > 0);
  if (step.type === "condition") {
    const fields = { [step.negated ? "if_not_visible" : "if_visible"]: step.label };
    return { fields, lists: filled({ then: children, else: otherwise }) };
  }
  if (step.type !== "repeat") return undefined;
  const test =
    step.label === undefined
      ? { times: step.max }
      : { [step.negated ? "until_visible" : "while_visible"]: step.label };
  return { fields: { ...test, max: step.max }, lists: filled({ steps: children }) };
}
