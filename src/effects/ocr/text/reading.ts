import type { Word } from "../../../native/tesseract/index.js";
import { glyphsOf, type Line } from "../shapes/lines.js";
import { respell } from "./spelling.js";

export interface Reading {
  text: string;
  /** From 0 to 1. */
  confidence: number;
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

export function attemptOf(line: Line, words: Word[]): Attempt {
  const length = words.reduce((sum, { text }) => sum + [...text].length, 0);
  const confidence =
    words.reduce((sum, word) => sum + word.confidence * [...word.text].length, 0) / Math.max(length, 1);
  return {
    text: respell(
      words.map(({ text }) => text),
      line,
    ),
    confidence,
    weakest: Math.min(confidence, ...words.map((word) => word.confidence)),
    counts: length === glyphsOf(line).length,
  };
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
  return { text: best?.text ?? "", confidence: best?.confidence ?? 0 };
}
