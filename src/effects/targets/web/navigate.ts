import { EMPTY_REFUSAL, loadError } from "./observe.js";
import type { Tabs } from "./tabs.js";
import { ANSWER_LIMIT_MS, GAVE_UP, Unanswered } from "./waiting.js";

/** Returns once the next document has begun to arrive, or a dialog asks whether to leave. */
export async function navigate(tabs: Tabs, url: string, signal: AbortSignal, patient = false): Promise<void> {
  const { session, loading, listening } = tabs.front;
  // A new tab on a busy machine would otherwise load its page before it reports anything.
  await tabs.changes.wait(listening, { signal, limitMs: ANSWER_LIMIT_MS });
  loading.expectNavigation();
  const result = await tabs
    .answer(session.send("Page.navigate", { url }), signal)
    .catch((error: unknown): typeof GAVE_UP => {
      if (patient && error instanceof Unanswered) return GAVE_UP;
      throw error;
    });
  if (result === GAVE_UP) return;
  if (result.isDownload) throw new Error("That address is a download, not a page. Open a page instead.");
  if (result.errorText && !(patient && result.errorText === EMPTY_REFUSAL))
    throw loadError(url, result.errorText);
}

export async function goBack(tabs: Tabs, signal: AbortSignal): Promise<void> {
  const { session, loading, opener } = tabs.front;
  const history = await tabs.answer(session.send("Page.getNavigationHistory"), signal);
  if (history === GAVE_UP) throw new Error("The page changed before it could go back. Look again.");
  const { entries, currentIndex } = history;
  const previous = entries[currentIndex - 1];
  if (previous && !(currentIndex === 1 && previous.url === "about:blank")) {
    loading.expectNavigation();
    await tabs.answer(session.send("Page.navigateToHistoryEntry", { entryId: previous.id }), signal);
  } else if (opener && !opener.page.isClosed()) {
    await tabs.answer(tabs.front.close(), signal);
  }
}
