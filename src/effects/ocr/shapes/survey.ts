import { setImmediate as breathe } from "node:timers/promises";
import type { Box } from "../../../model/screen.js";
import { area, cluster, contains, gapX, gapY, Grid, grow, middleY, shareIn } from "../boxes.js";
import { contrastOf, findBlobs, isDark, type Mark } from "../pixels/blobs.js";
import { isCrisp } from "../pixels/ink.js";
import { surroundings, type Plane } from "../pixels/plane.js";
import { eraseCarets } from "./carets.js";
import { findDotRows } from "./dots.js";
import { joinLines } from "./join.js";
import { findKeyboardTop } from "./keyboard.js";
import { lineOf, type Line } from "./lines.js";
import { findPlates } from "./plates.js";
import { signOf, type Sign } from "./signs.js";
import { splitLine } from "./split.js";
import { findSwitches, type Switch } from "./switches.js";

/** What may be a label or an icon. Only reading it tells which. */
export interface Candidate extends Line {
  /** The smallest button, tile or card that it is on. */
  plate?: Mark;
  sign?: Sign;
  /** Another small shape all but touches it, so both are likely parts of one drawing. */
  crowded?: boolean;
}

/** What shapes alone tell of a picture, in its pixels. */
export interface Survey {
  candidates: Candidate[];
  plates: Mark[];
  switches: Switch[];
  /** Password dots. */
  dotRows: Line[];
  carets: Box[];
  keyboardTop?: number;
}

export async function survey(plane: Plane, phone: boolean, signal: AbortSignal): Promise<Survey> {
  let blobs = findBlobs(plane);
  await breathe(undefined, { signal });
  const carets = eraseCarets(plane, blobs);
  if (carets.length > 0) blobs = findBlobs(plane);
  await breathe(undefined, { signal });
  const switches = findSwitches(plane, blobs);
  blobs = blobs.filter((blob) => !switches.some((box) => shareIn(grow(box, 3 * plane.unit), blob) > 0.8));
  const plates = findPlates(plane, blobs);
  const dotRows: Candidate[] = [];
  const found: Candidate[] = [];
  for (const [plate, marks] of byPlate(
    blobs.filter((blob) => !plates.has(blob) && !isRule(plane, blob)),
    [...plates],
  )) {
    for (const alike of [marks.filter(isDark), marks.filter((mark) => !isDark(mark))]) {
      const lines = joinLines(alike).flatMap((line) => splitLine(plane, line));
      const rows = findDotRows(plane, lines);
      dotRows.push(...rows.map((row) => ({ ...row, plate })));
      const rest = lines.filter((line) => !rows.some((row) => contains(row, line)));
      found.push(...gatherParts(plane, rest).map((line) => ({ ...line, plate })));
    }
  }
  await breathe(undefined, { signal });
  const candidates = withoutHoles(found.filter((line) => standsOut(plane, line) && isCrisp(plane, line)));
  const keyboardTop = phone ? findKeyboardTop(plane, candidates) : undefined;
  const grid = new Grid(candidates);
  const shows = (box: Box) => middleY(box) < (keyboardTop ?? Infinity);
  return {
    candidates: candidates
      .filter(shows)
      .map((line) => ({ ...line, sign: signOf(plane, line), crowded: isCrowded(plane, line, grid) })),
    plates: [...plates].filter(shows),
    switches,
    // The holes in "oo" are round and evenly spaced too.
    dotRows: dotRows.filter(
      (row) => shows(row) && !grid.near(row).some((line) => line.plate === row.plate && contains(line, row)),
    ),
    carets,
    keyboardTop,
  };
}

/** A separator or an underline. */
function isRule({ unit }: Plane, { w, h }: Mark): boolean {
  return h <= 4 * unit && w >= Math.max(22 * unit, h * 10);
}

function byPlate(marks: Mark[], plates: Mark[]): Map<Mark | undefined, Mark[]> {
  const grid = new Grid(plates);
  const groups = new Map<Mark | undefined, Mark[]>();
  for (const mark of marks) {
    const [plate] = grid
      .near(mark)
      .filter((other) => contains(other, mark))
      .sort((one, other) => area(one) - area(other));
    const group = groups.get(plate);
    if (group) group.push(mark);
    else groups.set(plate, [mark]);
  }
  return groups;
}

/** Puts together the strokes of an icon, or of a sign such as ÷. */
function gatherParts({ unit }: Plane, lines: Line[]): Line[] {
  const isLow = ({ h }: Line) => h < 6 * unit;
  const isPart = (line: Line) =>
    line.w <= line.h * 1.6 || (isLow(line) && line.blobs.length <= 3 && line.w < 30 * unit);
  const belong = (one: Line, other: Line) => {
    const gap = Math.max(gapX(one, other), gapY(one, other));
    const similar =
      Math.min(contrastOf(one), contrastOf(other)) >=
      Math.max(contrastOf(one), contrastOf(other)) * (isLow(one) || isLow(other) ? 0.3 : 0.5);
    return (
      similar && gap <= (isLow(one) && isLow(other) ? 5.5 * unit : isLow(one) || isLow(other) ? 3 * unit : 0)
    );
  };
  const gathered = cluster(lines.filter(isPart), () => 6 * unit, belong);
  return [
    ...lines.filter((line) => !isPart(line)),
    ...gathered.map((parts) => lineOf(parts.flatMap(({ blobs }) => blobs))),
  ];
}

/** Specks, the holes in letters and the shapes in a photograph do not have their paper all round them. */
function standsOut(plane: Plane, line: Line): boolean {
  if (Math.max(line.w, line.h) < 5 * Math.max(plane.unit, 1) || contrastOf(line) < 18) return false;
  const isPaper = (luma: number) => Math.abs(luma - line.paper) <= contrastOf(line) * 0.33;
  return [2, 1].some((distance) => {
    const samples = surroundings(plane, line, distance);
    return samples.filter(isPaper).length >= samples.length * (line.blobs.length > 3 ? 0.62 : 0.7);
  });
}

/** The hole in an o is a blob of the other polarity, and compression leaves faint ones around letters. */
function withoutHoles(lines: Candidate[]): Candidate[] {
  const grid = new Grid(lines);
  const isHole = (line: Candidate, other: Candidate) => {
    if (other === line || area(other) <= area(line)) return false;
    if (contrastOf(line) < contrastOf(other) * 0.3) return shareIn(grow(other, 5), line) > 0.7;
    if (isDark(line) === isDark(other) || line.plate !== other.plate) return false;
    const letters = other.blobs.filter(({ w, h }) => w <= h * 3 && h < line.h * 8);
    return line.blobs.every((blob) => letters.some((letter) => contains(grow(letter, 2, 1), blob)));
  };
  return lines.filter((line) => !grid.near(grow(line, 5)).some((other) => isHole(line, other)));
}

function isCrowded({ unit }: Plane, line: Candidate, all: Grid<Candidate>): boolean {
  return all
    .near(grow(line, Math.max(3 * unit, line.h * 0.3), 2.5 * unit))
    .some(
      (other) =>
        other !== line &&
        other.plate === line.plate &&
        other.w < other.h * 1.6 &&
        isDark(other) === isDark(line) &&
        contrastOf(other) > contrastOf(line) / 2,
    );
}
