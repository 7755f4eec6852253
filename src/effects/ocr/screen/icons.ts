import type { Box, ScreenElement } from "../../../model/screen.js";
import type { Sighting } from "../../../native/port.js";
import { area, around, cluster, contains, gapX, gapY, Grid, shareIn } from "../boxes.js";
import { contrastOf } from "../pixels/blobs.js";
import { plainness, type Plane } from "../pixels/plane.js";
import { lineOf } from "../shapes/lines.js";
import { signOf, type Sign } from "../shapes/signs.js";
import type { Candidate, Survey } from "../shapes/survey.js";

/** In points. */
const SMALLEST = 9;
const LARGEST = 76;

const ARROWS: Partial<Record<Sign, string>> = { "<": "<", "←": "<", ">": ">", "⌄": "", "⌃": "" };

/** The arrows, signs and unlabelled icons among the shapes that no text accounts for. */
export function findIcons(
  plane: Plane,
  { candidates, plates }: Survey,
  labels: ScreenElement[],
): ScreenElement[] {
  const texts = new Grid(labels.map(({ box }) => box));
  const isFree = (box: Box) =>
    texts.near(box).every((text) => shareIn(text, box) < 0.3 && shareIn(box, text) < 0.5);
  const free = candidates.flatMap((shape): Candidate[] => {
    if (isFree(shape)) return [shape];
    const rest = shape.blobs.filter((blob) => blob.h > shape.h / 2 && isFree(blob));
    return rest.map((blob) => ({ ...lineOf([blob]), sign: signOf(plane, blob) }));
  });
  const numbers = labels.filter(({ text }) => /^\d+$/.test(text)).map(({ box }) => box);
  // Away from numbers, a cross closes something and a dash is a part of something.
  const isArithmetic = (shape: Box) =>
    numbers.some((box) => gapY(box, shape) < 0 && gapX(box, shape) < 260 * plane.unit);
  const tiles = plates.filter((plate) => isIconSized(plane, plate) && isFree(plate));
  const signs = free.filter(
    (shape) =>
      isSign(plane, shape, tiles) &&
      !free.some((other) => isPartOf(other, shape)) &&
      (!/[×−]/.test(shape.sign ?? "") || isArithmetic(shape)),
  );
  const parts = [
    ...free.filter((shape) => !signs.includes(shape) && contrastOf(shape) >= 30),
    ...tiles,
  ].filter(
    (part) => Math.max(part.w, part.h) <= LARGEST * plane.unit && !signs.some((sign) => contains(part, sign)),
  );
  const reach = 2 * plane.unit;
  const icons = cluster<Box>(
    parts,
    () => reach,
    (one, other) => Math.max(gapX(one, other), gapY(one, other)) <= reach,
  )
    .map(around)
    .filter(
      (box) =>
        isIconSized(plane, box) && isFree(box) && plainness(plane, box, Math.round(reach) + 1, 16) >= 0.7,
    );
  return [
    ...signs.map(({ x, y, w, h, sign = "+" }): ScreenElement => {
      const arrow = ARROWS[sign];
      return { text: arrow ?? sign, role: arrow === undefined ? "text" : "icon", box: { x, y, w, h } };
    }),
    ...icons
      .filter((box) => !icons.some((other) => area(other) > area(box) && contains(other, box)))
      .map((box): ScreenElement => ({ text: "", role: "icon", box })),
  ];
}

function isIconSized({ unit }: Plane, { w, h }: Box): boolean {
  const [short, long] = [Math.min(w, h), Math.max(w, h)];
  return long >= SMALLEST * unit && long <= LARGEST * unit && long <= short * 2.3;
}

/** A stroke that is a part of a larger drawing is not a sign. */
function isSign(plane: Plane, shape: Candidate, tiles: Box[]): boolean {
  if (!shape.sign || shape.crowded || contrastOf(shape) < 30) return false;
  if (shape.sign === "−") return plainness(plane, shape, Math.round(7 * plane.unit), 16) >= 0.95;
  return tiles.every((tile) => !contains(tile, shape) || tile.h >= shape.h * 1.5);
}

/** A model's icons name those that were found without one, and never repeat a text or each other. */
export function addDetections(elements: ScreenElement[], detections: Sighting[]): ScreenElement[] {
  const coincide = (one: Box, other: Box) => Math.max(shareIn(one, other), shareIn(other, one)) > 0.6;
  const isUnnamed = ({ role, text }: ScreenElement) => role === "icon" && text === "";
  let merged = elements;
  for (const { text, box } of detections.toSorted((one, other) => other.confidence - one.confidence)) {
    if (merged.some((element) => !isUnnamed(element) && coincide(element.box, box))) continue;
    merged = [...merged.filter((element) => !coincide(element.box, box)), { text, role: "icon", box }];
  }
  return merged;
}

/** What shows faintly through a glass button is no drawing that its sign is a part of. */
function isPartOf(drawing: Candidate, shape: Candidate): boolean {
  const alike = drawing.plate === shape.plate && contrastOf(drawing) > contrastOf(shape) / 2;
  return drawing !== shape && alike && contains(drawing, shape);
}
