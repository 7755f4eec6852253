import type { Tree } from "./tree.js";

export type PlainNames = ReturnType<typeof createPlainNames>;

/**
 * The accessible names of buttons and links, for ordinary markup in a document without open shadow trees.
 * Anything rarer gives `undefined`, and is left to Playwright.
 */
export function createPlainNames({ plain, matches }: Tree) {
  const INPUT = "input:is([type=button i], [type=submit i], [type=reset i])";
  const NATIVE = "button, a[href], area[href], input:is([type=file i], [type=image i])";
  const WORDING = /^(span|div|p|h[1-6]|br|b|i|u|em|strong|small|sub|sup|code|kbd|mark|time|picture|source)$/;
  const OTHER_ROLES = /^(tab|menuitem(checkbox|radio)?|checkbox|switch|radio|option|combobox|treeitem)$/;
  const attribute = (element: Element, name: string) => plain(element).getAttribute(name) ?? "";
  const filled = (text: string) => (text.trim() ? text : "");
  const apart = (text: string, { display }: CSSStyleDeclaration) =>
    display === "inline" ? text : ` ${text} `;

  function generated(element: Element, side: "::before" | "::after"): string | undefined {
    const style = getComputedStyle(element, side);
    if (/^(none|normal|)$/.test(style.content) || style.display === "none" || style.visibility === "hidden")
      return "";
    const text = /^"([^"\\]*)"$/.exec(style.content)?.[1];
    return text === undefined ? undefined : apart(text, style);
  }

  function contentOf(element: Element): string | undefined {
    const parts = [generated(element, "::before")];
    for (const child of plain(element).childNodes) {
      if (child instanceof Text) parts.push(child.data);
      if (!(child instanceof Element)) continue;
      const words = wordsOf(child, false);
      const isBreak = plain(child).localName === "br";
      parts.push(
        words === undefined ? words : isBreak ? ` ${words} ` : apart(words, getComputedStyle(child)),
      );
    }
    parts.push(generated(element, "::after"));
    return parts.includes(undefined) ? undefined : parts.join("");
  }

  function wordsOf(element: Element, isControl: boolean): string | undefined {
    const { localName } = plain(element);
    const { display, visibility, content } = getComputedStyle(element);
    if (display === "contents" || content !== "normal") return undefined;
    if (!plain(element).checkVisibility() || visibility !== "visible") return "";
    if (Element.prototype.closest.call(element, "[aria-hidden=true i]")) return "";
    if (matches(element, "[aria-labelledby], [aria-owns]")) return undefined;

    const isPicture = localName === "img" || localName === "svg";
    const isOrdinary = isControl
      ? WORDING.test(localName) || matches(element, `a, button, li, ${INPUT}`)
      : (isPicture || WORDING.test(localName)) &&
        matches(element, ":not([role]), img[role=img], svg[role=img]");
    if (!isOrdinary || (element instanceof SVGElement && !isPicture)) return undefined;
    const [given, title] = [filled(attribute(element, "aria-label")), filled(attribute(element, "title"))];
    if (given) return given;
    if (element instanceof HTMLInputElement)
      return filled(element.value) || ({ submit: "Submit", reset: "Reset" }[element.type] ?? title);
    if (element instanceof HTMLButtonElement && element.labels.length > 0) return undefined;
    if (localName === "img") return filled(attribute(element, "alt")) || title;
    if (localName === "svg") return element.querySelector("title") ? undefined : title;
    const words = contentOf(element);
    return words === undefined ? undefined : (isControl ? filled(words) : words) || title;
  }

  /** "" for what is no button or link, or is hidden. */
  function nameOf(element: Element): string | undefined {
    const role = attribute(element, "role").trim().toLowerCase();
    const isNative = matches(element, `${NATIVE}, ${INPUT}`);
    if (role === "button" || role === "link" || (!role && isNative))
      return plain(element).localName === "area" ? undefined : wordsOf(element, true);
    return /button|link/.test(role) || (isNative && !OTHER_ROLES.test(role)) ? undefined : "";
  }

  return { nameOf, CANDIDATES: `${NATIVE}, ${INPUT}, [role]` };
}
