import { selectorKind } from "../../model/match.js";
import { hasState, touchPoint, type Screen, type ScreenElement } from "../../model/screen.js";
import { expectsAbsence, isCheck, isPress, type Aim, type Step, type StepOf } from "../../model/step.js";
import { elementAt, labelFor, sameBox, shows } from "../../screen/find.js";
import { dropped, type Dropped, type Scene } from "./prune.js";

export const ONLY_IN_SCENARIOS = "only a scenario can have this step";
export const NO_LABEL = "no label on the screen stands for its selector";

/** A scenario's swipe on a page is named as the wheel turns. */
const fingerFor = { up: "down", down: "up", left: "right", right: "left" } as const;

/**
 * A scenario's steps as those of a skill, which names an element by what it shows. With `keepsChecks`, the checks
 * and drags on a page keep their selectors.
 */
export function withoutSelectors(
  scenes: Scene[],
  keepsChecks: boolean | undefined,
  drop: (dropped: Dropped) => void,
): Scene[] {
  const seeks = (step: Step) => step.seek ?? (step.type === "measure" && step.action.seek);
  if (!scenes.some(({ move }) => seeks(move.fact.step))) return scenes;
  const screens = scenes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  return scenes.flatMap((played, index) => {
    const { step: own } = played.move.fact;
    if (!seeks(own) || played.move.status === "failed") return played;
    if (keepsChecks && own.seek?.selector && (isCheck(own) || own.type === "drag")) return played;
    const { before, move } = played;
    const element = onScreen(move.fact.element, before);
    const steps = plainSteps(
      own,
      { ...played, move: { ...move, fact: { ...move.fact, element } } },
      scenes[index - 1],
      screens,
    );
    if (steps.length === 0) drop(dropped(move, NO_LABEL));
    return steps.map((step, at): Scene => {
      const fact = { ...move.fact, step, element };
      if (at === steps.length - 1) return { ...played, move: { ...move, fact } };
      // What only prepares the last step starts and ends on the screen before it.
      const preparing = { ...fact, typed: undefined, after: fact.before };
      return { before, after: before, move: { ...move, fact: preparing, settled: fact.before } };
    });
  });
}

/** What a selector hit may be a wrapper, with another box than the screen's element there. */
function onScreen(hit: ScreenElement | undefined, screen: Screen | undefined): ScreenElement | undefined {
  if (!hit || !screen) return hit;
  const named = screen.elements.filter(({ text }) => text === hit.text);
  return (
    named.find((one) => sameBox(one, hit)) ??
    elementAt(screen, touchPoint(hit)) ??
    (named.length === 1 ? named[0] : hit)
  );
}

function aimAt(element: ScreenElement, screen: Screen | undefined): Aim {
  return (
    (screen && labelFor(screen, element)) ??
    (element.text ? { text: element.text } : { at: touchPoint(element) })
  );
}

function plainSteps(
  { seek, ...step }: Step,
  scene: Scene,
  previous: Scene | undefined,
  screens: Screen[],
): Step[] {
  const { before, after, move } = scene;
  const { element } = move.fact;
  const now = [after ?? before ?? []].flat();
  const isShown = (label: string, among = now) => among.some((screen) => shows(screen, label));
  // A bare label may also be the value of a data-test, which no screen shows.
  const isWords = (label: string, among = now) =>
    !seek?.selector || (selectorKind(label) === "label" && isShown(label, among));
  if (isPress(step))
    return element ? [{ ...step, aim: aimAt(element, before) }] : seek?.selector ? [] : [step];
  if (isCheck(step)) {
    const label = seek?.contains ?? step.label;
    if (!seek?.selector && seek?.contains === undefined) return [step];
    // A skill looks at the whole window, and at nothing beyond it.
    const holds = expectsAbsence(step)
      ? (seek.contains !== undefined || isWords(label, screens)) && !isShown(label)
      : isShown(label) && (seek.contains !== undefined || isWords(label));
    return holds ? [{ ...step, label }] : [];
  }
  switch (step.type) {
    case "type":
      return seek?.selector ? replacing(step, scene, previous) : [step];
    case "swipe":
      return [
        seek?.selector && typeof step.path === "string" ? { ...step, path: fingerFor[step.path] } : step,
      ];
    case "scroll_to":
      return isWords(step.label) ? [step] : [];
    case "drag":
      return [step.from, step.to].every((aim) => !("text" in aim) || isWords(aim.text, screens))
        ? [step]
        : [];
    case "measure": {
      const actions = plainSteps(step.action, scene, previous, screens);
      const action = actions.at(-1);
      return action && isPress(action) && isWords(step.label) ? [{ ...step, action }] : actions;
    }
    default:
      return [step];
  }
}

/** On a page, a scenario's text takes the place of what the field held. */
function replacing(step: StepOf<"type">, { before, move }: Scene, previous: Scene | undefined): Step[] {
  const { element, typed } = move.fact;
  if (!element) return [step];
  const touched = previous?.move.fact.step.type === "tap" ? previous.move.fact.element : undefined;
  const hasKeys = hasState(element, "focused") || (touched && sameBox(touched, element));
  return [
    ...(hasKeys ? [] : [{ type: "tap", aim: aimAt(element, before) } as const]),
    ...(element.value || hasState(element, "filled") ? [{ type: "clear_field" } as const] : []),
    ...(typed === "" ? [] : [step]),
  ];
}
