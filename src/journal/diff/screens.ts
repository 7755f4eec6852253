import type { Screen, ScreenElement } from "../../model/screen.js";
import { secretMasks } from "../../model/secret.js";
import { quote } from "../../model/text.js";
import { changesBetween, type Pair } from "../../screen/changes.js";
import { withoutClocks } from "../../screen/clocks.js";

/** Two scrolls of the same intent stop this many points apart at most. */
const SCROLL_JITTER = 60;

export type Contrast =
  { kind: "only"; side: "a" | "b"; text: string } | { kind: "differs"; words: string; key: string };

/** Secrets are numbered within a run, so their numbers mean nothing across two. */
export function withoutSecretNumbers(text: string): string {
  return text.replace(secretMasks, "‹secret›");
}

export function comparable(text: string): string {
  return withoutClocks(withoutSecretNumbers(text));
}

export function contrastKey(contrast: Contrast): string {
  return contrast.kind === "only" ? `${contrast.side}:${comparable(contrast.text)}` : contrast.key;
}

/** How two screens really differ. Clocks, focus and positions do not count; the order of rows does. */
export function contrastScreens(a: Screen, b: Screen): Contrast[] {
  const keyOf = ({ role, text }: ScreenElement) => `${role}\n${comparable(text)}`;
  const { appeared, gone, kept } = changesBetween(a, b, keyOf);
  const only = (side: "a" | "b", elements: ScreenElement[]) =>
    elements
      .filter((element) => !isScrollJitter(element, side === "a" ? a : b, kept, side))
      .sort((one, other) => Number(other.role === "heading") - Number(one.role === "heading"))
      .map(({ text }): Contrast => ({ kind: "only", side, text }));
  const contrasts = [
    ...only("a", gone),
    ...only("b", appeared),
    ...kept.flatMap(alteration),
    ...reordering(kept),
  ];
  const [titleA, titleB] = [a.title ?? "", b.title ?? ""];
  if (contrasts.length > 0 || comparable(titleA) === comparable(titleB)) return contrasts;
  return [differs("the title", quote(titleA, 80), quote(titleB, 80))];
}

function differs(subject: string, inA: string, inB: string): Contrast {
  const words = `${subject} is ${inA} in a, ${inB} in b`;
  return { kind: "differs", words, key: words };
}

function alteration([a, b]: Pair): Contrast[] {
  const states = ({ state = [] }: ScreenElement) =>
    state.filter((name) => name !== "focused").join(" and ") || "plain";
  const [valueA, valueB] = [a.value ?? "", b.value ?? ""];
  const name = quote(a.text, 80);
  return [
    ...(states(a) === states(b) ? [] : [differs(name, states(a), states(b))]),
    ...(comparable(valueA) === comparable(valueB)
      ? []
      : [differs(name, quote(valueA, 80), quote(valueB, 80))]),
  ];
}

function reordering(kept: Pair[]): Contrast[] {
  const isAbove = (upper: ScreenElement, lower: ScreenElement) =>
    upper.box.y + upper.box.h <= lower.box.y + 2;
  const inB = kept.toSorted(([, one], [, other]) => one.box.y - other.box.y);
  for (const [index, [a, b]] of inB.entries()) {
    const [nextA, nextB] = inB[index + 1] ?? [];
    if (nextA && nextB && a.text !== nextA.text && isAbove(b, nextB) && isAbove(nextA, a)) {
      const words = `${quote(nextA.text, 80)} is above ${quote(a.text, 80)} in a, below it in b`;
      return [{ kind: "differs", words, key: words }];
    }
  }
  return [];
}

/** A row that shows in only one run because its list stopped a few points further on. */
function isScrollJitter({ box }: ScreenElement, screen: Screen, kept: Pair[], side: "a" | "b"): boolean {
  if (!screen.more) return false;
  const moved = kept.filter(([a, b]) => a.box.y !== b.box.y);
  if (moved.length < 2 || moved.some(([a, b]) => Math.abs(a.box.y - b.box.y) > SCROLL_JITTER)) return false;
  const own = moved.map(([a, b]) => (side === "a" ? a : b).box.y);
  const other = moved.map(([a, b]) => (side === "a" ? b : a).box.y);
  const sitsLower = Math.max(...own) > Math.max(...other);
  // A list that sits lower shows more at its top, and only if it has been scrolled at all.
  return sitsLower ? box.y < Math.min(...own) && screen.more.includes("above") : box.y > Math.max(...own);
}
