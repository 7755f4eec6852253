import type { Recorded } from "../../../journal/compile.js";
import type { Screens } from "../../../journal/reader.js";
import { swipeDirection } from "../../../model/describe.js";
import { InputError } from "../../../model/errors.js";
import type { Screen, ScreenElement } from "../../../model/screen.js";
import type { Aim, Label, Step } from "../../../model/step.js";
import { writeVerb } from "../../../skills/write-verb.js";

/** A step, with what was seen of it. */
export interface Beat {
  step: Step;
  before?: Screen;
  after?: Screen;
  element?: ScreenElement;
}

export function beatsOf(recorded: Recorded[], screens: Screens | undefined): Beat[] {
  const screen = (id: string | undefined) => (id === undefined ? undefined : screens?.screen(id));
  return recorded.map(({ step, fact }) => ({
    step,
    element: fact?.element,
    before: screen(fact?.before),
    after: screen(fact?.after),
  }));
}

/** One step of a scenario file. */
export type Line = [verb: string, value: unknown];

/** The value of its first key alone, where it has no other. */
export function line(verb: string, fields: Record<string, unknown>): Line {
  const [first, ...others] = Object.values(fields).filter((value) => value !== undefined);
  return [verb, others.length === 0 ? first : fields];
}

export function labelOf(aim: Aim): Label {
  if ("text" in aim) return aim;
  throw new InputError("it touches a point that no label names");
}

const ACTION_VERBS = /^(tap|type|press_key|swipe|open_url)$/;

/** A step in the words of a scenario. Throws `InputError` with the reason why it has none. */
export function plainLine(step: Step): Line {
  switch (step.type) {
    case "tap":
    case "long_press": {
      const { text: label, role, near, index } = labelOf(step.aim);
      const duration_ms = step.type === "long_press" ? step.durationMs : undefined;
      return line(step.type, { label, role, near, index, duration_ms });
    }
    case "drag":
      return ["drag", { from: labelOf(step.from).text, to: labelOf(step.to).text }];
    case "type":
      return ["type", step.text];
    case "press_key": {
      const modifiers = step.modifiers.length > 0 ? step.modifiers : undefined;
      return line("press_key", { key: step.key, modifiers });
    }
    case "swipe":
      return ["swipe", typeof step.path === "string" ? step.path : swipeDirection(step.path)];
    case "scroll_to": {
      const direction = step.direction === "up" ? undefined : step.direction;
      return line("scroll_to", { label: step.label, direction, max_scrolls: step.maxScrolls });
    }
    case "wait_for":
      return line("wait_for", { label: step.label, gone: step.gone, timeout_s: step.timeoutSeconds });
    case "assert_visible":
      return line("assert_visible", { label: step.label, state: step.state });
    case "screenshot":
      return ["screenshot", step.name ?? "screen"];
    case "measure": {
      const [verb, value] = plainLine(step.action);
      if (!ACTION_VERBS.test(verb) || typeof value !== "string") break;
      return [
        "measure",
        { name: step.name, action: `${verb}:${value}`, until: step.label, max_seconds: step.maxSeconds },
      ];
    }
    case "scene": {
      const { frames: max_frames, tokens: max_tokens, seconds: max_seconds } = step.budget;
      return ["scene", { skill: step.skill, budget: { max_frames, max_tokens, max_seconds } }];
    }
    case "target":
      throw new InputError("it goes from one target to another");
    case "prose":
    case "condition":
    case "repeat":
      break;
    default: {
      const [verb, value] = writeVerb(step);
      return [verb, value === true ? undefined : value];
    }
  }
  throw new InputError(`a scenario cannot hold its ${step.type} step`);
}

export function plainLines({ step }: Beat): Line[] {
  const times = step.type === "press_key" ? (step.times ?? 1) : 1;
  return Array.from({ length: times }, () => plainLine(step));
}

/** A scenario's swipe goes its own distance, after which the second of several alike would be another. */
export function checkCounting(beats: Beat[]): void {
  const isCounted = ({ step }: Beat, at: number) => {
    const last = beats[at - 1]?.step;
    const isAfterStride = last?.type === "swipe" && typeof last.path !== "string";
    return isAfterStride && "aim" in step && "text" in step.aim && step.aim.index !== undefined;
  };
  if (beats.some(isCounted)) throw new InputError("it taps one of several alike by how far it has scrolled");
}
