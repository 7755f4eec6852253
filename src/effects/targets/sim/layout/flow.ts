import type { SimElement, SimScreen } from "../../../../skills/app-md/index.js";
import { colours, hairline, rect } from "../draw/svg.js";
import { fill, isShown, type RunningApp } from "../values.js";
import type { Block } from "./block.js";
import { blocksOf, textBlock } from "./blocks.js";
import { CONTENT_WIDTH, MARGIN } from "./geometry.js";
import { decoration, type Part } from "./scene.js";

export interface Placed {
  element: SimElement;
  block: Block;
  top: number;
}

/** A screen's content, stacked from the height 0. */
export interface Flow {
  placed: Placed[];
  height: number;
}

const CARD_RADIUS = 11;

/** Scrolling a long screen must not measure all its rows again. */
const lastFlows = new WeakMap<SimScreen, { key: string; flow: Flow }>();

export function flowOf(running: RunningApp, screen: SimScreen): Flow {
  const { values, lists, error, focus } = running.session;
  const key = JSON.stringify([values, lists, error, focus]);
  const last = lastFlows.get(screen);
  if (last?.key === key) return last.flow;
  // The blocks outlive this call, and an action may still be changing the session.
  const flow = stack({ app: running.app, session: structuredClone(running.session) }, screen);
  lastFlows.set(screen, { key, flow });
  return flow;
}

/** The parts between two heights of the window, when the flow starts at `origin`. */
export function partsInView({ placed }: Flow, origin: number, top: number, bottom: number): Part[] {
  const parts: Part[] = [];
  for (let index = 0; index < placed.length; index++) {
    const item = placed[index];
    if (!item || origin + item.top >= bottom) break;
    const { block } = item;
    const y = origin + item.top;
    if (y + block.height <= top) continue;
    if (isCell(block)) {
      const joins = { above: isCell(placed[index - 1]?.block), below: isCell(placed[index + 1]?.block) };
      parts.push(decoration(() => drawCard(block, y, joins)));
    }
    parts.push(...block.parts(y));
  }
  return parts;
}

function stack(running: RunningApp, screen: SimScreen): Flow {
  const { error } = running.session;
  const placed: Placed[] = [];
  let height = 0;
  for (const element of screen.elements) {
    if (!isShown(running, element)) continue;
    const blocks = blocksOf(running, screen, element);
    if (error?.line === element.line) blocks.push(textBlock(fill(running, error.message), "destructive"));
    for (const block of blocks) {
      const top = height + gapBetween(placed.at(-1), element, block);
      placed.push({ element, block, top });
      height = top + block.height;
    }
  }
  return { placed, height };
}

function gapBetween(previous: Placed | undefined, element: SimElement, block: Block): number {
  if (!previous) return 14;
  if (isCell(previous.block) && isCell(block)) return 0;
  // A header hugs the card below it, and a note the card above.
  if (previous.element.kind === "header") return previous.block.gap[1];
  if (element.style === "note" && isCell(previous.block)) return block.gap[0];
  return Math.max(previous.block.gap[1], block.gap[0]);
}

function isCell(block: Block | undefined): boolean {
  return block?.separatorAt !== undefined;
}

function drawCard(
  { height, separatorAt = 0 }: Block,
  y: number,
  joins: { above: boolean; below: boolean },
): string {
  const box = { x: MARGIN, y, w: CONTENT_WIDTH, h: height };
  const squareCorners = (top: number) => rect({ ...box, y: top, h: CARD_RADIUS }, colours.white);
  return [
    rect(box, colours.white, CARD_RADIUS),
    joins.above ? squareCorners(y) : "",
    joins.below ? squareCorners(y + height - CARD_RADIUS) : "",
    joins.below ? hairline(separatorAt, y + height - 0.5, MARGIN + CONTENT_WIDTH - separatorAt) : "",
  ].join("");
}
