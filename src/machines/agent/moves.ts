import type { Answer } from "../../model/ask.js";
import { choiceSchema, type Choice } from "../../model/goal.js";
import type { Box, Point } from "../../model/screen.js";
import type { Step } from "../../model/step.js";
import { clip, fold, quote } from "../../model/text.js";
import { focusedField } from "../../screen/find.js";
import { isCharacter, parseChord } from "../../skills/keys.js";
import { fingerFor } from "../../skills/phrases.js";
import { aimAt, mayTakeSecret, unusable } from "./aims.js";
import { proofMove } from "./proof.js";
import { viewIn, type Move, type Pursuit } from "./pursuit.js";
import { offered } from "./questions.js";
import { typingMove } from "./typing.js";

/** In points, around an element that is to be looked at. */
const MARGIN = 24;

/** What a model's answer comes to. Nothing that it says is done unless it fits here. */
export function moveFor(answer: Answer, pursuit: Pursuit): Move {
  const choice = choiceSchema.safeParse(answer.value).data;
  if (!choice || !offered(pursuit).includes(choice.do))
    return { kind: "unusable", what: "reply", why: answer.problem ?? "It names no action that is offered." };
  const { screen } = viewIn(pursuit);
  const on = choice.on.trim();
  const what = on ? `${choice.do} ${quote(on, 60)}` : choice.do;
  const steps = (...list: Step[]): Move => ({ kind: "steps", what, steps: list });
  switch (choice.do) {
    case "tap":
    case "double_tap":
    case "long_press": {
      const aimed = aimAt(on, pursuit);
      if (typeof aimed === "string") return unusable(what, aimed);
      return {
        kind: "steps",
        what: `${choice.do} ${aimed.name}`,
        steps: [{ type: choice.do, aim: aimed.aim }],
      };
    }
    case "type":
      return typingMove(choice, pursuit);
    case "key": {
      const chord = parseChord(on);
      if (!chord) return unusable(what, "There is no such key.");
      const spells = isCharacter(chord.key) && chord.modifiers.every((modifier) => modifier === "shift");
      const isSecret = mayTakeSecret(focusedField(screen) ?? viewIn(pursuit).focus);
      return spells && isSecret
        ? unusable(what, "Use type in this field.")
        : steps({ type: "press_key", ...chord });
    }
    case "scroll":
      return scrollMove(choice, what);
    case "back":
    case "home":
      return { kind: "steps", what: choice.do, steps: [{ type: choice.do }] };
    case "launch":
      return on ? steps({ type: "launch", name: on }) : unusable(what, "Name the app in on.");
    case "open": {
      const why = whyNotOpened(on, pursuit);
      return why ? { kind: "forbidden", what, why } : steps({ type: "open_url", url: on });
    }
    case "skill":
      return pursuit.advice?.skills.some(({ name }) => name === on)
        ? { kind: "skill", what, name: on }
        : unusable(what, "That skill is not listed.");
    case "go":
      return on ? { kind: "go", what, screen: on } : unusable(what, "Name the screen in on.");
    case "wait":
      return { kind: "wait", what: "wait" };
    case "look":
      return { kind: "look", what: "look", region: regionOf(on, pursuit) };
    case "done":
      return proofMove(choice, pursuit);
    case "fail":
      return { kind: "fail", what: "fail", why: clip(choice.text || on || "It gave no reason.", 500) };
  }
}

function scrollMove({ on, text }: Choice, what: string): Move {
  const finger = fingerFor[on.trim().toLowerCase() || "down"];
  const direction = (["up", "down", "left", "right"] as const).find((way) => way === finger);
  if (!direction) return unusable(what, "Give down, up, left or right in on.");
  if (!text?.trim()) return { kind: "steps", what, steps: [{ type: "swipe", path: direction }] };
  return {
    kind: "steps",
    what: `${what} to ${quote(text, 60)}`,
    steps: [{ type: "scroll_to", label: text, direction }],
  };
}

/** An address can carry off whatever the model has read, so a screen must not be able to supply one. */
function whyNotOpened(address: string, { order, advice }: Pursuit): string | undefined {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    return "Only a whole http or https address is opened.";
  const bare = (host: string) => host.replace(/^www\./, "");
  const { host } = new URL(address);
  const named = (fold(order.goal).match(/[\p{L}\p{N}.:-]*[\p{L}\p{N}]/gu) ?? []).map(bare);
  if (host === advice?.site || named.includes(bare(host))) return undefined;
  return `${quote(host)} is neither the target's own site nor named in the goal, so it is not opened.`;
}

function regionOf(on: string, pursuit: Pursuit): Box {
  const { size } = viewIn(pursuit).screen;
  const aimed = aimAt(on, pursuit);
  const around = ({ x, y }: Point): Box => ({ x: x - 60, y: y - 60, w: 120, h: 120 });
  const box =
    typeof aimed === "string" ? undefined : "at" in aimed.aim ? around(aimed.aim.at) : aimed.element?.box;
  if (!box) return { x: 0, y: 0, ...size };
  return { x: box.x - MARGIN, y: box.y - MARGIN, w: box.w + MARGIN * 2, h: box.h + MARGIN * 2 };
}
