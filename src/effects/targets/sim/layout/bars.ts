import type { SimElement, SimScreen } from "../../../../skills/app-md/index.js";
import { cutToFit, shrinkToFit } from "../draw/measure.js";
import { circle, colours, hairline, rect, stroke, write, type Pen } from "../draw/svg.js";
import { symbol } from "../draw/symbols.js";
import { fill, isShown, textIdOf, valueOf, type RunningApp } from "../values.js";
import { leadingOf, textPart } from "./block.js";
import { fieldPart } from "./field.js";
import {
  band,
  CENTRE,
  CONTENT_WIDTH,
  MARGIN,
  middleY,
  NAV_BOTTOM,
  SIZE,
  STATUS_BOTTOM,
  TAB_BAR_TOP,
} from "./geometry.js";
import { decoration, type Layer, type Part } from "./scene.js";

export const LARGE_TITLE_HEIGHT = 48;
export const COMPOSER_HEIGHT = 52;

/** For a tab that names no icon. */
const TAB_SYMBOLS: [RegExp, string][] = [
  [/home|accueil/i, "house"],
  [/search|recherche/i, "search"],
  [/profil|account|compte/i, "person"],
  [/message|chat|inbox/i, "bubble"],
  [/shop|boutique/i, "bag"],
];

/** `title` is absent while a large title shows below. A solid bar has content under it. */
export function navigationBar(title: string | undefined, hasBack: boolean, solid: boolean): Layer {
  const parts: Part[] = [];
  const box = { x: 0, y: STATUS_BOTTOM, w: 78, h: NAV_BOTTOM - STATUS_BOTTOM };
  const middle = middleY(box);
  if (solid) {
    parts.push(
      decoration(() => rect(band(0, NAV_BOTTOM), colours.bar) + hairline(0, NAV_BOTTOM - 0.5, SIZE.w)),
    );
  }
  if (hasBack) {
    const draw = () =>
      stroke(`M21 ${middle - 9}l-9 9 9 9`, colours.blue, 2.6) +
      write("Back", 29, middle, { size: 17, colour: colours.blue });
    parts.push({ box, element: { text: "Back", role: "button" }, intent: { kind: "back" }, draw });
  }
  if (title !== undefined) {
    parts.push(
      heading(title, { size: 17, bold: true, anchor: "middle" }, SIZE.w - 2 * box.w - 8, CENTRE, middle),
    );
  }
  return { parts };
}

export function largeTitle(title: string, top: number): Part {
  return heading(title, { size: 34, bold: true }, CONTENT_WIDTH, MARGIN, top + LARGE_TITLE_HEIGHT / 2);
}

export function tabBar(running: RunningApp, screen: SimScreen): Layer {
  const tabs = (screen.tabs ?? []).filter((tab) => isShown(running, tab));
  const current = currentTab(running, screen, tabs);
  const labelled = running.app.tabStyle === "labels";
  const edge = (index: number) => Math.round((index * SIZE.w) / tabs.length);

  const parts = tabs.map((tab, index): Part => {
    const box = { x: edge(index), y: TAB_BAR_TOP, w: edge(index + 1) - edge(index), h: 52 };
    const text = fill(running, tab.label);
    const badge = fill(running, tab.value ?? "").replace(/^0$/, "") || undefined;
    const x = box.x + box.w / 2;
    const colour = tab === current ? colours.blue : colours.faint;
    const pen: Pen = { size: 12, colour, anchor: "middle" };
    const glyph = tab.icon?.glyph ?? TAB_SYMBOLS.find(([words]) => words.test(text))?.[1] ?? "grid";
    return {
      box,
      element: { text, role: "tab", value: badge, state: tab === current ? ["selected"] : undefined },
      intent: { kind: "press", control: tab },
      draw: () =>
        symbol(glyph, x, box.y + (labelled ? 19 : 26), 26, colour) +
        (labelled ? write(cutToFit(text, pen, box.w - 4), x, box.y + 42, pen) : "") +
        (badge ? drawBadge(badge, x + 15, box.y + 11) : ""),
    };
  });
  const bar = () => rect(band(TAB_BAR_TOP, SIZE.h), colours.bar) + hairline(0, TAB_BAR_TOP, SIZE.w);
  return { parts: [decoration(bar), ...parts] };
}

export function composerBar(running: RunningApp, composer: SimElement, top: number): Layer {
  const text = valueOf(running, textIdOf(composer));
  const ready = text.trim() !== "";
  const box = { x: MARGIN, y: top + 7, w: 284, h: 38 };
  const button = { x: 308, y: box.y, w: 66, h: box.h };
  const look = {
    label: composer.label || "Message",
    text,
    focused: running.session.focus === composer.line,
    inset: 15,
  };
  const pen: Pen = { size: 16, bold: true, colour: ready ? colours.white : colours.faint, anchor: "middle" };
  return {
    parts: [
      decoration(() => rect(box, colours.white, 19, `stroke="${colours.line}"`)),
      fieldPart(box, look, { kind: "focus", field: composer }),
      {
        box: button,
        element: { text: "Send", role: "button", state: ready ? undefined : ["disabled"] },
        intent: { kind: "send", composer },
        draw: () =>
          rect(button, ready ? colours.blue : colours.well, 19) +
          write("Send", button.x + button.w / 2, middleY(button), pen),
      },
    ],
  };
}

function heading(text: string, wanted: Pen, width: number, x: number, middle: number): Part {
  const pen = { ...wanted, ...shrinkToFit(text, wanted, width, Math.round(wanted.size * 0.75)) };
  const top = Math.round(middle - leadingOf(pen) / 2);
  return textPart({ text, pen, role: "heading", lines: [cutToFit(text, pen, width)] }, x, top);
}

/** The tab that leads to this screen, or to the nearest one that its back buttons reach. */
function currentTab({ app }: RunningApp, start: SimScreen, tabs: SimElement[]): SimElement | undefined {
  const trail = new Set([start.id]);
  for (const id of trail) {
    const tab = tabs.find(({ to }) => to === id);
    if (tab) return tab;
    trail.add(app.screens.get(id)?.back ?? id);
  }
  return undefined;
}

function drawBadge(text: string, x: number, y: number): string {
  const pen: Pen = { size: 11, bold: true, colour: colours.white, anchor: "middle" };
  return circle(x, y, 9, colours.red) + write(cutToFit(text, pen, 18), x, y, pen);
}
