import { holdsPoint, type Point } from "../model/screen.js";
import type { DesktopWindow, RunningApp } from "./port.js";

/** The order that `Desktop.windows` promises. */
export function shownFirst(windows: DesktopWindow[]): DesktopWindow[] {
  return [...windows.filter(({ onScreen }) => onScreen), ...windows.filter(({ onScreen }) => !onScreen)];
}

/** An app as its windows tell of it, on a system that cannot hide a whole app. */
export function appAmong(all: DesktopWindow[], appId: string): RunningApp | undefined {
  const windows = all.filter((window) => window.appId?.toLowerCase() === appId.toLowerCase());
  const main = windows.find(({ overlay }) => !overlay);
  const pid = (main ?? windows[0])?.pid;
  if (pid === undefined) return undefined;
  return {
    pid,
    active: windows.some(({ focused }) => focused),
    hidden: false,
    ...(main && { mainWindow: { title: main.title, bounds: main.bounds, minimised: !main.onScreen } }),
  };
}

/** Those that a press at this point may reach: an overlay may let it through to the window under it. */
export function windowsUnder(windows: DesktopWindow[], at: Point): DesktopWindow[] {
  const stack = windows.filter(({ onScreen, bounds }) => onScreen && holdsPoint(bounds, at));
  const solid = stack.findIndex(({ overlay }) => !overlay);
  return solid < 0 ? stack : stack.slice(0, solid + 1);
}

/** Each name by which a rule may mean this window's app: its own, its bundle id or WM_CLASS, and its program's. */
export function appNamesOf({ app, appId = "", exe = app }: DesktopWindow): string[] {
  return [...new Set([app, appId, exe, exe.replace(/\.exe$/i, "")])].filter(Boolean);
}
