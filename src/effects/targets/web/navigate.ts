import { EMPTY_REFUSAL, loadError } from "./observe.js";
import type { Tabs } from "./tabs.js";
import { ANSWER_LIMIT_MS, GAVE_UP, Unanswered } from "./waiting.js";

/** Returns once the next document has begun to arrive, or a dialog asks whether to leave. */
export async function navigate(tabs: Tabs, url: string, signal: AbortSignal, patient = false): Promise<void> {
  const { driver, loading } = tabs.front;
  // A new tab on a busy machine would otherwise load its page before it reports anything.
  await tabs.changes.wait(driver.listening, { signal, limitMs: ANSWER_LIMIT_MS });
  loading.expectNavigation();
  const result = await tabs.answer(driver.navigate(url), signal).catch((error: unknown): typeof GAVE_UP => {
    if (patient && error instanceof Unanswered) return GAVE_UP;
    throw error;
  });
  if (result === GAVE_UP) return;
  if (result.isDownload) throw new Error("That address is a download, not a page. Open a page instead.");
  if (result.errorText && !(patient && result.errorText === EMPTY_REFUSAL))
    throw loadError(url, result.errorText);
}

export async function goBack(tabs: Tabs, signal: AbortSignal): Promise<void> {
  const { driver, loading, opener } = tabs.front;
  const back = await tabs.answer(driver.wayBack(), signal);
  if (back === GAVE_UP) throw new Error("The page changed before it could go back. Look again.");
  if (back) {
    loading.expectNavigation();
    await tabs.answer(back(), signal);
  } else if (opener && !opener.page.isClosed()) {
    await tabs.answer(driver.close(), signal);
  }
}
