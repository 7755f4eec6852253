import { distance } from "fastest-levenshtein";
import type { Handle, Sealable } from "../model/action.js";
import { Refusal } from "../model/errors.js";
import type { Query } from "../model/match.js";
import type { Screen } from "../model/screen.js";
import { holdsSecret, PART_OF_SECRET, secretMask, secretMasks, soundsSecret } from "../model/secret.js";
import { mapTexts } from "../model/step.js";
import { asOcrReads } from "../screen/echo.js";
import { fillRemembered } from "../skills/needs-model.js";
import type { Sealer } from "../skills/seal.js";

/** A secret shorter than this is hidden only where it was typed; one of just this length, as a whole word. */
const SHORT = 3;
/** From this length a match in another letter case is no accident: a page may show it in capitals. */
const DISTINCT = 8;
/** From this length a near match is no accident either. */
const MISREADABLE = 6;

/** Free text in screens, steps and arguments. Roles, keys and names are not, and masking would break them. */
const maskedKeys = new Set([
  "text",
  "label",
  "near",
  "query",
  "goal",
  "question",
  "title",
  "value",
  "parent",
  "by",
  "url",
  "href",
  "dialog",
  "busy",
  "treeError",
  "texts",
  "fresh",
  "stale",
  "follows",
  "difference",
  "contains",
  "into",
]);

/** Holds typed text and secrets. It lives in memory only, and nothing leaves it unmasked but to a target. */
export class Vault implements Sealer {
  private readonly sealed = new Map<string, string>();
  private readonly commands = new Map<string, string[]>();
  private readonly secrets = new Map<string, string>();
  private readonly secretFields = new Set<string>();
  private readonly selectors = new Map<string, string>();
  /** Of the longest secret first. */
  private readonly patterns: { regex: RegExp; mask: string; length: number }[] = [];
  private handles = 0;

  text(text: string, secret = false): Handle {
    if (secret) this.addSecret(text);
    const handle = `t${++this.handles}`;
    this.sealed.set(handle, text);
    return { handle };
  }

  /** For a handle that a process before this one gave out. */
  restore({ handle }: Handle, text: string, secret = false): void {
    if (secret) this.addSecret(text);
    this.sealed.set(handle, text);
    this.handles = Math.max(this.handles, Number(handle.slice(1)) || 0);
  }

  /** A command that may be started. It is kept apart, so that no typed text can come to be one. */
  command(words: string[], { handle }: Handle = { handle: `t${++this.handles}` }): Handle {
    this.commands.set(handle, words);
    return { handle };
  }

  openCommand({ handle }: Handle): string[] {
    const words = this.commands.get(handle);
    if (!words) throw new Refusal("That command is not known in this process. Start the skill again.");
    return words;
  }

  /** No handle that a process before this one gave out may come to stand for another text. */
  continueAfter(handles: number): void {
    this.handles = Math.max(this.handles, handles);
  }

  address(url: string): Sealable {
    if (URL.canParse(url)) {
      const { password, searchParams, hash } = new URL(url);
      this.addSecret(password);
      for (const [name, value] of [...searchParams, ...new URLSearchParams(hash.slice(1))]) {
        if (soundsSecret(name) && value.length >= SHORT) this.addSecret(value);
      }
    }
    return this.mask(url) === url ? url : this.text(url);
  }

  knows(text: Sealable): boolean {
    return typeof text === "string" || this.sealed.has(text.handle);
  }

  open(text: Sealable): string {
    const plain = typeof text === "string" ? text : this.sealed.get(text.handle);
    if (plain === undefined) throw new Refusal("The text to type is no longer known. Send it again.");
    return typeof text === "string" || !text.fills ? plain : fillRemembered(plain, text.fills);
  }

  /** A selector may name what a secret variable holds, which the machines know only by its mask. */
  openQuery(query: Query): Query {
    const secretOf = (mask: string) => [...this.secrets].find(([, each]) => each === mask)?.[0] ?? mask;
    const [selector, contains] = [query.selector, query.contains].map(
      (text) => text && (this.selectors.get(text) ?? text.replace(secretMasks, secretOf)),
    );
    return { ...query, selector, contains };
  }

  /** For when no call is left that could use one. */
  dropHandles(): void {
    this.sealed.clear();
    this.commands.clear();
  }

  /** Return and Tab are keys between secrets, not parts of one. */
  addSecret(text: string): void {
    for (const piece of text.split(/[\r\n\t]/).map((part) => part.trim())) {
      if (piece === "" || this.secrets.has(piece)) continue;
      const mask = secretMask(this.secrets.size + 1);
      this.secrets.set(piece, mask);
      if (piece.length < SHORT) continue;
      this.patterns.push({ regex: patternFor(piece), mask, length: piece.length });
      this.patterns.sort((one, other) => other.length - one.length);
    }
  }

  /** Typed text as the journal may hold it. A field that took a secret is watched for parts of it. */
  disclose(typed: string, field: string | undefined): string {
    const disclosed = typed.replace(
      /\S(?:[^\r\n\t]*\S)?/g,
      (piece) => this.secrets.get(piece) ?? this.mask(piece),
    );
    if (field !== undefined && holdsSecret(disclosed)) this.secretFields.add(field);
    return disclosed;
  }

  mask(text: string): string {
    return this.patterns.reduce(
      (masked, { regex, mask }) => masked.replace(regex, (_, earlier?: string) => earlier ?? mask),
      text,
    );
  }

  /** For typed text that is stored with no field's name: it may be a secret that was cut short. */
  maskTyped(text: string): string {
    return text.length >= SHORT ? this.maskValue(this.mask(text)) : (this.secrets.get(text) ?? text);
  }

  maskTexts<Value>(value: Value): Value {
    return this.patterns.length === 0 ? value : mapTexts(value, maskedKeys, (text) => this.mask(text));
  }

  /** A selector goes to the page itself, so one that spells a secret, as `password` may, can be had back. */
  maskSelectors<Value>(step: Value): Value {
    return mapTexts(step, maskedKeys, (text) => {
      let masked = this.mask(text);
      if (masked === text) return text;
      while ((this.selectors.get(masked) ?? text) !== text) masked += " ";
      this.selectors.set(masked, text);
      return masked;
    });
  }

  maskScreen(screen: Screen): Screen {
    if (this.secrets.size === 0) return screen;
    const masked = mapTexts(screen, maskedKeys, (text) => this.mask(text));
    for (const element of [...masked.elements, ...(masked.covered ?? []), ...(masked.offscreen ?? [])]) {
      const { text, value } = element;
      if (value && this.secretFields.has(text))
        element.value =
          soundsSecret(text) && !holdsSecret(value)
            ? (this.secrets.get(value.trim()) ?? PART_OF_SECRET)
            : this.maskValue(value);
      if (screen.source === "ocr" || screen.joined || element.byModel) element.text = this.maskMisread(text);
    }
    if (screen.source === "ocr" && masked.title) masked.title = this.maskMisread(masked.title);
    return masked;
  }

  /** OCR may get a secret slightly wrong, or see only the part that a field shows, and either gives it away. */
  private maskMisread(text: string): string {
    const read = asOcrReads(text).replaceAll(" ", "");
    for (const secret of this.secrets.keys()) {
      const hidden = asOcrReads(secret).replaceAll(" ", "");
      if (hidden.length < MISREADABLE || read.length < MISREADABLE) continue;
      const [short, long] = read.length < hidden.length ? [read, hidden] : [hidden, read];
      // A word of the screen that happens to be in a secret is no part of it.
      if (short.length * 2 < hidden.length && short.length < DISTINCT * 2) continue;
      const slack = short === read && read.length * 4 < hidden.length * 3 ? 0 : Math.floor(short.length / 5);
      for (let at = 0; at + short.length <= long.length; at++) {
        if (distance(short, long.slice(at, at + short.length)) <= slack) return PART_OF_SECRET;
      }
    }
    return text;
  }

  /** A field may hold a secret that is cut short or edited, or one too short to be hidden elsewhere. */
  private maskValue(value: string): string {
    if (holdsSecret(value)) return value;
    const secrets = [...this.secrets.keys()];
    const isEdited = (secret: string) => distance(secret, value) <= secret.length / 2;
    const isPart = secrets.some(
      (secret) => secret.includes(value.trim()) || value.includes(secret) || isEdited(secret),
    );
    return this.secrets.get(value.trim()) ?? (isPart ? PART_OF_SECRET : value);
  }
}

/** Matches a secret as typed, as an address carries it, and as a field spaces its digits. Group 1 is an earlier mask. */
function patternFor(secret: string): RegExp {
  const escape = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const inForm = new URLSearchParams({ s: secret }).toString().slice(2);
  const inPath = inForm
    .replaceAll("+", "%20")
    .replace(/%(21|27|28|29|7E)/g, (code) => decodeURIComponent(code));
  const inAddress = new URL(`http://h/?${secret}`).href.slice("http://h/?".length);
  const forms = [secret, inForm, inPath, inAddress, JSON.stringify(secret).slice(1, -1)].map(escape);
  const digits = /^[\d -]+$/.test(secret) ? secret.match(/\d/g) : null;
  const spaced = digits && digits.length > SHORT ? [digits.join("[ ().-]{0,2}")] : [];
  const body = [...new Set([...forms, ...spaced, escape(secret).replace(/\s+/g, "\\s+")])].join("|");
  const bounded = secret.length === SHORT ? `(?<![\\p{L}\\p{N}])(?:${body})(?![\\p{L}\\p{N}])` : body;
  return new RegExp(`(${secretMasks.source})|${bounded}`, secret.length >= DISTINCT ? "giu" : "gu");
}
