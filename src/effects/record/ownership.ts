import { holdsPoint, type Box, type Point } from "../../model/screen.js";
import type { DesktopWindow } from "../../native/port.js";
import type { Place } from "../targets/window/surface.js";

/** The window that a click at this point of the desktop reaches. */
export function windowAt(windows: DesktopWindow[], at: Point, target: Box): DesktopWindow | undefined {
  return windows.find(
    // An overlay that spans all of the target, as the Dock's does, lets clicks through.
    ({ onScreen, overlay, bounds }) =>
      onScreen && holdsPoint(bounds, at) && !(overlay && spans(bounds, target)),
  );
}

/** Whether a window is the target's own, or one of its menus or dialogs. */
export function belongsTo({ window, bounds }: Place, other: DesktopWindow | undefined): boolean {
  if (!window) return true;
  if (!other) return window.id === 0;
  return other.pid === window.pid && (other.id === window.id || other.overlay || spans(bounds, other.bounds));
}

function spans(outer: Box, inner: Box): boolean {
  return (
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    outer.x + outer.w >= inner.x + inner.w &&
    outer.y + outer.h >= inner.y + inner.h
  );
}
