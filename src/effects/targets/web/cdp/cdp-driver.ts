import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession, Page, Frame as PlaywrightFrame } from "playwright-core";
import type { Point } from "../../../../model/screen.js";
import type { Driver, Finger, MouseInput, TabEvents } from "../driver.js";
import type { KeyEvent } from "../keys.js";
import type { Loading } from "../loading.js";
import { hooksSource } from "../page/source.js";
import { ignore } from "../waiting.js";
import { CdpFrame } from "./cdp-frame.js";
import { Fence } from "./fence.js";

const CLOSE_AGAIN_MS = 500;
const BUTTON_BITS = { none: 0, left: 1, right: 2, middle: 4 };

/** A tab of Chromium, with our own debugging session. */
export class CdpDriver implements Driver {
  readonly top: CdpFrame;
  readonly fence: Fence;
  readonly dropsByMouse = true;
  readonly listening: Promise<void>;
  private readonly frameSessions = new Map<PlaywrightFrame, { id: string; session: CDPSession }>();

  /** Asks nothing that the page must answer, since a dialog may be holding it already. */
  static async attach(page: Page): Promise<(events: TabEvents) => Driver> {
    const session = await page.context().newCDPSession(page);
    const { targetInfo } = await session.send("Target.getTargetInfo");
    return (events) => new CdpDriver(page, session, targetInfo.targetId, events);
  }

  private constructor(
    private readonly page: Page,
    readonly session: CDPSession,
    readonly id: string,
    events: TabEvents,
  ) {
    const { loading } = events;
    this.top = new CdpFrame(session, id, (frameId) => this.findSession(frameId));
    session.on("Page.frameNavigated", ({ frame }) => {
      this.top.forget(frame.id);
      if (frame.id === id) events.onDocument();
    });
    followLoading(session, id, loading);
    this.fence = new Fence(session, id);
    this.listening = session.send("Page.enable").then(() => loading.caughtUp(), ignore);
    session
      .send("Network.enable", { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 })
      .catch(ignore);
    session.send("Runtime.evaluate", { expression: hooksSource }).catch(ignore);
  }

  navigate(url: string) {
    return this.session.send("Page.navigate", { url });
  }

  async wayBack() {
    const { entries, currentIndex } = await this.session.send("Page.getNavigationHistory");
    const previous = entries[currentIndex - 1];
    if (!previous || (currentIndex === 1 && previous.url === "about:blank")) return undefined;
    return () => this.session.send("Page.navigateToHistoryEntry", { entryId: previous.id });
  }

  stopLoading() {
    return this.session.send("Page.stopLoading");
  }

  async failedAddress(): Promise<string> {
    const { entries, currentIndex } = await this.session.send("Page.getNavigationHistory");
    return entries[currentIndex]?.url ?? "";
  }

  async click(at: Point): Promise<void> {
    const click = { ...at, button: "left", clickCount: 1 } as const;
    await Promise.all([
      this.mouse({ type: "mouseMoved", ...at, button: "none", clickCount: 0 }),
      this.mouse({ type: "mousePressed", ...click }),
      this.mouse({ type: "mouseReleased", ...click }),
    ]);
    // Input that is passed on to another process may still be on its way.
    if (this.top.showsOtherProcess()) await this.top.inAll((frame) => frame.call("nextFrame")).catch(ignore);
  }

  mouse(input: MouseInput) {
    const buttons = input.type === "mouseReleased" ? 0 : BUTTON_BITS[input.button];
    return this.session.send("Input.dispatchMouseEvent", { ...input, buttons });
  }

  wheel(at: Point, by: { deltaX: number; deltaY: number }) {
    return this.session.send("Input.dispatchMouseEvent", { type: "mouseWheel", ...at, ...by });
  }

  key(event: KeyEvent) {
    return this.session.send("Input.dispatchKeyEvent", event);
  }

  insertText(text: string) {
    return this.session.send("Input.insertText", { text });
  }

  async touch(type: "touchStart" | "touchMove" | "touchEnd", touchPoints: Finger[]): Promise<void> {
    await this.session.send("Input.dispatchTouchEvent", { type, touchPoints });
    // The browser's own zoom would part every point from its pixel.
    if (type === "touchEnd") await this.session.send("Emulation.resetPageScaleFactor");
  }

  async jpeg(quality: number): Promise<Buffer> {
    const options = { format: "jpeg", quality, optimizeForSpeed: true } as const;
    return Buffer.from((await this.session.send("Page.captureScreenshot", options)).data, "base64");
  }

  /** A picture has the scale set by the session that takes it, whatever Playwright's session has set. */
  setScale(deviceScaleFactor: number): void {
    const viewport = this.page.viewportSize();
    if (!viewport || deviceScaleFactor === 1) return;
    this.session
      .send("Emulation.setDeviceMetricsOverride", { ...viewport, deviceScaleFactor, mobile: false })
      .catch(ignore);
  }

  forgetSite(origin: string) {
    return this.session.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
  }

  /**
   * Chromium drops a close that arrives while the tab is changing documents, so it is asked until it
   * obeys. Each asking restarts its wait for a frozen page, so the pauses grow.
   */
  async close(): Promise<void> {
    const closed = this.page.close().then(
      () => true,
      () => true,
    );
    for (let ms = CLOSE_AGAIN_MS; !(await Promise.race([closed, sleep(ms, false, { ref: false })])); ms *= 4)
      this.session.send("Target.closeTarget", { targetId: this.id }).catch(ignore);
  }

  private async findSession(frameId: string): Promise<CDPSession | undefined> {
    const unknown = this.page
      .frames()
      .filter((frame) => frame.parentFrame() && !this.frameSessions.has(frame));
    await Promise.all(unknown.map((frame) => this.attachFrame(frame).catch(ignore)));
    return [...this.frameSessions.values()].find(({ id }) => id === frameId)?.session;
  }

  /** Throws for a frame that shares its parent's process. */
  private async attachFrame(frame: PlaywrightFrame): Promise<void> {
    const session = await this.page.context().newCDPSession(frame);
    session.on("close", () => this.frameSessions.delete(frame));
    const { targetInfo } = await session.send("Target.getTargetInfo");
    this.frameSessions.set(frame, { id: targetInfo.targetId, session });
  }
}

function followLoading(session: CDPSession, topId: string, loading: Loading): void {
  session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
    if (frameId === topId && disposition === "currentTab") loading.expectNavigation();
  });
  session.on("Page.frameStartedNavigating", ({ frameId, loaderId, navigationType }) => {
    if (frameId !== topId) return;
    if (/sameDocument/i.test(navigationType)) loading.expectNavigation();
    else loading.requested(loaderId, "page");
  });
  session.on("Page.frameNavigated", ({ frame }) => frame.id === topId && loading.endNavigation());
  session.on(
    "Page.frameStoppedLoading",
    ({ frameId }) => frameId === topId && loading.navigation && loading.endNavigation(),
  );
  session.on("Page.navigatedWithinDocument", ({ frameId }) => frameId === topId && loading.stayed());
  session.on("Page.windowOpen", () => loading.expectTab());

  session.on("Network.requestWillBeSent", ({ requestId, type, frameId }) => {
    if (type === "Document") loading.requested(requestId, frameId === topId ? "page" : "frame");
    // A worker's script has no loader, and its end is reported elsewhere.
    else if ((type === "Script" || type === "Stylesheet") && frameId) loading.requested(requestId, "script");
  });
  session.on(
    "Network.responseReceived",
    ({ requestId, type }) => type === "Document" && loading.answered(requestId),
  );
  session.on("Network.loadingFinished", ({ requestId }) => loading.settle(requestId));
  session.on("Network.loadingFailed", ({ requestId, errorText, canceled }) =>
    loading.failed(requestId, canceled ? undefined : errorText),
  );
}
