import type { Side } from "../../../../model/screen.js";
import { cutToFit } from "../draw/measure.js";
import { drawLayers } from "../draw/picture.js";
import { clipped, colours, rect, write } from "../draw/svg.js";
import { tile } from "../draw/symbols.js";
import type { RunningApp } from "../values.js";
import { layOutApp } from "./app.js";
import { textPart } from "./block.js";
import { CENTRE, SIZE } from "./geometry.js";
import { wallpaper } from "./home.js";
import type { Part, Scene } from "./scene.js";

const CARD = { y: 180, w: 234, h: 506 };
const LABEL_HEIGHT = 42;
const NAME = { size: 15, bold: true, colour: colours.white };

/** Shows one app's card, and the next older one peeping out at its left. */
export function layOutSwitcher(running: RunningApp[], wantedCard: number): Scene {
  const page = Math.max(0, Math.min(wantedCard, running.length - 1));
  const [front, behind] = running.slice(page);
  const parts = [wallpaper(0.4)];
  if (behind) parts.push(cardPart(behind, 12, 128));
  if (front) {
    parts.push(cardPart(front, behind ? 140 : 78, CARD.w));
  } else {
    const text = "No Recent Apps";
    parts.push(textPart({ text, lines: [text], pen: { ...NAME, size: 17, anchor: "middle" } }, CENTRE, 410));
  }

  const more: Side[] = [];
  if (page + 2 < running.length) more.push("left");
  if (page > 0) more.push("right");
  return { title: "App Switcher", layers: [{ parts }], more, page };
}

function cardPart(running: RunningApp, x: number, visibleWidth: number): Part {
  const { app } = running;
  const card = { x, ...CARD };
  const top = card.y - LABEL_HEIGHT;
  const preview = () =>
    `<g transform="translate(${x} ${card.y}) scale(${card.w / SIZE.w})">${drawLayers(layOutApp(running).layers)}</g>`;
  return {
    box: { x, y: top, w: visibleWidth, h: card.h + LABEL_HEIGHT },
    element: { text: app.name, role: "button" },
    intent: { kind: "open", app },
    draw: () =>
      tile(app.icon, app.name, { x: x + 6, y: top, w: 30, h: 30 }) +
      write(cutToFit(app.name, NAME, visibleWidth - 48), x + 44, top + 15, NAME) +
      [2, 5, 9]
        .map((spread) => rect({ ...card, x: x - spread }, colours.ink, 28, 'opacity="0.07"'))
        .join("") +
      clipped(card, 26, preview()),
  };
}
