import { holdsPoint, type Point, type Screen, type ScreenElement } from "../model/screen.js";
import type { NetworkMode } from "../model/step.js";
import { fold } from "../model/text.js";
import { content } from "./changes.js";

/** The parts of a phone's height that hold a navigation bar, the names of the switcher's cards, and Spotlight's best hits. */
const NAVIGATION_BAR = 0.18;
const CARD_NAMES = 0.3;
const TOP_HITS = 0.35;

/** Half the width of an app's icon, which stands over its caption, as a part of the phone's width. */
const ICON = 0.1;

/** From the heading to the captions under the icons, which may bear text themselves, as a part of the width. */
const TOP_HIT_ROW = 0.36;

const topHit = /^(top hits?|meilleurs? resultats?|top-?treffer|mejor(es)? resultados?|最佳搜索结果)$/;
const backLabel = /^([<‹〈←](?![\d=]).*|back|retour|zuruck|atras|返回)$/;

function texts(screen: Screen): ScreenElement[] {
  return content(screen).filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

export function labelled(screen: Screen, names: string[]): ScreenElement[] {
  const wanted = new Set(names.map(fold));
  return texts(screen).filter(({ text }) => wanted.has(fold(text)));
}

export function backArrow(screen: Screen): ScreenElement | undefined {
  const { w, h } = screen.size;
  return content(screen).find(
    ({ text, box }) => backLabel.test(fold(text)) && box.y < h * NAVIGATION_BAR && box.x < w / 3,
  );
}

export function showsSearchResults(screen: Screen): boolean {
  return texts(screen).some(({ text }) => topHit.test(fold(text)));
}

/** The app among Spotlight's best hits. Lower down, the same word is a web search, a heading or the query. */
export function topHitNamed(screen: Screen, name: string): ScreenElement | undefined {
  const { w, h } = screen.size;
  const heading = texts(screen).find(({ text }) => topHit.test(fold(text)));
  // In a language that we do not know, only an app's icon tells a hit from a suggestion.
  const hasIcon = ({ box }: ScreenElement) =>
    content(screen).some(
      (icon) =>
        icon.role === "icon" &&
        icon.box.w >= w * ICON * 0.9 &&
        Math.hypot(icon.box.x - box.x, icon.box.y - box.y) <= w * ICON * 2.5,
    );
  return labelled(screen, [name]).find((match) => {
    const { y } = match.box;
    return heading
      ? y > heading.box.y && y - heading.box.y <= w * TOP_HIT_ROW
      : y < h * TOP_HITS && hasIcon(match);
  });
}

/** The name over an app's card in the App Switcher. The card itself may show the name again. */
export function cardName(screen: Screen, name: string): ScreenElement | undefined {
  return labelled(screen, [name]).find(({ box }) => box.y < screen.size.h * CARD_NAMES);
}

/** The names of the apps that an action may be in, or may open, as far as pixels tell. */
export function appsWithinReach(
  screen: Screen,
  { at, returns, inSwitcher }: { at?: Point; returns: boolean; inSwitcher: boolean },
): string[] {
  const { w, h } = screen.size;
  const isSearch = showsSearchResults(screen);
  const opens = ({ box }: ScreenElement) => {
    if (returns) return true;
    if (!at) return false;
    if (inSwitcher) return box.y < h * CARD_NAMES;
    const overIcon = {
      x: box.x + box.w / 2 - w * ICON,
      y: box.y - w * ICON * 2,
      w: w * ICON * 2,
      h: w * ICON * 2 + box.h * 2,
    };
    const row = { x: 0, y: box.y - box.h * 1.5, w, h: box.h * 4 };
    return holdsPoint(overIcon, at) || (isSearch && holdsPoint(row, at));
  };
  const hit = at && texts(screen).find(({ box }) => holdsPoint(box, at));
  const reached = hit && !inSwitcher ? [hit] : texts(screen).filter(opens);
  // Spotlight's field completes a name, as in "Wallet — Open".
  const names = reached.map(({ text }) => text.replace(/\s+[—–-]\s.*$/, ""));
  return screen.title === undefined ? names : [screen.title, ...names];
}

export interface Radio {
  /** The row of Settings that leads to its switch. Empty where the switch is on the first screen. */
  row: string[];
  toggle: string[];
}

export const airplaneMode = [
  "Airplane Mode",
  "Aeroplane Mode",
  "Mode Avion",
  "Flugmodus",
  "Modo Avión",
  "飞行模式",
];
const wifi = ["Wi-Fi", "Wi‑Fi", "WLAN", "无线局域网"];
const mobileData = [
  "Mobile Data",
  "Données cellulaires",
  "Données mobiles",
  "Datos móviles",
  "Datos celulares",
];

/** Settings' own labels, in English, French, German, Spanish and Chinese. */
export function radioOf(mode: NetworkMode): Radio {
  if (mode.startsWith("airplane")) return { row: [], toggle: airplaneMode };
  if (mode.startsWith("wifi")) return { row: wifi, toggle: wifi };
  return {
    row: ["Cellular", "Mobile Service", "Mobilfunk", "Mobiles Netz", "蜂窝网络", ...mobileData],
    toggle: ["Cellular Data", "Mobile Daten", "蜂窝数据", ...mobileData],
  };
}
