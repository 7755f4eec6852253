import type { Word } from "../../../native/tesseract/index.js";
import { right } from "../boxes.js";
import { glyphsOf, lineOf, type Line } from "../shapes/lines.js";
import { wordsOf } from "../shapes/split.js";
import { respell } from "./spelling.js";

export interface Reading {
  text: string;
  /** From 0 to 1. */
  confidence: number;
  /** The pixels at the line's left and right ends that hold an icon and not text. */
  margins: [number, number];
}

/** One answer of the network. */
export interface Attempt extends Reading {
  /** The confidence of its least sure word. */
  weakest: number;
  /** It has as many characters as the line has shapes. */
  counts: boolean;
}

/** A second look at a line of up to this many characters costs little. */
const SHORT = 24;
const ICON_LOOKALIKE = /^([<>«»‹›©®@()[\]{}|~^=*°™¥£€§¢]+|Q)$/;

export function attemptOf(whole: Line, answer: Word[]): Attempt {
  const { line, words } = withoutIcons(whole, answer);
  const length = words.reduce((sum, { text }) => sum + [...text].length, 0);
  const confidence =
    words.reduce((sum, word) => sum + word.confidence * [...word.text].length, 0) / Math.max(length, 1);
  return {
    text: respell(
      words.map(({ text }) => text),
      line,
    ),
    confidence,
    margins: [line.x - whole.x, right(whole) - right(line)],
    weakest: Math.min(confidence, ...words.map((word) => word.confidence)),
    counts: length === glyphsOf(line).length,
  };
}

/** An icon of the size and colour of its label's letters shows only by what is read into it. */
function withoutIcons(line: Line, answer: Word[]): { line: Line; words: Word[] } {
  let [shapes, words] = [wordsOf(line), answer];
  const isIcon = (shape: Line | undefined, word: Word | undefined) => {
    if (!shape || !word || shapes.length < 2 || words.length < 2 || word.text.length > 2) return false;
    if (shape.w > shape.h * 1.7 || shape.w < shape.h * 0.75 || shape.h < line.h * 0.45) return false;
    const isChevron = /^[vV]$/.test(word.text) && shape.w > shape.h * 1.2;
    return (
      isChevron ||
      ICON_LOOKALIKE.test(word.text) ||
      (word.confidence < 0.5 && shapes.length === words.length && shape.h === line.h)
    );
  };
  if (isIcon(shapes[0], words[0])) [shapes, words] = [shapes.slice(1), words.slice(1)];
  if (isIcon(shapes.at(-1), words.at(-1))) [shapes, words] = [shapes.slice(0, -1), words.slice(0, -1)];
  return { line: words === answer ? line : lineOf(shapes.flatMap(({ blobs }) => blobs)), words };
}

/** Whether another look would be wasted. */
export function isSettled([first, second]: Attempt[]): boolean {
  if (!first) return false;
  if (second) return first.text === second.text || Math.max(first.confidence, second.confidence) < 0.15;
  if (first.text.length > SHORT) return first.confidence >= 0.88;
  return first.weakest >= (first.counts ? 0.85 : 0.95);
}

/** The text that the attempts are, together, surest of. */
export function bestOf(attempts: Attempt[]): Reading {
  const support = ({ text, counts }: Attempt) =>
    attempts.reduce((sum, other) => sum + (other.text === text ? other.confidence : 0), 0) *
    (counts ? 1.3 : 1);
  const [best] = attempts.toSorted(
    (one, other) => support(other) - support(one) || other.confidence - one.confidence,
  );
  return { text: best?.text ?? "", confidence: best?.confidence ?? 0, margins: best?.margins ?? [0, 0] };
}
