/** The source of what a spec may need on a page. */
export const pageHelpers = {
  labelled: String.raw`
/** What a scenario's bare label means. A control and the text that names it are one match. */
function labelled(page: Page, label: string): Locator {
  const exact = true;
  const around = "ancestor-or-self::*[self::label or self::a or self::button or self::option][1][self::label]";
  const held = "[not(@for)]//*[self::input[not(@type='hidden')] or self::select or self::textarea or self::button]";
  const controlOf = "xpath=(id(" + around + "/@for) | " + around + held + ")[1]";
  // A styled checkbox, or a hidden field, takes clicks only through its <label>.
  const plain = page.locator(controlOf + "[not(@type='checkbox' or @type='radio' or @type='file')]");
  const text = page.getByText(label, { exact });
  const standIn = text.filter({ visible: true, has: page.locator(controlOf), hasNot: plain.filter({ visible: true }) });
  const marked = "[data-test=" + JSON.stringify(label) + "]";
  const named = page
    .getByRole("button", { name: label, exact })
    .or(page.getByRole("link", { name: label, exact }))
    .or(page.locator(marked + ":not(input, select, textarea)"))
    .or(text.filter({ hasNot: page.locator(controlOf) }));
  const field = page.getByLabel(label, { exact }).or(page.getByPlaceholder(label, { exact })).or(page.locator(marked));
  const fields = page.locator(":scope", { hasNot: standIn }).locator(field.or(text.locator(controlOf)));
  const inner = page.locator("*").and(named);
  return named.or(standIn).or(fields).filter({ hasNot: inner }).describe(JSON.stringify(label));
}`,

  byRole: String.raw`
/**
 * getByRole, for pages whose markup may not give the role or the name: failing that, it goes by the label,
 * by the text, and by the words of a class or id. "near" is a text in the same row, card or dialog.
 */
function byRole(page: Page, role: Parameters<Page["getByRole"]>[0], name: string, near?: string): Locator {
  const exact = true;
  const saying = (text: string) =>
    page.getByText(text, { exact }).or(page.locator(":text-is(" + JSON.stringify(text) + ")"));
  const ofRole = page.getByRole(role, { includeHidden: true });
  const hasText = words(name, true);
  const ways = [
    page.getByRole(role, { name, exact }),
    page.getByLabel(name, { exact }).or(page.getByPlaceholder(name, { exact })),
    ofRole.filter({ hasText }).or(page.getByTitle(name, { exact })),
  ];
  // A styled checkbox often takes clicks only through its label.
  if (/checkbox|radio|switch/.test(role)) ways.unshift(page.locator("label[for], label:has(input)", { hasText }));
  if (!/textbox|combobox/.test(role)) ways.push(saying(name));
  const own = near && name.endsWith(" " + near) ? name.slice(0, -near.length - 1) : name;
  if (own === role || /^(field|password|select)$/.test(own)) ways.push(ofRole);
  else if (/^\p{Ll}+( \p{Ll}+){0,2}$/u.test(own)) {
    const hints = ["name", "id", "data-testid", "class"].map((key) => "[" + key + '*="' + own.split(" ")[0] + '" i]');
    ways.push(ofRole.and(page.locator(hints + ", :has(" + hints + ")")), page.locator(":is(" + hints + "):empty"));
  }
  const anyOf = (all: Locator[]) => all.reduce((one, other) => one.or(other));
  const shown = ways.map((way) => way.filter({ visible: true }));
  const failing = (count: number) => page.locator(":scope", { hasNot: anyOf(shown.slice(0, count)) });
  const control = anyOf(shown.map((way, index) => (index === 0 ? way : failing(index).locator(way))));
  if (near === undefined) return control.describe(role + ' "' + name + '"');
  // The control may show only under the pointer, and another row's must not stand in for it.
  const has = anyOf([...ways, page.getByRole(role, { name, exact, includeHidden: true })]);
  const holders = saying(near).filter({ visible: true }).locator("xpath=ancestor-or-self::*");
  const row = holders.or(page.getByLabel(near, { exact })).filter({ has }).last();
  return row.locator(control).describe(role + ' "' + name + '" near "' + near + '"');
}`,

  showing: String.raw`
/** What shows these words, in any letter case. */
function showing(page: Page, text: string): Locator {
  return page.getByText(words(text)).filter({ visible: true });
}`,

  words: String.raw`
function words(text: string, alone = false): RegExp {
  const source = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, alone ? "\\s*" : "\\s+");
  if (alone) return new RegExp("^\\s*" + source + "\\s*$");
  return new RegExp((/^\w/.test(text) ? "\\b" : "") + source + (/\w$/.test(text) ? "\\b" : ""), "i");
}`,

  heldBy: String.raw`
/** What a field or an editor holds. One that has gone holds nothing. */
function heldBy(field: Locator): Promise<string> {
  return field.evaluateAll((all) => all.map((one) => ("value" in one ? one.value : one.textContent)).join("\n"));
}`,

  selected: String.raw`
function selected(locator: Locator): Locator {
  const marked = ".selected, .active, .is-selected, .is-active";
  const aria = '[aria-selected=true], [aria-pressed=true], [aria-current]:not([aria-current=false], [aria-current=""])';
  return locator.and(locator.page().locator([aria, "option:checked", marked, "li:is(" + marked + ") > *"].join()));
}`,

  choose: String.raw`
/** Chooses in a <select>, or in a list that the page draws itself. */
async function choose(list: Locator, option: string): Promise<void> {
  if (await list.evaluate((element) => element.localName === "select")) await list.selectOption({ label: option });
  else {
    await list.click();
    await list.page().getByRole("option", { name: option, exact: true }).click();
  }
}`,

  answerDialogs: String.raw`
/** Answers the next alerts, confirms and prompts, in order: with OK, with Cancel, or with a text. */
function answerDialogs(page: Page, ...[answer, ...later]: (boolean | string)[]): void {
  page.once("dialog", (dialog) => {
    if (later.length > 0) answerDialogs(page, ...later);
    return answer === false ? dialog.dismiss() : dialog.accept(answer === true ? dialog.defaultValue() : answer);
  });
}`,

  appears: String.raw`
/** The step before may still be at work, so it gets a second to show this. */
function appears(locator: Locator, signal?: AbortSignal): Promise<boolean> {
  return locator.first().waitFor({ state: "attached", timeout: 1000, signal }).then(() => true, () => false);
}`,

  turnWheel: String.raw`
/** With the pointer in the middle of the window. */
async function turnWheel(page: Page, dx: number, dy: number): Promise<void> {
  const { width, height } = page.viewportSize() ?? { width: 0, height: 0 };
  await page.mouse.move(width / 2, height / 2);
  await page.mouse.wheel(dx, dy);
}`,

  swipe: String.raw`
/** The direction is the finger's: up shows what lies below. */
async function swipe(page: Page, direction: "up" | "down" | "left" | "right"): Promise<void> {
  const [dx, dy] = { up: [0, 300], down: [0, -300], left: [300, 0], right: [-300, 0] }[direction];
  await turnWheel(page, dx, dy);
}`,

  scrollTo: String.raw`
/** It swipes only for a list that adds its rows as it is scrolled. */
async function scrollTo(locator: Locator, direction: "up" | "down" | "left" | "right", most: number, signal?: AbortSignal): Promise<void> {
  for (let swipes = 0; swipes < most && !(await appears(locator, signal)) && !signal?.aborted; swipes++)
    await swipe(locator.page(), direction);
  await locator.first().scrollIntoViewIfNeeded({ signal });
}`,

  startAfresh: String.raw`
/** Opens the app without what it has stored. */
async function startAfresh(page: Page, url: string): Promise<void> {
  await page.context().clearCookies();
  if (page.url().startsWith("http")) await page.evaluate(() => [localStorage, sessionStorage].forEach((store) => store.clear()));
  await page.goto("about:blank");
  await page.goto(url);
}`,

  watchFaults: String.raw`
interface Allowed {
  pageErrors?: string[];
  /** Status 0 is a request that got no answer. */
  responses?: { status?: number; url?: string }[];
  /** Without this list, the console is not looked at. */
  consoleErrors?: string[];
}

/** A list that grows by each uncaught error and each failed request that is not allowed. */
function watchFaults(page: Page, { pageErrors = [], responses = [], consoleErrors }: Allowed = {}): string[] {
  const faults: string[] = [];
  const note = (text: string, allowed: string[]) => allowed.some((part) => text.includes(part)) || faults.push(text);
  const failed = (request: Request, status: number, what = String(status)) => {
    const counts = /^(document|script|stylesheet|fetch|xhr)$/.test(request.resourceType());
    const isAllowed = responses.some((one) => (one.status ?? status) === status && request.url().includes(one.url ?? ""));
    if (counts && !isAllowed) faults.push([what, request.method(), request.url()].join(" "));
  };
  const context = page.context();
  context.on("weberror", (error) => note(String(error.error()), pageErrors));
  context.on("response", (response) => response.status() >= 400 && failed(response.request(), response.status()));
  context.on("requestfailed", (request) => {
    const why = request.failure()?.errorText ?? "";
    const isOwn = new URL(request.url()).hostname === new URL(page.url()).hostname;
    if (isOwn && !/abort|cancel/i.test(why)) failed(request, 0, why);
  });
  context.on("console", (message) => {
    const isBrowsers = message.text().startsWith("Failed to load resource");
    if (consoleErrors && message.type() === "error" && !isBrowsers) note(message.text(), consoleErrors);
  });
  return faults;
}`,
};
