import type { DesktopWindow, RunningApp, WindowRef } from "../port.js";
import { appAmong, shownFirst } from "../window-list.js";
import { enumerate, kernel32, user32 } from "./api.js";
import { programOf, type Program } from "./programs.js";
import { keyInput, sendQuietly } from "./send.js";
import {
  appPidOf,
  boundsOf,
  classOf,
  extraStyleOf,
  HOST_CLASS,
  isCloaked,
  isResponding,
  MENU_CLASS,
  notResponding,
  ownerOf,
  pidOf,
  requireOpen,
  styleOf,
  threadOf,
  titleOf,
} from "./window.js";

const OVERLAY_CLASSES = new Set([
  ...[MENU_CLASS, "ComboLBox", "tooltips_class32", "SysShadow"],
  ...["Shell_TrayWnd", "Shell_SecondaryTrayWnd", "Progman", "WorkerW"],
]);
const styles = { caption: 0xc00000, popup: 0x80000000 };
const extraStyles = { clickThrough: 0x20, tool: 0x80, app: 0x40000, noActivate: 0x8000000 };
const RESTORE = 9;
/** No keyboard has this key, so no app acts on it. */
const UNASSIGNED_KEY = { virtual: 0xe8, scan: 0 };

export function listWindows(): DesktopWindow[] {
  const front = user32.GetForegroundWindow();
  const all = enumerate((callback) => user32.EnumWindows(callback, 0));
  // The Start menu and its like lie in a band that is not listed.
  if (front && !all.includes(front)) all.unshift(front);
  const programs = new Map<number, Program | undefined>();
  const windows = all.flatMap((id): DesktopWindow[] => {
    if (!user32.IsWindowVisible(id)) return [];
    const [pid, bounds, title, cloaked] = [pidOf(id), boundsOf(id), titleOf(id), isCloaked(id)];
    const isKeptReady = cloaked && (title === "" || classOf(id) === "Windows.UI.Core.CoreWindow");
    if (pid === 0 || (bounds.w <= 1 && bounds.h <= 1) || isKeptReady) return [];
    const appPid = appPidOf(id);
    if (!programs.has(appPid)) programs.set(appPid, programOf(appPid));
    const program = programs.get(appPid);
    // A minimised Store app has left its frame.
    const app = appPid === pid && classOf(id) === HOST_CLASS ? title : (program?.name ?? "");
    const owner = ownerOf(id);
    return [
      {
        ...{ id, pid, title, app, bounds },
        ...(program && { exe: program.exe, appId: program.exe.toLowerCase() }),
        ...(owner !== 0 && { owner }),
        onScreen: !cloaked && !user32.IsIconic(id),
        focused: id === front,
        overlay: isOverlay(id, title, id === front),
      },
    ];
  });
  return shownFirst(windows);
}

function isOverlay(window: number, title: string, focused: boolean): boolean {
  if (OVERLAY_CLASSES.has(classOf(window))) return true;
  const [style, extra] = [styleOf(window), extraStyleOf(window)];
  if ((style & styles.caption) === styles.caption || extra & extraStyles.app) return false;
  if (extra & (extraStyles.clickThrough | extraStyles.noActivate)) return true;
  // A window with no frame that has the keys is a game, a launcher or a dialog.
  if (focused) return false;
  return (extra & extraStyles.tool) !== 0 || ((style & styles.popup) !== 0 && title === "");
}

/** `appId` is the name of its file, such as notepad.exe. */
export function findApp(appId: string): RunningApp | undefined {
  return appAmong(listWindows(), appId);
}

/** Windows lets only the process that sent the last input, or that shares the front app's queue, change the front. */
export function raise(ref: WindowRef, force: boolean): void {
  const window = requireOpen(ref);
  if (!isResponding(window)) throw notResponding(window);
  if (user32.IsIconic(window)) user32.ShowWindowAsync(window, RESTORE);
  // A window is disabled while its modal dialog is open.
  const wanted = user32.IsWindowEnabled(window) ? window : user32.GetLastActivePopup(window);
  if (user32.SetForegroundWindow(wanted) && !force) return;
  sendQuietly([keyInput(UNASSIGNED_KEY, true), keyInput(UNASSIGNED_KEY, false)]);
  const front = user32.GetForegroundWindow();
  const threads = [kernel32.GetCurrentThreadId(), threadOf(front)];
  // To share a queue with a hung app is to hang with it.
  const joined = force && front !== 0 && isResponding(front) && user32.AttachThreadInput(...threads, 1);
  user32.BringWindowToTop(wanted);
  user32.SetForegroundWindow(wanted);
  if (joined) user32.AttachThreadInput(...threads, 0);
}
