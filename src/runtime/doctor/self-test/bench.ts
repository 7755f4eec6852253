import { setTimeout as sleep } from "node:timers/promises";
import { bringToFront } from "../../../effects/targets/window/surface.js";
import { messageOf } from "../../../model/errors.js";
import type { Point } from "../../../model/screen.js";
import type { InputEvent } from "../../../native/input.js";
import type { Desktop, DesktopWindow, WindowRef } from "../../../native/port.js";
import { NotTried } from "../check.js";
import type { PageState } from "./page.js";
import type { Stage } from "./stage.js";

const POLL_MS = 50;
const SETTLE_MS = 300;
/** A browser's first start is slow. */
const OPENING_FACTOR = 4;
const NO_WINDOW = "the self-test has no window of its own.";

type Look<Value> = () => Promise<Value | false | undefined> | Value | false | undefined;

export interface BenchOptions {
  desktop: Desktop;
  openStage: () => Promise<Stage>;
  /** Posts from another process, since `listen` leaves out this one's own events. */
  postAsAnother: (events: InputEvent[], guard: WindowRef) => Promise<void>;
  /** How long anything may take to show. */
  patienceMs: number;
}

/** The desktop and the self-test's own window. All input goes through here, and so only to that window. */
export class Bench {
  readonly desktop: Desktop;
  /** The window that had the keys before ours opened. */
  usersWindow?: DesktopWindow;
  private stage?: Stage;
  private readonly signal = new AbortController().signal;

  constructor(private readonly options: BenchOptions) {
    this.desktop = options.desktop;
  }

  async open(): Promise<DesktopWindow> {
    this.usersWindow = (await this.desktop.windows()).find(({ focused }) => focused);
    const stage = await this.options.openStage();
    const patienceMs = this.options.patienceMs * OPENING_FACTOR;
    try {
      if (!(await this.waitFor(() => stage.state(), patienceMs)))
        throw new NotTried("the self-test's page did not load.");
      const window = await this.until("The self-test's window is open, but not in the list.", () =>
        this.find(stage),
      );
      this.stage = stage;
      return window;
    } finally {
      if (!this.stage) await stage.close();
    }
  }

  get page(): PageState {
    const state = this.stage?.state();
    if (!state) throw new NotTried(NO_WINDOW);
    return state;
  }

  async window(): Promise<DesktopWindow> {
    if (!this.stage) throw new NotTried(NO_WINDOW);
    const window = await this.find(this.stage);
    if (!window) throw new NotTried("the self-test's window has gone.");
    return window;
  }

  /** Raises a window as a target does, and throws if it does not get the keys. */
  async raise({ id, pid }: WindowRef): Promise<void> {
    const place = async () => {
      const now = (await this.desktop.windows()).find((window) => window.id === id);
      if (!now) throw new NotTried("the window has gone.");
      return { state: "connected", bounds: now.bounds, window: { id, pid }, inFront: now.focused } as const;
    };
    await bringToFront(place, this.desktop, SETTLE_MS, this.signal);
  }

  /** `plan` is given the middle of our window, once that is in front. */
  async post(plan: (at: Point) => InputEvent[], from: "here" | "another process" = "here"): Promise<Point> {
    await this.raise(await this.window()).catch((error: unknown) => {
      throw error instanceof NotTried ? error : new NotTried(messageOf(error));
    });
    const { id, pid, bounds } = await this.window();
    const at = { x: Math.round(bounds.x + bounds.w / 2), y: Math.round(bounds.y + bounds.h / 2) };
    if (from === "here") await this.desktop.post(plan(at), { id, pid }, this.signal);
    else await this.options.postAsAnother(plan(at), { id, pid });
    return at;
  }

  /** Returns once the page has felt the pointer there, which shows that nothing of the user's floats over it. */
  async hover(): Promise<Point> {
    const { moves } = this.page;
    const moveBy =
      (dx: number) =>
      (at: Point): InputEvent[] => [{ type: "move", at: { ...at, x: at.x + dx } }];
    return this.until("The pointer was moved onto the window, which felt nothing. Uncover it.", async () => {
      await this.post(moveBy(1));
      const at = await this.post(moveBy(0));
      return this.page.moves > moves ? at : undefined;
    });
  }

  /** For what presses or scrolls where the pointer is. */
  async touch(...args: Parameters<Bench["post"]>): Promise<Point> {
    await this.hover().catch((error: unknown) => {
      throw error instanceof NotTried
        ? error
        : new NotTried("the pointer does not reach the self-test's window.");
    });
    return this.post(...args);
  }

  /** The first truthy value that `look` gives, if it gives one in time. */
  async waitFor<Value>(look: Look<Value>, patienceMs = this.options.patienceMs): Promise<Value | undefined> {
    const deadline = performance.now() + patienceMs;
    for (;;) {
      const found = await look();
      if (found) return found;
      if (performance.now() > deadline) return undefined;
      await sleep(POLL_MS);
    }
  }

  async until<Value>(complaint: string, look: Look<Value>): Promise<Value> {
    const found = await this.waitFor(look);
    if (found === undefined) throw new Error(complaint);
    return found;
  }

  async close(): Promise<void> {
    this.desktop.release();
    await this.stage?.close();
    if (this.stage && this.usersWindow) await this.desktop.raise(this.usersWindow, false).catch(() => {});
  }

  private async find({ title }: Stage): Promise<DesktopWindow | undefined> {
    return (await this.desktop.windows()).find((window) => window.onScreen && window.title.includes(title));
  }
}
