import { quote } from "../../model/text.js";
import type { Entry, Problems } from "./document.js";
import { readChoice, readPhrase, unquote } from "./phrase.js";
import { styles, type Change, type Condition, type Icon, type SimElement } from "./sim-app.js";

const NAME = String.raw`#?([\p{L}\p{N}_-]+)`;
const CONDITION = new RegExp(
  String.raw`^(not\s+)?${NAME}(?:\s*=\s*(.*)|\s+(is\s+email)|\s+min\s+(\d+))?$`,
  "u",
);
const ASSIGNMENT = new RegExp(String.raw`^${NAME}\s*=\s*(.*)$`, "u");
const ADDITION = new RegExp(String.raw`^${NAME}(?:\s+(.*))?$`, "u");

/** Applies a bullet that follows an element to it. Returns false if the key is not an option. */
export function applyOption(element: SimElement, entry: Entry, problems: Problems): boolean {
  switch (entry.key) {
    case "subtitle":
      element.subtitle = unquote(entry.value);
      break;
    case "icon":
      element.icon = readIcon(entry.value);
      break;
    case "style":
      element.style = readChoice(entry, styles, problems);
      break;
    case "button":
      element.accessory = readPhrase(entry, false, problems);
      break;
    case "return":
      element.submits = unquote(entry.value);
      break;
    case "when":
      element.when.push(readCondition(entry, problems));
      break;
    case "requires": {
      const [, value = entry.value, message] = /^(.*?)(?<!\s)\s+else\s+(.*)$/s.exec(entry.value) ?? [];
      const condition = readCondition({ ...entry, value }, problems);
      element.requires.push({ condition, message: message && unquote(message) });
      break;
    }
    case "after":
      element.delayMs = readDelay(entry, problems);
      break;
    case "set":
      element.changes.push(readAssignment(entry, problems));
      break;
    case "add":
      element.changes.push(readAddition(entry, problems));
      break;
    case "clear":
      for (const id of entry.value.match(/[^\s,#]+/g) ?? []) element.changes.push({ kind: "clear", id });
      break;
    default:
      return false;
  }
  return true;
}

export function readIcon(text: string): Icon {
  const [glyph = "", colour] = unquote(text).split(/\s+/);
  return { glyph, colour };
}

function readCondition({ value, line }: Entry, problems: Problems): Condition {
  const [, not, id, text, email, length] = CONDITION.exec(value) ?? [];
  if (id === undefined) {
    problems.fail(
      line,
      `${quote(value)} is not a condition. Write "name", "not name", "name = text", "name is email" or "name min 4".`,
    );
  }
  const subject = { id, negated: not !== undefined };
  if (text !== undefined) return { ...subject, test: "equals", text: unquote(text) };
  if (length !== undefined) return { ...subject, test: "min", length: Number(length) };
  return { ...subject, test: email ? "email" : "set" };
}

function readDelay({ value, line }: Entry, problems: Problems): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)\s*(ms|s)?$/i.exec(value) ?? [];
  if (amount === undefined)
    problems.fail(line, `${quote(value)} is not a delay. Write it like 400 ms or 2 s.`);
  return Math.round(Number(amount) * (unit?.toLowerCase() === "s" ? 1000 : 1));
}

function readAssignment({ value, line }: Entry, problems: Problems): Change {
  const [, id, text = ""] = ASSIGNMENT.exec(value) ?? [];
  if (id === undefined)
    problems.fail(line, `Cannot set ${quote(value)}. Write it like: set: size = "Large".`);
  return { kind: "set", id, text: unquote(text) };
}

function readAddition(entry: Entry, problems: Problems): Change {
  const [, id, rest = ""] = ADDITION.exec(entry.value) ?? [];
  const { label, value } = readPhrase({ ...entry, value: rest }, true, problems);
  const amount = value === undefined ? undefined : Number(value);
  if (id === undefined || !Number.isFinite(amount ?? 0)) {
    problems.fail(entry.line, `Cannot add ${quote(entry.value)}. Write it like: add: cart "Mug" = 12.50.`);
  }
  return { kind: "add", id, text: label, amount };
}
