import type { Word } from "../../../native/tesseract/index.js";

export interface Reading {
  text: string;
  /** From 0 to 1. */
  confidence: number;
}

const UNSPACED = "[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Thai}，：；！？（）]";
const SPACE_IN_UNSPACED = new RegExp(`(?<=${UNSPACED}) (?=${UNSPACED})`, "gu");

export function readingOf(words: Word[]): Reading & { weakest: number } {
  const length = words.reduce((sum, { text }) => sum + text.length, 0);
  const confidence =
    words.reduce((sum, word) => sum + word.confidence * word.text.length, 0) / Math.max(length, 1);
  const weakest = Math.min(confidence, ...words.map((word) => word.confidence));
  return { text: mend(words.map(({ text }) => text).join(" ")), confidence, weakest };
}

/** Whether another look would be wasted. */
export function isSettled(readings: Reading[]): boolean {
  const last = readings.at(-1);
  if (!last) return false;
  if (readings.length === 1) return last.confidence >= 0.9;
  return readings[0]?.text === last.text || readings.every(({ confidence }) => confidence < 0.15);
}

/** The text that the readings are, together, surest of. */
export function bestOf(readings: Reading[]): Reading {
  const support = ({ text }: Reading) =>
    readings.reduce((sum, other) => sum + (other.text === text ? other.confidence : 0), 0);
  const [best] = readings.toSorted(
    (one, other) => support(other) - support(one) || other.confidence - one.confidence,
  );
  return { text: best?.text ?? "", confidence: best?.confidence ?? 0 };
}

/** In a sans-serif font I, l and | are one shape, and O and 0 nearly so. Their neighbours decide. */
function mend(text: string): string {
  return text
    .replace(SPACE_IN_UNSPACED, "")
    .replace(/(?<=^|[“"‘(])[|l](?= \p{Ll}|['’](m|ve|ll|d)\b)/gu, "I")
    .replace(/(?<=\b[a-z]?)0(?=[A-Z]\b)(?<=[a-z]0)/g, "O");
}
