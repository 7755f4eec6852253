import type { Fault } from "../model/job.js";
import { selectorKind, type Match } from "../model/match.js";
import { quote } from "../model/text.js";

const ONLY_ON_SCREEN =
  "The screen lists that name, but a selector finds neither what is in a frame nor a name that comes from a " +
  "title, id or class. For those names use CSS, such as [title=Close] or .close.";

/** Why a selector does not stand for one element, if it does not. */
export function matchFault(selector: string, match: Match): Fault | undefined {
  const { count, malformed, hits = [], near = [] } = match;
  const name = quote(selector);
  if (malformed !== undefined)
    return { code: "refused", message: `${name} is not a selector that can be used: ${malformed}` };
  if (count === 1) return undefined;
  if (count > 1) {
    const lines = [
      `${count} elements match ${name}. Narrow the selector, or choose with last: true.`,
      ...hits.map((hit) => `- ${hit}`),
      ...(count > hits.length ? [`and ${count - hits.length} more`] : []),
    ];
    return { code: "ambiguous", message: lines.join("\n") };
  }
  const looksLikeCss = selectorKind(selector) === "label" && /^[a-z][a-z\d]*([.#[:]\S| > )/.test(selector);
  const isScreenName = selectorKind(selector) !== "css" && near.includes(selector);
  if (isScreenName) return { code: "missing", message: `Nothing matches ${name}. ${ONLY_ON_SCREEN}` };
  const sentences = [
    `Nothing matches ${name}.`,
    ...(near.length > 0 ? [`The nearest are ${near.map((each) => quote(each, 80)).join(", ")}.`] : []),
    ...(looksLikeCss ? ["It was read as a label; for CSS, begin it with css=."] : []),
  ];
  return { code: "missing", message: sentences.join(" ") };
}
