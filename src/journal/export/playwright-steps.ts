import { stepLabel, stepText } from "../../model/describe.js";
import { touchPoint, type Screen, type ScreenElement } from "../../model/screen.js";
import { expectsAbsence, isCheck, isPress, startsAfresh, type Aim, type Step } from "../../model/step.js";
import { findLabel, shows } from "../../screen/find.js";
import type { Code } from "../../skills/playwright/code.js";
import {
  measureLines,
  opened,
  pageLines,
  untilVisible,
  type Finder,
} from "../../skills/playwright/page-steps.js";
import { selectorLines } from "../../skills/playwright/selector-steps.js";
import type { Locators } from "./playwright-locators.js";

/** A step of a draft. A check that nobody asked for has the screens of the action before it. */
export interface Shot {
  step: Step;
  before?: Screen;
  after?: Screen;
  element?: ScreenElement;
  /** It is a step of the run, not one that the export added. */
  wasAsked?: boolean;
}

export const isOnWeb = ({ before, after }: Shot) => (after ?? before)?.url !== undefined;

/** An alert, confirm or prompt, which the web target lays out itself: its buttons have this size. */
export function showsNativeDialog(screen: Screen | undefined): boolean {
  const [first, last] = [screen?.elements[0], screen?.elements.at(-1)];
  const isOurs = last?.text === "OK" && last.box.w === 88 && last.box.h === 36;
  return isOurs && screen?.dialog !== undefined && first?.box.y === Math.floor(screen.size.h / 8) + 16;
}

/** The statements of a run's steps. */
export function shotLines(shots: Shot[], code: Code, locators: Locators): string[] {
  const lines: string[] = [];
  let isOpen = false;
  for (let index = 0, shot; (shot = shots[index]); index++) {
    const { step, before, after, element } = shot;
    if (step.type === "target") continue;
    if (!isOnWeb(shot)) {
      lines.push(...code.gap(`${stepText(step.type, stepLabel({ step }))} was not on a page.`));
      continue;
    }
    // Playwright answers a dialog from a listener, which the action that raises it sets.
    if (showsNativeDialog(isCheck(step) ? (after ?? before) : before)) {
      lines.push(...uncheckedLines([shot], "the browser's dialog", code));
      continue;
    }
    if (!isOpen && !startsAfresh(step))
      lines.push(`await ${code.page}.goto(${locators.written((before ?? after)?.url ?? "")});`);
    if (!isCheck(step)) lines.push(...answerLines(shots.slice(index), code));
    const choice = step.type === "tap" && element?.role === "select" ? choiceAfter(shots, index) : undefined;
    const option = choice === undefined ? undefined : shots[choice]?.element;
    if (choice !== undefined && option && element && before) {
      lines.push(
        ...uncheckedLines(shots.slice(index, choice), "the list", code),
        `await ${code.call("choose", locators.of(element, before), locators.written(option.text))};`,
      );
      // Choosing waits for the list to close.
      const next = shots[choice + 1];
      index = choice + (next?.step.type === "wait_for" && next.step.gone && !next.wasAsked ? 1 : 0);
    } else if (step.type === "launch" || step.type === "reset_app") {
      const url = locators.written(after?.url ?? "");
      const forgets = step.type === "reset_app" && isOpen;
      lines.push(
        `await ${forgets ? code.call("startAfresh", code.page, url) : `${code.page}.goto(${url})`};`,
      );
    } else {
      lines.push(...stepLines(shot, shots.slice(0, index), code, locators));
    }
    isOpen = true;
  }
  return lines;
}

/** The spec opens and closes such a thing in one go, and so cannot look at it. */
function uncheckedLines(shots: Shot[], open: string, code: Code): string[] {
  return shots.flatMap(({ step, wasAsked }) =>
    wasAsked && isCheck(step) ? code.gap(`${stepText(step.type, step.label)}: ${open} was open.`) : [],
  );
}

/** The tap that chose from the list which this step opened. */
function choiceAfter(shots: Shot[], index: number): number | undefined {
  const next = shots.findIndex(({ step }, at) => at > index && !isCheck(step) && step.type !== "scroll_to");
  return shots[next]?.step.type === "tap" && shots[next].element?.role === "option" ? next : undefined;
}

/** A listener for the dialogs that the first of these steps raised, which answers as the later ones did. */
function answerLines([cause, ...later]: Shot[], code: Code): string[] {
  if (!showsNativeDialog(cause?.after)) return [];
  const answers: string[] = [];
  let typed = "";
  for (const { step, before, element } of later.filter((shot) => !isCheck(shot.step))) {
    if (!showsNativeDialog(before)) break;
    if (step.type === "type") typed += opened(step.text);
    const key = step.type === "press_key" ? step.key : typed.endsWith("\n") ? "return" : undefined;
    const button =
      element?.role === "button"
        ? element.text
        : key === "return"
          ? "OK"
          : key === "escape"
            ? "Cancel"
            : undefined;
    if (button === undefined) continue;
    answers.push(button !== "OK" ? "false" : typed ? code.text(typed.replace(/\n$/, "")) : "true");
    typed = "";
  }
  return answers.length > 0 ? [`${code.call("answerDialogs", code.page, ...answers)};`] : [];
}

function stepLines(shot: Shot, earlier: Shot[], code: Code, locators: Locators): string[] {
  const { step, before, after, element } = shot;
  if (step.seek?.selector) {
    const { contains } = step.seek;
    const seek = { ...step.seek, contains: contains && locators.withVariables(contains) };
    return selectorLines({ ...step, seek }, code);
  }
  const finder: Finder = {
    aim(aim: Aim) {
      if ("at" in aim) return aim.at;
      const hit = (isPress(step) && element) || (before && elementFor(aim, before, locators));
      if (hit && before) return hit.text ? locators.of(hit, before) : touchPoint(hit);
      return locators.showing("text" in aim ? aim.text : aim.ref, undefined);
    },
    label: (label) => locators.showing(label, after),
  };
  if (isCheck(step)) {
    if (!expectsAbsence(step)) return [locators.check(step, after ?? before, false)];
    const words = locators.recorded(step.label);
    const {
      covered = [],
      offscreen = [],
      ...now
    } = after ?? before ?? { size: { w: 0, h: 0 }, elements: [] };
    if (shows({ ...now, elements: [...covered, ...offscreen] }, words))
      return code.gap(
        `${stepText(step.type, step.label)}: it was only covered or scrolled away, which is visible to Playwright.`,
      );
    const screens = [...earlier, shot].flatMap((one) => [one.before ?? [], one.after ?? []].flat());
    return [
      locators.check(
        step,
        screens.findLast((screen) => shows(screen, words)),
        true,
      ),
    ];
  }
  if (step.type === "type" && element?.text && before)
    return [`await ${locators.of(element, before)}.pressSequentially(${code.text(opened(step.text))});`];
  if (step.type === "measure")
    return measureLines(
      step,
      stepLines({ ...shot, step: step.action }, earlier, code, locators),
      code,
      untilVisible(finder.label(step.label, step)),
    );
  return pageLines(step, code, finder);
}

function elementFor(aim: Aim, screen: Screen, locators: Locators): ScreenElement | undefined {
  if (!("text" in aim)) return undefined;
  const near = aim.near && locators.recorded(aim.near);
  const finding = findLabel(screen, { ...aim, text: locators.recorded(aim.text), near });
  return finding.kind === "found" ? finding.element : undefined;
}
