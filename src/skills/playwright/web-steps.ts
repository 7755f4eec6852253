import { expectsAbsence, isCheck, type Aim, type Step } from "../../model/step.js";
import { jsonLine } from "../write-verb.js";
import { objectOf, type Code } from "./code.js";
import type { Helper } from "./helpers/index.js";
import { measureLines, MOST_SCROLLS, opened, timeoutOf } from "./page-steps.js";
import { selectorLines } from "./selector-steps.js";

export const followLine = (code: Code) => `const web = ${code.call("follow", code.page)};`;

/** A statement that is written for `page`, as one for the tab in front. */
export const inFrontLine = (line: string, code: Code) =>
  line.replace(/^await (.*);$/, (_, call) => `await ${code.call("onPage", "web", `(page) => ${call}`)};`);

/** The statements for a step of a scenario's web block. */
export function webLines(step: Step, code: Code): string[] {
  const { last, contains, into = "*:focus" } = step.seek ?? {};
  const timeout = timeoutOf(step);
  const seek = objectOf({ last, timeout });
  const named = (aim: Aim) => code.text("text" in aim ? aim.text : "");
  const calling = (helper: Helper, ...values: (string | number | undefined)[]) => [
    `await ${code.call(helper, "web", ...values)};`,
  ];
  switch (step.type) {
    case "tap":
      return calling("tap", named(step.aim), seek);
    case "long_press": {
      const delay = step.durationMs ?? 0;
      return calling("tap", named(step.aim), objectOf({ last, delay, timeout: timeout && timeout + delay }));
    }
    case "type":
      return calling("fill", code.text(into), code.text(opened(step.text)), seek);
    case "drag":
      return calling("drag", named(step.from), named(step.to));
    case "scroll_to":
      return calling(
        "reveal",
        code.text(step.label),
        jsonLine(step.direction),
        step.maxScrolls ?? MOST_SCROLLS,
      );
    case "wait_for":
    case "assert_visible":
    case "assert_not_visible": {
      const [label, lacks] = [code.text(step.label), expectsAbsence(step) || undefined];
      const state = step.type === "assert_visible" ? step.state : undefined;
      if (contains !== undefined)
        return calling("expectText", label, code.text(contains), objectOf({ lacks, last, timeout }));
      if (state === "checked" || state === "unchecked")
        return calling("expectChecked", label, `${state === "checked"}`, seek);
      return calling(state ? "expectSelected" : lacks ? "expectGone" : "expectShown", label, seek);
    }
    case "measure":
      return measureLines(step, webLines(step.action, code), code, (limit) =>
        code.call("expectShown", "web", code.text(step.label), limit),
      );
    default:
      return selectorLines(step, code).map((line) => inFrontLine(line, code));
  }
}

/** Whether a step could be done on the old tab, should the one before it open another by script. */
export function mayOutrun(before: Step | undefined, step: Step): boolean {
  if (before?.type !== "tap" || !("text" in before.aim) || !step.seek?.selector) return false;
  return isCheck(step) ? expectsAbsence(step) : step.seek.into !== before.aim.text;
}
