import type { Side } from "../../../../model/screen.js";
import type { SimElement } from "../../../../skills/app-md/index.js";
import { browser } from "../browser.js";
import { colours, rect } from "../draw/svg.js";
import { currentDialog, currentScreen, focusedField } from "../session.js";
import { own } from "../state.js";
import { fill, isShown, valueOf, type RunningApp } from "../values.js";
import {
  COMPOSER_HEIGHT,
  composerBar,
  LARGE_TITLE_HEIGHT,
  largeTitle,
  navigationBar,
  tabBar,
} from "./bars.js";
import { dialogLayer } from "./dialog.js";
import { flowOf, partsInView } from "./flow.js";
import {
  band,
  clamp,
  KEYBOARD_TOP,
  MARGIN,
  NAV_BOTTOM,
  SAFE_BOTTOM,
  SIZE,
  TAB_BAR_TOP,
  WINDOW,
} from "./geometry.js";
import { keyboard } from "./keyboard.js";
import { decoration, type Layer, type Scene } from "./scene.js";

export function layOutApp(running: RunningApp): Scene {
  const { screen, flow, composer, typing, start, floor, offset, max } = frameOf(running);
  const title = fill(running, screen.title);
  const dialog = currentDialog(running);
  // Content passes under the keyboard and the home indicator, but ends at a bar.
  const bottom = composer ? floor : screen.tabs ? TAB_BAR_TOP : SIZE.h;
  const hasBack = screen.back !== undefined;
  const titleIsLarge = start > NAV_BOTTOM && offset < LARGE_TITLE_HEIGHT / 3;
  const content = partsInView(flow, start - offset, NAV_BOTTOM, bottom);
  if (titleIsLarge) content.unshift(largeTitle(title, NAV_BOTTOM - offset));

  const layers: Layer[] = [
    { parts: [decoration(() => rect(WINDOW, composer ? colours.white : colours.page))] },
    navigationBar(titleIsLarge ? undefined : title, hasBack, !titleIsLarge && (offset > 0 || !!composer)),
    { parts: content, clip: band(NAV_BOTTOM, bottom) },
  ];
  if (composer) layers.push(composerBar(running, composer, floor));
  if (screen.tabs) layers.push(tabBar(running, screen));
  if (typing) layers.push(keyboard);
  if (dialog) layers.push(dialogLayer(running, dialog));

  const more: Side[] = [];
  if (!dialog && offset > 0) more.push("above");
  if (!dialog && offset < max - MARGIN) more.push("below");
  return {
    app: running.app.name,
    title,
    url: running.app === browser ? valueOf(running, "address") : undefined,
    dialog: dialog && fill(running, dialog.title),
    layers,
    more,
    scroll: dialog ? undefined : { offset, max, page: floor - NAV_BOTTOM, bottom: typing ? floor : SIZE.h },
  };
}

/** The scroll position nearest to the present one at which all of a field shows. */
export function offsetShowing(running: RunningApp, field: SimElement): number {
  const { flow, start, floor, offset, max } = frameOf(running);
  const placed = flow.placed.find(({ element }) => element === field);
  if (!placed) return offset;
  const top = start + placed.top;
  return clamp(clamp(offset, top + placed.block.height + MARGIN - floor, top - NAV_BOTTOM), 0, max);
}

/** `start` is where unscrolled content begins, and `floor` is the lowest point that nothing lies over. */
function frameOf(running: RunningApp) {
  const screen = currentScreen(running);
  const flow = flowOf(running, screen);
  const composer = screen.elements.find(
    (element) => element.kind === "composer" && isShown(running, element),
  );
  const typing = focusedField(running) !== undefined;
  const start = NAV_BOTTOM + (screen.back === undefined && !composer ? LARGE_TITLE_HEIGHT : 0);
  const floor =
    (typing ? KEYBOARD_TOP : screen.tabs ? TAB_BAR_TOP : SAFE_BOTTOM) - (composer ? COMPOSER_HEIGHT : 0);
  const overflow = start + flow.height - floor;
  const max = overflow > 0 ? overflow + MARGIN : 0;
  // A conversation opens at its newest message.
  const offset = clamp(own(running.session.scroll, screen.id) ?? (composer ? max : 0), 0, max);
  return { screen, flow, composer, typing, start, floor, offset, max };
}
