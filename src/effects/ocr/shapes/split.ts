import { type Box } from "../../../model/screen.js";
import { bottom, gapX, median, quantile, right } from "../boxes.js";
import { contrastOf, type Mark } from "../pixels/blobs.js";
import { holdsSquare, inkColour, inkShare } from "../pixels/ink.js";
import { colourDistance, type Colour, type Plane } from "../pixels/plane.js";
import { fixedPitch, gapsOf, glyphsOf, lineOf, metricsOf, type Line } from "./lines.js";
import { signOf } from "./signs.js";

/** How far apart two hues must be to read as two labels, such as a sentence and its link. */
const OTHER_HUE = 70;

/** The runs of blobs that spaces part. */
export function wordsOf(line: Line): Line[] {
  const { capital } = metricsOf(line.blobs);
  // A radio button may stand closer to its label than a space.
  const isButton = (blob: Mark) =>
    Math.abs(blob.w - blob.h) <= 1 &&
    Math.abs(blob.ink - line.ink) > contrastOf(line) * 0.35 &&
    blob.h >= line.h * 0.8 &&
    blob.h > metricsOf(line.blobs.filter((other) => other !== blob)).capital * 1.1;
  const words: Mark[][] = [];
  let next = -Infinity;
  for (const blob of line.blobs) {
    if (blob.x >= next) words.push([]);
    words.at(-1)?.push(blob);
    next = Math.max(next, right(blob) + (isButton(blob) ? 1 : Math.max(capital * 0.3, 2)));
  }
  return words.map(lineOf);
}

/** Parts a line into labels: at wide gaps, where the colour changes, and around icons. */
export function splitLine(plane: Plane, line: Line): Line[] {
  const words = wordsOf(line);
  if (words.length < 2) return [line];
  const { capital } = metricsOf(line.blobs);
  const isWide = wideGapTest(line, words);
  const hues = words.map((word) => hueOf(inkColour(plane, word)));
  const icons = words.map((word) => isIconAmong(plane, word, words));
  const labels: Line[][] = [];
  words.forEach((word, index) => {
    const [before, hue, hueBefore] = [words[index - 1], hues[index], hues[index - 1]];
    const recoloured =
      before &&
      hue &&
      hueBefore &&
      Math.min(word.h, before.h) >= capital * 0.6 &&
      colourDistance(hue, hueBefore) > OTHER_HUE;
    if (!before || recoloured || icons[index] || icons[index - 1] || isWide(before, word)) labels.push([]);
    labels.at(-1)?.push(word);
  });
  return labels.map(joined);
}

function joined(words: Line[]): Line {
  return lineOf(words.flatMap(({ blobs }) => blobs));
}

/** Where all letters are of one height, that may be the height of an x. */
function hasCapitals(line: Line): boolean {
  const { capital } = metricsOf(line.blobs);
  return glyphsOf(line).some(({ h }) => h > capital * 0.55 && h < capital * 0.86);
}

/** Tells a gap between labels from a space, whose width depends on the font and on the letters beside it. */
function wideGapTest(line: Line, words: Line[]): (before: Line, after: Line) => boolean {
  const { capital } = metricsOf(line.blobs);
  const pitch = fixedPitch(line.blobs);
  const glyphs = glyphsOf(line);
  const tracking = Math.max(quantile(gapsOf(glyphs), 0.4), 0);

  const space = Math.max(
    capital * (hasCapitals(line) ? 0.62 : 0.9) + tracking * 1.3,
    words.length > 5 ? median(gapsOf(words)) * 1.7 : 0,
  );
  // A 1, a full stop and Chinese punctuation leave much of their place empty.
  const slack = (glyph: Box | undefined) => {
    if (glyph && glyph.h < capital * 0.5) return capital * 0.4;
    return glyph && glyph.h > capital * 0.9 && glyph.w > capital * 0.26 && glyph.w < capital * 0.5
      ? capital * 0.15
      : 0;
  };
  return (before, after) =>
    gapX(before, after) >
    (pitch ? pitch * 1.8 : space + slack(glyphsOf(before).at(-1)) + slack(glyphsOf(after)[0]));
}

function hueOf([red, green, blue]: Colour): Colour {
  const grey = (red + green + blue) / 3;
  return [red - grey, green - grey, blue - grey];
}

function isIconAmong(plane: Plane, word: Line, words: Line[]): boolean {
  if (word.w > word.h * (word.blobs.length === 1 ? 2.4 : 1.7)) return false;
  const index = words.indexOf(word);
  const label = joined(words.filter((other) => other !== word));
  const { baseline, capital } = metricsOf(label.blobs);
  if (word.h < capital * 0.4) return false;
  const atEnd = index === 0 || index === words.length - 1;
  const gap = gapX(word, words[index + 1] ?? words[index - 1] ?? word);
  const sign = signOf(plane, word);
  if (sign === "<" || sign === ">") return atEnd && word.h > word.w * 1.25;
  if (sign === "⌄" || sign === "⌃") return gap > capital * 0.45;
  if (label.w < label.h * 0.9) return false;
  if (atEnd && holdsSquare(plane, word, Math.max(label.h * 0.42, 4))) return true;
  // A letter stands on the baseline and is no taller than the capitals beside it. An icon is centred.
  const slack = Math.max(capital * 0.07, 0.9);
  const glyphs = glyphsOf(word);
  const stands = word.blobs.some(
    (blob) => blob.h > capital * 0.6 && Math.abs(bottom(blob) - baseline) <= slack,
  );
  const overshoots =
    !stands && bottom(word) > baseline + slack && word.y < label.y + (capital < 12 ? 0 : slack);
  // The triangle of a menu button, or an arrow.
  if (word.w >= word.h * 1.45) return atEnd && word.blobs.length === 1 && bottom(word) < baseline - slack;
  if (overshoots && word.h > label.h * 1.3 && word.w > word.h * 0.4 && glyphs.length < 3) return true;
  const inOnePiece = word.blobs.some((blob) => blob.w >= word.w * 0.75 && blob.h >= word.h * 0.6);
  if (!inOnePiece || word.w < word.h * 0.7) return false;
  const isSquare = word.w > word.h * 0.88 && word.w < word.h * 1.14;
  const spaces = gapsOf(words).filter((_, place) => place !== index && place !== index - 1);
  const aloof =
    gap > Math.max(capital * 0.7, median(spaces) * 1.4) && word.w > word.h * 0.88 && word.h > capital * 0.9;
  const otherInk = Math.abs(word.ink - label.ink) > Math.max(contrastOf(word), contrastOf(label)) * 0.35;
  const tall =
    word.h > capital * 1.14 &&
    ((overshoots && word.h > label.h * 0.98) || (isSquare && word.y < label.y - slack && hasCapitals(label)));
  return (
    tall ||
    (isSquare && inkShare(plane, word) > 0.72) ||
    (aloof && atEnd) ||
    (otherInk && (atEnd || isSquare))
  );
}
