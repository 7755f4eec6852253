import { parse } from "yaml";
import { stepLabel } from "../model/describe.js";
import { InputError } from "../model/errors.js";
import { sameJson } from "../model/json.js";
import { roleSchema } from "../model/screen.js";
import type { Step } from "../model/step.js";
import { chordText } from "./keys.js";
import { readVerb } from "./verbs.js";
import { writeVerb } from "./write-verb.js";

const QUOTED = '["“](.+)["”]';
const QUOTED_LAZILY = '["“](.+?)["”]';
const BOLD = "\\*\\*(.+)\\*\\*";
const ROLE = `(?: (${roleSchema.options.join("|")}))?`;
const WITHIN = "(?: \\(max ([\\d.]+) ?s\\))?";

/** A reader names the side that the content lies on; a step, the way that the finger moves. */
const fingerFor: Record<string, string> = { down: "up", up: "down", right: "left", left: "right" };

type Groups = (string | undefined)[];
type Phrase = [pattern: string, verb: string, value?: (groups: Groups) => unknown];

const phrases: Phrase[] = [
  [
    `Tap ${QUOTED_LAZILY}${ROLE}(?: near ${QUOTED})?(?: #(\\d+))?`,
    "tap",
    ([text, role, near, index]) => ({ text, role: role?.toLowerCase(), near, index }),
  ],
  [`Type ${QUOTED}`, "type"],
  [`Launch ${BOLD}`, "launch"],
  [`Force-quit ${BOLD}`, "reset_app"],
  ["Open URL: (.+)", "open_url"],
  ["Press (?:\\*\\*)?Home(?:\\*\\*)?", "home"],
  ["(?:Press|Go) (?:\\*\\*)?Back(?:\\*\\*)?", "back"],
  [`Press ${BOLD}`, "press_key"],
  ["Swipe (up|down|left|right)", "swipe"],
  [
    `Scroll (?:(up|down|left|right) )?until ${QUOTED} is visible(?: \\(max (\\d+)\\))?`,
    "scroll_to",
    ([side = "down", label, max]) => ({ label, direction: fingerFor[side.toLowerCase()], max }),
  ],
  [
    `Wait for ${QUOTED} to (dis)?appear${WITHIN}`,
    "wait_for",
    ([label, gone, timeout]) => ({ label, gone: gone !== undefined, timeout }),
  ],
  [`Verify ${QUOTED} is not visible`, "assert_not_visible"],
  [`Verify ${QUOTED} is visible`, "assert_visible"],
  [
    `Verify ${QUOTED} is (checked|unchecked|selected)`,
    "assert_visible",
    ([label, state]) => ({ label, state: state?.toLowerCase() }),
  ],
  ["Shake the device", "shake"],
  ["Open Spotlight", "spotlight"],
  ["Open the App Switcher", "app_switcher"],
  [
    "Turn (on|off) (Airplane|Wi-?Fi|Cellular)(?: Mode| Data)?",
    "set_network",
    ([state, radio = ""]) => `${radio.replace("-", "")}_${state}`.toLowerCase(),
  ],
  ["Set network: (\\w+)", "set_network"],
  [
    `Measure \\((.+?)\\): (\\w+) ${QUOTED_LAZILY} and wait for ${QUOTED}${WITHIN}`,
    "measure",
    ([name, verb = "", value, until, max]) => ({ [verb.toLowerCase()]: value, name, until, max }),
  ],
  [`Screenshot: ${QUOTED}`, "screenshot"],
  [`Switch to target ${QUOTED}`, "switch_target"],
];

const matchers = phrases.map(([pattern, verb, value]) => ({
  regex: new RegExp(`^${pattern.replace(/ (?!\?)/g, "\\s+")}\\.?$`, "i"),
  verb,
  value: value ?? (([first]: Groups) => first),
}));

/** Two instructions on one line, as in: Type "a" and tap "Go". Taking it for one text would type it all. */
const secondInstruction = /["”],? (and|then|into|in) .*["“]/i;

/** One line of a skill as a step. What fits no phrase is `prose`, which only a model could follow. */
export function parsePhrase(line: string): Step {
  const text = line.trim();
  for (const { regex, verb, value } of matchers) {
    const match = regex.exec(text);
    if (match && (verb === "measure" || !secondInstruction.test(text)))
      return readVerb(verb, value(match.slice(1)));
  }
  const [, verb, source] = /^([a-z_]+)(?::\s*(.*))?$/.exec(text) ?? [];
  return verb === undefined ? { type: "prose", text } : readVerb(verb, yamlValue(verb, source ?? ""));
}

function yamlValue(verb: string, source: string): unknown {
  try {
    // The failsafe schema keeps `On` and `0123` as text.
    return parse(source, { schema: "failsafe", logLevel: "error" });
  } catch {
    throw new InputError(`The value of ${verb} is not valid YAML. Put it in double quotes.`);
  }
}

/** Characters that would break the line, or that reading the file would change. */
const unwritable = /[\p{Cc}\u2028\u2029\ufeff]/u;

/** A step as a line of a skill: a phrase where that reads back as the same step, else `verb: value`. */
export function writePhrase(step: Step): string {
  const phrase = phraseFor(step);
  if (phrase && !unwritable.test(phrase) && phrase === phrase.normalize("NFC") && readsBackAs(phrase, step))
    return phrase;
  const [verb, value] = writeVerb(step);
  const json = JSON.stringify(value);
  const risky = json === json.normalize("NFC") ? /[\u007f-\u009f\u2028\u2029\ufeff]/g : /[\u007f-\uffff]/g;
  return `${verb}: ${json.replace(risky, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}`;
}

function readsBackAs(phrase: string, { guard, ...step }: Step): boolean {
  try {
    return sameJson(parsePhrase(phrase), step);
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
      return `Wait for "${step.label}" to ${step.gone ? "disappear" : "appear"}${optional(step.timeoutSeconds, ` (max ${step.timeoutSeconds}s)`)}`;
    case "assert_visible":
      return `Verify "${step.label}" is ${step.state ?? "visible"}`;
    case "assert_not_visible":
      return `Verify "${step.label}" is NOT visible`;
    case "screenshot":
      return `Screenshot: "${step.name}"`;
    case "target":
      return `Switch to target "${step.name}"`;
    default:
      return undefined;
  }
}
