import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../model/errors.js";
import {
  boxAround,
  commonPart,
  holdsPoint,
  overlaps,
  type Point,
  type WhichWindow,
} from "../../../model/screen.js";
import type { Desktop, DesktopWindow } from "../../../native/port.js";
import { windowsUnder } from "../../../native/window-list.js";
import type { DesktopSpec, TargetHost } from "../target.js";
import { dialogInFront, popupsOf } from "./app-window.js";
import { checkWindow, chooseWindow, withCaveat } from "./choose-window.js";
import { onDesktop, type Stage } from "./stage.js";
import type { Absence, Place, Surface } from "./surface.js";

/** When a window closes, none has the keys for a moment. */
const HANDOVER = { polls: 10, ms: 30 };

/** All displays as one view, of which one window is read at a time: the one in front, unless another is asked for. */
export class WholeDesktop implements Surface {
  private hadFocus = false;

  constructor(
    private readonly spec: DesktopSpec,
    private readonly host: TargetHost,
  ) {}

  async find(desktop: Desktop, which?: WhichWindow): Promise<Place | Absence> {
    const [displays, all] = await Promise.all([desktop.displays(), this.windowsOf(desktop)]);
    const [main] = displays;
    if (!main) return { state: "lost", detail: "No display is attached." };
    const bounds: Stage = { ...boxAround(displays), scale: Math.min(1, this.spec.viewWidth / main.w) };
    const windows = all.filter(({ overlay }) => !overlay);
    const front = all.find(({ focused }) => focused);
    const subject = subjectOf(all, front, which, bounds, desktop);
    const [isNamed, ref] = [
      typeof which === "string",
      (window?: DesktopWindow) => window && { id: window.id, pid: window.pid },
    ];
    const place = {
      state: "connected",
      bounds,
      displays,
      windows,
      keysTo: ref(front),
      inFront: true,
    } as const;
    if (!subject) return place;
    const popups = popupsOf(all, subject).filter((popup) => subject.focused && popup !== subject);
    const above = all
      .slice(0, all.indexOf(subject))
      .filter(({ onScreen, overlay, bounds: box }) => onScreen && !overlay && overlaps(box, subject.bounds));
    // A window that was named is raised before it is touched, and then only its own dialogs lie over it.
    const mustRaise = isNamed && !subject.overlay;
    return {
      ...place,
      ...{ subject, app: subject.app || subject.exe, title: subject.title },
      isFront: !front && subject === windows[0],
      window: mustRaise ? ref(subject) : undefined,
      inFront: !mustRaise || subject.focused || dialogInFront(all, subject) !== undefined,
      over: mustRaise && !subject.focused ? above.filter(({ owner }) => owner === subject.id) : above,
      area:
        mustRaise && !subject.focused
          ? subject.bounds
          : commonPart(boxAround([subject, ...popups].map((part) => part.bounds)), bounds),
      hasPopups: subject.focused,
      popups,
    };
  }

  async checkPoints(desktop: Desktop, points: Point[]): Promise<void> {
    const windows = await desktop.windows();
    for (const window of points.flatMap((point) => windowsUnder(windows, point)))
      checkWindow(this.host, window);
  }

  private async windowsOf(desktop: Desktop): Promise<DesktopWindow[]> {
    for (let polls = 0; ; polls++) {
      const windows = await desktop.windows();
      const hasFocus = windows.some(({ focused, onScreen }) => focused && onScreen);
      if (hasFocus || !this.hadFocus || polls === HANDOVER.polls) {
        this.hadFocus = hasFocus;
        return windows;
      }
      await sleep(HANDOVER.ms);
    }
  }
}

function subjectOf(
  all: DesktopWindow[],
  front: DesktopWindow | undefined,
  which: WhichWindow | undefined,
  stage: Stage,
  desktop: Desktop,
): DesktopWindow | undefined {
  if (typeof which === "string") {
    const named = chooseWindow(all, { name: which }, true);
    if (typeof named === "string") throw new Refusal(withCaveat(named, desktop));
    return named;
  }
  const shown = all.filter(({ onScreen }) => onScreen);
  const usual = front?.onScreen ? front : shown.find(({ overlay }) => !overlay);
  if (!which) return usual;
  const stack = shown.filter(({ bounds }) => holdsPoint(bounds, onDesktop(which, stage)));
  const isOwnPopup = ({ overlay, pid }: DesktopWindow) => overlay && pid === usual?.pid;
  const there = stack.find((window) => !window.overlay || isOwnPopup(window)) ?? stack[0];
  return !there || isOwnPopup(there) ? usual : there;
}
