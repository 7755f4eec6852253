import type { PlainNames } from "./plain-names.js";
import type { Tree } from "./tree.js";

export type PlainSearch = ReturnType<typeof createPlainSearch>;

/**
 * Finds what Playwright's locators would, where the page and the selector are ordinary. That spares each new
 * document the loading of its engine. `undefined` means that only Playwright can say.
 */
export function createPlainSearch(tree: Tree, { nameOf, CANDIDATES }: PlainNames) {
  const { plain } = tree;
  /** No pseudo-class, escape or chain, all of which Playwright reads in its own way. */
  const PLAIN_CSS = /^(?!.*>>)(?:[\w #.,*>+~-]|\[[^\][\\]*\])+$/;
  const all = (selector: string) => [...Document.prototype.querySelectorAll.call(document, selector)];

  function textIn(node: Node): string {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || tree.matches(node, "head, script, style, noscript")) return "";
    if (node instanceof HTMLInputElement) return /^(submit|button|reset)$/.test(node.type) ? node.value : "";
    return [...plain(node).childNodes, ...(plain(node).shadowRoot?.childNodes ?? [])].map(textIn).join("");
  }

  const spaced = (text: string): string =>
    text
      .replace(/[\u200b\u00ad]/g, "")
      .replace(/\s+/g, " ")
      .trim();

  /** The innermost elements whose whole text it is. */
  function withText(element: Element, wanted: string): Element[] {
    const text = spaced(textIn(element));
    if (!text.includes(wanted)) return [];
    const inner = [...plain(element).children].flatMap((child) => withText(child, wanted));
    return inner.length === 0 && text === wanted ? [element] : inner;
  }

  /** A field's own labels count only where ARIA gives it none. */
  function labelsOf(element: Element, own: Element[] = []): string[] {
    const labellers = plain(element).ariaLabelledByElements ?? [];
    const given = plain(element).getAttribute("aria-label")?.trim();
    return labellers.length > 0 ? labellers.map(textIn) : given ? [given] : own.map(textIn);
  }

  function byLabel(label: string, elements: Element[]): Element[] | undefined {
    const wanted = spaced(label);
    if (!wanted || !("ariaLabelledByElements" in Element.prototype)) return undefined;
    if (all("svg :is(style, script), body head, noscript *").length > 0) return undefined;
    const hits = new Set(withText(document.documentElement, wanted));
    for (const control of all(CANDIDATES)) {
      const name = nameOf(control);
      if (name === undefined) return undefined;
      if (spaced(name) === wanted) hits.add(control);
    }
    const labelled = [
      ...all("[aria-label], [aria-labelledby]").map((each) => [each, labelsOf(each)] as const),
      ...all("label").flatMap((each) =>
        each instanceof HTMLLabelElement && each.control
          ? [[each.control, labelsOf(each.control, [each])] as const]
          : [],
      ),
    ];
    for (const [element, labels] of labelled) if (labels.map(spaced).includes(wanted)) hits.add(element);
    for (const name of ["placeholder", "data-test"])
      for (const element of all(`[${name}]`))
        if (plain(element).getAttribute(name) === label) hits.add(element);
    return elements.filter((each) => hits.has(each));
  }

  function byCss(selector: string): Element[] | undefined {
    try {
      return PLAIN_CSS.test(selector) ? all(selector) : undefined;
    } catch {
      return undefined;
    }
  }

  /** In the order of the document. */
  function search(selector: string, asLabel: boolean): Element[] | undefined {
    const elements = all("*");
    if (elements.length === 0 || elements.some((each) => plain(each).shadowRoot)) return undefined;
    return asLabel ? byLabel(selector, elements) : byCss(selector);
  }

  return { search, textIn, spaced };
}
