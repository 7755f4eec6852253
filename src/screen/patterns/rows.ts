import type { Align, ElementPattern, Lead, Patterns, TextSize } from "../../model/pattern.js";
import { isControl, type Role, type Screen } from "../../model/screen.js";
import {
  around,
  BAR,
  gapY,
  hasLabel,
  middleY,
  areLevel,
  piecesOf,
  SIGN_TEXT,
  type Extent,
  type Frame,
  type Piece,
} from "./pieces.js";
import { chains, pixelRows } from "./pixel-rows.js";
import { roleRows } from "./role-rows.js";
import {
  alignOf,
  areTiles,
  bodySizeOf,
  columnsOf,
  controlAlign,
  isOneText,
  isSentence,
  isValueOf,
  passageOf,
  sizeOf,
} from "./shape.js";

/** What patterns are matched against: one line of a screen, or one control with the texts inside it. */
export interface Row extends Extent {
  pieces: Piece[];
  /** The pieces with a label, the row's own label first. */
  labels: Piece[];
  /** Its labels and signs, as the rules count and search them. */
  texts: string[];
  /** What stands side by side in it, from the left. */
  items: Piece[][];
  lead: Lead;
  /** The control that the target says it is. */
  control?: Piece;
  zone: ElementPattern["zone"];
  /** From its highest text's middle to its lowest's. */
  height: number;
  yPercent: number;
  lines: number;
  align: Align;
  size: TextSize;
  hasChevron: boolean;
  hasIcon: boolean;
  hasLongText: boolean;
  isProse: boolean;
  inDialog: boolean;
  aboveFigure: boolean;
}

export interface Layout {
  rows: Row[];
  /** Describes a part of a row as a row of its own. */
  rowOf: (pieces: Piece[]) => Row;
}

const LONG_TEXT = 50;
const FIGURE_REACH = 48;

interface Setting {
  frame: Frame;
  bodySize: number;
  separators: string[];
}

/** The screen's rows in reading order, without the status bar. */
export function layoutOf(screen: Screen, patterns: Patterns): Layout {
  const { pieces, frame } = piecesOf(screen, patterns);
  const separators = frame.fromPixels ? patterns.separators : [];
  const setting = { frame, bodySize: bodySizeOf(pieces, frame), separators };
  const order = new Map(pieces.map(({ element }, index) => [element, index]));
  const placeOf = ({ element }: Piece) => order.get(element) ?? 0;
  const rowOf = (group: Piece[]) =>
    describeRow(
      group.toSorted((one, other) => placeOf(one) - placeOf(other)),
      setting,
    );
  const startOf = (row: Row) => Math.min(...(row.control ? [row.control] : row.pieces).map(placeOf));
  const rows = (frame.fromPixels ? pixelRows(pieces, frame) : roleRows(pieces))
    .map(rowOf)
    .sort((one, other) => startOf(one) - startOf(other));
  for (const [index, row] of rows.entries()) {
    const [before, next] = [rows[index - 1], rows[index + 1]];
    row.aboveFigure =
      next !== undefined && isFigure(next) && !isFigure(row) && gapY(row, next) <= FIGURE_REACH;
    if (row.control && [before, next].some((other) => other?.control && areTiles(row, other)))
      row.align = "spread";
  }
  return { rows, rowOf };
}

function isFigure({ size, labels, hasChevron }: Row): boolean {
  return size === "large" && !hasChevron && /^\D?\d/.test(labels[0]?.label ?? "");
}

function describeRow(pieces: Piece[], { frame, bodySize, separators }: Setting): Row {
  const control = frame.fromPixels ? undefined : pieces.find(({ element }) => isControl(element));
  const others = pieces.filter((piece) => piece !== control);
  const icons = others.filter((it) => !hasLabel(it) && !it.sign && it.element.role !== "switch");
  const columns = columnsOf(others.filter(hasLabel));
  const labels = [...(control ? [control] : []), ...columns.flat()];
  const items = columns.length > 0 ? columns : columnsOf(icons);
  const lead = leadOf(control ? [control] : pieces, frame);
  const signs = pieces.flatMap(({ sign }) => (sign ? [SIGN_TEXT[sign]] : []));
  if (lead === "row" && !signs.includes(SIGN_TEXT.chevron)) signs.push(SIGN_TEXT.chevron);
  const hasChevron = signs.includes(SIGN_TEXT.chevron);
  const middles = labels.map(middleY);
  const passages = (control ? labels.map((label) => [label]) : columns).map(passageOf);
  const hasLongText = passages.some(({ length }) => length > LONG_TEXT);
  const isPlain = !control && !hasChevron && icons.length === 0 && isOneText(columns);
  const yShare = middleY(control ?? around(labels.length > 0 ? labels : pieces)) / frame.h;
  const isListed = hasChevron || lead === "switch" || frame.inDialog;
  return {
    ...{ ...around(pieces), pieces, labels, items, lead, control, hasChevron, hasLongText },
    texts: [...labels.flatMap(({ label }) => segmentsOf(label, separators)), ...signs],
    zone: lead === "tab" ? "tab_bar" : isListed ? "content" : zoneAt(yShare),
    height: middles.length > 0 ? Math.max(...middles) - Math.min(...middles) : 0,
    yPercent: yShare * 100,
    lines: control
      ? 1 + (columns.find((column) => !isValueOf(control, column))?.length ?? 0)
      : chains(columns[0] ?? [], areLevel).length,
    align: control ? controlAlign(control, columns) : alignOf(items, icons, frame),
    size: sizeOf(labels[0], frame, bodySize),
    hasIcon: icons.length > 0,
    isProse: isPlain && (hasLongText || isSentence(passages[0] ?? "")),
    inDialog: frame.inDialog,
    aboveFigure: false,
  };
}

/** OCR reads "Robin · 2 h" as one text, where rules count two. */
function segmentsOf(label: string, separators: string[]): string[] {
  return separators
    .reduce((parts, mark) => parts.flatMap((part) => part.split(` ${mark} `)), [label])
    .map((part) => part.trim());
}

function zoneAt(yShare: number): Row["zone"] {
  return yShare < BAR ? "nav_bar" : yShare > 1 - BAR ? "tab_bar" : "content";
}

function leadOf(pieces: Piece[], { fromPixels }: Frame): Lead {
  const roles = pieces.map(({ element }) => element.role);
  if (!fromPixels) return roles.find((role): role is Extract<Role, Lead> => role !== "image") ?? "image";
  if (roles.includes("switch")) return "switch";
  return roles.includes("heading") && !pieces.some(({ sign }) => sign === "chevron") ? "heading" : "unknown";
}
