import type { LogPattern } from "../../model/chore.js";
import { InputError } from "../../model/errors.js";
import { DEEPEST_LOG_PATTERN, LONGEST_LOG_PATTERN } from "../../model/limits.js";
import { quote } from "../../model/text.js";
import {
  ANY,
  combine,
  complement,
  inEitherCase,
  literal,
  perlClass,
  posixClasses,
  unicodeClass,
  union,
} from "./log-classes.js";

const CONTROLS: Record<string, string> = { a: "\x07", f: "\f", t: "\t", n: "\n", r: "\r", v: "\v" };
const CODE = /\\(?:[xuU]\{([\da-fA-F]{1,8})\}|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;

/**
 * A pattern in Rust's dialect, as one that tells whether and where a text matches. It keeps no groups.
 * It may backtrack, so run it under a time limit. Throws `InputError`.
 */
export function compileLogPattern({ pattern, flags = "" }: LogPattern): RegExp {
  const { source, caseless } = translateLogPattern({ pattern, flags });
  if (caseless.size < 2) return new RegExp(source, caseless.has(true) ? "iu" : "u");
  return new RegExp(new Translation(pattern, `${flags}u`, true).all(), "u");
}

/** Throws all that `compileLogPattern` does, without the cost of building each class of Unicode. */
export function translateLogPattern({ pattern, flags = "" }: LogPattern) {
  const [unknown] = /[^imsxU]/u.exec(flags) ?? [];
  if (unknown) throw new InputError(`${quote(unknown)} is not a pattern's flag. Use any of imsxU.`);
  if (pattern.length > LONGEST_LOG_PATTERN)
    throw new InputError(
      `A pattern may have ${LONGEST_LOG_PATTERN} characters. Divide this one into several.`,
    );
  const whole = new Translation(pattern, `${flags}u`, false);
  return { source: whole.all(), caseless: whole.caseless };
}

class Translation {
  /** For each character that the pattern takes, whether its case is ignored. */
  readonly caseless = new Set<boolean>();
  private at = 0;

  constructor(
    private readonly pattern: string,
    private flags: string,
    private readonly spellsOutCase: boolean,
  ) {}

  all(): string {
    const source = this.choice(0);
    return this.take(/\)/y) ? this.fail("a ) closes nothing. Write \\) for the sign itself") : source;
  }

  private choice(depth: number): string {
    const branches: string[] = [];
    do {
      const items: string[] = [];
      while (!this.take(/(?=[|)]|$)/y)) {
        const atom = this.atom(depth);
        if (atom === undefined) continue;
        const { source, mayLack } = this.repeated(atom);
        // A leading .* changes no answer, and would be tried again from every character.
        if (depth > 0 || items.length > 0 || !mayLack) items.push(source);
      }
      // A word's edge is costly to test in Unicode, so what must follow a leading one is tested first.
      const [first = "", second] = items;
      const guard = depth === 0 && second && first.startsWith("(?:(?<!") ? `(?=${second})` : "";
      branches.push(guard + items.join(""));
    } while (this.take(/\|/y));
    return branches.join("|");
  }

  private repeated(atom: string): { source: string; mayLack: boolean } {
    let [source, mayLack] = [atom, false];
    for (let found; (found = this.take(/([*+?]|\{\s*(\d+)\s*(?:,\s*(\d*)\s*)?\})(\?)?/y));) {
      const [, count = "", least, most, lazy] = found;
      if (most && Number(most) < Number(least))
        this.fail(`${count} counts down. Put the smaller number first`);
      source = `(?:${source})${count.replace(/\s/g, "")}${Boolean(lazy) === this.has("U") ? "" : "?"}`;
      mayLack ||= count === "*" || count === "?" || Number(least) === 0;
    }
    return { source, mayLack };
  }

  /** Undefined for what only sets flags. */
  private atom(depth: number): string | undefined {
    if (this.take(/\(/y)) return this.group(depth + 1);
    const [sign] = this.take(/[*+?{]/y) ?? [];
    if (sign) this.fail(`a ${sign} repeats nothing. Write \\${sign} for the sign itself`);
    const anchor = this.anchor();
    if (anchor) return anchor;
    if (this.take(/\./y)) return this.has("s") ? ANY : this.has("R") ? "[^\\r\\n]" : "[^\\n]";
    const set = this.take(/\[/y) ? this.bracket(depth + 1) : (this.namedClass() ?? literal(this.char()));
    this.caseless.add(this.has("i"));
    return this.spellsOutCase && this.has("i") ? inEitherCase(set) : set;
  }

  private group(depth: number): string | undefined {
    if (depth > DEEPEST_LOG_PATTERN) this.fail("its groups lie too deep. Flatten them");
    if (this.take(/\?<?[=!]/y)) this.fail("Rust's patterns cannot look ahead or behind. Use deny with allow");
    const outer = this.flags;
    const [, on = "", off = "", end] = this.take(/\?(?!\))([imsxuUR]*)(?:-([imsxuUR]+))?([:)])/y) ?? [];
    this.flags = [...outer, ...on].filter((flag) => !off.includes(flag)).join("");
    if (end === ")") return undefined;
    if (!end && !this.take(/\?P?<[\p{L}_][\p{L}\p{N}_.[\]]*>/uy) && this.take(/\?/y))
      this.fail("(? is followed by neither flags nor a name. Write such as (?i) or (?P<name>…)");
    const inside = this.choice(depth);
    if (!this.take(/\)/y)) this.fail("a ( is never closed. Write \\( for the sign itself");
    this.flags = outer;
    return `(?:${inside})`;
  }

  private anchor(): string | undefined {
    const [written] = this.take(/[$^]|\\(?:b\{(?:start|end)(?:-half)?\}|[AzbB<>])/y) ?? [];
    if (!written) return undefined;
    const word = perlClass("w", this.has("u"));
    const [start, end] = [`(?<!${word})(?=${word})`, `(?<=${word})(?!${word})`];
    const lineEnd = this.has("R") ? "[\\r\\n]" : "\\n";
    return {
      "^": this.has("m") ? `(?<=^|${lineEnd})` : "^",
      $: this.has("m") ? `(?=${lineEnd}|$)` : "$",
      "\\A": "^",
      "\\z": "$",
      "\\b": `(?:${start}|${end})`,
      "\\B": `(?!${start}|${end})`,
      "\\<": start,
      "\\>": end,
      "\\b{start}": start,
      "\\b{end}": end,
      "\\b{start-half}": `(?<!${word})`,
      "\\b{end-half}": `(?!${word})`,
    }[written];
  }

  private bracket(depth: number): string {
    if (depth > DEEPEST_LOG_PATTERN) this.fail("its brackets lie too deep. Flatten them");
    const isNegated = this.take(/\^/y);
    let set = this.members(depth);
    for (let found; (found = this.take(/&&|--|~~/y));) {
      set = combine(set, found[0], this.members(depth));
      // Each ~~ doubles it.
      if (set.length > 10 * LONGEST_LOG_PATTERN) this.fail("its class is too intricate. List its characters");
    }
    this.take(/\]/y);
    return isNegated ? complement(set) : set;
  }

  /** The first may be a ], which then stands for itself. */
  private members(depth: number): string {
    const sets: string[] = [];
    do {
      if (this.take(/$/y)) this.fail("a [ is never closed. Write \\[ for the sign itself");
      sets.push(this.member(depth));
    } while (!this.take(/(?=\]|&&|--|~~)/y));
    return union(sets);
  }

  private member(depth: number): string {
    const [, not, name] = this.take(/\[:(\^)?([a-z]+):\]/y) ?? [];
    if (name) {
      const set = `[${posixClasses.get(name) ?? this.fail(`there is no class [:${name}:]. Check its spelling`)}]`;
      return not ? complement(set) : set;
    }
    const set = this.take(/\[/y) ? this.bracket(depth + 1) : this.namedClass();
    if (set) return set;
    const from = this.char();
    const to = this.take(/-(?![\]-]|$)/y) ? this.char() : from;
    if (Number(to.codePointAt(0)) < Number(from.codePointAt(0)))
      this.fail(
        `the range ${quote(`${from}-${to}`)} runs backwards. Turn it round, or write \\- for the sign`,
      );
    return `[${literal(from)}-${literal(to)}]`;
  }

  private namedClass(): string | undefined {
    const [written, perl, p, braced, short = ""] = this.take(/\\(?:([dsw])|(p)(?:\{([^}]*)\}|(\w)))/iy) ?? [];
    if (!written) return undefined;
    const set = perl ? perlClass(perl.toLowerCase(), this.has("u")) : unicodeClass(braced ?? short);
    if (!set) this.fail(`${quote(written)} is not a class of Unicode. Write such as \\p{L} or \\p{Han}`);
    return /[A-Z]/.test(perl ?? p ?? "") ? complement(set) : set;
  }

  private char(): string {
    const hex = this.take(CODE)?.slice(1).join("");
    if (hex) {
      const code = Number.parseInt(hex, 16);
      const isChar = code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
      return isChar ? String.fromCodePoint(code) : this.fail(`no character has the code ${hex}. Correct it`);
    }
    const [, slash, char = ""] = this.take(/(\\)?(.)?/suy) ?? [];
    if (!slash || /[^\da-z<>]/i.test(char)) return char;
    if (/\d/.test(char)) this.fail("Rust's patterns cannot refer back to a group. Write that part out");
    return CONTROLS[char] ?? this.fail(`\\${char} means nothing here. Write \\\\ for a backslash`);
  }

  private has(flag: string): boolean {
    return this.flags.includes(flag);
  }

  private take(form: RegExp): RegExpExecArray | null {
    if (this.has("x")) this.at += /^(?:\s|#[^\n]*)*/.exec(this.pattern.slice(this.at))?.[0].length ?? 0;
    form.lastIndex = this.at;
    const found = form.exec(this.pattern);
    this.at += found?.[0].length ?? 0;
    return found;
  }

  private fail(why: string): never {
    throw new InputError(
      `The pattern ${quote(this.pattern)} cannot be read at character ${this.at}: ${why}.`,
    );
  }
}
