import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../model/errors.js";
import { touchPoint } from "../../../model/screen.js";
import { fold, quote } from "../../../model/text.js";
import type { Desktop, DesktopWindow, RunningApp, TreeNode } from "../../../native/port.js";
import type { IphoneSpec, TargetHost } from "../target.js";
import { tap } from "./pointer.js";
import { bringToFront, requirePlace, type Absence, type Place, type Surface } from "./surface.js";

const RESUME_TRIES = 3;
const RESUME_POLL_MS = 100;
/** Accessibility and the window list may round a size differently. */
const SIZE_SLACK = 2;

/** What shows when the pointer is over the window's top. */
const chromeSubroles = /^AX(Close|Minimize|Zoom|FullScreen)Button$/;
const chromeIdentifiers = new Set(["app.grid.3x3", "iphone.app.switcher"]);

/** Any other button may quit the app or change a setting. */
const resumeLabels = new Set([
  ...["ok", "resume", "try again", "connect", "reprendre", "reessayer", "se connecter", "fortsetzen"],
  ...["erneut versuchen", "verbinden", "reanudar", "reintentar", "conectar", "好", "继续", "重试", "连接"],
]);

interface Overlay {
  node: TreeNode;
  path: number[];
}

/** The window of iPhone Mirroring. Closing that app is the kill switch, so nothing here ever starts it. */
export class Mirroring implements Surface {
  constructor(
    private readonly spec: IphoneSpec,
    private readonly host: TargetHost,
  ) {}

  async find(desktop: Desktop): Promise<Place | Absence> {
    const app = await desktop.app(this.spec.appId);
    if (!app)
      return {
        state: "lost",
        detail: "iPhone Mirroring is not running. Open it on the Mac, with the phone locked and near.",
      };
    const place = await placeOf(desktop, app);
    if (place.state !== "connected") return place;
    const tree = await desktop.tree(app.pid);
    if (tree?.children.length === 0) return NO_WINDOW;
    const overlay = overlayOf(tree);
    if (overlay.length === 0) return place;
    const says = overlay.flatMap(({ node }) => (labelOf(node) ? [quote(labelOf(node), 80)] : [])).join(", ");
    const detail = `iPhone Mirroring is paused${says && `, and shows ${says}`}. Lock the phone, and answer the window on the Mac.`;
    return { state: "paused", detail };
  }

  async wake(desktop: Desktop, signal: AbortSignal): Promise<void> {
    for (let attempt = 0; attempt < RESUME_TRIES; attempt++) {
      const app = await desktop.app(this.spec.appId);
      const overlay = overlayOf(app && (await desktop.tree(app.pid)));
      const button = overlay.find(
        ({ node }) => node.role === "AXButton" && resumeLabels.has(fold(labelOf(node))),
      );
      if (!app || !button || overlay.some(({ node }) => isPasswordField(node))) return;
      const refusal = this.host.refusalOfTap();
      if (refusal) throw new Refusal(`iPhone Mirroring is paused, and resuming it takes a tap. ${refusal}`);
      // The notice about the camera heeds only a real click.
      if (attempt === 1) await this.click(desktop, app, button.node, signal);
      else await desktop.press(app.pid, button.path, labelOf(button.node));
      for (let waited = 0; waited < this.spec.timing.resume; waited += RESUME_POLL_MS) {
        await sleep(RESUME_POLL_MS, undefined, { signal });
        if ((await this.find(desktop)).state !== "paused") return;
      }
    }
  }

  private async click(
    desktop: Desktop,
    app: RunningApp,
    button: TreeNode,
    signal: AbortSignal,
  ): Promise<void> {
    const { appId, timing } = this.spec;
    const find = async () =>
      requirePlace(await placeOf(desktop, (await desktop.app(appId)) ?? { ...app, mainWindow: undefined }));
    const { window } = await bringToFront(find, desktop, timing.focusSettle, signal);
    // The pause may have ended meanwhile, and the click would then land on the phone.
    const box = overlayOf(await desktop.tree(app.pid)).find(({ node }) => labelOf(node) === labelOf(button))
      ?.node.bounds;
    if (box)
      await desktop.post(
        tap(touchPoint({ text: "", role: "button", box }), timing.clickHold),
        window,
        signal,
      );
  }
}

const NO_WINDOW: Absence = {
  state: "windowless",
  detail: "iPhone Mirroring has no window, or it is minimised. Open its window from the Dock.",
};

async function placeOf(
  desktop: Desktop,
  { pid, active, hidden, mainWindow }: RunningApp,
): Promise<Place | Absence> {
  if (!mainWindow || mainWindow.minimised) return NO_WINDOW;
  const own = (await desktop.windows()).filter((window) => window.pid === pid);
  const isNear = (one: number, other: number) => Math.abs(one - other) <= SIZE_SLACK;
  const titled = own.filter(({ title }) => title !== "" && title === mainWindow.title);
  const sized = own.filter(
    ({ bounds: { w, h } }) => isNear(w, mainWindow.bounds.w) && isNear(h, mainWindow.bounds.h),
  );
  const area = ({ bounds }: DesktopWindow) => bounds.w * bounds.h;
  // The list's bounds are the truth: accessibility lags after a move or a rotation.
  const [{ id, bounds } = { id: 0, bounds: mainWindow.bounds }] = (titled.length > 0 ? titled : sized).sort(
    (one, other) => area(other) - area(one),
  );
  const window = { id, pid };
  return { state: "connected", bounds, window, keysTo: window, inFront: active && !hidden };
}

/** The phone's picture has no nodes, so any text or named button is the Mac's own notice over it. */
function overlayOf(window: TreeNode | undefined): Overlay[] {
  const visit = (node: TreeNode, path: number[]): Overlay[] => {
    if (chromeSubroles.test(node.subrole ?? "") || chromeIdentifiers.has(node.identifier ?? "")) return [];
    const speaks = (node.role === "AXButton" || node.role === "AXStaticText") && labelOf(node) !== "";
    return [
      ...(speaks || node.role === "AXSheet" || isPasswordField(node) ? [{ node, path }] : []),
      ...node.children.flatMap((child, index) => visit(child, [...path, index])),
    ];
  };
  return (window?.children ?? []).flatMap((child, index) =>
    index === 0 || child.role === "AXSheet" ? visit(child, [index]) : [],
  );
}

function labelOf({ role, label, value }: TreeNode): string {
  return label || (role === "AXStaticText" && value) || "";
}

function isPasswordField({ subrole }: TreeNode): boolean {
  return subrole === "AXSecureTextField";
}
