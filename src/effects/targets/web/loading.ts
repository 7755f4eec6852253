import { STILL_LOADING } from "../../../model/match.js";
import { ANSWER_LIMIT_MS } from "./waiting.js";

/** How long an announced navigation may take to begin. Some never do, such as a mailto: link. */
const BEGIN_LIMIT_MS = 500;
const FRAME_LIMIT_MS = 500;
const SCRIPT_LIMIT_MS = 3000;
const NAVIGATION = "navigation";
const NEW_TAB = "new tab";

/** The protocol's id, or Playwright's object. */
type RequestId = string | object;

/** Follows what a tab is loading that its document cannot see: the next document, frames and scripts. */
export class Loading {
  /** Set from the request for the next document until it arrives. Meanwhile the page answers no call. */
  navigation?: { requestId: RequestId; since: number; isAnswered?: boolean };
  /** The network's reason, if the last document could not be loaded. */
  failure?: string;
  private readonly expected = new Map<RequestId, { reason: string; until: number }>();

  constructor(private readonly notify: () => void) {}

  requested(requestId: RequestId, kind: "page" | "frame" | "script"): void {
    if (kind === "page") this.beginNavigation(requestId);
    else if (kind === "frame") this.expect(requestId, "a frame is still loading", FRAME_LIMIT_MS);
    else this.expect(requestId, STILL_LOADING, SCRIPT_LIMIT_MS);
  }

  /** The server has begun to send a document. */
  answered(requestId: RequestId): void {
    if (requestId === this.navigation?.requestId) this.navigation.isAnswered = true;
    this.settle(requestId);
  }

  /** With no reason, it was given up. */
  failed(requestId: RequestId, reason: string | undefined): void {
    if (requestId !== this.navigation?.requestId) this.settle(requestId);
    else if (reason === undefined) this.endNavigation();
    else this.failure = reason;
  }

  /** An expected navigation has turned out to need no request. */
  stayed(): void {
    this.settle(NAVIGATION);
  }

  expectTab(): void {
    this.expect(NEW_TAB, "a new tab is opening", ANSWER_LIMIT_MS);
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

  private beginNavigation(requestId: RequestId): void {
    this.navigation = { requestId, since: performance.now() };
    this.failure = undefined;
    this.notify();
  }

  private expect(key: RequestId, reason: string, limitMs: number): void {
    this.expected.set(key, { reason, until: performance.now() + limitMs });
  }

  settle(key: RequestId): void {
    if (this.expected.delete(key)) this.notify();
  }
}
