import type { Signals } from "./types.js";

/** Why a piece of work runs. */
interface Cause {
  /** The action in whose time its chain of callbacks began. */
  action: number;
  /** How many callbacks in a row came before it without changing the document. */
  idleLinks: number;
}

type Callable = (...args: unknown[]) => unknown;

/**
 * Runs in the page's own world, before its scripts. It follows timers, frames and requests from
 * cause to effect, so that the consequences of an action can be told from what was going on anyway.
 */
export function trackWork(signals: Signals): void {
  const SHORT_TIMER_MS = 500;
  const FAST_INTERVAL_MS = 100;
  /** A longer chain of callbacks that change nothing is polling. */
  const MAX_IDLE_LINKS = 5;
  const UNRELATED = -1;

  // Taken now, since the page may replace any of them.
  const { apply } = Reflect;
  const { CustomEvent, Proxy } = window;
  const method = (owner: object, name: string) => Reflect.get(owner, name) as Callable;
  const listen = method(EventTarget.prototype, "addEventListener");
  const dispatch = method(EventTarget.prototype, "dispatchEvent");
  const then = method(Promise.prototype, "then");
  const post = method(MessagePort.prototype, "postMessage");
  const observe = method(MutationObserver.prototype, "observe");

  let pending = Object.create(null) as Record<string, string>;
  let action = 0;
  let changes = 0;
  let requests = 0;
  let running: Cause | undefined;
  /** The interval whose tick is running. */
  let ticking: string | undefined;
  let watchesFrames = false;

  // A cause outlasts its callback, to reach the promises that the callback resolved.
  const taskEnd = new MessageChannel();
  taskEnd.port1.onmessage = () => (running = undefined);
  function enter(cause: Cause): void {
    if (!running) apply(post, taskEnd.port2, [0]);
    running = cause;
  }

  const inherit = (): Cause => ({
    action: running?.action ?? action,
    idleLinks: (running?.idleLinks ?? 0) + 1,
  });

  function expect(key: string, cause: Cause, reason: string): void {
    if (cause.action === action && cause.idleLinks <= MAX_IDLE_LINKS) pending[key] = reason;
  }

  function wrap(
    owner: object,
    name: string,
    call: (native: Callable, self: unknown, args: unknown[]) => unknown,
  ) {
    Reflect.set(owner, name, new Proxy(method(owner, name), { apply: call }));
  }

  function trackCallbacks(name: string, family: string, limitMs: number, repeats: boolean): void {
    wrap(window, name, (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== "function") return apply(native, self, args);
      const isShort = !(Number(args[1]) > limitMs);
      const cause = isShort ? inherit() : { action: UNRELATED, idleLinks: 0 };
      const reason = repeats || family === "frame" ? "the page keeps changing" : "a timer is still running";
      args[0] = function (this: unknown, ...values: unknown[]): unknown {
        delete pending[key];
        enter(repeats ? { action: cause.action, idleLinks: 0 } : cause);
        // An interval is awaited again only if this tick changes the document.
        ticking = repeats ? key : undefined;
        return apply(callback as Callable, this, values);
      };
      const id = apply(native, self, args);
      const key = `${family}${Number(id)}`;
      expect(key, cause, reason);
      return id;
    });
  }

  function trackCancelling(name: string, family: string): void {
    wrap(window, name, (native, self, args) => {
      const key = `${family}${Number(args[0])}`;
      delete pending[key];
      if (ticking === key) ticking = undefined;
      return apply(native, self, args);
    });
  }

  /** Returns what to call when the request has ended. */
  function startRequest(): () => void {
    const key = `request${requests++}`;
    const cause = { action: running?.action ?? action, idleLinks: 0 };
    expect(key, cause, "a request is still open");
    return () => {
      delete pending[key];
      ticking = undefined;
      enter(cause);
    };
  }

  function trackPromise(owner: object, name: string): void {
    wrap(owner, name, (native, self, args) => {
      const promise = apply(native, self, args);
      const end = startRequest();
      const pass = (value: unknown) => (end(), value);
      const fail = (error: unknown) => {
        end();
        throw error;
      };
      return apply(then, promise, [pass, fail]);
    });
  }

  trackCallbacks("setTimeout", "timer", SHORT_TIMER_MS, false);
  trackCallbacks("setInterval", "timer", FAST_INTERVAL_MS, true);
  trackCallbacks("requestAnimationFrame", "frame", Infinity, false);
  trackCancelling("clearTimeout", "timer");
  trackCancelling("clearInterval", "timer");
  trackCancelling("cancelAnimationFrame", "frame");
  trackPromise(window, "fetch");
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData"])
    trackPromise(Response.prototype, name);
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const end = startRequest();
    apply(listen, self, ["loadend", end, { once: true }]);
    try {
      return apply(native, self, args);
    } catch (error) {
      end();
      throw error;
    }
  });

  const observer = new MutationObserver(() => {
    if (running && running.action !== action) return;
    changes++;
    if (!running) return;
    running.idleLinks = 0;
    if (ticking) pending[ticking] = "the page keeps changing";
  });
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  apply(observe, observer, [document, everything]);
  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    const root = apply(native, self, args);
    apply(observe, observer, [root, everything]);
    return root;
  });

  // Input may arrive in the wake of an unrelated callback, and must not inherit its cause.
  for (const type of ["pointerdown", "pointerup", "keydown", "keyup", "beforeinput", "wheel", "popstate"]) {
    const reset = (event: Event) => void (event.isTrusted && (running = undefined));
    addEventListener(type, reset, { capture: true, passive: true });
  }
  addEventListener(signals.begin, () => {
    action++;
    running = undefined;
    pending = Object.create(null) as typeof pending;
  });
  addEventListener(signals.ask, () => {
    let reason = "";
    for (const key in pending) reason = pending[key] ?? reason;
    apply(dispatch, window, [
      new CustomEvent(signals.answer, { detail: `${changes}:${watchesFrames}:${reason}` }),
    ]);
  });

  for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
    wrap(prototype, "observe", (native, self, args) => {
      watchesFrames = true;
      return apply(native, self, args);
    });
  }
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => {
    const type = args[0];
    watchesFrames ||= type === "scroll" || type === "transitionend" || type === "animationend";
    return apply(native, self, args);
  });
}
