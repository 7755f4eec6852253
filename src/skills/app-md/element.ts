import { fold, quote } from "../../model/text.js";
import type { Entry, Problems } from "./document.js";
import { readBoolean, readChoice, readPhrase, unquote } from "./phrase.js";
import { elementKinds, plainElement, type ElementKind, type SimElement } from "./sim-app.js";

const MAX_GRID = { w: 26, h: 99 };
const NAMED_KINDS = new Set<ElementKind>(["textfield", "password", "slider", "switch", "list", "composer"]);
const PROSE_KINDS = new Set<ElementKind>(["text", "header", "bubble", "spinner"]);
const PASSWORD_WORDS =
  /pass(word|code|phrase|wort|wd)|mot de passe|contrasena|kennwort|wachtwoord|\b(pwd|pass|pin|senha|mdp)\b/;

export function isElementEntry({ key }: Entry): boolean {
  return /^element( \S+)?$/.test(key);
}

/** Reads `element <kind>: …`. */
export function readElement(entry: Entry, problems: Problems): SimElement {
  const { key, line } = entry;
  const kind = readChoice(
    { key: "element", value: key.slice("element".length), line },
    elementKinds,
    problems,
  );
  if (PROSE_KINDS.has(kind)) return plainElement(kind, readProse(entry), line);
  if (kind === "placeholder" || kind === "grid") {
    return { ...plainElement(kind, "", line), size: readSize(entry, kind, problems) };
  }

  const { label, id, value, to } = readPhrase(entry, NAMED_KINDS.has(kind), problems);
  const element = { ...plainElement(kind, label, line), ...(id === undefined ? {} : { id }), value, to };
  if (kind === "list" && id === undefined) {
    problems.fail(line, "This list has no name. Write it like: element list: #cart.");
  }
  if (kind === "cell") return { ...element, label: label.toLowerCase() };
  if (kind === "slider") return { ...element, value: String(readFraction(value, line, problems)) };
  if (kind === "switch") {
    const on = readBoolean({ key: "A switch", value: value ?? "off", line }, problems);
    return { ...element, value: on ? "On" : "Off" };
  }
  if (kind === "password" || (kind === "textfield" && looksLikePassword(element))) {
    return { ...element, kind: "password", value: undefined };
  }
  return element;
}

/** Text leads nowhere, so an arrow after its closing quote is dropped and any other is its own. */
function readProse({ value }: Entry): string {
  return unquote(/^(["“].*["”])\s*(?:→|->)[^"”]*$/.exec(value)?.[1] ?? value);
}

function looksLikePassword({ label, id }: SimElement): boolean {
  return PASSWORD_WORDS.test(fold(`${label} ${id}`).replaceAll("_", " "));
}

function readFraction(value: string | undefined, line: number, problems: Problems): number {
  const text = (value ?? "0.5").replace(",", ".");
  const fraction = text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (Number.isNaN(fraction)) {
    problems.fail(line, `A slider cannot start at ${quote(text)}. Write a number from 0 to 1.`);
  }
  return Math.min(1, Math.max(0, fraction));
}

function readSize({ value, line }: Entry, kind: "placeholder" | "grid", problems: Problems) {
  const match = /^(\d+(?:\.\d+)?)\s*[x×]\s*(\d+(?:\.\d+)?)/i.exec(unquote(value));
  const size = { w: Math.round(Number(match?.[1])), h: Math.round(Number(match?.[2])) };
  if (!(size.w > 0 && size.h > 0)) {
    const example = kind === "grid" ? "4x4" : "300x120";
    problems.fail(line, `${quote(value)} is not the size of a ${kind}. Write it like ${example}.`);
  }
  if (kind === "grid" && (size.w > MAX_GRID.w || size.h > MAX_GRID.h)) {
    problems.fail(line, `This grid is too large. Use at most ${MAX_GRID.w} columns and ${MAX_GRID.h} rows.`);
  }
  return size;
}
