import { setTimeout as sleep } from "node:timers/promises";
import type { CdpDriver } from "../targets/web/cdp/cdp-driver.js";
import { ignore } from "../targets/web/waiting.js";
import type { Move } from "./witness.js";

/** A page that goes back by script does so this soon after the input that made it. */
const CONSEQUENCE_MS = 500;
const HISTORY_TRIES = 40;
const HISTORY_PAUSE_MS = 25;

/** Tells what a person does with the browser's own bar (an address, back, forward, reload) from what a page does. */
export class BrowserMoves {
  private isRequested = false;
  private touchedAt = -Infinity;
  private previous?: string;
  private current?: string;

  constructor(
    private readonly driver: CdpDriver,
    onMove: (move: Move) => void,
  ) {
    const { session, id } = driver;
    const arrive = (frameId: string, url: string) => {
      if (frameId !== id) return;
      // Until the browser has given its history, this is the likely one.
      if (url !== this.current) this.previous = url === this.previous ? undefined : this.current;
      this.current = url;
      [this.isRequested, this.touchedAt] = [false, -Infinity];
      void this.readHistory();
    };
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
      if (frameId === id && disposition === "currentTab") this.isRequested = true;
    });
    session.on("Page.frameStartedNavigating", ({ frameId, url, navigationType }) => {
      if (frameId !== id) return;
      const isHistory = /history|restore/i.test(navigationType);
      const isPages = this.isRequested || (isHistory && performance.now() - this.touchedAt < CONSEQUENCE_MS);
      this.isRequested = false;
      if (isPages || !/^(https?|file):/.test(url)) return;
      onMove(isHistory && url === this.previous ? { kind: "back" } : { kind: "open", url });
    });
    session.on("Page.frameNavigated", ({ frame }) =>
      arrive(frame.id, frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? "")),
    );
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => arrive(frameId, url));
    void this.readHistory();
  }

  /** The person has just clicked or pressed something in the page. */
  noteTouch(): void {
    this.touchedAt = performance.now();
  }

  /** A page says that it has arrived before the browser knows, which meanwhile refuses or gives the old history. */
  private async readHistory(): Promise<void> {
    const arrived = this.current;
    for (let tries = 0; tries < HISTORY_TRIES; tries++) {
      const history = await this.driver.session.send("Page.getNavigationHistory").catch(ignore);
      if (this.current !== arrived) return;
      const urlAt = (offset: number) => history?.entries[history.currentIndex + offset]?.url;
      if (history && (arrived === undefined || urlAt(0) === arrived))
        return void ([this.previous, this.current] = [urlAt(-1), urlAt(0)]);
      await sleep(HISTORY_PAUSE_MS, undefined, { ref: false });
    }
  }
}
