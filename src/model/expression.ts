// Regular expressions from users' files. They are matched by carrying the set of places that the text may
// have reached, never by backtracking, so that no expression can take exponential time.

import { LONGEST_EXPRESSION, LONGEST_SUBJECT, MOST_SEARCH_STEPS } from "./limits.js";

interface Search {
  text: string;
  steps: number;
}

/** Gives the places at which it can end, from those at which it may begin. */
type Matcher = (from: Set<number>, search: Search) => Set<number>;

const WORD = String.raw`[\p{L}\p{N}\p{M}_]`;
/** What ICU, which the format comes from, means by these. JavaScript's know only ASCII, or are missing. */
const ESCAPES: Record<string, string> = {
  "\\w": WORD,
  "\\W": WORD.replace("[", "[^"),
  "\\b": `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  "\\B": `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
  "\\A": "^",
  "\\z": "$",
  "\\Z": "$",
};
const TOKEN =
  /\(\?[ims]*(?:-[ims]+)?[:)]|\(\?(?:<?[=!]|>|<\w+>)|\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|./gsu;
const REPEAT = /^(?:([*+?])|\{(\d+)(,(\d*))?\})/;

/** A test of whether the expression is found in a text. Throws a `SyntaxError` that says what is wrong. */
export function compileExpression(source: string): (text: string) => boolean {
  if (source.length > LONGEST_EXPRESSION)
    throw new SyntaxError(`it is longer than ${LONGEST_EXPRESSION} characters`);
  const tokens = [...(source.match(TOKEN) ?? [])].reverse();
  const matcher = readChoices(tokens, false);
  if (tokens.length > 0) throw new SyntaxError('a ")" closes nothing');
  return (whole) => {
    const search = { text: whole.slice(0, LONGEST_SUBJECT), steps: 0 };
    return matcher(placesUpTo(search.text.length), search).size > 0 && search.steps <= MOST_SEARCH_STEPS;
  };
}

function placesUpTo(last: number): Set<number> {
  return new Set(Array.from({ length: last + 1 }, (_, place) => place));
}

function readChoices(tokens: string[], ignoresCase: boolean): Matcher {
  let sequence: Matcher[] = [];
  const choices = [sequence];
  while (tokens.length > 0 && tokens.at(-1) !== ")") {
    const token = tokens.pop() ?? "";
    const repeat = REPEAT.exec(token);
    if (token === "|") choices.push((sequence = []));
    else if (repeat) sequence.push(repeated(sequence.pop(), repeat));
    else if (/^\(\?.*\)$/.test(token)) ignoresCase = caseAfter(token, ignoresCase);
    else if (token.startsWith("(")) sequence.push(readGroup(token, tokens, ignoresCase));
    else sequence.push(atom(token, ignoresCase));
  }
  return (from, search) => {
    const ends = new Set<number>();
    for (const choice of choices) {
      if ((search.steps += from.size) > MOST_SEARCH_STEPS) break;
      let places = from;
      for (const next of choice) if ((places = next(places, search)).size === 0) break;
      for (const place of places) ends.add(place);
    }
    return ends;
  };
}

function caseAfter(flags: string, before: boolean): boolean {
  return /-.*i/.test(flags) ? false : /^\(\?[ms]*i/.test(flags) || before;
}

function readGroup(opening: string, tokens: string[], ignoresCase: boolean): Matcher {
  const inner = readChoices(tokens, caseAfter(opening, ignoresCase));
  if (tokens.pop() !== ")") throw new SyntaxError('a "(" is not closed');
  if (!/[=!]$/.test(opening)) return inner;
  const holds = (place: number, search: Search) =>
    opening.includes("<")
      ? inner(placesUpTo(place), search).has(place)
      : inner(new Set([place]), search).size > 0;
  return (from, search) =>
    new Set(
      [...from].filter(
        (place) => search.steps < MOST_SEARCH_STEPS && holds(place, search) === opening.endsWith("="),
      ),
    );
}

function atom(token: string, ignoresCase: boolean): Matcher {
  if (/^\\[1-9k]/.test(token)) throw new SyntaxError(`back references such as ${token} are not supported`);
  const source =
    ESCAPES[token] ??
    token
      .replace(/^[\]{}]$/, "\\$&")
      // ICU lets any sign be escaped, and JavaScript only some.
      .replace(/\\(.)/gsu, (escape, sign: string) => {
        if (sign === "w") return WORD.slice(1, -1);
        return /[a-z\d]/i.test(sign) ? escape : `\\u{${sign.codePointAt(0)?.toString(16)}}`;
      });
  let one: RegExp;
  try {
    one = new RegExp(source, ignoresCase ? "iuy" : "uy");
  } catch {
    throw new SyntaxError(`${token} is not understood`);
  }
  return (from, search) => {
    const ends = new Set<number>();
    if ((search.steps += from.size) > MOST_SEARCH_STEPS) return ends;
    for (const place of from) {
      one.lastIndex = place;
      if (one.test(search.text)) ends.add(one.lastIndex);
    }
    return ends;
  };
}

function repeated(once: Matcher | undefined, [written, sign, low, comma, high]: RegExpExecArray): Matcher {
  if (!once) throw new SyntaxError(`${written} has nothing to repeat`);
  const least = sign ? Number(sign === "+") : Number(low);
  const most = sign ? (sign === "?" ? 1 : Infinity) : comma ? Number(high || Infinity) : least;
  if (most < least) throw new SyntaxError(`the numbers of ${written} are out of order`);
  return (from, search) => {
    const ends = new Set(least === 0 ? from : []);
    let places = from;
    for (let count = 1; count <= most && places.size > 0 && search.steps++ < MOST_SEARCH_STEPS; count++) {
      places = once(places, search);
      if (count < least) continue;
      places = new Set([...places].filter((place) => !ends.has(place)));
      for (const place of places) ends.add(place);
    }
    return ends;
  };
}
