// Gathers what OCR saw into rows, by geometry alone. Distances are in a phone's points.
import {
  around,
  BAR,
  gapX,
  gapY,
  hasLabel,
  heightOf,
  middleX,
  middleY,
  areLevel,
  type Frame,
  type Piece,
} from "./pieces.js";

/** Between the lines of one cell or paragraph. */
const LEADING = 11;
export const ALIGNED = 4;
/** Between a label and its icon or sign. */
const BESIDE = 24;
const ICON_COLUMN = 76;
/** A line with this many characters may go on in the next. */
export const FULL_LINE = 28;

const isSwitch = ({ element }: Piece) => element.role === "switch";
const isHeading = ({ element }: Piece) => element.role === "heading";
/** What ends a row, so that no row has two of them one above the other. */
const isTrailer = (piece: Piece) => piece.sign === "chevron" || isSwitch(piece);

/** The sets of pieces that `belong` chains together. */
export function chains<Item>(items: Item[], belong: (one: Item, other: Item) => boolean): Item[][] {
  let groups: Item[][] = [];
  for (const item of items) {
    const joined = groups.filter((group) => group.some((member) => belong(member, item)));
    if (joined.length > 0) groups = groups.filter((group) => !joined.includes(group));
    groups.push([...joined.flat(), item]);
  }
  return groups;
}

export function pixelRows(seen: Piece[], frame: Frame): Piece[][] {
  // A switch bears its row's label, which is there as a text too.
  const pieces = seen.map((piece) =>
    isSwitch(piece) || isMisreadIcon(piece, seen, frame) ? { ...piece, label: "" } : piece,
  );
  const cells = chains(pieces.filter(hasLabel), (one, other) => isStacked(one, other, frame));
  const rows = chains(
    cells.map((cell) => ({ cell, extent: around(cell) })),
    (one, other) =>
      areLevel(one.extent, other.extent) && (frame.isPhone || gapX(one.extent, other.extent) < BESIDE / 3),
  ).map((row) => row.flatMap(({ cell }) => cell));

  const homes = rows.map((row) => ({ row, extent: around(row) }));
  const loose: Piece[] = [];
  for (const mark of pieces.filter((piece) => !hasLabel(piece))) {
    const [home] = homes
      .filter(({ row, extent }) => {
        if (!areLevel(extent, mark)) return !mark.sign && row.some((text) => isCaptionOf(mark, text));
        return frame.isPhone || gapX(extent, mark) < BESIDE || (isTrailer(mark) && extent.left < mark.left);
      })
      .sort((one, other) => distance(one.extent, mark) - distance(other.extent, mark));
    (home?.row ?? loose).push(mark);
  }
  const drawings = chains(
    loose,
    (one, other) => gapY(one, other) <= 2 && (frame.isPhone || gapX(one, other) < BESIDE),
  );
  return [...rows, ...drawings].flatMap(byTrailer).flatMap((row) => byBarItem(row, frame));
}

function distance(...[one, other]: Parameters<typeof gapX>): number {
  return Math.max(gapX(one, other), 0) + 100 * Math.max(gapY(one, other), 0);
}

function isCaptionOf(icon: Piece, text: Piece): boolean {
  return gapX(icon, text) < 0 && text.top > middleY(icon) && gapY(icon, text) <= BESIDE * 0.8;
}

/** OCR reads some icons as a sign, or as a few letters that stand where an icon would. */
function isMisreadIcon(piece: Piece, all: Piece[], frame: Frame): boolean {
  const { label, sign, element } = piece;
  if (label === "" || [...label].length > 3 || sign || element.role !== "text") return false;
  if (!/[\p{L}\p{N}]/u.test(label)) return true;
  return all.some((other) => {
    if (other === piece || other.sign) return false;
    if (!hasLabel(other)) return gapX(piece, other) < 0 && gapY(piece, other) <= 2 && !isSwitch(other);
    const isBefore =
      piece.right < ICON_COLUMN && piece.left < other.left && other.left < ICON_COLUMN + BESIDE;
    if (frame.isPhone && isBefore && other.label.length > label.length && gapY(piece, other) < 0) return true;
    const isTab =
      piece.top > frame.h * (1 - BAR) && isCaptionOf(piece, other) && isCentredOn(piece, other, BESIDE);
    return isTab && !all.some((mark) => isTrailer(mark) && areLevel(mark, around([piece, other])));
  });
}

function isCentredOn(one: Piece, other: Piece, within: number): boolean {
  return Math.abs(middleX(one) - middleX(other)) <= within;
}

function isStacked(one: Piece, other: Piece, { isPhone, inDialog }: Frame): boolean {
  const [upper, lower] = one.top <= other.top ? [one, other] : [other, one];
  if (areLevel(upper, lower) || gapY(upper, lower) > LEADING) return false;
  if (!inDialog && (isHeading(upper) || isHeading(lower))) return false;
  // A large figure under a caption is a row of its own.
  if (heightOf(lower) > heightOf(upper) * 1.6) return false;
  // The lines of a desktop's lists stand as close as those of its paragraphs.
  if (!isPhone && upper.label.length < FULL_LINE) return false;
  return Math.abs(upper.left - lower.left) <= ALIGNED || isCentredOn(upper, lower, ALIGNED);
}

/** Tight rows that were taken for one are told apart by their chevrons and switches. */
function byTrailer(row: Piece[]): Piece[][] {
  const lines = chains(row.filter(isTrailer), areLevel).map((line) => middleY(around(line)));
  if (lines.length < 2) return [row];
  const nearest = (piece: Piece) =>
    lines.toSorted((one, other) => Math.abs(one - middleY(piece)) - Math.abs(other - middleY(piece)))[0];
  return lines.map((line) => row.filter((piece) => nearest(piece) === line));
}

/** The back button, the title and each action of a top bar are rows of their own. */
function byBarItem(row: Piece[], frame: Frame): Piece[][] {
  const isBar = middleY(around(row)) < frame.h * BAR || row.some(isHeading);
  if (!isBar || frame.inDialog || row.some(isTrailer)) return [row];
  const title = row.find(isHeading) ?? row.find(hasLabel);
  return chains(row, (one, other) => {
    const pair = [one, other];
    if (pair.some(({ sign }) => sign === "dismiss") && title && pair.includes(title)) return true;
    if (pair.some(isHeading)) return false;
    return gapX(one, other) < (pair.every(hasLabel) ? 0 : BESIDE / 1.5);
  });
}
