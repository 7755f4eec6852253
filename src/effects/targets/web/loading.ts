import type { CDPSession } from "playwright-core";
import { STILL_LOADING } from "../../../model/match.js";
import { ANSWER_LIMIT_MS } from "./waiting.js";

/** How long an announced navigation may take to begin. Some never do, such as a mailto: link. */
const BEGIN_LIMIT_MS = 500;
const FRAME_LIMIT_MS = 500;
const SCRIPT_LIMIT_MS = 3000;
const NAVIGATION = "navigation";
const NEW_TAB = "new tab";

/** Follows what a tab is loading that its document cannot see: the next document, frames and scripts. */
export class Loading {
  /** Set from the request for the next document until it arrives. Meanwhile the page answers no call. */
  navigation?: { requestId: string; since: number; isAnswered?: boolean };
  /** The network's reason, if the last document could not be loaded. */
  failure?: string;
  private readonly expected = new Map<string, { reason: string; until: number }>();

  constructor(
    session: CDPSession,
    topId: string,
    private readonly notify: () => void,
  ) {
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
      if (frameId === topId && disposition === "currentTab") this.expectNavigation();
    });
    session.on("Page.frameStartedNavigating", ({ frameId, loaderId, navigationType }) => {
      if (frameId !== topId) return;
      if (/sameDocument/i.test(navigationType)) this.expectNavigation();
      else this.beginNavigation(loaderId);
    });
    session.on("Page.frameNavigated", ({ frame }) => frame.id === topId && this.endNavigation());
    session.on(
      "Page.frameStoppedLoading",
      ({ frameId }) => frameId === topId && this.navigation && this.endNavigation(),
    );
    session.on("Page.navigatedWithinDocument", ({ frameId }) => frameId === topId && this.settle(NAVIGATION));
    session.on("Page.windowOpen", () => this.expect(NEW_TAB, "a new tab is opening", ANSWER_LIMIT_MS));

    session.on("Network.requestWillBeSent", ({ requestId, type, frameId }) => {
      if (type === "Document" && frameId === topId) this.beginNavigation(requestId);
      else if (type === "Document") this.expect(requestId, "a frame is still loading", FRAME_LIMIT_MS);
      else if (type === "Script" || type === "Stylesheet") {
        // A worker's script has no loader, and its end is reported elsewhere.
        if (frameId) this.expect(requestId, STILL_LOADING, SCRIPT_LIMIT_MS);
      }
    });
    session.on("Network.responseReceived", ({ requestId, type }) => {
      if (requestId === this.navigation?.requestId) this.navigation.isAnswered = true;
      if (type === "Document") this.settle(requestId);
    });
    session.on("Network.loadingFinished", ({ requestId }) => this.settle(requestId));
    session.on("Network.loadingFailed", ({ requestId, errorText, canceled }) => {
      if (requestId !== this.navigation?.requestId) this.settle(requestId);
      else if (canceled) this.endNavigation();
      else this.failure = errorText;
    });
  }

  /** What is awaited, and for how much longer at most. */
  pending(): { reason: string; leftMs: number } | undefined {
    const now = performance.now();
    if (this.navigation)
      return { reason: STILL_LOADING, leftMs: this.navigation.since + ANSWER_LIMIT_MS - now };
    for (const [key, { reason, until }] of this.expected) {
      if (until > now) return { reason, leftMs: until - now };
      this.expected.delete(key);
    }
    return undefined;
  }

  /** Another document or tab is about to take this one's place. */
  isLeaving(): boolean {
    const isExpected = (key: string) => (this.expected.get(key)?.until ?? 0) > performance.now();
    return !!this.navigation || isExpected(NAVIGATION) || isExpected(NEW_TAB);
  }

  /** What was under way before an action is none of its consequences. */
  beginAction(): void {
    this.expected.clear();
  }

  expectNavigation(): void {
    this.expect(NAVIGATION, STILL_LOADING, BEGIN_LIMIT_MS);
  }

  endNavigation(): void {
    this.navigation = undefined;
    this.expected.clear();
    this.notify();
  }

  /** The page has begun to report. A document that was sent before that has arrived without a word. */
  caughtUp(): void {
    if (this.navigation?.isAnswered) this.endNavigation();
  }

  /** A dialog held the navigation up, which is not the server's fault. */
  restartClock(): void {
    if (this.navigation) this.navigation.since = performance.now();
  }

  tabOpened(): void {
    this.settle(NEW_TAB);
  }

  private beginNavigation(requestId: string): void {
    this.navigation = { requestId, since: performance.now() };
    this.failure = undefined;
    this.notify();
  }

  private expect(key: string, reason: string, limitMs: number): void {
    this.expected.set(key, { reason, until: performance.now() + limitMs });
  }

  private settle(key: string): void {
    if (this.expected.delete(key)) this.notify();
  }
}
