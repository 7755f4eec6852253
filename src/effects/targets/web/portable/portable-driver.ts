import type { Page, Request } from "playwright-core";
import { messageOf } from "../../../../model/errors.js";
import type { Point } from "../../../../model/screen.js";
import type { Driver, MouseInput, TabEvents } from "../driver.js";
import type { Frame } from "../frame.js";
import type { KeyEvent } from "../keys.js";
import { ignore } from "../waiting.js";
import { PortableFrame } from "./portable-frame.js";

const GIVEN_UP = /abort|cancel|interrupted/i;

/** A tab of Firefox or WebKit, worked through Playwright's API alone. */
export class PortableDriver implements Driver {
  readonly top: PortableFrame;
  readonly dropsByMouse = false;
  readonly listening = Promise.resolve();
  /** Playwright's input is a sequence of calls, each of which must end before the next. */
  private input: Promise<unknown> = Promise.resolve();
  private address = "";

  constructor(
    private readonly page: Page,
    private readonly events: TabEvents,
  ) {
    const { loading } = events;
    this.top = new PortableFrame(page.mainFrame());
    page.on("request", (request) => this.noteRequest(request));
    page.on("response", (response) => {
      if (response.request().isNavigationRequest()) loading.answered(response.request());
    });
    page.on("requestfinished", (request) => loading.settle(request));
    page.on("requestfailed", (request) => this.noteFailure(request));
    page.on("download", () => loading.endNavigation());
    page.on("framenavigated", (frame) => {
      if (frame.parentFrame()) return;
      // A change of address within the document is reported in the same way.
      if (!loading.navigation?.isAnswered) return loading.stayed();
      this.top.forgetChildren();
      events.onDocument();
      loading.endNavigation();
    });
  }

  async navigate(url: string) {
    try {
      await this.page.goto(url, { waitUntil: "commit", timeout: 0 });
      this.events.loading.stayed();
      return {};
    } catch (error) {
      const message = messageOf(error);
      if (/download/i.test(message.split("\n")[0] ?? "")) return { isDownload: true };
      if (this.page.isClosed()) throw error;
      // The rest of Playwright's message repeats the address, which may hold a secret.
      return {
        errorText:
          this.events.loading.failure ?? /\b(NS|SSL|SEC)_[A-Z_]+/.exec(message)?.[0] ?? "no page came",
      };
    }
  }

  async wayBack() {
    const hasHistory = await this.page.evaluate("history.length > 1");
    return hasHistory ? () => this.page.evaluate("history.back()") : undefined;
  }

  stopLoading() {
    return this.page.evaluate("stop()");
  }

  failedAddress(): Promise<string> {
    return Promise.resolve(this.address);
  }

  async click({ x, y }: Point): Promise<void> {
    await this.inTurn(() => this.page.mouse.click(x, y));
    await this.hearOfNavigation();
  }

  mouse({ type, x, y, button, clickCount }: MouseInput) {
    const { mouse } = this.page;
    if (type === "mouseMoved" || button === "none") return this.inTurn(() => mouse.move(x, y));
    return this.inTurn(() => mouse[type === "mousePressed" ? "down" : "up"]({ button, clickCount }));
  }

  wheel({ x, y }: Point, { deltaX, deltaY }: { deltaX: number; deltaY: number }) {
    const { mouse } = this.page;
    return this.inTurn(() => mouse.move(x, y).then(() => mouse.wheel(deltaX, deltaY)));
  }

  async key({ type, key, code, text }: KeyEvent): Promise<void> {
    const { keyboard } = this.page;
    // Playwright knows only the keys of a US keyboard.
    if (code === "") return text === undefined ? undefined : this.insertText(text);
    await this.inTurn(() => (type === "keyDown" ? keyboard.down(key) : keyboard.up(key)));
    if (type === "keyUp" && key === "Enter") await this.hearOfNavigation();
  }

  /** In a stock Firefox, Playwright would set the value, which React overlooks and an email field appends to. */
  insertText(text: string) {
    return this.inTurn(async () => {
      if (!(await insertAtFocus(this.top, text))) throw new Error("The field did not take the text.");
    });
  }

  jpeg(quality: number): Promise<Buffer> {
    return this.page.screenshot({ type: "jpeg", quality, caret: "initial" });
  }

  close(): Promise<void> {
    return this.page.close().catch(ignore);
  }

  private inTurn(send: () => Promise<void>): Promise<void> {
    const sent = this.input.then(send);
    this.input = sent.catch(ignore);
    return sent;
  }

  /** A navigation is not announced before its request, which a form sends only after the input has been handled. */
  private async hearOfNavigation(): Promise<void> {
    await this.top.call("nextFrame").catch(ignore);
  }

  private noteRequest(request: Request): void {
    const { loading } = this.events;
    if (/^(script|stylesheet)$/.test(request.resourceType())) return loading.requested(request, "script");
    if (!request.isNavigationRequest()) return;
    const isPage = request.frame() === this.page.mainFrame();
    if (isPage) this.address = request.url();
    loading.requested(request, isPage ? "page" : "frame");
  }

  private noteFailure(request: Request): void {
    const { loading } = this.events;
    const reason = request.failure()?.errorText ?? "failed";
    const isPage = loading.navigation?.requestId === request;
    loading.failed(request, GIVEN_UP.test(reason) ? undefined : reason);
    if (!isPage || !loading.navigation) return;
    // Firefox goes on to an error page, and WebKit stays where it was.
    loading.endNavigation();
    loading.expectNavigation();
  }
}

async function insertAtFocus(frame: Frame, text: string): Promise<boolean | undefined> {
  const focus = await frame.call("focus");
  if (focus.kind !== "frame") return frame.call("insertText", text);
  return frame.inChild(focus.id, (child) => insertAtFocus(child, text));
}
