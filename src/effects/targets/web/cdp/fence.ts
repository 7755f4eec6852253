import type { CDPSession } from "playwright-core";
import { isObject, tryJson } from "../../../../model/json.js";
import type { Screen } from "../../../../model/screen.js";
import type { Bounds } from "../../target.js";
import { ignore } from "../waiting.js";

/**
 * A new tab's first request cannot be caught in time, so what would open one happens in this tab.
 * Named elements hide the methods of their form and of the document, so those are taken from the prototypes.
 */
const KEEP_ONE_TAB = `(() => {
  if (window.open.free) return;
  const { getAttribute, setAttribute, matches } = Element.prototype;
  const isFrame = (named) => !!named && named !== window && named.window === named;
  const isNewTab = (name) => !!name && !/^_(self|parent|top)$/.test(name) && !isFrame(window[name]);
  const base = () => Document.prototype.querySelector.call(document, "base");
  const stay = (node, submitter) => {
    if (submitter && isNewTab(submitter.formTarget)) submitter.formTarget = "_self";
    if (node && isNewTab(getAttribute.call(node, "target") ?? base()?.target)) setAttribute.call(node, "target", "_self");
  };
  const onClick = (event) => stay(event.composedPath().find((node) => node instanceof Element && matches.call(node, "a, area")));
  const onSubmit = (event) => stay(event.target, event.submitter);
  const [link, form] = [HTMLElement.prototype, HTMLFormElement.prototype];
  const [open, click, submit] = [window.open, link.click, form.submit];
  addEventListener("click", onClick, true);
  addEventListener("submit", onSubmit, true);
  link.click = function () { if (matches.call(this, "a")) stay(this); click.call(this); };
  form.submit = function () { stay(this); submit.call(this); };
  window.open = Object.assign((url) => (url && location.assign(url), null), {
    free() {
      removeEventListener("click", onClick, true);
      removeEventListener("submit", onSubmit, true);
      [window.open, link.click, form.submit] = [open, click, submit];
    },
  });
})()`;
const FREE_TABS = "window.open.free?.()";
const WATCHED = (["Document", "XHR", "Fetch"] as const).map((resourceType) => ({ resourceType }));

function isQuery(body: string | undefined): boolean {
  const operations = [tryJson(body ?? "")].flat();
  return operations.every(
    (operation) =>
      isObject(operation) &&
      typeof operation.query === "string" &&
      /^\s*(query\b|\{)/.test(operation.query) &&
      !/\bmutation\b/.test(operation.query),
  );
}

/** Keeps a tab on one site, and keeps it from changing anything there. What it stops is never sent. */
export class Fence {
  /** What was stopped since the last action began. */
  stopped: Pick<Screen, "keptFrom" | "heldBack"> = {};
  private bounds?: Bounds;

  constructor(
    private readonly session: CDPSession,
    topId: string,
  ) {
    session.on(
      "Fetch.requestPaused",
      ({ requestId, request: { url, method, postData }, frameId, resourceType }) => {
        const { origin } = new URL(url);
        const { bounds } = this;
        const isPage = resourceType === "Document";
        const mayPost = method === "POST" && !isPage && (bounds?.posts === "fetches" || isQuery(postData));
        const leaves = bounds && isPage && frameId === topId && origin !== bounds.origin;
        const changes = bounds && bounds.posts !== "all" && !/^(GET|HEAD|OPTIONS)$/.test(method) && !mayPost;
        if (!leaves && !changes)
          return void session.send("Fetch.continueRequest", { requestId }).catch(ignore);
        // A page's statistics go to other sites all the time.
        if (leaves) this.stopped = { keptFrom: origin };
        else if (isPage || origin === bounds.origin) this.stopped = { heldBack: true, ...this.stopped };
        session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" }).catch(ignore);
      },
    );
  }

  async keepTo(bounds: Bounds | undefined): Promise<void> {
    const [was, { session }] = [this.bounds, this];
    [this.bounds, this.stopped] = [bounds, {}];
    if (!was && !bounds) return;
    // A dialog may be holding the page, so its answer is not awaited. It runs this before any later input.
    session.send("Runtime.evaluate", { expression: bounds ? KEEP_ONE_TAB : FREE_TABS }).catch(ignore);
    if (!bounds) session.send("Fetch.disable").catch(ignore);
    else if (!was) await session.send("Fetch.enable", { patterns: WATCHED }).catch(ignore);
  }
}
