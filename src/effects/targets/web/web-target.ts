import type { ActionOf, PlainAction } from "../../../model/action.js";
import type { PageFault } from "../../../model/chore.js";
import { Refusal } from "../../../model/errors.js";
import type { Query } from "../../../model/match.js";
import type { Screen } from "../../../model/screen.js";
import type { Hierarchy } from "../../../model/snapshot.js";
import { untilAborted } from "../../waiting.js";
import type {
  ActReport,
  Bounds,
  HealthCheck,
  Patience,
  Picture,
  Target,
  TargetHost,
  TargetStatus,
  WebSpec,
  WholePicture,
} from "../target.js";
import { basicActions } from "../target.js";
import { capture, captureWhole } from "./capture.js";
import { connect, type Connection } from "./connect.js";
import { checkFence, isChromium } from "./abilities.js";
import { Faults, hearOut } from "./faults.js";
import { checkBrowser } from "./health.js";
import { domHierarchy } from "./hierarchy.js";
import { deliver } from "./input.js";
import type { KeptBrowsers } from "./kept-browsers.js";
import { locate, textOf } from "./locate.js";
import { navigate } from "./navigate.js";
import { observe } from "./observe.js";
import { hostOf } from "./read-page.js";
import { Tabs } from "./tabs.js";
import { ignore, RECOVERY, Unanswered } from "./waiting.js";

const everywhere = [...basicActions, "launch", "reset", "open", "back"] as const;
const inChromium = [...basicActions, "pinch", "rotate", "launch", "reset", "open", "back"] as const;

/** The life of the browser: starting it on first use, recovering it, and ending it. */
export class WebTarget implements Target {
  readonly device?: string;
  private readonly lifetime = new AbortController();
  private readonly faults = new Faults();
  private connection?: Connection;
  private tabs?: Tabs;
  private isConfined = false;
  /** Starts and renewals run one after another, and run to their end even if their caller gives up. */
  private upkeep: Promise<unknown> = Promise.resolve();
  private readonly connecting = new Set<Promise<unknown>>();
  private firstPage?: Promise<Tabs>;
  /** A blank tab that was opened ahead of its first use. */
  private warming?: Promise<Tabs | undefined>;

  constructor(
    private readonly spec: WebSpec,
    private readonly host: TargetHost,
    /** Absent: the browser is its own. */
    private readonly kept?: KeptBrowsers,
  ) {
    if (spec.cdp) this.device = spec.cdp;
  }

  status(): TargetStatus {
    const size = this.tabs?.last?.size ?? this.spec.size;
    const actions = isChromium(this.spec) ? inChromium : everywhere;
    if (!this.tabs) return { state: "idle", size, actions };
    const detail = this.tabs.loss() ?? (this.tabs.last?.trouble && `The page seems frozen; ${RECOVERY}`);
    return detail ? { state: "lost", size, detail, actions } : { state: "connected", size, actions };
  }

  async checkHealth(signal: AbortSignal): Promise<HealthCheck[]> {
    signal.throwIfAborted();
    const running = this.connection?.browser.isConnected() ? this.connection : undefined;
    const checks = await untilAborted(
      this.track(checkBrowser(this.spec, running, this.lifetime.signal)),
      signal,
    );
    const { detail } = this.status();
    return detail ? [...checks, { name: "page", level: "fail", detail }] : checks;
  }

  async observe(settleMs: number, signal: AbortSignal): Promise<Screen> {
    return observe(await this.started(signal), settleMs, signal);
  }

  async locate(queries: Query[], patience: Patience, signal: AbortSignal) {
    return locate(await this.startedPatiently(signal), queries, patience, signal);
  }

  async textOf(selector: string, waitMs: number, signal: AbortSignal): Promise<string> {
    return textOf(await this.startedPatiently(signal), selector, waitMs, signal);
  }

  async pageFaults(signal: AbortSignal): Promise<PageFault[]> {
    if (this.tabs) await hearOut(this.tabs, signal).catch(() => signal.throwIfAborted());
    return this.faults.all();
  }

  warm(): void {
    // Its first page waits for first use, since its server may not be up yet.
    if (!this.tabs && !this.spec.cdp) this.warming ??= this.renew(false).catch(ignore);
  }

  async captureWhole(signal: AbortSignal): Promise<WholePicture> {
    return captureWhole(await this.started(signal), this.spec, signal);
  }

  async hierarchy(signal: AbortSignal): Promise<Hierarchy | undefined> {
    return domHierarchy(await this.started(signal), this.host, signal);
  }

  async capture(signal: AbortSignal): Promise<Picture> {
    return capture(await this.started(signal), this.spec, signal);
  }

  async act(action: PlainAction, signal: AbortSignal): Promise<ActReport> {
    signal.throwIfAborted();
    if (this.isConfined) checkFence(this.spec);
    switch (action.kind) {
      case "home":
        throw new Refusal("A browser has no home screen. Use launch_app for the first page, or open_url.");
      case "shake":
      case "spotlight":
      case "app_switcher":
      case "set_network":
        throw new Refusal(
          `Only a phone has ${action.kind}, and this is a browser. Use the target iphone or sim.`,
        );
      case "focus":
        return {};
      case "launch":
      case "reset":
        await this.relaunch(action.kind === "reset", signal);
        return {};
      case "open":
        await this.open(action, signal);
        return {};
      default:
        return deliver(await this.started(signal), action, this.status().size, signal);
    }
  }

  async confine(bounds: Bounds | undefined): Promise<void> {
    this.isConfined = bounds !== undefined;
    await this.tabs?.confine(bounds);
  }

  async close(): Promise<void> {
    this.lifetime.abort(new Error("The browser has been closed."));
    await Promise.allSettled(this.connecting);
    if (this.kept && this.connection) this.kept.takeBack(this.connection);
    else await this.connection?.browser.close().catch(ignore);
  }

  private async relaunch(forgetData: boolean, signal: AbortSignal): Promise<void> {
    const { url } = this.spec;
    if (!url)
      throw new Refusal("This browser has no app, because its target names no address. Use open_url.");
    this.checkSite(url);
    this.warming = undefined;
    await navigate(await untilAborted(this.renew(forgetData), signal), url, signal);
  }

  private async open({ url, patient }: ActionOf<"open">, signal: AbortSignal): Promise<void> {
    this.checkSite(url);
    // A first page that failed is no reason not to open another.
    let tabs = await this.started(signal).catch(ignore);
    signal.throwIfAborted();
    if (!tabs || this.status().state === "lost") tabs = await untilAborted(this.renew(false), signal);
    await tabs.dialog?.answer(false);
    await navigate(tabs, url, signal, patient);
  }

  private checkSite(url: string): void {
    if (!URL.canParse(url))
      throw new Refusal("That is not a full address. Give one such as https://example.com/.");
    const site = hostOf(url);
    if (site) this.host.checkApp(site);
  }

  /** Its tabs, once the browser has started and opened its first page. */
  async started(signal: AbortSignal): Promise<Tabs> {
    signal.throwIfAborted();
    this.lifetime.signal.throwIfAborted();
    if (!this.tabs || this.warming)
      this.firstPage ??= this.openFirstPage().finally(() => (this.firstPage = undefined));
    await untilAborted(Promise.all([this.firstPage, this.upkeep]), signal);
    if (!this.tabs) throw new Error(`The browser did not start; ${RECOVERY}`);
    return this.tabs;
  }

  /** A first page that is slow to come is left to the next read. */
  private startedPatiently(signal: AbortSignal): Promise<Tabs> {
    return this.started(signal).catch((error: unknown) => {
      if (error instanceof Unanswered && this.tabs) return this.tabs;
      throw error;
    });
  }

  private async openFirstPage(): Promise<Tabs> {
    const { url, cdp } = this.spec;
    if (url) this.checkSite(url);
    const { warming } = this;
    this.warming = undefined;
    const tabs = (await warming) ?? (await this.renew(false, !!cdp && !url));
    if (url) await navigate(tabs, url, this.lifetime.signal);
    return tabs;
  }

  /** Gives one fresh tab, in a new browser if the old one is gone. */
  private renew(forgetData: boolean, mayBorrow = false): Promise<Tabs> {
    const attempt = async () => {
      const tabs = await this.connected();
      if (!(mayBorrow && (await tabs.borrow()))) await tabs.renew({ forgetData });
      return (this.tabs = tabs);
    };
    const renewal = this.upkeep.then(attempt).catch((error: unknown) => {
      // A browser that has just died still counts as connected until a call to it fails.
      if (error instanceof Refusal || this.connection?.browser.isConnected() !== false) throw error;
      return attempt();
    });
    this.upkeep = renewal.catch(ignore);
    return renewal;
  }

  private async connected(): Promise<Tabs> {
    const { signal } = this.lifetime;
    signal.throwIfAborted();
    const running = this.connection?.browser;
    if (running?.isConnected())
      return this.tabs?.browser === running ? this.tabs : new Tabs(running, this.spec, this.faults);
    const connecting = this.kept?.lend(this.spec) ?? connect(this.spec, signal);
    const { browser } = await this.track(connecting.then((made) => (this.connection = made)));
    signal.throwIfAborted();
    return new Tabs(browser, this.spec, this.faults);
  }

  /** `close` waits for a browser that is starting, in order to end it. */
  private track<T>(work: Promise<T>): Promise<T> {
    this.connecting.add(work);
    return work.finally(() => this.connecting.delete(work));
  }
}
