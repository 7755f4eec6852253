export type SelectorKind = "css" | "engine" | "label";

/**
 * How a scenario's label finds elements on a page: as CSS, through one of Playwright's engines, or as
 * the union of its exact matches. So `div.card` is a label, and `css=div.card` is not.
 */
export function selectorKind(label: string): SelectorKind {
  if (/^[[#.:>*]/.test(label)) return "css";
  return /^(role|text|xpath|css|id|data-testid)=/.test(label) ? "engine" : "label";
}
