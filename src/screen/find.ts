import { distance } from "fastest-levenshtein";
import {
  hasState,
  holdsPoint,
  isControl,
  touchPoint,
  type Point,
  type Screen,
  type ScreenElement,
} from "../model/screen.js";
import type { Label } from "../model/step.js";
import { fold, tidy } from "../model/text.js";
import { mentionsDestruction } from "./risk.js";
import { isNegative, isUnspaced, says } from "./words.js";

export type Finding =
  | { kind: "found"; element: ScreenElement }
  | { kind: "ambiguous"; matches: ScreenElement[] }
  | { kind: "unchosen"; matches: ScreenElement[] }
  | { kind: "covered"; by: string }
  | { kind: "missing" };

const LONGEST_PARTIAL_LABEL = 60;

type Tier = (element: ScreenElement, asked: string, screen: Screen) => boolean;

/** From the strictest to the loosest. The first tier with a match decides, even if its match is covered. */
const tiers: Tier[] = [
  ({ text }, asked) => text === asked,
  ({ text }, asked) => tidy(text).toLowerCase() === tidy(asked).toLowerCase(),
  ({ text }, asked) => fold(text) === fold(asked),
  // Pixels do not say which texts are controls.
  (element, asked, { source }) =>
    (isControl(element) || (source === "ocr" && element.role === "text")) &&
    element.text.length <= LONGEST_PARTIAL_LABEL &&
    !isUnspaced(asked) &&
    says(element.text, asked) &&
    !isNegative(element.text) &&
    !mentionsDestruction(element.text) &&
    !changesMeaning(element.text, asked),
];

/** Words that a longer label turns to another purpose, as "Cancel subscription" does. */
const answers =
  /^(ok|yes|no|cancel|close|done|next|back|save|allow|continue|accept|confirm|skip|stop|end|edit|add|open|on|off|annuler|fermer|abbrechen|schlie(ss|ß)en|cancelar|cerrar)$/;
const undoing =
  /(^| )(cancel|discard|disable|stop|end|leave|quit|reset|revoke|decline|deny|reject|clear|without|off|un(do|link|pair|block|lock|mute|subscribe))( |$)/;

function changesMeaning(label: string, asked: string): boolean {
  const rest = fold(label).replace(fold(asked), " ");
  return answers.test(fold(asked)) ? /\p{L}{2}/u.test(rest) : undoing.test(rest);
}

/** Whether a label was found only as a part of a longer one. */
export function isPartOf(asked: string, { text }: ScreenElement): boolean {
  return /\p{L}{2}/u.test(fold(text).replace(fold(asked), ""));
}

/** The one element that a label means, or why there is none. It never picks among equals. */
export function findLabel(screen: Screen, label: Label): Finding {
  if (!label.text.trim()) return { kind: "missing" };
  for (const tier of tiers) {
    const fits = (element: ScreenElement) =>
      tier(element, label.text, screen) && (label.role === undefined || element.role === label.role);
    const matches = screen.elements.filter(fits);
    const covered = screen.covered?.filter(fits) ?? [];
    // A dialog's title often repeats the button under it, and is not what was meant.
    const hidden = covered.find(isControl) ?? (matches.length === 0 ? covered[0] : undefined);
    if (hidden && !matches.some(isControl)) return { kind: "covered", by: hidden.by };
    if (matches.length > 0) return choose(screen, matches, label);
  }
  return { kind: "missing" };
}

function choose(screen: Screen, all: ScreenElement[], { near, index }: Label): Finding {
  const controls = all.filter(isControl);
  const matches = controls.length > 0 ? controls : all;
  const nearby = near === undefined ? matches : besides(screen, matches, near);
  if (index === undefined && nearby.length > 1) return { kind: "ambiguous", matches: nearby };
  const element = nearby[(index ?? 1) - 1];
  return element ? { kind: "found", element } : { kind: "unchosen", matches };
}

function besides(screen: Screen, matches: ScreenElement[], near: string): ScreenElement[] {
  const wanted = fold(near);
  const held = matches.filter(({ parent }) => parent !== undefined && fold(parent) === wanted);
  if (held.length > 0) return held;
  const anchors = screen.elements.filter(({ text }) => fold(text) === wanted);
  return matches.filter((match) => anchors.some((anchor) => anchor !== match && onOneLine(anchor, match)));
}

export function onOneLine(one: ScreenElement, other: ScreenElement): boolean {
  const spans = ({ box }: ScreenElement, { y }: Point) => y >= box.y && y < box.y + box.h;
  return spans(one, touchPoint(other)) || spans(other, touchPoint(one));
}

/** The visible elements that show these words, for waits and assertions. */
export function showing(screen: Screen, words: string): ScreenElement[] {
  return screen.elements.filter(({ text, value }) => says(text, words) || (!!value && says(value, words)));
}

export function shows(screen: Screen, words: string): boolean {
  return showing(screen, words).length > 0;
}

/** What a touch at this point hits: the smallest control there, else the smallest text. */
export function elementAt(screen: Screen, point: Point): ScreenElement | undefined {
  const area = ({ box }: ScreenElement) => box.w * box.h;
  return screen.elements
    .filter(({ box }) => holdsPoint(box, point))
    .sort((one, other) => Number(isControl(other)) - Number(isControl(one)) || area(one) - area(other))[0];
}

export function focusedField(screen: Screen): ScreenElement | undefined {
  return screen.elements.find(
    (element) => (element.role === "field" || element.role === "password") && hasState(element, "focused"),
  );
}

/** Visible labels, the most like `text` first. */
export function likeliestLabels(screen: Screen, text: string, count: number): string[] {
  const shown = screen.elements.filter((element) => element.role !== "status" && element.text !== "");
  return likeliest(
    shown.map((element) => element.text),
    text,
    count,
  );
}

export function likeliest(labels: string[], text: string, count: number): string[] {
  const asked = fold(text);
  const unlikeness = (label: string) => {
    const shown = fold(label);
    const share = distance(shown, asked) / Math.max(shown.length, asked.length, 1);
    return shown.includes(asked) ? share - 1 : share;
  };
  return [...new Set(labels)]
    .map((label) => ({ label, rank: unlikeness(label) }))
    .sort((one, other) => one.rank - other.rank)
    .slice(0, count)
    .map(({ label }) => label);
}

/** The plainest label that finds exactly this element, if any does. */
export function labelFor(screen: Screen, element: ScreenElement): Label | undefined {
  const { text, role, parent } = element;
  const neighbours = screen.elements.filter(
    (other) => other.text !== text && other.text !== "" && onOneLine(other, element),
  );
  const twins = screen.elements.filter((other) => other.text === text).length;
  const attempts: Label[] = [
    { text },
    ...(parent === undefined ? [] : [{ text, near: parent }]),
    { text, role },
    ...neighbours.map((neighbour) => ({ text, near: neighbour.text })),
    ...Array.from({ length: twins }, (_, index) => ({ text, role, index: index + 1 })),
  ];
  return attempts.find((label) => {
    const finding = findLabel(screen, label);
    return finding.kind === "found" && sameBox(finding.element, element);
  });
}

export function sameBox({ box: one }: ScreenElement, { box: other }: ScreenElement): boolean {
  return one.x === other.x && one.y === other.y && one.w === other.w && one.h === other.h;
}
