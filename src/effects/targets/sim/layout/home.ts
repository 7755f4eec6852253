import type { Side } from "../../../../model/screen.js";
import type { SimApp } from "../../../../skills/app-md/index.js";
import { wrap } from "../draw/measure.js";
import { circle, colours, rect, write, writeLines, type Pen } from "../draw/svg.js";
import { symbol, tile } from "../draw/symbols.js";
import { CENTRE, centred, middleY, WINDOW } from "./geometry.js";
import { decoration, type Part, type Scene } from "./scene.js";

const COLUMNS = 4;
const ICONS_PER_PAGE = 24;
const LABEL: Pen = { size: 13, colour: colours.white, anchor: "middle" };
const PILL = centred(92, 770, 32);

export function wallpaper(dimming: number): Part {
  return decoration(
    () =>
      rect(WINDOW, "url(#wallpaper)") +
      circle(400, 760, 330, "#ff9a8b", 'opacity="0.16"') +
      circle(-30, 900, 360, "#2b1b6b", 'opacity="0.3"') +
      rect(WINDOW, colours.ink, 0, `opacity="${dimming}"`),
  );
}

export function layOutHome(apps: SimApp[], wantedPage: number): Scene {
  const pages = Math.ceil(apps.length / ICONS_PER_PAGE);
  const page = Math.min(wantedPage, pages - 1);
  const icons = apps.slice(page * ICONS_PER_PAGE, (page + 1) * ICONS_PER_PAGE).map(iconPart);
  const more: Side[] = [];
  if (page > 0) more.push("left");
  if (page < pages - 1) more.push("right");

  const pill: Part = {
    box: PILL,
    element: { text: "Search", role: "button" },
    intent: { kind: "spotlight" },
    draw: () =>
      rect(PILL, colours.white, 16, 'opacity="0.2"') +
      symbol("search", PILL.x + 19, middleY(PILL), 14, colours.white, 2.6) +
      write("Search", PILL.x + 33, middleY(PILL), { size: 14, colour: colours.white }),
  };
  const dots = decoration(() => (pages > 1 ? drawPageDots(page, pages) : ""));
  return { title: "Home Screen", layers: [{ parts: [wallpaper(0), ...icons, dots, pill] }], more, page };
}

function iconPart(app: SimApp, index: number): Part {
  const box = { x: 17 + (index % COLUMNS) * 90, y: 78 + Math.floor(index / COLUMNS) * 108, w: 86, h: 98 };
  return {
    box,
    element: { text: app.name, role: "icon" },
    intent: { kind: "open", app },
    draw: () =>
      tile(app.icon, app.name, { x: box.x + 12, y: box.y, w: 62, h: 62 }) +
      writeLines(wrap(app.name, LABEL, box.w, 2), box.x + box.w / 2, box.y + 67, 15, LABEL),
  };
}

function drawPageDots(page: number, pages: number): string {
  return Array.from({ length: pages }, (_, dot) =>
    circle(
      CENTRE + (dot - (pages - 1) / 2) * 16,
      748,
      3.5,
      colours.white,
      `opacity="${dot === page ? 1 : 0.4}"`,
    ),
  ).join("");
}
