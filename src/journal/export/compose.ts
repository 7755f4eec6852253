import { pointText } from "../../model/describe.js";
import { touchPoint, type Screen } from "../../model/screen.js";
import { holdsSecret } from "../../model/secret.js";
import { isCheck, startsAfresh, type Step, type Press } from "../../model/step.js";
import { fold, quote } from "../../model/text.js";
import { isSamePlace } from "../../screen/changes.js";
import { showsClock } from "../../screen/clocks.js";
import { labelFor, shows } from "../../screen/find.js";
import { focusName, isPartOfDesktop, sendsKeys, staysInApp } from "../../screen/windows.js";
import type { Recorded } from "../compile.js";
import { sharing } from "../sharing.js";
import type { IsHovered } from "./hover.js";
import {
  appeared,
  finalChecks,
  leftFields,
  passesOn,
  screenChecks,
  vanished,
  type Clues,
} from "./landmarks.js";
import { dropped, fingerOf, isScroll, type Dropped, type Scene } from "./prune.js";

export interface Remarks {
  drop(dropped: Dropped): void;
  note(text: string): void;
}

/** Turns what was done into what a person would write, with waits between the steps and checks at both ends. */
export function compose(
  pruned: Scene[],
  values: string[],
  isHovered: IsHovered,
  remarks: Remarks,
): Recorded[] {
  const scenes = joinScrolls(pruned, remarks);
  const echoes = [...values];
  const chosen: string[] = [];
  const steps: Recorded[] = [];
  const windows = windowsIn(scenes);
  const share = sharing();
  const lastAction = scenes.findLastIndex(
    ({ move }) =>
      !isCheck(move.fact.step) && !["target", "remember", "screenshot"].includes(move.fact.step.type),
  );
  for (const [index, scene] of scenes.entries()) {
    const { before, after, move } = scene;
    const next = scenes[index + 1];
    if (move.fact.step.type === "type" && move.fact.typed?.trim()) echoes.push(move.fact.typed.trim());
    if (move.fact.element?.role === "row") chosen.push(move.fact.element.text);
    const clues = { echoes: echoes.slice(-20), chosen, nextLabel: next?.move.fact.element?.text, isHovered };
    const step = stepFor(scene, clues, windows, remarks);
    if (!step) continue;
    const seen = {
      target: move.fact.target,
      before: before && move.fact.before,
      after: after && move.settled,
    };
    const unrecorded = (checks: Step[]) => checks.map((check) => ({ step: share(check) }));
    const isFirst = steps.length === 0;
    // Next time another window is in front, such as the terminal that starts the skill.
    const window = before && !startsAfresh(step) ? before.window : undefined;
    const last = steps.at(-1)?.step;
    // Keys do not follow an action into another app by themselves.
    const isUnannounced = last
      ? sendsKeys(step) && staysInApp(last) && scenes[index - 1]?.before?.window?.pid !== window?.pid
      : before && isPartOfDesktop(before);
    if (before && window && window.id !== 0 && (!window.focused || isUnannounced))
      steps.push({ step: { type: "focus", name: focusName(before, windows) } });
    if (isFirst && before && !startsAfresh(step) && !isCheck(step)) {
      const opening = screenChecks(before, { echoes: [], nextLabel: move.fact.element?.text, isHovered });
      steps.push(
        ...opening.map((check) => ({ step: check, opens: true, fact: { ...seen, after: undefined } })),
      );
    }
    steps.push({
      step: share(step),
      fact: {
        target: seen.target,
        before: seen.before,
        after: seen.after,
        element: move.fact.element,
        via: (move.fact.via ?? []).concat(move.fact.after ?? []),
      },
    });
    const checksItself = isCheck(step) || step.type === "measure" || step.type === "set_network";
    if (!after || checksItself || (next && isCheck(next.move.fact.step))) continue;
    // Where a fresh start leads does not depend on what was there, which may be something else next time.
    const from = startsAfresh(step) ? undefined : before;
    if (index === lastAction) {
      const justTyped = step.type === "type" ? move.fact.typed?.trim() : undefined;
      const start = isScroll(scene) ? undefined : from;
      const checks = finalChecks(start, after, clues, justTyped);
      steps.push(...unrecorded(checks));
      if (start && !holdsSecret(justTyped ?? "") && checks.every((check) => passesOn(start, check)))
        remarks.note(
          `seq ${move.seq}: no check shows that the last step worked, so the skill passes even if it does nothing. Add a Verify step.`,
        );
    } else if (step.type !== "type" && step.type !== "scroll_to" && step.type !== "reset_app") {
      steps.push(...unrecorded(waitAfter(from, after, clues)));
    }
  }
  return steps;
}

/** One screen of each window, which is enough to tell whether an app has several. */
function windowsIn(scenes: Scene[]): Screen[] {
  const windows = new Map<string, Screen>();
  for (const { before, after } of scenes) {
    for (const screen of [before, after])
      if (screen && screen.dialog === undefined) windows.set(`${screen.window?.id} ${screen.app}`, screen);
  }
  return [...windows.values()];
}

function waitAfter(before: Screen | undefined, after: Screen, clues: Clues): Step[] {
  const onlyKeyboard = after.elements.some(({ state }) => state?.includes("focused")) && !!after.covered;
  const [taken] = before ? leftFields(before, after, clues) : [];
  if (
    before &&
    taken === undefined &&
    onlyKeyboard &&
    isSamePlace(before, after) &&
    after.dialog === undefined
  )
    return [];
  const [label] = appeared(before, after, clues);
  if (label !== undefined) return [{ type: "wait_for", label }];
  if (taken !== undefined) return [{ type: "wait_for", label: taken, outsideFields: true }];
  const [gone] = before ? vanished(before, after, clues) : [];
  return gone === undefined ? [] : [{ type: "wait_for", label: gone, gone: true }];
}

/** Several scrolls one way are one search. */
function joinScrolls(scenes: Scene[], remarks: Remarks): Scene[] {
  const joined: Scene[] = [];
  for (const scene of scenes) {
    const last = joined.at(-1);
    const isSearch = ({ move }: Scene) => move.fact.step.type === "scroll_to" && move.status === "passed";
    if (
      last &&
      isScroll(last) &&
      !isSearch(last) &&
      isScroll(scene) &&
      directionOf(last) === directionOf(scene)
    ) {
      remarks.drop(dropped(last.move, "joined with the scroll after it"));
      const actions = last.move.fact.actions + scene.move.fact.actions;
      const move = { ...scene.move, fact: { ...scene.move.fact, actions, before: last.move.fact.before } };
      joined[joined.length - 1] = { move, before: last.before, after: scene.after };
    } else {
      joined.push(scene);
    }
  }
  return joined;
}

function directionOf({ move }: Scene) {
  const { step } = move.fact;
  if (step.type === "swipe" || step.type === "wheel") return fingerOf(step);
  return step.type === "scroll_to" ? step.direction : "up";
}

function stepFor(scene: Scene, clues: Clues, windows: Screen[], remarks: Remarks): Step | undefined {
  const { fact, seq, status } = scene.move;
  const { guard, ...step } = fact.step;
  const { typed = "" } = fact;
  if (isScroll(scene) && (step.type !== "scroll_to" || status === "failed")) {
    const search = searchFor(scene, clues);
    if (search || step.type === "scroll_to") return search ?? { type: "swipe", path: directionOf(scene) };
  }
  switch (step.type) {
    case "tap":
    case "double_tap":
    case "long_press":
    case "click":
    case "hover":
      return tapFor(scene, step, remarks);
    case "wheel": {
      const over =
        step.over && "ref" in step.over
          ? tapFor(scene, { type: "hover", aim: step.over }, remarks)
          : undefined;
      return over && "aim" in over ? { ...step, over: over.aim } : step;
    }
    case "focus":
      // A window's id is of one run.
      return /^\d+$/.test(step.name) && scene.after
        ? { ...step, name: focusName(scene.after, windows) }
        : step;
    case "touch":
    case "drag":
    case "hold_keys":
    case "pinch":
    case "rotate":
      if (/"(at|from)":\{"x"/.test(JSON.stringify(step)))
        remarks.note(`seq ${seq}: the ${step.type} keeps its points, and needs the same window size.`);
      return step;
    case "type":
      return { type: "type", text: typed, ...(step.paste && { paste: true }) };
    case "open_url":
      return typeof step.url === "string" ? step : { type: "open_url", url: typed };
    case "press_key":
      if (typeof step.key === "string") return step;
      if (!holdsSecret(typed)) return { ...step, key: typed };
      remarks.note(
        `seq ${seq}: a key pressed in a password field cannot be written. Add a Type step with a variable there.`,
      );
      return undefined;
    default:
      return step;
  }
}

function searchFor(scene: Scene, clues: Clues): Step | undefined {
  const { before, after, move } = scene;
  if (!before || !after) return undefined;
  const { nextLabel } = clues;
  const wanted =
    nextLabel !== undefined && !shows(before, nextLabel) && !showsClock(nextLabel) && !holdsSecret(nextLabel)
      ? nextLabel
      : undefined;
  const label = wanted ?? appeared(before, after, { echoes: [], isHovered: clues.isHovered }).at(-1);
  if (label === undefined) return undefined;
  // A swipe may carry further than one scroll does.
  const maxScrolls = move.fact.actions > 5 ? move.fact.actions * 2 : undefined;
  return { type: "scroll_to", label, direction: directionOf(scene), maxScrolls };
}

function tapFor({ move, before, after }: Scene, step: Press, remarks: Remarks): Step | undefined {
  const { element } = move.fact;
  const opensApp = before?.app === undefined && before?.url === undefined && after?.app !== undefined;
  if (step.type === "tap" && opensApp && element && after.app && fold(element.text) === fold(after.app))
    return { type: "launch", name: after.app };
  // Where a slider or a picture is touched matters, and a label would lose that.
  const placeMatters = "at" in step.aim && (element?.role === "slider" || element?.role === "image");
  const label = before && element && !placeMatters ? labelFor(before, element) : undefined;
  if (label) {
    if (showsClock(label.text))
      remarks.note(
        `seq ${move.seq}: the label ${quote(label.text)} holds a time or date, which may differ next time.`,
      );
    return { ...step, aim: label };
  }
  const aim = "ref" in step.aim && before?.window && element ? { at: touchPoint(element) } : step.aim;
  if ("ref" in aim) {
    remarks.note(
      `seq ${move.seq}: the tap on ${quote(move.label)} cannot be written, because no label names it alone.`,
    );
    return undefined;
  }
  if ("at" in aim) {
    remarks.note(
      `seq ${move.seq}: no label names what is at ${pointText(aim.at)}, so that tap keeps its point and needs the same window size.`,
    );
  }
  return { ...step, aim };
}
