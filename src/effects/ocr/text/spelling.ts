import { bottom, gapX, middleX, quantile } from "../boxes.js";
import { fixedPitch, gapsOf, glyphsOf, metricsOf, type Line } from "../shapes/lines.js";

const UNSPACED = "[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Thai}，：；！？（）]";
const SPACE_IN_UNSPACED = new RegExp(`(?<=${UNSPACED}) (?=${UNSPACED})`, "gu");
/** What has wide margins of its own, and so a gap beside it that is no space. */
const ROOMY = /[^\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;

/** Joins a line's words, and mends what the network gets wrong but shapes or neighbours decide. */
export function respell(words: string[], line: Line): string {
  const [only = ""] = words;
  if (words.length === 1 && glyphsOf(line).length === 1) {
    // A character on its own has no size to tell o from O, and the network may give both.
    if (/^([oO0]{1,2}|\(0?\))$/.test(only) && line.w < line.h * 0.86) return "0";
    if (/^(\p{L})\1$/iu.test(only) && line.w < line.h) return only.charAt(0).toUpperCase();
  }
  // A full stop in a monospaced font looks as if a space followed it.
  const pitch = fixedPitch(line.blobs);
  const unbroken = pitch !== undefined && gapsOf(glyphsOf(line)).every((gap) => gap < pitch * 0.9);
  return (
    (byShapes(words, line) ?? words.join(unbroken ? "" : " "))
      .replace(SPACE_IN_UNSPACED, "")
      // In a sans-serif font I, l and | are one shape, and O and 0 nearly so.
      .replace(/(?<=^|[“"‘(]|[\p{Ll}.,!?:] )[|l](?= \p{Ll}|['’](m|ve|ll|d)\b)/gu, "I")
      .replace(/(?<=\b[a-z])0(?=[A-Z]\b)/g, "O")
      .replace(/\b(?=[A-Zl]*[A-Z]l?[A-Z])[A-Zl]+\b/g, (word) => word.replaceAll("l", "I"))
      .replace(/\.{4}$/, "...")
  );
}

/** Where each character has its own shape, the gaps between those say where the spaces are. */
function byShapes(words: string[], line: Line): string | undefined {
  const characters = words.flatMap((word) =>
    [...word].map((character, index) => ({ character, spaced: index === 0 })),
  );
  const glyphs = glyphsOf(line);
  if (characters.length !== glyphs.length) return undefined;
  const { baseline, capital } = metricsOf(line.blobs);
  const pitch = fixedPitch(line.blobs);
  const tracking = Math.max(quantile(gapsOf(glyphs), 0.25), 0);
  let text = "";
  let [added, dropped] = [false, false];
  characters.forEach(({ character, spaced }, index) => {
    const [before, glyph] = [glyphs[index - 1], glyphs[index]];
    if (!glyph) return;
    const following = characters[index + 1];
    const next = following && !following.spaced ? following.character : " ";
    if (before) {
      const gap = gapX(before, glyph);
      const pair = text.slice(-1) + character;
      const least = Math.max(capital * (pair.includes("1") ? 0.56 : 0.42), tracking * 2 + 1);
      const plainlyNone = pitch
        ? middleX(glyph) - middleX(before) < pitch * 1.4 && gap < pitch
        : gap < capital * 0.14 && !/[fjAVWTYy/]/.test(pair);
      const plainlyOne = !pitch && gap >= least && !ROOMY.test(pair) && !/\d\d/.test(pair);
      added ||= plainlyOne && !spaced;
      dropped ||= plainlyNone && spaced;
      if (plainlyOne || (spaced && !plainlyNone)) text += " ";
    }
    // An x stands on the baseline, and a times sign floats above it.
    const isTimes = /\d ?[xX]$/.test(text + character) && baseline - bottom(glyph) >= capital * 0.04;
    // An l is taller than a capital in most fonts, and Al is rarer than AI.
    const isCapital =
      /\b[AU]l$/.test(text + character) && !/^\p{L}/u.test(next) && glyph.y >= (before?.y ?? 0);
    text += isTimes ? "×" : isCapital ? "I" : character;
  });
  // A space that seems to have moved shows that characters and shapes are only equal in number.
  return added && dropped ? undefined : text;
}
