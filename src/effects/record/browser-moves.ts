import type { Tab } from "../targets/web/tab.js";
import { ignore } from "../targets/web/waiting.js";
import type { Move } from "./witness.js";

/** A page that goes back by script does so this soon after the input that made it. */
const CONSEQUENCE_MS = 500;

/** Tells what a person does with the browser's own bar (an address, back, forward, reload) from what a page does. */
export class BrowserMoves {
  private isRequested = false;
  private touchedAt = -Infinity;
  private previous?: string;

  constructor(
    private readonly tab: Tab,
    onMove: (move: Move) => void,
  ) {
    const { session, top } = tab;
    const arrive = (frameId: string) => {
      if (frameId !== top.id) return;
      [this.isRequested, this.touchedAt] = [false, -Infinity];
      this.readHistory();
    };
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
      if (frameId === top.id && disposition === "currentTab") this.isRequested = true;
    });
    session.on("Page.frameStartedNavigating", ({ frameId, url, navigationType }) => {
      if (frameId !== top.id) return;
      const isHistory = /history|restore/i.test(navigationType);
      const isPages = this.isRequested || (isHistory && performance.now() - this.touchedAt < CONSEQUENCE_MS);
      this.isRequested = false;
      if (isPages || !/^(https?|file):/.test(url)) return;
      onMove(isHistory && url === this.previous ? { kind: "back" } : { kind: "open", url });
    });
    session.on("Page.frameNavigated", ({ frame }) => arrive(frame.id));
    session.on("Page.navigatedWithinDocument", ({ frameId }) => arrive(frameId));
    this.readHistory();
  }

  /** The person has just clicked or pressed something in the page. */
  noteTouch(): void {
    this.touchedAt = performance.now();
  }

  private readHistory(): void {
    this.tab.session
      .send("Page.getNavigationHistory")
      .then(({ entries, currentIndex }) => (this.previous = entries[currentIndex - 1]?.url), ignore);
  }
}
