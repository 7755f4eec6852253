import { CSS_START, ENGINE_START } from "../../../model/match.js";

/** The source of a scenario's steps. Its file does not say which tap opens a tab, a dialog or a list, so they find out. */
export const webHelpers = {
  follow: String.raw`
interface Web {
  /** The last is in front. */
  tabs: Page[];
  /** An alert, confirm or prompt stays open until a step answers it. */
  dialog?: Dialog;
  answer?: string;
  hasOpenList?: boolean;
  /** Ends the step in progress when a dialog or another tab comes to the front. */
  change?: AbortController;
}

type Seek = { last?: boolean; timeout?: number };

function follow(page: Page): Web {
  const web: Web = { tabs: [page] };
  page.context().on("dialog", (dialog) => {
    [web.dialog, web.answer] = [dialog, dialog.defaultValue()];
    web.change?.abort();
  });
  page.context().on("page", (tab) => {
    web.tabs.push(tab);
    web.change?.abort();
  });
  return web;
}`,

  inFront: String.raw`
/** Does a step on what is in front. A dialog that it does not name is dismissed first. */
async function inFront<Result>(
  web: Web,
  onPage: (page: Page, signal: AbortSignal) => Promise<Result>,
  onDialog?: (dialog: Dialog) => Promise<Result> | undefined,
): Promise<Result | undefined> {
  for (;;) {
    for (let dialog; (dialog = web.dialog); await reply(web, dialog.type() === "beforeunload")) {
      const taken = onDialog?.(dialog);
      if (taken) return taken;
    }
    const page = web.tabs.findLast((tab) => !tab.isClosed());
    if (!page) throw new Error("Every tab has closed.");
    const { signal } = (web.change = new AbortController());
    try {
      return await onPage(page, signal);
    } catch (error) {
      if (!signal.aborted && !page.isClosed()) throw error;
      // The call log tells an action that caused the change from one that was still waiting.
      if (/- (performing .+|attempting (fill|select option)) action(?![^]*- retrying)/.test(String(error))) return;
    }
  }
}`,

  reply: String.raw`
async function reply(web: Web, accepts: boolean): Promise<void> {
  const { dialog, answer } = web;
  web.dialog = undefined;
  // It fails only if its tab has closed.
  await (accepts ? dialog?.accept(answer) : dialog?.dismiss())?.catch(() => {});
}`,

  says: String.raw`
/** Whether a label is the dialog's message or one of its controls. */
function says(dialog: Dialog, label: string): boolean {
  const type = dialog.type();
  const message = type === "beforeunload" ? "Leave this page? Changes may not be saved." : dialog.message();
  const texts = [message.replace(/\s+/g, " ").trim(), "OK", type !== "alert" && "Cancel", type === "prompt" && "Answer"];
  return texts.includes(label);
}`,

  locate: String.raw`
function locate(page: Page, selector: string, last = false): Locator {
  const isLabel = !${CSS_START}.test(selector) && !${ENGINE_START}.test(selector);
  const all = isLabel ? labelled(page, selector) : page.locator(selector);
  return last ? all.last() : all;
}`,

  onPage: String.raw`
/** For what names no element. A dialog would hold it up, so it is over when one opens. */
async function onPage(web: Web, act: (page: Page) => Promise<unknown>): Promise<void> {
  web.hasOpenList = false;
  await inFront(web, async (page, signal) => {
    await Promise.race([act(page), once(signal, "abort")]).catch((error) => page.isClosed() || Promise.reject(error));
  });
}`,

  tap: String.raw`
async function tap(web: Web, selector: string, { last, ...how }: Seek & { delay?: number } = {}): Promise<void> {
  const { hasOpenList } = web;
  web.hasOpenList = false;
  const click = async (page: Page, signal: AbortSignal) => {
    const [target, options] = [locate(page, selector, last), { ...how, signal }];
    try {
      // A <select>, or a link to a new tab, matches twice here and fails at once. So no other tap pays for asking.
      const twice = "xpath=. | self::select/.. | ancestor-or-self::a[@target='_blank']/..";
      if (!hasOpenList) return await target.locator(twice).describe(JSON.stringify(selector)).click(options);
    } catch (error) {
      if (!String(error).includes("strict mode violation")) throw error;
    }
    const { index, isList, opensTab } = await target.evaluate((element) => ({
      index: element.matches("select:focus option") ? (element as HTMLOptionElement).index : undefined,
      isList: element.matches("select:not([multiple])"),
      opensTab: !!element.closest("a[target=_blank]:not([download])"),
    }), undefined, options);
    if (index !== undefined) {
      const list = page.locator("select:focus");
      // That closes the browser's own list, which would take the next keys.
      await list.evaluate((select) => (select.blur(), select.focus()));
      return void (await list.selectOption({ index }, options));
    }
    await target.click(options);
    web.hasOpenList = isList;
    if (opensTab && !signal.aborted) await sleep(10_000, undefined, { signal }).catch(() => {});
  };
  await inFront(web, click, (dialog) => {
    if (!says(dialog, selector)) return undefined;
    return /^(OK|Cancel)$/.test(selector) ? reply(web, selector === "OK") : Promise.resolve();
  });
}`,

  fill: String.raw`
async function fill(web: Web, selector: string, text: string, { last, timeout }: Seek = {}): Promise<void> {
  await inFront(
    web,
    (page, signal) => locate(page, selector, last).fill(text, { timeout, signal }),
    (dialog) => {
      const isAsked = selector === "*:focus" || (says(dialog, selector) && !/^(OK|Cancel)$/.test(selector));
      return dialog.type() === "prompt" && isAsked ? Promise.resolve(void (web.answer = text)) : undefined;
    },
  );
}`,

  drag: String.raw`
async function drag(web: Web, from: string, to: string): Promise<void> {
  await inFront(web, (page, signal) => locate(page, from).dragTo(locate(page, to), { signal }));
}`,

  shown: String.raw`
/** To Playwright, the options of an open <select> are hidden. */
function shown(web: Web, target: Locator): Locator {
  const visible = target.filter({ visible: true });
  return web.hasOpenList ? visible.or(target.and(target.page().locator("select:focus option"))) : visible;
}`,

  expectShown: String.raw`
async function expectShown(web: Web, selector: string, { last, timeout }: Seek = {}): Promise<void> {
  const check = (page: Page, signal: AbortSignal) =>
    web.hasOpenList
      ? expect(shown(web, locate(page, selector, last))).toHaveCount(1, { timeout, signal })
      : expect(locate(page, selector, last)).toBeVisible({ timeout, signal });
  await inFront(web, check, (dialog) => (says(dialog, selector) ? Promise.resolve() : undefined));
}`,

  expectGone: String.raw`
async function expectGone(web: Web, selector: string, { last, timeout }: Seek = {}): Promise<void> {
  await inFront(
    web,
    (page, signal) => expect(shown(web, locate(page, selector, last))).toHaveCount(0, { timeout, signal }),
    (dialog) => void expect(says(dialog, selector), "A dialog shows " + selector).toBe(false),
  );
}`,

  expectText: String.raw`
async function expectText(web: Web, selector: string, text: string, how: Seek & { lacks?: boolean } = {}): Promise<void> {
  const { last, timeout, lacks } = how;
  const check = (page: Page, signal: AbortSignal) => {
    const target = expect(locate(page, selector, last));
    return (lacks ? target.not : target).toContainText(text, { timeout, signal });
  };
  const checkLabel = async () => (lacks ? expect(selector).not : expect(selector)).toContain(text);
  await inFront(web, check, (dialog) => (says(dialog, selector) ? checkLabel() : undefined));
}`,

  expectChecked: String.raw`
async function expectChecked(web: Web, selector: string, checked: boolean, { last, timeout }: Seek = {}): Promise<void> {
  await inFront(web, (page, signal) => expect(locate(page, selector, last)).toBeChecked({ checked, timeout, signal }));
}`,

  expectSelected: String.raw`
async function expectSelected(web: Web, selector: string, { last, timeout }: Seek = {}): Promise<void> {
  await inFront(web, (page, signal) =>
    expect(shown(web, selected(locate(page, selector, last)))).toHaveCount(1, { timeout, signal }),
  );
}`,

  isShown: String.raw`
async function isShown(web: Web, selector: string): Promise<boolean | undefined> {
  const look = async (page: Page, signal: AbortSignal) => {
    const isThere = await appears(shown(web, locate(page, selector)), signal);
    signal.throwIfAborted();
    return isThere;
  };
  return inFront(web, look, (dialog) => (says(dialog, selector) ? Promise.resolve(true) : undefined));
}`,

  reveal: String.raw`
async function reveal(web: Web, selector: string, direction: "up" | "down" | "left" | "right", most: number): Promise<void> {
  // An option needs no scrolling to be chosen.
  if (web.hasOpenList && (await isShown(web, selector))) return;
  await inFront(web, (page, signal) => scrollTo(locate(page, selector), direction, most, signal));
}`,

  textOf: String.raw`
async function textOf(web: Web, selector: string): Promise<string> {
  const text = await inFront(
    web,
    (page, signal) => locate(page, selector).innerText({ signal }),
    (dialog) => (says(dialog, selector) ? Promise.resolve(selector) : undefined),
  );
  return text ?? "";
}`,
};
