import { setTimeout as sleep } from "node:timers/promises";
import { holdsPoint, touchPoint, type Screen } from "../../model/screen.js";
import { atMost } from "../waiting.js";
import type { Picture } from "../targets/target.js";
import { CdpDriver } from "../targets/web/cdp/cdp-driver.js";
import type { Reading } from "../targets/web/page/types.js";
import { toScreen } from "../targets/web/read-page.js";
import type { Tab } from "../targets/web/tab.js";
import type { Tabs } from "../targets/web/tabs.js";
import { ignore } from "../targets/web/waiting.js";
import type { WebTarget } from "../targets/web/web-target.js";
import { BrowserMoves } from "./browser-moves.js";
import { BINDING, deafenSource, listenerSource, type PageReport } from "./page-listener.js";
import type { Glimpse, Hearer, Motion, Witness } from "./witness.js";

const POLL_MS = 100;
/** The world that the target's own agent lives in, so that both read the page alike. */
const WORLD = "reprise";

interface Sighting extends Glimpse {
  seen: Screen;
}

/** Hears a person from inside each page, and looks at the browser between their inputs. */
export class WebWitness implements Witness {
  private readonly heard = new Set<Tab>();
  private readonly lifetime = new AbortController();
  private hearer?: Hearer;
  private latest?: Sighting;
  private watching?: Promise<void>;

  constructor(
    private readonly target: WebTarget,
    private readonly settleMs: number,
  ) {}

  async open(signal: AbortSignal): Promise<Glimpse> {
    await this.attach((await this.target.started(signal)).front);
    await this.look(this.settleMs, signal);
    return this.now();
  }

  async listen(hearer: Hearer): Promise<void> {
    this.hearer = hearer;
    this.watching = this.watch(await this.target.started(this.lifetime.signal), hearer);
  }

  now(): Sighting {
    if (!this.latest) throw new Error("The page was asked for before it was opened.");
    return this.latest;
  }

  async stop(): Promise<void> {
    this.lifetime.abort();
    await this.watching;
    // A browser that has closed leaves what it last showed.
    if (this.hearer) await this.look(this.settleMs, AbortSignal.timeout(this.settleMs * 3)).catch(ignore);
    this.hearer = undefined;
    await atMost(this.settleMs, Promise.allSettled([...this.heard].map((tab) => inject(tab, deafenSource))));
  }

  private async watch(tabs: Tabs, hearer: Hearer): Promise<void> {
    const { signal } = this.lifetime;
    while (!signal.aborted) {
      if (tabs.loss()) return hearer.gone();
      const start = performance.now();
      // A page that is loading or failed cannot be read just now, and the next look may do better.
      await this.attach(tabs.front)
        .then(() => this.look(0, signal))
        .catch(ignore);
      // A page that is slow to read is read less often, and stays usable.
      await sleep(Math.min(POLL_MS + performance.now() - start, POLL_MS * 5));
    }
  }

  private async look(settleMs: number, signal: AbortSignal): Promise<void> {
    const { latest } = this;
    const seen = await this.target.observe(settleMs, signal);
    // An input's own reading has come meanwhile, and this one may be older.
    if (this.latest !== latest && settleMs === 0) return;
    const sighting = this.see(seen);
    sighting.picture ??= await this.pictureOf(seen, signal).catch(ignore);
  }

  private async pictureOf(seen: Screen, signal: AbortSignal): Promise<Picture | undefined> {
    const picture = await this.target.capture(signal);
    return isSame(seen, await this.target.observe(0, signal)) ? picture : undefined;
  }

  private see(seen: Screen): Sighting {
    if (this.latest && isSame(this.latest.seen, seen)) return this.latest;
    return (this.latest = { seen, screen: () => Promise.resolve(seen) });
  }

  private async attach(tab: Tab): Promise<void> {
    if (this.heard.has(tab)) return;
    this.heard.add(tab);
    const { session } = driverOf(tab);
    const moves = new BrowserMoves(driverOf(tab), (move) => this.tell({ type: "move", move }));
    session.on("Runtime.bindingCalled", ({ name, payload }) => {
      if (name !== BINDING) return;
      const { motion, passedOver, ms, reading } = JSON.parse(payload) as PageReport;
      if (reading) this.see(this.screenOf(reading, tab));
      if (passedOver) this.hearer?.passOver(passedOver);
      if (motion?.type === "up" || motion?.type === "key") moves.noteTouch();
      if (motion) this.tell(motion, ms);
    });
    session.on("Page.javascriptDialogClosed", ({ result, userInput }) => this.answer(result, userInput));
    await Promise.all([
      session.send("Runtime.enable"),
      session.send("Runtime.addBinding", { name: BINDING, executionContextName: WORLD }),
      inject(tab, listenerSource),
    ]);
  }

  /** A document reads only itself. What its frames show is taken from the last look. */
  private screenOf(reading: Reading, { top: frame }: Tab): Screen {
    const { seen } = this.now();
    const views = reading.frames.map(({ origin, scale, view }) => ({
      ...{ x: origin.x + view.x * scale, y: origin.y + view.y * scale },
      ...{ w: view.w * scale, h: view.h * scale },
    }));
    const isOwn = (text: string) => reading.items.some((item) => item.text === text);
    const framed = (seen.url === reading.url ? seen.elements : []).filter(
      (element) => views.some((view) => holdsPoint(view, touchPoint(element))) && !isOwn(element.text),
    );
    const scrollers = reading.scrollers.map((scroller) => ({ ...scroller, frame }));
    return toScreen({ ...reading, scrollers, items: [...reading.items, ...framed] }, undefined);
  }

  /** The browser draws a native dialog itself, so its answer is told as a click on the one that the target lays out. */
  private answer(accepted: boolean, entry: string): void {
    const { dialog, elements } = this.now().seen;
    const buttons = dialog === undefined ? [] : elements.filter(({ role }) => role === "button");
    const button = accepted ? buttons.at(-1) : buttons[0];
    if (!button) return this.hearer?.passOver("the answer to a dialog");
    if (accepted && entry) this.tell({ type: "text", text: entry });
    for (const type of ["down", "up"] as const) this.tell({ type, at: touchPoint(button) });
  }

  private tell(motion: Motion, ms = Date.now()): void {
    this.hearer?.hear({ ...motion, ms, before: this.now() });
  }
}

function driverOf({ driver }: Tab): CdpDriver {
  if (driver instanceof CdpDriver) return driver;
  throw new Error("Only Chromium can be recorded.");
}

/** Runs in every document of the tab, now and to come. */
function inject(tab: Tab, source: string): Promise<unknown> {
  return driverOf(tab).session.send("Page.addScriptToEvaluateOnNewDocument", {
    source,
    worldName: WORLD,
    runImmediately: true,
  });
}

function isSame(one: Screen, other: Screen): boolean {
  return JSON.stringify({ ...one, busy: "" }) === JSON.stringify({ ...other, busy: "" });
}
