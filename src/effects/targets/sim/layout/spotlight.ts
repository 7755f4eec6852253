import type { SimApp } from "../../../../skills/app-md/index.js";
import { cutToFit } from "../draw/measure.js";
import { colours, rect, write } from "../draw/svg.js";
import { symbol, tile } from "../draw/symbols.js";
import { searchApps } from "../phone.js";
import { textPart } from "./block.js";
import { fieldPart } from "./field.js";
import { centred, CONTENT_WIDTH, KEYBOARD_TOP, MARGIN, middleY } from "./geometry.js";
import { wallpaper } from "./home.js";
import { keyboard } from "./keyboard.js";
import { decoration, type Part, type Scene } from "./scene.js";

const MAX_HITS = 6;
const FIELD = centred(CONTENT_WIDTH, KEYBOARD_TOP - 56, 44);
const NAME = { size: 17, colour: colours.white };

export function layOutSpotlight(apps: SimApp[], query: string): Scene {
  const hits = searchApps(apps, query).slice(0, MAX_HITS);
  const text = query.trim() === "" ? "Suggestions" : hits.length > 0 ? "Top Hits" : "No Results";
  const parts = [
    wallpaper(0.4),
    textPart(
      { text, lines: [text], role: "heading", pen: { ...NAME, size: 15, bold: true } },
      MARGIN + 6,
      72,
    ),
    ...hits.map(hitPart),
    decoration(
      () => rect(FIELD, colours.page, 14) + symbol("search", 38, middleY(FIELD), 19, colours.faint, 2.2),
    ),
    fieldPart(FIELD, { label: "Search", text: query, focused: true, inset: 42 }, { kind: "nothing" }),
  ];
  return { title: "Spotlight", layers: [{ parts }, keyboard], more: [] };
}

function hitPart(app: SimApp, index: number): Part {
  const box = centred(CONTENT_WIDTH, 100 + index * 64, 58);
  return {
    box,
    element: { text: app.name, role: "row" },
    intent: { kind: "open", app },
    draw: () =>
      rect(box, colours.white, 14, `opacity="${index === 0 ? 0.22 : 0.1}"`) +
      tile(app.icon, app.name, { x: box.x + 10, y: box.y + 9, w: 40, h: 40 }) +
      write(cutToFit(app.name, NAME, box.w - 80), box.x + 64, middleY(box), NAME),
  };
}
