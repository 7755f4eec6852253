import { isControl } from "../../model/screen.js";
import { middleX, middleY, areLevel, type Piece } from "./pieces.js";
import { chains } from "./pixel-rows.js";

const areaOf = ({ element: { box } }: Piece) => box.w * box.h;

function holds(outer: Piece, inner: Piece): boolean {
  const [x, y] = [middleX(inner), middleY(inner)];
  const isInside = x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
  return isInside && areaOf(inner) < areaOf(outer);
}

/** Each control and each heading is a row, a control with the texts inside it. Other texts gather by line. */
export function roleRows(pieces: Piece[]): Piece[][] {
  const controls = pieces
    .filter(({ element }) => isControl(element))
    .sort((one, other) => areaOf(one) - areaOf(other))
    .map((control) => ({ control, row: [control] }));
  const loose: Piece[] = [];
  for (const piece of pieces.filter(({ element }) => !isControl(element)))
    (controls.find(({ control }) => holds(control, piece))?.row ?? loose).push(piece);
  const isText = ({ element }: Piece) => element.role !== "heading";
  return [
    ...controls.map(({ row }) => row),
    ...chains(loose, (one, other) => isText(one) && isText(other) && areLevel(one, other)),
  ];
}
