import { holdsPoint, type Box, type Point } from "../../../model/screen.js";
import { fold, quote } from "../../../model/text.js";
import type { Desktop, DesktopWindow } from "../../../native/port.js";
import type { TargetHost, WindowSpec } from "../target.js";
import type { Absence, Place, Surface } from "./surface.js";

const MOST_LISTED = 12;

/** One window, chosen by name at first and then kept, whatever its title becomes. */
export class AppWindow implements Surface {
  private chosen?: DesktopWindow;

  constructor(private readonly spec: WindowSpec) {}

  async find(desktop: Desktop): Promise<Place | Absence> {
    const all = await desktop.windows();
    const windows = all.filter(({ overlay }) => !overlay);
    const kept = windows.find(({ id, pid }) => id === this.chosen?.id && pid === this.chosen.pid);
    const [window, ...others] = kept ? [kept] : this.candidates(windows);
    const { name, title, app, appId } = this.spec;
    const wanted = quote(name ?? title ?? app ?? appId ?? "");
    if (!window) {
      const open = windows.filter(({ onScreen }) => onScreen);
      return {
        state: "windowless",
        detail: `No window fits ${wanted}. Open it, or name one of: ${listed(open)}.`,
      };
    }
    if (others.length > 0) {
      const detail = `Several windows fit ${wanted}: ${listed([window, ...others])}. Name more of the title, or close the others.`;
      return { state: "windowless", detail };
    }
    this.chosen = window;
    const { id, pid, bounds } = window;
    // A dialog or a menu of its own may have the keys, and raising the window would bury that.
    const inFront = window.focused || (window.onScreen && hasDialogInFront(windows, window));
    const ref = { id, pid };
    const hasPopups =
      inFront &&
      (!window.focused ||
        all.some(
          (other) => other.overlay && other.onScreen && other.pid === pid && overlaps(other.bounds, bounds),
        ));
    return {
      state: "connected",
      bounds,
      window: ref,
      keysTo: ref,
      inFront,
      hasPopups,
      app: window.app,
      title: window.title,
    };
  }

  private candidates(windows: DesktopWindow[]): DesktopWindow[] {
    const { name, appId, app, title } = this.spec;
    const holds = (text: string, part: string | undefined) =>
      part === undefined || fold(text).includes(fold(part));
    const fitting = windows
      .filter((window) => holds(window.title, title) && holds(window.app, app))
      .filter((window) => appId === undefined || fold(window.appId ?? "") === fold(appId))
      .filter((window) => holds(window.title, name) || holds(window.app, name))
      // A terminal's title may be the very command that names the window.
      .filter((window) => name === undefined || !holds(window.title, `window:${name}`));
    const exact = (window: DesktopWindow) =>
      [window.title, window.app].some((text) => fold(text) === fold(name ?? title ?? ""));
    return [({ onScreen }: DesktopWindow) => onScreen, exact].reduce((left, prefer) => {
      const preferred = left.filter(prefer);
      return preferred.length > 0 ? preferred : left;
    }, fitting);
  }
}

/** macOS does not say whose a sheet is, but only a sheet has no title and lies within its window. */
function hasDialogInFront(windows: DesktopWindow[], { id, pid, bounds }: DesktopWindow): boolean {
  const front = windows.find(({ focused }) => focused);
  if (front?.pid !== pid) return false;
  if (front.owner !== undefined || front.title !== "") return front.owner === id;
  const { x, y, w, h } = front.bounds;
  return holdsPoint(bounds, { x, y }) && holdsPoint(bounds, { x: x + w, y: y + h });
}

function overlaps(one: Box, other: Box): boolean {
  return (
    one.x < other.x + other.w &&
    other.x < one.x + one.w &&
    one.y < other.y + other.h &&
    other.y < one.y + one.h
  );
}

function listed(windows: DesktopWindow[]): string {
  const names = windows
    .slice(0, MOST_LISTED)
    .map(({ title, app }) => `${quote(title, 60)} of ${quote(app, 40)}`);
  return names.join(", ") || "there are none";
}

/** The main display. */
export class WholeDesktop implements Surface {
  constructor(private readonly host: TargetHost) {}

  async find(desktop: Desktop): Promise<Place | Absence> {
    const [bounds] = await desktop.displays();
    if (!bounds) return { state: "lost", detail: "No display is attached." };
    const front = (await desktop.windows()).find(({ focused }) => focused);
    const keysTo = front && { id: front.id, pid: front.pid };
    return { state: "connected", bounds, keysTo, inFront: true, app: front?.app, title: front?.title };
  }

  async checkPoints(desktop: Desktop, points: Point[]): Promise<void> {
    const windows = (await desktop.windows()).filter(({ onScreen }) => onScreen);
    for (const point of points) {
      // An overlay may let the click through to the window under it.
      const stack = windows.filter(({ bounds }) => holdsPoint(bounds, point));
      const solid = stack.findIndex(({ overlay }) => !overlay);
      for (const { app } of solid < 0 ? stack : stack.slice(0, solid + 1)) this.host.checkApp(app);
    }
  }
}
