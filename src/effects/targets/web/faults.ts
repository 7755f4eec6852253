import type { BrowserContext, Page, Request } from "playwright-core";
import type { PageFault } from "../../../model/chore.js";
import { observe } from "./observe.js";
import { hostOf } from "./read-page.js";
import type { Tabs } from "./tabs.js";

const MOST_OF_A_KIND = 200;
const LONGEST_TEXT = 2000;
const SETTLE_MS = 1000;
const MOST_DIALOGS = 10;
const WATCHED = new Set(["document", "script", "stylesheet", "fetch", "xhr"]);
/** The page gave the request up, or it was answered with an error status and no body. */
const NO_FAULT_OF_THE_CONNECTION = /abort|cancel|HTTP_RESPONSE_CODE_FAILURE/i;

/** Firefox reports what it has blocked as it does an exception. */
const FIREFOX_NOTICE =
  /^(Error: )?(Cross-Origin Request Blocked|Content-Security-Policy|Loading module from|The (resource|stylesheet) )/;

/** What has gone wrong on a target's pages, over all its browsers, tabs and frames. Repeats are kept once. */
export class Faults {
  private readonly kept = new Map<string, PageFault>();
  private readonly counts = new Map<PageFault["kind"], number>();

  all(): PageFault[] {
    return [...this.kept.values()];
  }

  watch(context: BrowserContext, isOurs: (page: Page | null) => boolean): void {
    context.on("weberror", (event) => {
      const { name, message } = event.error();
      const text = name && message ? `${name}: ${message}` : message || name;
      if (isOurs(event.page()) && !FIREFOX_NOTICE.test(text)) this.add({ kind: "exception", text });
    });
    context.on("console", (message) => {
      // What the browser itself logs, such as a failed load, has no arguments.
      if (message.type() === "error" && message.args().length > 0 && isOurs(message.page()))
        this.add({ kind: "console", text: message.text() });
    });
    const addRequest = (request: Request, kind: PageFault["kind"], lead: string, status: number) => {
      const [url, page] = [request.url(), pageOf(request)];
      if (!WATCHED.has(request.resourceType()) || !isOurs(page)) return;
      const isPage = request.isNavigationRequest() && (!page || !request.frame().parentFrame());
      const foreign = (!isPage && !!page && hostOf(url) !== hostOf(page.url())) || undefined;
      this.add({ kind, text: `${lead} ${request.method()} ${url}`, url: cut(url), status, foreign });
    };
    context.on("response", (response) => {
      const status = response.status();
      if (status >= 400) addRequest(response.request(), "response", String(status), status);
    });
    context.on("requestfailed", (request) => {
      const reason = request.failure()?.errorText ?? "failed";
      if (!NO_FAULT_OF_THE_CONNECTION.test(reason)) addRequest(request, "connection", reason, 0);
    });
  }

  private add(fault: PageFault): void {
    const { kind } = fault;
    const text = cut(fault.text);
    const count = this.counts.get(kind) ?? 0;
    if (this.kept.has(kind + text) || count > MOST_OF_A_KIND) return;
    this.counts.set(kind, count + 1);
    // Those that were left out may not have been allowed ones, so their loss is a fault itself.
    const overflow = {
      kind,
      text: `More than ${MOST_OF_A_KIND} faults of this kind; the rest were not kept.`,
    };
    this.kept.set(kind + text, count < MOST_OF_A_KIND ? { ...fault, text } : overflow);
  }
}

/** Lets the last action have its consequences, and what the page has reported arrive. */
export async function hearOut(tabs: Tabs, signal: AbortSignal): Promise<void> {
  for (let dialogs = 0; dialogs < MOST_DIALOGS; dialogs++) {
    await tabs.dialog?.dismiss();
    await observe(tabs, SETTLE_MS, signal);
    // Reports come by Playwright's connection to the page, ahead of this answer.
    await tabs.answer(tabs.front.page.evaluate("0"), signal);
    if (!tabs.dialog) return;
  }
}

/** A worker's request has no page, and nor has a new tab's first. */
function pageOf(request: Request): Page | null {
  try {
    return request.frame().page();
  } catch {
    return null;
  }
}

/** Between words, since half a secret could no longer be masked. */
function cut(text: string): string {
  return text.length <= LONGEST_TEXT
    ? text
    : `${text.slice(0, LONGEST_TEXT).replace(/[^\s/?&=]{1,200}$/, "")}…`;
}
