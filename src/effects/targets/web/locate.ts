import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import { messageOf, Refusal } from "../../../model/errors.js";
import { selectorKind, type Located, type Match, type Query } from "../../../model/match.js";
import type { Screen } from "../../../model/screen.js";
import { tidy } from "../../../model/text.js";
import { likeliest } from "../../../screen/find.js";
import { matchFault } from "../../../screen/selector.js";
import type { Patience } from "../target.js";
import { firstLine } from "./connect.js";
import type { Frame } from "./frame.js";
import { giveUpIfStale, observe } from "./observe.js";
import { FOUND } from "./page/source.js";
import type { Tab } from "./tab.js";
import type { Tabs } from "./tabs.js";
import { ANSWER_LIMIT_MS, GAVE_UP, RECOVERY, Unanswered } from "./waiting.js";

const POLL_MS = 25;
const MOST_NEAR = 3;
const TEXT_SETTLE_MS = 1000;
const IN_A_FRAME = -1;
const PAGE_WENT =
  /Execution context was destroyed|Cannot find context|has been closed|crashed|was detached|no such frame/i;

/** The screen, and what each query matches in the same document. A slow server or a busy page is waited for. */
export async function locate(
  tabs: Tabs,
  queries: Query[],
  { settleMs, patienceMs }: Patience,
  signal: AbortSignal,
): Promise<{ screen: Screen; located: Located }> {
  const deadline = performance.now() + Math.max(patienceMs, ANSWER_LIMIT_MS);
  for (;;) {
    try {
      const read = await locateOnce(tabs, queries, settleMs, signal);
      if (read) return read;
      if (performance.now() > deadline) throw new Error(`The page did not finish loading; ${RECOVERY}`);
    } catch (error) {
      if (!(error instanceof Unanswered) || performance.now() > deadline) throw error;
    }
    const tab = tabs.front;
    const wasLeaving = tab.loading.isLeaving();
    const hasArrived = () => wasLeaving && (tabs.front !== tab || !tab.loading.isLeaving());
    await tabs.changes.pause({ signal, limitMs: wasLeaving ? POLL_MS * 4 : POLL_MS, until: hasArrived });
  }
}

async function locateOnce(tabs: Tabs, queries: Query[], settleMs: number, signal: AbortSignal) {
  const { front: tab, dialog: before } = tabs;
  if (!before && tab.loading.isLeaving()) return undefined;
  const screen = await observe(tabs, settleMs, signal, { readsRefusals: true });
  const { dialog } = tabs;
  if (dialog) {
    const located = { matches: queries.map((query) => dialog.match(query)), native: dialog.kind };
    return dialog === before ? { screen, located } : undefined;
  }
  if (before || tabs.front !== tab || tab.loading.isLeaving()) return undefined;
  const matches: Match[] = [];
  for (const query of queries) {
    const found = await find(tabs, query, signal);
    if (!found) return undefined;
    matches.push(withNearest(found.match, query, screen));
  }
  return { screen, located: { matches, more: screen.more } };
}

/** The frame's agent keeps the hit for its next call. Nothing if the page changed meanwhile. */
export async function find(tabs: Tabs, query: Query, signal: AbortSignal) {
  const tab = tabs.front;
  const { documents } = tab;
  const work =
    query.selector === undefined ? findFocus(tab.top, query) : findBySelector(tab, query.selector, query);
  const hasMovedOn = () => tab.loading.isLeaving() || tab.documents !== documents;
  const found = await tabs.answer(work.catch(giveUpIfStale), signal, hasMovedOn);
  return found === GAVE_UP ? undefined : found;
}

interface Found {
  frame: Frame;
  match: Match;
}

async function findFocus(frame: Frame, query: Query): Promise<Found | undefined> {
  const focus = await frame.call("focus");
  if (focus.kind === "frame") return frame.inChild(focus.id, (child) => findFocus(child, query));
  return { frame, match: await frame.call("matchFocus", query) };
}

async function findBySelector(
  { page, top: frame }: Tab,
  selector: string,
  query: Query,
): Promise<Found | undefined> {
  const malformed = (why: string) => ({ frame, match: { count: 0, visible: false, malformed: why } });
  if (!selector.trim()) return malformed("it is empty.");
  const kind = selectorKind(selector);
  const plainly = kind !== "engine" && (await frame.call("matchPlainly", selector, query, kind === "label"));
  if (plainly) return { frame, match: plainly };
  let sent: number;
  try {
    sent = await locatorOf(page, selector).evaluateAll(announce, { signal: FOUND, inFrame: IN_A_FRAME });
  } catch (error) {
    return PAGE_WENT.test(messageOf(error)) ? undefined : malformed(firstLine(error));
  }
  if (sent === IN_A_FRAME) return malformed("selectors do not lead into frames.");
  const match = await frame.call("match", query, sent, kind === "label");
  return match && { frame, match };
}

export function locatorOf(page: Page, selector: string): Locator {
  if (selectorKind(selector) !== "label") return page.locator(selector);
  const exact = { exact: true };
  const escaped = selector.replace(/["\\\n\r\f]/g, (sign) => `\\${sign.charCodeAt(0).toString(16)} `);
  return page
    .getByRole("button", { name: selector, ...exact })
    .or(page.getByRole("link", { name: selector, ...exact }))
    .or(page.getByLabel(selector, exact))
    .or(page.getByPlaceholder(selector, exact))
    .or(page.locator(`[data-test="${escaped}"]`))
    .or(page.getByText(selector, exact));
}

/** Runs in the page. The first event tells the agent to forget earlier hits. */
function announce(hits: Element[], { signal, inFrame }: { signal: string; inFrame: number }): number {
  if (window !== top) return inFrame;
  for (const target of [window, ...hits])
    EventTarget.prototype.dispatchEvent.call(target, new Event(signal, { composed: true }));
  return hits.length;
}

function withNearest(match: Match, { selector }: Query, screen: Screen): Match {
  if (!match.near || selector === undefined) return match;
  const prefix = selectorKind(selector) === "label" ? "" : "text=";
  const shown = screen.elements.filter(({ text }) => text).map(({ text }) => prefix + text);
  return { ...match, near: likeliest([...match.near, ...shown], tidy(selector), MOST_NEAR) };
}

/** The rendered text of a selector's one match, once there is one. */
export async function textOf(
  tabs: Tabs,
  selector: string,
  waitMs: number,
  signal: AbortSignal,
): Promise<string> {
  const deadline = performance.now() + waitMs;
  for (let settleMs = TEXT_SETTLE_MS; ; settleMs = 0) {
    const patienceMs = deadline - performance.now();
    const { located } = await locate(tabs, [{ selector }], { settleMs, patienceMs }, signal);
    const [match = { count: 0, visible: false }] = located.matches;
    const fault = matchFault(selector, match);
    if (located.native && !fault) return match.text ?? "";
    if (located.native) await tabs.dialog?.dismiss();
    else if (fault && fault.code !== "missing") throw new Refusal(fault.message);
    else if (!fault) {
      const text = await tabs.answer(tabs.front.top.call("textOfMatch").catch(giveUpIfStale), signal);
      if (typeof text === "string") return text;
    }
    if (patienceMs <= 0)
      throw new Refusal(
        `After ${waitMs / 1000} s: ${fault?.message ?? `The page changed under ${selector}.`}`,
      );
    await sleep(POLL_MS, undefined, { signal });
  }
}
