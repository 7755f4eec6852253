import { NO_WINDOW } from "../../../model/screen.js";
import { fold, quote } from "../../../model/text.js";
import type { Desktop, DesktopWindow } from "../../../native/port.js";
import { appNamesOf } from "../../../native/window-list.js";
import type { TargetHost, WindowSpec } from "../target.js";

const MOST_LISTED = 12;

export type Naming = Pick<WindowSpec, "name" | "appId" | "app" | "title">;

/** The one window that fits, or why there is none. With `prefersFront`, the one that has the keys wins a tie. */
export function chooseWindow(
  all: DesktopWindow[],
  naming: Naming,
  prefersFront = false,
): DesktopWindow | string {
  const windows = all.filter(({ overlay }) => !overlay);
  const { name, appId, app, title } = naming;
  const byId = all.find(({ id }) => String(id) === name);
  if (byId) return byId;
  const holds = (text = "", part?: string) => part === undefined || fold(text).includes(fold(part));
  const fitting = windows
    .filter((window) => holds(window.title, title) && holds(window.app, app))
    .filter((window) => appId === undefined || fold(window.appId ?? "") === fold(appId))
    .filter((window) => namesOf(window).some((text) => holds(text, name)))
    // A terminal's title may be the very command that names the window.
    .filter((window) => name === undefined || !holds(window.title, `window:${name}`));
  const preferences: ((window: DesktopWindow) => boolean)[] = [
    ({ onScreen }) => onScreen,
    (window) => namesOf(window).some((text) => fold(text) === fold(name ?? title ?? "")),
    ({ focused }) => prefersFront && focused,
    ({ owner }) => !fitting.some(({ id }) => id === owner),
  ];
  const [window, ...others] = preferences.reduce((left, prefer) => {
    const preferred = left.filter(prefer);
    return preferred.length > 0 ? preferred : left;
  }, fitting);
  const wanted = quote(name ?? title ?? app ?? appId ?? "");
  if (!window) {
    const open = windows.filter(({ onScreen }) => onScreen);
    return `${NO_WINDOW}${wanted}. Open it, or name one of: ${listed(open, false)}.`;
  }
  if (others.length === 0) return window;
  return `Several windows fit ${wanted}: ${listed([window, ...others], prefersFront)}. Name more of the title, or close the others.`;
}

/** The window may well be open, where the system shows us only some. */
export function withCaveat(absence: string, { caveat }: Desktop): string {
  return caveat ? `${absence} ${caveat}` : absence;
}

/** Throws `Refusal` if its app is blocked, by any of its names. */
export function checkWindow(host: TargetHost, window: DesktopWindow): void {
  for (const name of appNamesOf(window)) host.checkApp(name);
}

function namesOf({ title, app, exe }: DesktopWindow): string[] {
  return exe === undefined ? [title, app] : [title, app, exe];
}

function listed(windows: DesktopWindow[], withIds: boolean): string {
  const names = windows
    .slice(0, MOST_LISTED)
    .map(({ id, title, app }) => `${quote(title, 60)} of ${quote(app, 40)}${withIds ? ` (hwnd ${id})` : ""}`);
  return names.join(", ") || "there are none";
}
