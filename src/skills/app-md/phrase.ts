import { closest } from "fastest-levenshtein";
import { quote } from "../../model/text.js";
import type { Entry, Problems } from "./document.js";

/** `"label" #id = value → destination`, where all but the label may be missing. */
export interface Phrase {
  label: string;
  id?: string;
  value?: string;
  to?: string;
}

const DOUBLE_QUOTES = '"“”„';
const SINGLE_QUOTES = "'‘’";
/** All of them: one that gave some back would have the rest tried again for each. */
const BLANKS = String.raw`\s*(?!\s)`;
const TAIL = new RegExp(
  String.raw`^${BLANKS}(?:#([^\s=→]{1,200}?))?${BLANKS}(?:=${BLANKS}(["“].*["”]|(?:.*?\S)??))?${BLANKS}(?:(?:→|(?<!-)-+>)${BLANKS}([^→]{0,1000}))?(?:#\s.*)?$`,
  "s",
);
const MOST_QUOTES_TRIED = 50;
const MOST_ARROWS_TRIED = 50;
const LAST_ARROW = /^(.*)(?:→|->)(.*)$/;

/** Without quotes, `#` and `=` are read only where `named` says that the element has an id. */
export function readPhrase({ value: text, line }: Entry, named: boolean, problems: Problems): Phrase {
  const ends = closingQuotes(text);
  // A label may hold bare quotes, so it ends at the first one that leaves a well-formed rest.
  for (const end of ends.slice(0, MOST_QUOTES_TRIED)) {
    const tail = readTail(text.slice(end + 1));
    if (tail) return { label: unescape(text.slice(1, end)), ...tail };
  }
  if (ends.length === 0 && isOneOf(text[0], DOUBLE_QUOTES)) {
    problems.fail(line, `${quote(text)} has no closing quote. Add one, or write \\" for a quote in a label.`);
  }
  const [, head = text, to] = LAST_ARROW.exec(text) ?? [];
  const [, label = head, tail = ""] = (named && /^(.*?)((?:(?:^|\s)#\S|\s=).*)$/.exec(head)) || [];
  return { label: unquote(label), ...readTail(tail), to: readId(to) };
}

export function unquote(raw: string): string {
  const text = raw.trim();
  return closingQuotes(text).includes(text.length - 1) ? unescape(text.slice(1, -1)) : text;
}

/** The id of a screen or dialog. `null` and its kin mean that there is none. */
export function readId(raw: string | undefined): string | undefined {
  const id = unquote((raw ?? "").replace(/(?<!\s)\s+(#\s|\(|<!--).*$/, ""));
  return /^(null|nil|~|)$/i.test(id) ? undefined : id;
}

export function readChoice<Choice extends string>(
  { key, value, line }: Entry,
  choices: readonly Choice[],
  problems: Problems,
): Choice {
  const word = (readId(value) ?? "").toLowerCase();
  return (
    choices.find((choice) => choice === word) ??
    problems.fail(
      line,
      `${quote(value)} is not a known ${key}. Did you mean ${closest(word, choices)}? Use one of: ${choices.join(", ")}.`,
    )
  );
}

export function readBoolean({ key, value, line }: Entry, problems: Problems): boolean {
  const word = readId(value) ?? "false";
  if (/^(true|yes|on|1)$/i.test(word)) return true;
  if (/^(false|no|off|0)$/i.test(word)) return false;
  return problems.fail(line, `${key} cannot be ${quote(value)}. Write true or false.`);
}

function readTail(text: string): Omit<Phrase, "label"> | undefined {
  // From each "->" the rest would be searched for the "→" that rules it out.
  if (text.includes("→") && text.split("->", MOST_ARROWS_TRIED + 1).length > MOST_ARROWS_TRIED)
    return undefined;
  const match = TAIL.exec(text);
  if (!match) return undefined;
  const [, id, value, to] = match;
  return { id, value: value === undefined ? undefined : unquote(value), to: readId(to) };
}

function closingQuotes(text: string): number[] {
  const quotes = [DOUBLE_QUOTES, SINGLE_QUOTES].find((family) => isOneOf(text[0], family));
  const ends: number[] = [];
  for (let index = 1; quotes && index < text.length; index++) {
    if (text[index] === "\\") index++;
    else if (isOneOf(text[index], quotes)) ends.push(index);
  }
  return ends;
}

function isOneOf(character: string | undefined, characters: string): boolean {
  return character !== undefined && characters.includes(character);
}

function unescape(text: string): string {
  return text.replace(/\\(["“”„\\])/g, "$1");
}
