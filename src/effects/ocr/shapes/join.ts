import { bottom, cluster, gapX, gapY, Grid, grow, middleY, onOneRow, quantile } from "../boxes.js";
import { contrastOf, type Mark } from "../pixels/blobs.js";
import { fixedPitch, lineOf, type Line } from "./lines.js";

/** Groups blobs of one polarity on one surface into lines. It is generous: `split` parts them again. */
export function joinLines(blobs: Mark[]): Line[] {
  let lines = cluster(blobs, ({ h }) => h * 0.6 + 1, areLetters).map(lineOf);
  // Characters of several strokes, as in Chinese, reach their full height only after a round.
  for (let round = 0; round < 3; round++) {
    const count = lines.length;
    lines = adoptBits(cluster(lines, ({ h }) => h * 1.6, areWords).map(merge));
    if (lines.length === count) break;
  }
  return lines.flatMap((line) => (unstack(line) ?? withoutGiants(line))?.flatMap(joinLines) ?? [line]);
}

/** Takes out an icon that is so tall as to have drawn in the lines beside it. */
function withoutGiants({ blobs }: Line): [Mark[], Mark[]] | undefined {
  const usual = quantile(
    blobs.map(({ h }) => h),
    0.85,
  );
  const isGiant = ({ w, h }: Mark) => h > usual * 1.7 && w > usual;
  if (blobs.length < 12 || usual < 7 || !blobs.some(isGiant)) return undefined;
  return [blobs.filter(isGiant), blobs.filter((blob) => !isGiant(blob))];
}

/** Parts two lines that a descender has tied together, where hardly a blob crosses. */
function unstack(line: Line): [Mark[], Mark[]] | undefined {
  if (line.blobs.length < 6 || line.w < line.h * 1.5 || line.h < 14) return undefined;
  const widths = new Array<number>(line.h).fill(0);
  for (const { y, w, h } of line.blobs) {
    for (let row = y - line.y; row < y - line.y + h; row++) widths[row] = (widths[row] ?? 0) + w;
  }
  const margin = Math.max(Math.round(line.h * 0.25), 6);
  const middle = widths.slice(margin, -margin);
  const valley = margin + middle.indexOf(Math.min(...middle));
  const peak = Math.min(Math.max(...widths.slice(0, valley)), Math.max(...widths.slice(valley)));
  if ((widths[valley] ?? 0) > peak * 0.3) return undefined;
  const cut = line.y + valley;
  const upper = line.blobs
    .filter(({ y }) => y < cut - 2)
    .map((blob) => ({ ...blob, h: Math.min(blob.h, cut - blob.y) }));
  const lower = line.blobs
    .filter((blob) => bottom(blob) > cut + 2)
    .map((blob) => ({ ...blob, y: Math.max(blob.y, cut), h: Math.min(blob.h, bottom(blob) - cut) }));
  return [upper, lower];
}

function merge(lines: Line[]): Line {
  return lines.length === 1 && lines[0] ? lines[0] : lineOf(lines.flatMap(({ blobs }) => blobs));
}

function areAlike(one: Mark, other: Mark, leastStrength: number): boolean {
  const strength = contrastOf(one) / contrastOf(other);
  return (
    Math.max(one.h, other.h) <= 2.1 * Math.min(one.h, other.h) &&
    Math.min(strength, 1 / strength) >= leastStrength &&
    onOneRow(one, other)
  );
}

function areLetters(one: Mark, other: Mark): boolean {
  // A stroke that is thinner than a pixel is pale.
  const leastStrength = Math.min(one.w, other.w) <= 3 ? 0.35 : 0.5;
  return gapX(one, other) <= Math.min(one.h, other.h) * 0.6 + 1 && areAlike(one, other, leastStrength);
}

function areWords(one: Line, other: Line): boolean {
  const gap = gapX(one, other);
  // The upright strokes of a thin font are paler than its level ones, and fall among them.
  if (!areAlike(one, other, Math.min(one.w, other.w) <= 3 || gap < 0 ? 0.37 : 0.45)) return false;
  const [low, high] = [Math.min(one.h, other.h), Math.max(one.h, other.h)];
  if (gap <= Math.min(low * 1.2, high * 0.9)) return true;
  const pitch = fixedPitch(one.blobs) ?? fixedPitch(other.blobs);
  return pitch !== undefined && gap <= Math.min(pitch * 1.7, high * 1.6);
}

/** Gives dots, accents and punctuation to the nearest line. */
function adoptBits(lines: Line[]): Line[] {
  const hosts = new Map<Line, { host: Line; distance: number }>();
  const grid = new Grid(lines);
  for (const host of lines) {
    for (const bit of grid.near(grow(host, host.h * 0.7, host.h * 0.4 + 1))) {
      const distance = Math.max(gapY(host, bit), 0) * 2 + Math.max(gapX(host, bit), 0);
      if (isBitOf(host, bit) && distance < (hosts.get(bit)?.distance ?? Infinity))
        hosts.set(bit, { host, distance });
    }
  }
  const families = new Map<Line, Line[]>();
  for (const line of lines) {
    let head = line;
    for (let next; (next = hosts.get(head));) head = next.host;
    const family = families.get(head);
    if (family) family.push(line);
    else families.set(head, [line]);
  }
  return [...families.values()].map(merge);
}

function isBitOf(host: Line, bit: Line): boolean {
  const strength = contrastOf(bit) / contrastOf(host);
  if (bit.h * 2 > host.h || bit.w > host.h * 1.6 || strength < 0.3 || strength > 1.7) return false;
  const isWord = bit.blobs.length >= 3 && bit.h >= 7 && bit.w > bit.h * 2 && bit.h > host.h * 0.25;
  if (isWord) return false;
  const [across, down] = [gapX(host, bit), gapY(host, bit)];
  if (across <= -bit.w && down <= -bit.h) return true;
  if (down < 0) return across <= host.h * (bit.h <= host.h * 0.42 ? 0.7 : 0.3);
  if (middleY(bit) < host.y) return across <= 1 && bit.h <= host.h * 0.45 && down <= host.h * 0.28 + 0.5;
  // The tail of a thin g or y may have come off.
  if (down === 0 && across < 0 && bit.w <= host.h) return true;
  const underscore = bit.w >= bit.h * 3 && bit.w <= host.h;
  return underscore && across <= host.h * 0.3 && down <= host.h * 0.3;
}
