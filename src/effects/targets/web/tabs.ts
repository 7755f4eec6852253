import type { Browser, BrowserContext, Dialog, Page } from "playwright-core";
import type { Bounds, WebSpec } from "../target.js";
import { firstLine } from "./connect.js";
import { engineOf, type Engine } from "./engine.js";
import type { Faults } from "./faults.js";
import { NativeDialog } from "./native-dialog.js";
import { hooksSource } from "./page/source.js";
import { Tab } from "./tab.js";
import { ANSWER_LIMIT_MS, Changes, GAVE_UP, ignore, RECOVERY, Unanswered } from "./waiting.js";

/** The tabs that we drive in one browser, and the dialog that may be holding them. */
export class Tabs {
  readonly changes = new Changes();
  private list: Tab[] = [];
  private dialogs: NativeDialog[] = [];
  private readonly engine: Engine;
  private context?: BrowserContext;
  /** A tab that was open before we attached, and so is not ours to close. */
  private borrowed?: Page;

  constructor(
    readonly browser: Browser,
    private readonly spec: WebSpec,
    private readonly faults: Faults,
  ) {
    this.engine = engineOf(spec);
    browser.on("disconnected", this.changes.notify);
  }

  get dialog(): NativeDialog | undefined {
    return this.dialogs[0];
  }

  /** The tab in front, in whatever state it is. */
  get last(): Tab | undefined {
    return this.list.at(-1);
  }

  /** The tab in front. Throws if there is none that works. */
  get front(): Tab {
    const loss = this.loss();
    if (loss || !this.last) throw new Error(loss);
    return this.last;
  }

  loss(): string | undefined {
    const advice = "launch_app, reset_app or open_url recovers.";
    if (!this.browser.isConnected() || !this.last)
      return `The tab or its browser has closed or crashed; ${advice}`;
    return this.last.trouble === "crashed" ? `The page has crashed; ${advice}` : undefined;
  }

  /**
   * Waits for the page to answer. Gives up when a dialog opens, another tab comes to the front or
   * `until` holds, and throws when the page is hung or lost.
   */
  async answer<T>(work: Promise<T>, signal: AbortSignal, until?: () => boolean): Promise<T | typeof GAVE_UP> {
    const tab = this.last;
    const isOver = () => this.front !== tab || !!this.dialog || !!until?.();
    let result: T | typeof GAVE_UP;
    try {
      result = await this.changes.wait(work, { signal, limitMs: ANSWER_LIMIT_MS, until: isOver });
    } catch (error) {
      signal.throwIfAborted();
      // A call fails a moment before we hear that its tab has closed or crashed.
      if (/closed|crashed/i.test(String(error)))
        await this.changes.pause({ signal, limitMs: 500, until: isOver });
      if (isOver()) return GAVE_UP;
      throw new Error(
        `The browser failed (${firstLine(error)}). Look again; if that fails too, ${RECOVERY}`,
        { cause: error },
      );
    }
    if (result !== GAVE_UP || isOver()) return result;
    throw this.hung();
  }

  hung(): Error {
    const tab = this.front;
    const seconds = ANSWER_LIMIT_MS / 1000;
    if (tab.loading.navigation) {
      return new Unanswered(
        `The server has not answered for ${seconds} s. Look again to wait longer; otherwise ${RECOVERY}`,
      );
    }
    tab.trouble = "hung";
    return new Unanswered(`The page has not answered for ${seconds} s and seems frozen; ${RECOVERY}`);
  }

  async confine(bounds: Bounds | undefined): Promise<void> {
    const tabs = bounds ? this.list.slice(-1) : this.list;
    await Promise.all(tabs.map(async ({ driver }) => driver.fence?.keepTo(bounds)));
  }

  /** Takes over a tab of an attached browser, if it has one. */
  async borrow(): Promise<boolean> {
    const pages = (await this.openContext()).pages();
    const page = pages.findLast((each) => /^https?:/.test(each.url())) ?? pages.at(-1);
    if (!page) return false;
    this.borrowed = page;
    await page.addInitScript(hooksSource);
    await page.bringToFront();
    await this.follow(page);
    return true;
  }

  /** Replaces all our tabs by a blank one. Closing a tab is the one sure way to end a frozen page. */
  async renew({ forgetData }: { forgetData: boolean }): Promise<void> {
    const old = this.list.filter(({ page }) => page !== this.borrowed);
    const closeOld = () => Promise.all(old.map((tab) => tab.driver.close()));
    this.list = [];
    this.dialogs = [];
    if (this.spec.cdp) {
      // An attached browser would quit with its last tab.
      const page = await (await this.openContext()).newPage();
      await Promise.all([closeOld(), page.addInitScript(hooksSource), page.setViewportSize(this.viewport())]);
      await this.follow(page);
      if (forgetData && this.spec.url) await this.forgetSite(this.spec.url);
      return;
    }
    if (forgetData) {
      const { context } = this;
      this.context = undefined;
      await context?.close();
    } else {
      await closeOld();
    }
    await this.follow(await (await this.openContext()).newPage());
  }

  private async forgetSite(url: string): Promise<void> {
    await this.front.driver.forgetSite?.(new URL(url).origin);
  }

  private viewport() {
    return { width: this.spec.size.w, height: this.spec.size.h };
  }

  private async openContext(): Promise<BrowserContext> {
    if (this.context) return this.context;
    let context = this.spec.cdp ? this.browser.contexts()[0] : undefined;
    if (!context) {
      const settings = {
        viewport: this.viewport(),
        deviceScaleFactor: this.spec.scale,
        acceptDownloads: false,
      };
      context = await this.browser.newContext(settings);
      await context.addInitScript(this.engine.initSource);
    }
    this.faults.watch(context, (page) => !this.spec.cdp || this.list.some((tab) => tab.page === page));
    context.on("dialog", (dialog) => this.showDialog(dialog));
    context.on("dialogclosed", (dialog) => this.dropDialogs((each) => each.source === dialog));
    return (this.context = context);
  }

  private async follow(page: Page, opener?: Tab): Promise<void> {
    const tab = new Tab(page, opener, await this.engine.attach(page), this.changes.notify);
    if (page.isClosed() || (opener && !this.list.includes(opener))) return;
    page.on("close", () => this.drop(tab));
    if (page !== this.borrowed) tab.driver.setScale?.(this.spec.scale);
    page.on("popup", (popup) => {
      if (this.spec.cdp) popup.addInitScript(hooksSource).catch(ignore);
      void this.follow(popup, tab)
        .catch(ignore)
        .then(() => tab.loading.tabOpened());
    });
    this.list.push(tab);
    this.changes.notify();
  }

  private drop(tab: Tab): void {
    const { opener } = tab;
    const returnsToOpener = this.last === tab && opener && this.list.includes(opener);
    this.list = this.list.filter((each) => each !== tab);
    if (returnsToOpener) this.list = [...this.list.filter((each) => each !== opener), opener];
    this.last?.page.bringToFront().catch(ignore);
    this.dropDialogs((each) => each.source.page() === tab.page);
  }

  private showDialog(dialog: Dialog): void {
    const page = dialog.page();
    // The other tabs of an attached browser, and their dialogs, are the user's.
    if (this.spec.cdp && page && !this.list.some((tab) => tab.page === page)) return;
    const onAnswer = (accepted: boolean) => {
      if (dialog.type() === "beforeunload" && !accepted) this.last?.loading.endNavigation();
      else if (dialog.type() === "beforeunload") this.last?.loading.expectNavigation();
      this.dropDialogs((each) => each.source === dialog);
    };
    this.dialogs.push(new NativeDialog(dialog, this.last?.size ?? this.spec.size, onAnswer));
    this.changes.notify();
  }

  private dropDialogs(test: (dialog: NativeDialog) => boolean): void {
    this.dialogs = this.dialogs.filter((dialog) => !test(dialog));
    this.last?.loading.restartClock();
    this.changes.notify();
  }
}
