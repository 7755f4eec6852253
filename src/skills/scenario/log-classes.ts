// Sets of characters in Rust's patterns, each as the source of a JavaScript pattern that takes one character.

export const ANY = "[^]";

const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;

export const posixClasses = new Map(
  Object.entries({
    alnum: "0-9A-Za-z",
    alpha: "A-Za-z",
    ascii: "\\x00-\\x7f",
    blank: "\\t ",
    cntrl: "\\x00-\\x1f\\x7f",
    digit: "0-9",
    graph: "!-~",
    lower: "a-z",
    print: " -~",
    punct: "!-/:-@\\[-`{-~",
    space: "\\t-\\r ",
    upper: "A-Z",
    word: "0-9A-Za-z_",
    xdigit: "0-9A-Fa-f",
  }),
);

export function literal(char: string): string {
  return /^\w$/.test(char) ? char : `\\u{${char.codePointAt(0)?.toString(16)}}`;
}

/** For `d`, `s` or `w`. */
export function perlClass(letter: string, isUnicode: boolean): string {
  if (letter === "d") return isUnicode ? "[\\p{Nd}]" : "[0-9]";
  if (letter === "s") return isUnicode ? "[\\p{White_Space}]" : "[\\t-\\r ]";
  return isUnicode ? `[${WORD}]` : "[0-9A-Za-z_]";
}

/** Rust takes a script without `sc=`, and a name in any letter case. */
export function unicodeClass(written: string): string | undefined {
  const [, key = "", not, name = ""] = /^(?:([\w ]+?)(!)?[=:])?([\w -]+)$/.exec(written) ?? [];
  const words = name.trim().split(/[ _-]+/);
  const titled = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase()).join("_");
  const kind = key.toLowerCase().replace(/[ _]/g, "");
  const prefixes = /^(scx|scriptextensions)$/.test(kind) ? ["scx="] : ["", "sc="];
  const set = prefixes
    .flatMap((prefix) => [words.join("_"), titled, name.toUpperCase()].map((one) => `[\\p{${prefix}${one}}]`))
    .find(compiles);
  return set && not ? complement(set) : set;
}

const compiled = new Set<string>();

function compiles(source: string): boolean {
  try {
    if (!compiled.has(source)) compiled.add(new RegExp(source, "u").source);
    return true;
  } catch {
    return false;
  }
}

const isPlain = (set: string) => /^\[[^^]/.test(set);

export function union(sets: string[]): string {
  const plain = sets.filter(isPlain).map((set) => set.slice(1, -1));
  const [first = "", ...others] = [
    ...(plain.length > 0 ? [`[${plain.join("")}]`] : []),
    ...sets.filter((set) => !isPlain(set)),
  ];
  // As plain alternatives, sets that overlap would double the work at each character.
  return others.length === 0 ? first : `(?:(?=${[first, ...others].join("|")})${ANY})`;
}

export function complement(set: string): string {
  return isPlain(set) ? `[^${set.slice(1)}` : `(?:(?!${set})${ANY})`;
}

export function combine(one: string, operator: string, other: string): string {
  if (operator === "&&") return `(?:(?=${other})${one})`;
  if (operator === "--") return `(?:(?!${other})${one})`;
  return `(?:(?!(?=${one})${other})${union([one, other])})`;
}

let cased: string[] | undefined;

/** What a set takes where case is ignored. Node 20 has no flag for a part of a pattern. */
export function inEitherCase(set: string): string {
  cased ??= Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code)).filter((char) =>
    /\p{Changes_When_Casemapped}/u.test(char),
  );
  const [exact, loose] = [new RegExp(set, "u"), new RegExp(set, "iu")];
  const only = (has: RegExp, lacks: RegExp) =>
    cased?.flatMap((char) => (has.test(char) && !lacks.test(char) ? literal(char) : [])).join("");
  return `(?:(?![${only(exact, loose)}])${set}|[${only(loose, exact)}])`;
}
