import { around, bottom, gapX, median, right } from "../boxes.js";
import { contrastOf, type Mark } from "../pixels/blobs.js";
import { inkColour, inkShare } from "../pixels/ink.js";
import { colourDistance, type Colour, type Plane } from "../pixels/plane.js";
import { fixedPitch, lineOf, metricsOf, type Line } from "./lines.js";
import { signOf } from "./signs.js";

/** How far apart two hues must be to read as two labels, such as a sentence and its link. */
const OTHER_HUE = 70;

/** The runs of blobs that spaces part. */
export function wordsOf(line: Line, leastSpace = metricsOf(line.blobs).capital * 0.3): Line[] {
  const words: Mark[][] = [];
  let edge = -Infinity;
  for (const blob of line.blobs) {
    if (blob.x - edge >= Math.max(leastSpace, 2)) words.push([]);
    words.at(-1)?.push(blob);
    edge = Math.max(edge, right(blob));
  }
  return words.map(lineOf);
}

/** Parts a line into labels: at wide gaps, where the colour changes, and around icons at its ends. */
export function splitLine(plane: Plane, line: Line): Line[] {
  const words = wordsOf(line);
  if (words.length < 2) return [line];
  const { capital } = metricsOf(line.blobs);
  const pitch = fixedPitch(line.blobs);
  const widest = pitch ? pitch * 1.8 : Math.max(capital * 0.95, line.h * 0.75);
  const hues = words.map((word) => hueOf(inkColour(plane, word.blobs, word.ink)));
  const labels: Line[][] = [];
  words.forEach((word, index) => {
    const [before, hue, hueBefore] = [words[index - 1], hues[index], hues[index - 1]];
    const recoloured =
      before &&
      hue &&
      hueBefore &&
      Math.min(word.h, before.h) >= capital * 0.6 &&
      colourDistance(hue, hueBefore) > OTHER_HUE;
    if (!before || recoloured || gapX(before, word) > widest) labels.push([]);
    labels.at(-1)?.push(word);
  });
  return labels.flatMap((label) => withoutEndIcons(plane, label));
}

function hueOf([red, green, blue]: Colour): Colour {
  const grey = (red + green + blue) / 3;
  return [red - grey, green - grey, blue - grey];
}

function withoutEndIcons(plane: Plane, words: Line[]): Line[] {
  const joined = (some: Line[]) => lineOf(some.flatMap(({ blobs }) => blobs));
  const [first, last] = [words[0], words.at(-1)];
  if (first && last && first !== last) {
    const [tail, head] = [words.slice(1), words.slice(0, -1)];
    if (isIconBeside(plane, first, joined(tail))) return [first, ...withoutEndIcons(plane, tail)];
    if (isIconBeside(plane, last, joined(head))) return [...withoutEndIcons(plane, head), last];
  }
  return [joined(words)];
}

function isIconBeside(plane: Plane, word: Line, label: Line): boolean {
  if (word.w > word.h * 1.7 || label.w < label.h * 0.9) return false;
  const { baseline, capital } = metricsOf(label.blobs);
  if (word.h < capital * 0.5) return false;
  const sign = signOf(plane, word);
  if (sign === "<" || sign === ">") return word.h > word.w * 1.25;
  const gap = gapX(word, label);
  if (sign === "⌄" || sign === "⌃") return gap > capital * 0.45;
  const body = word.blobs.filter((blob) => blob.w >= word.w * 0.75 && blob.h >= word.h * 0.6);
  if (body.length === 0 || word.w < word.h * 0.7) return false;
  // A letter stands on the baseline and is no taller than the capitals beside it. An icon is centred.
  const slack = Math.max(capital * 0.07, 0.9);
  const top = around(label.blobs).y;
  const overshoots = bottom(word) > baseline + slack && word.y < top + slack && word.h > capital * 1.12;
  const spaces = wordsOf(label).flatMap((one, index, all) =>
    index > 0 ? [gapX(one, all[index - 1] ?? one)] : [],
  );
  const aloof =
    gap > Math.max(capital * 0.62, median(spaces) * 1.5) && word.w > word.h * 0.88 && word.h > capital * 0.9;
  const otherInk = Math.abs(word.ink - label.ink) > Math.max(contrastOf(word), contrastOf(label)) * 0.35;
  const solid = word.w > word.h * 0.88 && inkShare(plane, word) > 0.72;
  return (overshoots && word.h > label.h * 0.98) || word.h > label.h * 1.45 || aloof || otherInk || solid;
}
