import { Refusal } from "../../model/errors.js";
import type { Point } from "../../model/screen.js";
import type { WindowRef } from "../port.js";
import type { Server } from "./server.js";
import { classOf, focusPath, pidOf, windowsAt } from "./window-tree.js";
import { listWindows, resolveWindow } from "./windows.js";
import { unlessRejected } from "./wire.js";

const MOST_NESTED_DIALOGS = 4;

/** Each check throws `Refusal`, naming the window that would get the input instead. */
export interface Guard {
  checkKeys(): Promise<void>;
  checkPress(at: Point): Promise<void>;
}

export async function guardFor(server: Server, window: WindowRef): Promise<Guard> {
  const id = await resolveWindow(server, window);
  const appId = await unlessRejected(classOf(server, id));

  async function belongs(other: number, hops: number): Promise<boolean> {
    if (server.isSameClient(other, id)) return true;
    const [pid, otherApp, [owner]] = await Promise.all([
      pidOf(server, other),
      classOf(server, other),
      server.words(other, "WM_TRANSIENT_FOR"),
    ]);
    // The pid alone is not enough, as sandboxed apps each count from 1.
    if (pid !== 0 && pid === window.pid && otherApp === appId) return true;
    return owner !== undefined && hops > 0 && belongs(owner, hops - 1);
  }

  /** Names what the path leads to, unless that is the app. */
  async function strangerOn(path: number[]): Promise<string | undefined> {
    if (path.some((other) => server.isSameClient(other, id))) return undefined;
    for (const other of path) if (await unlessRejected(belongs(other, MOST_NESTED_DIALOGS))) return undefined;
    const stranger = (await listWindows(server)).find((other) => path.includes(other.id));
    if (!stranger) return "the desktop or a window's frame";
    return `the window ${JSON.stringify(stranger.title || stranger.app || "with no title")}`;
  }

  return {
    async checkKeys() {
      const stranger = await strangerOn(await focusPath(server));
      if (stranger)
        throw new Refusal(`The keys would go to ${stranger}. Bring the right window to the front.`);
    },
    async checkPress(at) {
      const stranger = await strangerOn(await windowsAt(server, at));
      if (!stranger) return;
      throw new Refusal(`A press at (${at.x}, ${at.y}) would land on ${stranger}. Uncover the right window.`);
    },
  };
}
