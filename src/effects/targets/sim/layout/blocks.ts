import { plainElement, type SimElement, type SimScreen } from "../../../../skills/app-md/index.js";
import { cutToFit, textWidth, wrap } from "../draw/measure.js";
import { colours, rect, stroke, write, type Pen } from "../draw/svg.js";
import { symbol, tintOf } from "../draw/symbols.js";
import { fill, itemsOf, type RunningApp } from "../values.js";
import { heightOf, textPart, widthOf, type Block } from "./block.js";
import { fieldBlock, rowBlock, sliderBlock, switchBlock } from "./cells.js";
import { band, CENTRE, centred, CONTENT_WIDTH, MARGIN, middleY, SIZE } from "./geometry.js";
import { decoration, type Part } from "./scene.js";

const MAX_LINES = 200;

/** The strips that one element of an APP.md becomes. */
export function blocksOf(running: RunningApp, screen: SimScreen, element: SimElement): Block[] {
  const label = fill(running, element.label);
  switch (element.kind) {
    case "row":
      return [rowBlock(running, element)];
    case "switch":
      return [switchBlock(running, element)];
    case "textfield":
    case "password":
      return [fieldBlock(running, element)];
    case "slider":
      return [sliderBlock(running, element)];
    case "button":
      return [buttonBlock(element, label)];
    case "text":
      return [textBlock(label, element.style)];
    case "header":
      return [headerBlock(label)];
    case "bubble":
      return [bubbleBlock(label, element.style === "sent")];
    case "list":
      return listBlocks(running, element);
    case "spinner":
      return [spinnerBlock(label)];
    case "placeholder":
      return [placeholderBlock(element)];
    case "grid":
      return gridBlocks(screen, element);
    case "cell":
    case "tab":
    case "composer":
      return [];
  }
}

export function textBlock(text: string, style: SimElement["style"]): Block {
  if (style === "title") return paragraphBlock(text, { size: 22, bold: true }, MARGIN + 4, [14, 8]);
  if (style === "note") return paragraphBlock(text, { size: 14, colour: colours.faint }, MARGIN + 4, [8, 12]);
  const colour = style === "destructive" ? "#d70015" : colours.ink;
  return paragraphBlock(text, { size: 17, colour }, MARGIN + 4, [14, 14]);
}

/** A header with no text only parts two cards. */
function headerBlock(text: string): Block {
  if (text === "") return { height: 0, gap: [14, 14], parts: () => [] };
  return paragraphBlock(
    text,
    { size: 14, bold: true, colour: colours.faint },
    2 * MARGIN,
    [24, 7],
    "heading",
  );
}

function paragraphBlock(text: string, pen: Pen, x: number, gap: Block["gap"], role?: "heading"): Block {
  const paragraph = { text, pen, role, lines: wrap(text, pen, SIZE.w - 2 * x, MAX_LINES) };
  return { height: heightOf(paragraph), gap, parts: (top) => [textPart(paragraph, x, top)] };
}

function buttonBlock(control: SimElement, text: string): Block {
  const [background, colour] =
    control.style === "plain"
      ? ["none", colours.blue]
      : control.style === "destructive"
        ? [colours.white, colours.red]
        : [colours.blue, colours.white];
  const pen: Pen = { size: 17, bold: background === colours.blue, colour, anchor: "middle" };
  const height = control.style === "plain" ? 44 : 50;
  return {
    height,
    gap: [14, 12],
    parts(top) {
      const box = centred(CONTENT_WIDTH, top, height);
      const draw = () =>
        rect(box, background, 14) + write(cutToFit(text, pen, box.w - 32), CENTRE, middleY(box), pen);
      return [{ box, element: { text, role: "button" }, intent: { kind: "press", control }, draw }];
    },
  };
}

function bubbleBlock(text: string, sent: boolean): Block {
  const pen = { size: 17, colour: sent ? colours.white : colours.ink };
  const paragraph = { text, pen, lines: wrap(text, pen, 250, MAX_LINES) };
  const [w, h] = [Math.max(40, widthOf(paragraph) + 26), heightOf(paragraph) + 16];
  const x = sent ? SIZE.w - MARGIN - w : MARGIN;
  const colour = sent ? colours.blue : "#e9e9eb";
  const drawTail = (bottom: number) =>
    `<path transform="translate(${sent ? x + w : x} ${bottom}) scale(${sent ? 1 : -1} 1)" d="M0-18c0 10 1 14 6 18c-8 0-14-3-18-9z" fill="${colour}"/>`;
  return {
    height: h,
    gap: [8, 8],
    parts: (y) => [
      decoration(() => rect({ x, y, w, h }, colour, 18) + drawTail(y + h)),
      textPart(paragraph, x + 13, y + 8),
    ],
  };
}

/** Items are shown as they are: what a user typed is never read as a template. */
function listBlocks(running: RunningApp, list: SimElement): Block[] {
  const literal = { ...running, app: { ...running.app, variables: new Map<string, string>() } };
  return itemsOf(running, list.id).map(({ text, amount }) => {
    if (list.style === "bubbles") return bubbleBlock(text, true);
    const value = amount === undefined ? "" : list.label + amount.toFixed(2);
    return rowBlock(literal, { ...plainElement("row", text, list.line), value });
  });
}

function spinnerBlock(text: string): Block {
  const pen: Pen = { size: 15, colour: colours.faint, anchor: "middle" };
  const paragraph = { text, pen, lines: [cutToFit(text, pen, CONTENT_WIDTH)] };
  const drawSpoke = (y: number, turn: number) =>
    `<g transform="translate(${CENTRE} ${y}) rotate(${turn * 45})" opacity="${(turn + 2) / 9}">${stroke("M0-8v-7", colours.faint, 3.5)}</g>`;
  return {
    height: text ? 66 : 36,
    gap: [24, 24],
    parts: (top) => [
      {
        box: band(top, top + 36),
        spins: true,
        draw: () => Array.from({ length: 8 }, (_, turn) => drawSpoke(top + 18, turn)).join(""),
      },
      textPart(paragraph, CENTRE, top + 46),
    ],
  };
}

function placeholderBlock({ size = SIZE, icon }: SimElement): Block {
  const tint = icon ? tintOf(icon, icon.glyph) : colours.hint;
  const w = Math.min(size.w, CONTENT_WIDTH);
  const draw = (top: number) =>
    rect(centred(w, top, size.h), tint, 14, `opacity="${icon ? 0.16 : 0.3}"`) +
    (icon ? symbol(icon.glyph, CENTRE, top + size.h / 2, Math.min(w, size.h) * 0.6, tint, 1.4) : "");
  return { height: size.h, gap: [12, 12], parts: (top) => [decoration(() => draw(top))] };
}

/** Columns are letters and rows are numbers, from a1 at the top left. */
function gridBlocks(screen: SimScreen, { size = { w: 1, h: 1 }, line }: SimElement): Block[] {
  const side = Math.min(88, Math.floor(CONTENT_WIDTH / size.w));
  const left = Math.round(CENTRE - (side * size.w) / 2);
  const pen: Pen = { size: Math.min(17, Math.floor(side / 2.4)), colour: colours.faint, anchor: "middle" };
  const cells = new Map(
    screen.elements.filter(({ kind }) => kind === "cell").map((cell) => [cell.label, cell]),
  );

  function square(column: number, row: number, y: number): Part {
    const text = `${String.fromCharCode(97 + column)}${row + 1}`;
    const box = { x: left + column * side, y, w: side, h: side };
    return {
      box,
      element: { text, role: "button" },
      intent: { kind: "press", control: cells.get(text) ?? plainElement("cell", text, line) },
      draw: () =>
        rect(box, colours.white, 0, `stroke="${colours.line}"`) +
        (textWidth(text, pen) < side && pen.size >= 8
          ? write(text, box.x + side / 2, middleY(box), pen)
          : ""),
    };
  }
  return Array.from({ length: size.h }, (_, row) => ({
    height: side,
    gap: [row === 0 ? 16 : 0, row === size.h - 1 ? 16 : 0],
    parts: (y) => Array.from({ length: size.w }, (_, column) => square(column, row, y)),
  }));
}
