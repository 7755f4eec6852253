import type { Animations } from "./animations.js";
import type { Signals } from "./types.js";

interface Work {
  /** Why the page is not at rest, or "". */
  waitingFor: string;
  changes: number;
  /** The page reacts to things that happen only when a frame is drawn, such as scroll events. */
  watchesFrames: boolean;
}

/** Waits, inside the page, for the consequences of the last action. */
export function createSettling(signals: Signals, animations: Animations) {
  /** How long images and frames may hold a read once the document itself is ready. */
  const LOAD_GRACE_MS = 500;
  /** A hidden or throttled document draws no frames. */
  const FRAME_TIMEOUT_MS = 60;
  /** Animations that restart each other for ever are decoration. */
  const MAX_SKIPS = 6;
  const LOADING = "the page is still loading";
  let hasActed = false;
  let skips = 0;
  let scrolls = 0;

  addEventListener("scroll", () => scrolls++, { capture: true, passive: true });

  function askPage(): Work {
    let work: Work = { waitingFor: "", changes: 0, watchesFrames: true };
    const listen = (event: Event) => {
      const [changes, watches, waitingFor = ""] =
        event instanceof CustomEvent ? String(event.detail).split(":") : [];
      work = { waitingFor, changes: Number(changes), watchesFrames: watches === "true" };
    };
    addEventListener(signals.answer, listen);
    dispatchEvent(new Event(signals.ask));
    removeEventListener(signals.answer, listen);
    return work;
  }

  function holdsRead(): boolean {
    if (document.readyState === "complete" || hasActed) return false;
    const [timing] = performance.getEntriesByType("navigation");
    const readyAt = timing instanceof PerformanceNavigationTiming ? timing.domContentLoadedEventEnd : 0;
    if (readyAt > 0) return performance.now() - readyAt < LOAD_GRACE_MS;
    return window === top || performance.now() < LOAD_GRACE_MS;
  }

  function nextFrame(): Promise<void> {
    return new Promise((resolve) => {
      requestAnimationFrame(() => resolve());
      setTimeout(resolve, FRAME_TIMEOUT_MS);
    });
  }

  /** Lets the tasks run that are queued already, such as a framework's next render. */
  function queuedTasks(): Promise<void> {
    return new Promise((resolve) => {
      void scheduler.postTask(resolve, { priority: "background" });
      setTimeout(resolve, FRAME_TIMEOUT_MS);
    });
  }

  function skipAnimations(): boolean {
    const hasSkipped = skips < MAX_SKIPS && animations.skip();
    if (hasSkipped) skips++;
    return hasSkipped;
  }

  /** Waiting for a frame takes longer than all else in a step, so the first round does without if it can. */
  async function round(isFirst: boolean): Promise<string | undefined> {
    const scrollsBefore = scrolls;
    skipAnimations();
    if (!isFirst || !hasActed || askPage().watchesFrames) await nextFrame();
    const before = askPage();
    await queuedTasks();
    const after = askPage();
    if (holdsRead()) return LOADING;
    if (skipAnimations()) return "an animation is running";
    if (after.waitingFor) return after.waitingFor;
    if (after.changes !== before.changes) return "the page keeps changing";
    return scrolls === scrollsBefore ? undefined : "the page is scrolling";
  }

  return {
    nextFrame,
    /** Marks the start of an action: whatever is under way now is not its consequence. */
    begin(): void {
      hasActed = true;
      skips = 0;
      animations.begin();
      dispatchEvent(new Event(signals.begin));
    },
    /** Resolves with nothing once the page is at rest, or with the reason why it still is not. */
    async settle(limitMs: number): Promise<string | undefined> {
      const deadline = performance.now() + limitMs;
      for (let isFirst = true; ; isFirst = false) {
        const busy = await round(isFirst);
        if (!busy || performance.now() >= deadline) return busy;
      }
    },
    busyNow(): string | undefined {
      const isLoading =
        document.readyState === "loading" || (document.readyState !== "complete" && !hasActed);
      return isLoading ? LOADING : askPage().waitingFor || undefined;
    },
  };
}
