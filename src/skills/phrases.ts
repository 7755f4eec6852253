import { InputError } from "../model/errors.js";
import { DEEPEST_BLOCK } from "../model/limits.js";
import { roleSchema } from "../model/screen.js";
import type { Step, StepOf } from "../model/step.js";
import { suggestion } from "../model/suggest.js";
import { conditionOn, readSteps, repeatOn } from "./blocks.js";
import { BLOCKS_TOO_DEEP } from "./bounds.js";
import { inlineValue } from "./inline.js";
import { readVerb, verbs } from "./verbs.js";

const QUOTED = '["“](.+)["”]';
/** It ends where `next` first follows a quote. To try each later place too would take time by the square. */
const quotedBefore = (next: string) => `["“]((?:(?!["”]${next} ["“]).)+?)["”]`;
const BOLD = "\\*\\*(.+)\\*\\*";
const ROLES = roleSchema.options.join("|");
const OUTSIDE = "( outside fields)?";
const WITHIN = "(?: \\(max ([\\d.]+) ?s\\))?";

/** A reader names the side that the content lies on; a step, the way that the finger moves. */
export const fingerFor: Record<string, string> = { down: "up", up: "down", right: "left", left: "right" };

type Groups = (string | undefined)[];
type Phrase = [pattern: string, verb: string, value?: (groups: Groups) => unknown];

const phrases: Phrase[] = [
  [
    `Tap ${quotedBefore(`(?: (?:${ROLES}))?\\s+near`)}(?: (${ROLES}))?(?: near ${QUOTED})?(?: #(\\d+))?`,
    "tap",
    ([text, role, near, index]) => ({ text, role: role?.toLowerCase(), near, index }),
  ],
  [`Type ${QUOTED}`, "type"],
  [`Launch ${BOLD}`, "launch"],
  [`Launch ${QUOTED}`, "launch"],
  [`Force-quit ${BOLD}`, "reset_app"],
  ["Open URL: (.+)", "open_url"],
  ["Press (?:\\*\\*)?Home(?:\\*\\*)?", "home"],
  ["(?:Press|Go) (?:\\*\\*)?Back(?:\\*\\*)?", "back"],
  [`Press ${BOLD}`, "press_key"],
  ["Press (Return|Enter|Escape|Tab|Space|Delete)", "press_key"],
  ["Remember: (.+\\.|.+)", "remember"],
  ["Clear the field", "clear_field"],
  [`Double-tap ${QUOTED}`, "double_tap"],
  [`Long(?:-| )press ${QUOTED}`, "long_press"],
  [`Right-click ${QUOTED}`, "click", ([text]) => ({ text, button: "right" })],
  [`Hover over ${QUOTED}`, "hover"],
  [`Focus the window ${QUOTED}`, "focus"],
  [`Drag ${quotedBefore(" to")} to ${QUOTED}`, "drag", ([from, to]) => ({ from, to })],
  ["Swipe (up|down|left|right)", "swipe"],
  [
    `Scroll (?:(up|down|left|right) )?until ${QUOTED} is visible(?: \\(max (\\d+)\\))?`,
    "scroll_to",
    ([side = "down", label, max]) => ({ label, direction: fingerFor[side.toLowerCase()], max }),
  ],
  [
    `Wait for ${QUOTED} to (dis)?appear${OUTSIDE}${WITHIN}`,
    "wait_for",
    ([label, gone, outside, timeout]) => ({
      label,
      gone: gone !== undefined,
      outside_fields: !!outside,
      timeout,
    }),
  ],
  [`Verify ${QUOTED} is not visible`, "assert_not_visible"],
  [
    `Verify ${QUOTED} is visible${OUTSIDE}`,
    "assert_visible",
    ([label, outside]) => ({ label, outside_fields: !!outside }),
  ],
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
    `Measure \\((.{1,200}?)\\): (\\w+) ${quotedBefore(" and wait for")} and wait for ${QUOTED}${WITHIN}`,
    "measure",
    ([name, verb = "", value, until, max]) => ({ [verb.toLowerCase()]: value, name, until, max }),
  ],
  [`Screenshot:? ${QUOTED}`, "screenshot"],
  [`Switch to target ${QUOTED}`, "switch_target"],
];

/** A space stands for any run of blanks, and gives none of them back. */
const spaced = (source: string) => source.replace(/ (?!\?)/g, "\\s+(?!\\s)");

const matchers = phrases.map(([pattern, verb, value]) => ({
  regex: new RegExp(`^${spaced(pattern)}\\.?$`, "i"),
  verb,
  value: value ?? (([first]: Groups) => first),
}));

/** Two instructions on one line, as in: Type "a" and tap "Go". Taking it for one text would type it all. */
function holdsTwo(text: string): boolean {
  const joint = text.search(/["”],? (and|then|into|in) /i);
  return joint >= 0 && /["“]/.test(text.slice(joint + 1));
}

const pattern = (source: string) => new RegExp(`^${spaced(source)}\\s*[:,]?$`, "i");
const ifLine = pattern(`If ${QUOTED} is (not )?visible(?:,? then)?`);
const repeatLine = pattern(
  `Repeat (while|until) ${QUOTED} is (not )?visible(?:,? \\(?max:? (\\d+)(?: times)?\\)?)?`,
);
const timesLine = pattern("Repeat (\\d+) times?(?: \\(max (\\d+)\\))?");

/** The line that opens a block, as a block with no steps yet. */
export function parseBlockHead(line: string): StepOf<"condition" | "repeat"> | undefined {
  const [, label, not] = ifLine.exec(line) ?? [];
  if (label !== undefined) return conditionOn(label, !!not);
  const [, word, text, negation, max] = repeatLine.exec(line) ?? [];
  if (word !== undefined) return repeatOn(text, (word.toLowerCase() === "until") !== !!negation, Number(max));
  const [, times, most = times] = timesLine.exec(line) ?? [];
  return times === undefined ? undefined : repeatOn(undefined, false, Math.min(Number(times), Number(most)));
}

/**
 * One line of a skill as a step, or as a block on one line with its step. What fits no phrase is
 * `prose`, which only a model could follow.
 */
export function parsePhrase(line: string): Step[] {
  return phraseWithin(line, 0);
}

function phraseWithin(line: string, depth: number): Step[] {
  if (depth > DEEPEST_BLOCK) throw new InputError(BLOCKS_TOO_DEEP);
  const text = line.trim();
  if (text === "") throw new InputError("This step is empty. Write it, or remove it.");
  if (parseBlockHead(text)) throw new InputError("This opens a block, but no steps are indented under it.");
  for (const { regex, verb, value } of matchers) {
    const match = regex.exec(text);
    if (match && (verb === "measure" || verb === "remember" || !holdsTwo(text)))
      return [readVerb(verb, value(match.slice(1)))];
  }
  const [, word = "", source] = /^([a-z_]+)(?::\s*(?!\s)(.*))?$/i.exec(text) ?? [];
  const verb = word.toLowerCase();
  // A capital marks a sentence, unless the word is a verb of ours.
  if (word === "" || (word !== verb && !verbs.includes(verb))) return [{ type: "prose", text }];
  const placed = readSteps([{ [verb]: inlineValue(verb, source ?? "") }], (inner) =>
    phraseWithin(inner, depth + 1),
  );
  return placed.map(({ step }) => step);
}

/** " Did you mean …?" where a line's first word is nearly that of a phrase. */
export function phraseSuggestion(line: string): string {
  const starts = [
    "Tap",
    "Type",
    "Launch",
    "Press",
    "Swipe",
    "Scroll",
    "Wait",
    "Verify",
    "Screenshot",
    "Repeat",
  ];
  const [word = ""] = /^\p{L}+/u.exec(line) ?? [];
  return starts.some((start) => start.toLowerCase() === word.toLowerCase()) ? "" : suggestion(word, starts);
}
