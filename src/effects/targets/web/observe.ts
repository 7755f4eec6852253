import type { Screen } from "../../../model/screen.js";
import { isStale } from "./frame.js";
import { hostOf, isErrorPage, readPage, toScreen } from "./read-page.js";
import type { Tabs } from "./tabs.js";
import { ANSWER_LIMIT_MS, GAVE_UP, RECOVERY } from "./waiting.js";

/** The page waits in slices, so that a page that is busy can be told from one that is hung. */
const SLICE_MS = 400;

/** Chromium shows a page of its own where a server answers with an error status and no body. */
export const EMPTY_REFUSAL = "net::ERR_HTTP_RESPONSE_CODE_FAILURE";

export async function observe(
  tabs: Tabs,
  settleMs: number,
  signal: AbortSignal,
  { readsRefusals = false } = {},
): Promise<Screen> {
  const deadline = performance.now() + settleMs;
  const timeLeft = () => deadline - performance.now();
  let busy: string | undefined;

  while (timeLeft() > -2 * ANSWER_LIMIT_MS) {
    signal.throwIfAborted();
    const tab = tabs.front;
    const { loading } = tab;
    if (tabs.dialog) {
      const url = tab.page.url();
      return tabs.dialog.show(tab.lastScreen ?? { app: hostOf(url), url, elements: [] });
    }

    const pending = loading.pending();
    if (pending && (timeLeft() > 0 || loading.navigation)) {
      // The old document stays on show until the next arrives, but can no longer be asked anything.
      const old = pending.leftMs > 0 ? tab.lastScreen : undefined;
      if (old && timeLeft() <= 0) return { ...old, busy: pending.reason };
      const waitMs = pending.leftMs > 0 ? pending.leftMs : Math.max(0, timeLeft());
      const isOver = () => tabs.front !== tab || !!tabs.dialog || !loading.pending();
      const stopsAtDeadline = old || !loading.navigation;
      const limitMs = Math.ceil(stopsAtDeadline ? Math.min(waitMs, timeLeft()) : waitMs);
      await tabs.changes.pause({ signal, limitMs, until: isOver });
      if (!isOver() && pending.leftMs <= 0) throw tabs.hung();
      continue;
    }

    const { documents } = tab;
    const ask = <T>(work: Promise<T>) =>
      tabs.answer(
        work.catch(giveUpIfStale),
        signal,
        () => !!loading.navigation || tab.documents !== documents,
      );

    if (timeLeft() > 0) {
      const reasons = await ask(
        tab.top.inAll((frame) => frame.call("settle", Math.min(SLICE_MS, timeLeft()))),
      );
      if (reasons === GAVE_UP) continue;
      busy = reasons.find(Boolean);
      if ((busy || loading.pending()) && timeLeft() > 0) continue;
    }
    const page = await ask(readPage(tab.top));
    if (page === GAVE_UP || ((page.unsettled || loading.pending()) && timeLeft() > 0)) continue;
    tab.trouble = undefined;
    if (isErrorPage(page)) {
      page.url = await tab.driver.failedAddress();
      if (!readsRefusals || loading.failure !== EMPTY_REFUSAL) throw loadError(page.url, loading.failure);
    }
    tab.size = page.size;
    tab.lastScreen = toScreen(page, busy ?? loading.pending()?.reason ?? page.busy);
    return { ...tab.lastScreen, ...tab.driver.fence?.stopped };
  }
  throw new Error(`The page keeps replacing itself and could not be read; ${RECOVERY}`);
}

export function giveUpIfStale(error: unknown): typeof GAVE_UP {
  if (isStale(error)) return GAVE_UP;
  throw error;
}

/** Names the site alone, since the rest of an address can hold a secret. */
export function loadError(url: string, reason: string | undefined): Error {
  const site = (URL.canParse(url) && new URL(url).host) || "The page";
  return new Error(
    `${site} could not be loaded${reason ? ` (${reason})` : ""}. ` +
      "Check the address and that its server is running, then open it again or go back.",
  );
}
