import type { StepNode } from "../model/blocks.js";
import { stepLabel } from "../model/describe.js";
import { sameJson } from "../model/json.js";
import type { Step, StepOf } from "../model/step.js";
import { chordText } from "./keys.js";
import { fingerFor, parseBlockHead, parsePhrase } from "./phrases.js";
import { writeBlock } from "./write-block.js";
import { jsonLine, writeVerb } from "./write-verb.js";

/** Without characters that would break the line, or that reading the file would change. */
const fitsLine = (phrase: string) =>
  !/[\p{Cc}\u2028\u2029\ufeff]/u.test(phrase) && phrase === phrase.normalize("NFC");

/** A step as a line of a skill: a phrase where that reads back as the same step, else `verb: value`. */
export function writePhrase(step: Step): string {
  const phrase = phraseFor(step);
  if (phrase && fitsLine(phrase) && readsBackAs(phrase, step)) return phrase;
  const [verb, value] = writeVerb(step);
  return `${verb}: ${jsonLine(value)}`;
}

function readsBackAs(phrase: string, { guard, ...step }: Step): boolean {
  try {
    return sameJson(parsePhrase(phrase), [step]);
  } catch {
    return false;
  }
}

function phraseFor(step: Step): string | undefined {
  const optional = (part: string | number | undefined, words: string) => (part === undefined ? "" : words);
  switch (step.type) {
    case "tap": {
      if (!("text" in step.aim)) return undefined;
      const { text, role, near, index } = step.aim;
      return `Tap "${text}"${optional(role, ` ${role}`)}${optional(near, ` near "${near}"`)}${optional(index, ` #${index}`)}`;
    }
    case "click":
      return "text" in step.aim ? `Right-click "${step.aim.text}"` : undefined;
    case "hover":
      return "text" in step.aim ? `Hover over "${step.aim.text}"` : undefined;
    case "focus":
      return `Focus the window "${step.name}"`;
    case "type":
      return typeof step.text === "string" ? `Type "${step.text}"` : undefined;
    case "press_key":
      return typeof step.key === "string"
        ? `Press **${chordText({ key: step.key, modifiers: step.modifiers })}**`
        : undefined;
    case "scroll_to": {
      const side = step.direction === "up" ? "" : `${fingerFor[step.direction]} `;
      return `Scroll ${side}until "${step.label}" is visible${optional(step.maxScrolls, ` (max ${step.maxScrolls})`)}`;
    }
    case "launch":
      return `Launch **${step.name}**`;
    case "reset_app":
      return `Force-quit **${step.name}**`;
    case "open_url":
      return typeof step.url === "string" ? `Open URL: ${step.url}` : undefined;
    case "back":
      return "Press Back";
    case "home":
      return "Press Home";
    case "shake":
      return "Shake the device";
    case "spotlight":
      return "Open Spotlight";
    case "app_switcher":
      return "Open the App Switcher";
    case "set_network": {
      const radio = { a: "Airplane Mode", w: "Wi-Fi" }[step.mode.charAt(0)] ?? "Cellular";
      return `Turn ${step.mode.endsWith("_on") ? "on" : "off"} ${radio}`;
    }
    case "measure": {
      const { name, action, label, maxSeconds } = step;
      return `Measure (${name}): ${action.type} "${stepLabel({ step: action })}" and wait for "${label}"${optional(maxSeconds, ` (max ${maxSeconds}s)`)}`;
    }
    case "wait_for":
      return `Wait for "${step.label}" to ${step.gone ? "disappear" : "appear"}${step.outsideFields ? " outside fields" : ""}${optional(step.timeoutSeconds, ` (max ${step.timeoutSeconds}s)`)}`;
    case "assert_visible":
      return `Verify "${step.label}" is ${step.state ?? "visible"}${step.outsideFields ? " outside fields" : ""}`;
    case "assert_not_visible":
      return `Verify "${step.label}" is NOT visible`;
    case "screenshot":
      return `Screenshot: "${step.name}"`;
    case "remember":
      return `Remember: ${step.text}`;
    case "prose":
      return step.verb === undefined ? step.text : undefined;
    case "clear_field":
      return "Clear the field";
    case "target":
      return `Switch to target "${step.name}"`;
    default:
      return undefined;
  }
}

/** The line that opens a block, unless no phrase can hold its label. */
export function writeBlockHead(step: StepOf<"condition" | "repeat">): string | undefined {
  const head = headFor(step);
  return fitsLine(head) && parseBlockHead(head)?.label === step.label ? head : undefined;
}

/** A block with all its steps, as `verb: value`. */
export function writeWholeBlock(node: StepNode): string {
  const [verb, value] = verbOf(node);
  return `${verb}: ${jsonLine(value)}`;
}

function verbOf(node: StepNode): [verb: string, value: unknown] {
  const block = writeBlock(node);
  if (!block) return writeVerb(node.step);
  const value = { ...block.fields };
  for (const [key, nodes] of block.lists)
    value[key] = nodes.map((inner) => Object.fromEntries([verbOf(inner)]));
  return [node.step.type, value];
}

function headFor(step: StepOf<"condition" | "repeat">): string {
  if (step.type === "condition") return `If "${step.label}" is ${step.negated ? "NOT " : ""}visible:`;
  if (step.label === undefined) return `Repeat ${step.max} times:`;
  return `Repeat ${step.negated ? "until" : "while"} "${step.label}" is visible (max ${step.max}):`;
}
