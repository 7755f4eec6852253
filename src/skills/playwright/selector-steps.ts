import { expectsAbsence, type Step } from "../../model/step.js";
import { argumentsOf, objectOf, type Code } from "./code.js";
import {
  measureLines,
  opened,
  pageLines,
  timeoutOf,
  untilVisible,
  visibleLine,
  type Finder,
} from "./page-steps.js";

/** A scenario's swipe on a page is named as the wheel turns, not as a finger moves. */
const turns = { up: "0, -300", down: "0, 300", left: "-300, 0", right: "300, 0" };

function finderOf(code: Code): Finder {
  const label: Finder["label"] = (selector, { seek }) =>
    code.call("locate", code.page, code.text(selector)) + (seek?.last ? ".last()" : "");
  return { label, aim: (aim, step) => label("text" in aim ? aim.text : "", step) };
}

/** The statements for a step whose labels are selectors, on a page that is known to be in front. */
export function selectorLines(step: Step, code: Code): string[] {
  const finder = finderOf(code);
  const options = objectOf({ timeout: timeoutOf(step) });
  const { contains, into } = step.seek ?? {};
  switch (step.type) {
    case "type": {
      const field = into === undefined ? `${code.page}.locator("*:focus")` : finder.label(into, step);
      return [`await ${field}.fill(${argumentsOf(code.text(opened(step.text)), options)});`];
    }
    case "wait_for":
    case "assert_visible":
    case "assert_not_visible": {
      const element = finder.label(step.label, step);
      const not = expectsAbsence(step) ? ".not" : "";
      if (contains !== undefined)
        return [
          `await expect(${element})${not}.toContainText(${argumentsOf(code.text(contains), options)});`,
        ];
      if (!not) return [visibleLine(step, element, code)];
      return [`await expect(${element}.filter({ visible: true })).toHaveCount(${argumentsOf(0, options)});`];
    }
    case "swipe":
      if (typeof step.path !== "string") return pageLines(step, code, finder);
      return [`await ${code.call("turnWheel", code.page, turns[step.path])};`];
    case "measure":
      return measureLines(
        step,
        selectorLines(step.action, code),
        code,
        untilVisible(finder.label(step.label, step)),
      );
    default:
      return pageLines(step, code, finder);
  }
}
