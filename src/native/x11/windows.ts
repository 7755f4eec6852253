import { readlink } from "node:fs/promises";
import { basename } from "node:path";
import { Refusal } from "../../model/errors.js";
import type { DesktopWindow, RunningApp, WindowRef } from "../port.js";
import { appAmong, shownFirst } from "../window-list.js";
import { clientMessage, mapWindow, masks, raiseWindow, sendEvent, setInputFocus } from "./requests.js";
import type { Server } from "./server.js";
import {
  attributesOf,
  boundsOf,
  childrenOf,
  classOf,
  connectedPidOf,
  focusPath,
  hasWindowManager,
  pidOf,
} from "./window-tree.js";
import { unlessRejected } from "./wire.js";

const OVERLAY_TYPES =
  "DESKTOP DOCK TOOLBAR MENU SPLASH DROPDOWN_MENU POPUP_MENU TOOLTIP NOTIFICATION COMBO DND"
    .split(" ")
    .map((type) => `_NET_WM_WINDOW_TYPE_${type}`);
/** Window managers obey a pager, where they would take an app's request for focus stealing. */
const FROM_A_PAGER = 2;
const FRAME_DEPTH = 2;

export async function listWindows(server: Server): Promise<DesktopWindow[]> {
  const [ids, focus] = await Promise.all([topLevels(server), focusPath(server)]);
  const described = await Promise.all(ids.map((id) => unlessRejected(describe(server, id, focus))));
  const windows = described.filter((window) => window !== undefined).reverse();
  return shownFirst(windows);
}

export async function findApp(server: Server, appId: string): Promise<RunningApp | undefined> {
  return appAmong(await listWindows(server), appId);
}

/** The window's id, if it is still that process's: a server gives a closed app's ids to the next one. */
export async function resolveWindow(server: Server, { id, pid }: WindowRef): Promise<number> {
  const found = id || (await listWindows(server)).find((other) => other.pid === pid && !other.overlay)?.id;
  if (found && (await unlessRejected(pidOf(server, found))) === pid) return found;
  throw new Refusal("The window has closed. Open it again, or choose another.");
}

export async function raise(server: Server, window: WindowRef, force: boolean): Promise<void> {
  const id = await resolveWindow(server, window);
  const activate = await server.atom("_NET_ACTIVE_WINDOW");
  const canAsk =
    (await hasWindowManager(server)) &&
    (await server.words(server.root, "_NET_SUPPORTED")).includes(activate);
  if (canAsk) {
    const toManager = masks.substructureNotify | masks.substructureRedirect;
    await server.send(sendEvent(server.root, toManager, clientMessage(id, activate, FROM_A_PAGER)));
  }
  if (force || !canAsk)
    await unlessRejected(server.sendAll([mapWindow(id), raiseWindow(id), setInputFocus(id)]));
}

/** From back to front. */
async function topLevels(server: Server): Promise<number[]> {
  const [children, managed, stacking] = await Promise.all([
    childrenOf(server, server.root),
    hasWindowManager(server),
    server.property(server.root, "_NET_CLIENT_LIST_STACKING"),
  ]);
  const listed =
    managed && stacking ? await server.words(server.root, "_NET_CLIENT_LIST_STACKING") : undefined;
  const unlisted = await Promise.all(
    children.map((child) => unlessRejected(unlistedWindowIn(server, child, managed, listed !== undefined))),
  );
  return [...new Set([...(listed ?? []), ...unlisted.filter((id) => id !== undefined)])];
}

/** A child of the root is a window manager's frame, a popup, or with no manager an app's window. */
async function unlistedWindowIn(server: Server, child: number, managed: boolean, hasList: boolean) {
  const client = managed && !hasList ? await clientIn(server, child, FRAME_DEPTH) : undefined;
  if (client) return client;
  const { drawable, viewable, unmanaged } = await attributesOf(server, child);
  if (!drawable || !viewable || (managed && !unmanaged)) return undefined;
  // Some window managers' frames are unmanaged too, but are not an app's.
  return managed && (await clientIn(server, child, FRAME_DEPTH)) ? undefined : child;
}

async function clientIn(server: Server, window: number, depth: number): Promise<number | undefined> {
  if (await server.property(window, "WM_STATE")) return window;
  if (depth === 0) return undefined;
  const children = await childrenOf(server, window);
  return (await Promise.all(children.map((child) => clientIn(server, child, depth - 1)))).find(Boolean);
}

async function describe(server: Server, id: number, focus: number[]): Promise<DesktopWindow | undefined> {
  const [{ viewable, unmanaged }, bounds, title, appId, pid, types, states, overlayTypes, hidden, [owner]] =
    await Promise.all([
      attributesOf(server, id),
      boundsOf(server, id),
      titleOf(server, id),
      classOf(server, id),
      pidOf(server, id),
      server.words(id, "_NET_WM_WINDOW_TYPE"),
      server.words(id, "_NET_WM_STATE"),
      server.atomsOf(OVERLAY_TYPES),
      server.atom("_NET_WM_STATE_HIDDEN"),
      server.words(id, "WM_TRANSIENT_FOR"),
    ]);
  // Toolkits keep such specks for their own messages.
  if (bounds.w <= 1 && bounds.h <= 1) return undefined;
  const exe = await exeOf(server, id, pid);
  return {
    ...{ id, pid, title, app: appId ?? "", ...(appId && { appId }), ...(owner && { owner }), bounds },
    ...(exe && exe !== appId && { exe }),
    onScreen: viewable && !states.includes(hidden),
    focused: focus.includes(id),
    overlay: unmanaged || types.some((type) => overlayTypes.includes(type)),
  };
}

/** Only if the server itself gives the window that pid: an app in a sandbox or on another machine counts its own. */
async function exeOf(server: Server, id: number, pid: number): Promise<string | undefined> {
  const [path, connected] = await Promise.all([
    readlink(`/proc/${pid}/exe`).catch(() => ""),
    connectedPidOf(server, id),
  ]);
  return connected === pid ? basename(path).replace(/ \(deleted\)$/, "") : undefined;
}

async function titleOf(server: Server, id: number): Promise<string> {
  const title = (await server.property(id, "_NET_WM_NAME")) ?? (await server.property(id, "WM_NAME"));
  return title?.data.toString(title.type === (await server.atom("UTF8_STRING")) ? "utf8" : "latin1") ?? "";
}
