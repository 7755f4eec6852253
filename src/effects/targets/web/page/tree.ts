import type { Point } from "../../../../model/screen.js";
import type { Plain } from "./plain.js";
import type { Signals } from "./types.js";

export type Tree = ReturnType<typeof createTree>;

/** The document as it is drawn: through shadow trees and slots. */
export function createTree(signals: Signals, plain: Plain) {
  /** No other element can be given a shadow tree. */
  const HOSTS = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
  const closedRoots = new WeakMap<Element, ShadowRoot>();
  const slotOf = new WeakMap<Node, Element>();
  const examined = new WeakSet<Element>();
  const roots = new Set<ShadowRoot>();
  const ids = new WeakMap<Element, number>();
  const numbered: WeakRef<Element>[] = [];
  let suspects: Element[] = [];

  const shadowOf = (element: Element) => plain(element).shadowRoot ?? closedRoots.get(element);

  /** The page's own world answers by cancelling the event. */
  const answers = (element: Element, signal: string): boolean =>
    !plain(element).dispatchEvent(new Event(signal, { cancelable: true }));

  function children(element: Element): Iterable<Node> {
    const root = shadowOf(element);
    if (root) {
      roots.add(root);
      return root.childNodes;
    }
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    for (const node of assigned) slotOf.set(node, element);
    return assigned.length > 0 ? assigned : plain(element).childNodes;
  }

  function parent(node: Node): Element | undefined {
    const parentNode: unknown = Reflect.get(Node.prototype, "parentNode", node);
    if (parentNode instanceof ShadowRoot) return parentNode.host;
    if (!(parentNode instanceof Element)) return undefined;
    return (shadowOf(parentNode) && slotOf.get(node)) ?? parentNode;
  }

  const matches = (element: Element, selector: string): boolean =>
    Element.prototype.matches.call(element, selector);

  /** The element, then each of its ancestors. */
  function* lineage(element: Element | undefined): Generator<Element> {
    for (let current = element; current; current = parent(current)) yield current;
  }

  function closest(element: Element | undefined, test: (each: Element) => boolean): Element | undefined {
    for (const each of lineage(element)) if (test(each)) return each;
    return undefined;
  }

  const holds = (outer: Element, inner: Element): boolean => !!closest(inner, (each) => each === outer);

  function descend(pick: (scope: Document | ShadowRoot) => Element | null): Element | undefined {
    let element = pick(document) ?? undefined;
    for (let root = element && shadowOf(element); root; root = shadowOf(element)) {
      const inner = pick(root);
      if (!inner || inner === element || plain(inner).getRootNode() !== root) return inner ?? element;
      element = inner;
    }
    return element;
  }

  function noteIfSuspect(element: Element): void {
    if (examined.has(element) || shadowOf(element)) return;
    const isCustom = plain(element).localName.includes("-") && plain(element).matches(":defined");
    const mayHost = HOSTS.test(plain(element).localName);
    if (!isCustom && !(mayHost && answers(element, signals.closedHost))) return;
    examined.add(element);
    suspects.push(element);
  }

  function takeSuspects(): Element[] {
    const taken = suspects;
    suspects = [];
    return taken;
  }

  function liveRoots(): ShadowRoot[] {
    for (const root of roots) if (!root.isConnected) roots.delete(root);
    return [...roots];
  }

  /** A number by which the process outside can speak of an element. */
  function idOf(element: Element): number {
    const id = ids.get(element) ?? numbered.push(new WeakRef(element)) - 1;
    ids.set(element, id);
    return id;
  }

  return {
    plain,
    children,
    parent,
    matches,
    lineage,
    closest,
    holds,
    elementAt: ({ x, y }: Point) => descend((scope) => scope.elementFromPoint(x, y)),
    focused: () => descend((scope) => scope.activeElement),
    hasClickHandler: (element: Element) =>
      plain(element).hasAttribute("onclick") || answers(element, signals.clickable),
    adoptRoot: (root: ShadowRoot) => void closedRoots.set(root.host, root),
    noteIfSuspect,
    takeSuspects,
    suspectCount: () => suspects.length,
    liveRoots,
    idOf,
    byId: (id: number) => numbered[id]?.deref(),
  };
}
