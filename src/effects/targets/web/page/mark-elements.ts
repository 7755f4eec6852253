import type { Signals } from "./types.js";

type Callable = (...args: unknown[]) => unknown;

/**
 * Runs in the page's own world, before its scripts. Click handlers and closed shadow trees cannot
 * be seen from the isolated world, so their elements get a listener that owns up when asked.
 */
export function markElements(signals: Signals): void {
  const { apply } = Reflect;
  const { Element } = window;
  const listen = Reflect.get(EventTarget.prototype, "addEventListener") as Callable;
  const cancel = Reflect.get(Event.prototype, "preventDefault") as Callable;
  const ownUp = (event: Event) => apply(cancel, event, []);

  function mark(element: unknown, signal: string): void {
    if (element instanceof Element) apply(listen, element, [signal, ownUp]);
  }

  function watched(native: Callable, note: (self: unknown, first: unknown) => void): Callable {
    return new Proxy(native, {
      apply(target, self: unknown, args: unknown[]) {
        const result = apply(target, self, args);
        note(self, args[0]);
        return result;
      },
    });
  }

  EventTarget.prototype.addEventListener = watched(listen, (self, type) => {
    if (type === "click") mark(self, signals.clickable);
  });

  const attachShadow = Reflect.get(Element.prototype, "attachShadow") as Callable;
  Reflect.set(
    Element.prototype,
    "attachShadow",
    watched(attachShadow, (self) => mark(self, signals.closedHost)),
  );

  const onclick = Object.getOwnPropertyDescriptor(HTMLElement.prototype, "onclick") ?? {};
  const set = watched(Reflect.get(onclick, "set") as Callable, (self, handler) => {
    if (handler) mark(self, signals.clickable);
  });
  Object.defineProperty(HTMLElement.prototype, "onclick", { ...onclick, set });
}
