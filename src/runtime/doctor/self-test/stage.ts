import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { atMost } from "../../../effects/waiting.js";
import { familyStarter } from "../../../effects/programs.js";
import { findBrowser, missingBrowserAdvice } from "../../../effects/targets/web/find-browser.js";
import { tryJson } from "../../../model/json.js";
import { NotTried } from "../check.js";
import { pageOf, pageStateSchema, type PageState } from "./page.js";

const SIZE = { w: 640, h: 440 };
const CLOSE_MS = 3000;

/** The one window that the self-test may click and type in. */
export interface Stage {
  /** No other window has it. */
  title: string;
  /** Undefined until the page has loaded. Throws once the window's program has ended. */
  state(): PageState | undefined;
  close(): Promise<void>;
}

/** Shows a page on loopback in a browser with an empty profile; on a Mac without one, in a bare WebKit window. */
export async function openStage(browserPath: string | undefined): Promise<Stage> {
  const browser = findBrowser(browserPath);
  if (!browser && process.platform !== "darwin")
    throw new NotTried(`it needs a browser for its own window. ${missingBrowserAdvice(browserPath)}`);
  const token = randomBytes(6).toString("hex");
  const title = `reprise self-test ${token}`;
  let state: PageState | undefined;
  const server = createServer((request, response) => {
    if (request.url !== `/${token}`) return void response.writeHead(404).end();
    if (request.method === "GET")
      return void response.setHeader("content-type", "text/html").end(pageOf(title));
    readText(request)
      .then((body) => (state = pageStateSchema.parse(tryJson(body))))
      .then(() => response.end())
      .catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}`;

  const profile = mkdtempSync(join(tmpdir(), "reprise-self-test-"));
  const [program, args] = browser
    ? [browser, browserArguments(url, profile)]
    : ["/usr/bin/osascript", ["-l", "JavaScript", "-e", WEBKIT_WINDOW, url, title]];
  const { child, signal: signalGroup } = (await familyStarter())(program, args, { stdio: "ignore" });
  let hasEnded = false;
  const ended = new Promise((done) => child.once("exit", done).once("error", done)).then(
    () => (hasEnded = true),
  );
  const sweep = () => {
    signalGroup("SIGKILL");
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once("exit", sweep);

  return {
    title,
    state() {
      if (hasEnded) throw new NotTried(`${program} has ended, and the self-test's window with it.`);
      return state;
    },
    async close() {
      signalGroup("SIGTERM");
      await atMost(CLOSE_MS, ended);
      process.off("exit", sweep);
      server.close().closeAllConnections();
      sweep();
    },
  };
}

function browserArguments(url: string, profile: string): string[] {
  return [
    ...[
      `--app=${url}`,
      `--user-data-dir=${profile}`,
      "--window-position=80,80",
      `--window-size=${SIZE.w},${SIZE.h}`,
    ],
    ...["--no-first-run", "--no-default-browser-check", "--use-mock-keychain", "--password-store=basic"],
    ...["--force-renderer-accessibility", "--disable-gpu", "--disable-features=Translate"],
    ...["--disable-background-networking", "--disable-component-update", "--no-proxy-server"],
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // Root and containers have no sandbox, and this browser can reach our own page only.
    ...(process.platform === "linux"
      ? ["--ozone-platform=x11", "--no-sandbox", "--test-type", "--disable-dev-shm-usage"]
      : []),
  ];
}

/** JavaScript for Automation. The numbers are a regular app's policy, a titled window and a buffered one. */
const WEBKIT_WINDOW = `
ObjC.import("Cocoa");
ObjC.import("WebKit");
function run([url, title]) {
  const app = $.NSApplication.sharedApplication;
  app.setActivationPolicy(0);
  const bar = $.NSMenu.alloc.init;
  for (const name of ["reprise", "Edit"]) {
    const menu = $.NSMenu.alloc.initWithTitle(name);
    if (name === "Edit") menu.addItemWithTitleActionKeyEquivalent("Select All", "selectAll:", "a");
    const item = $.NSMenuItem.alloc.init;
    item.title = name;
    item.submenu = menu;
    bar.addItem(item);
  }
  app.mainMenu = bar;
  const frame = $.NSMakeRect(0, 0, ${SIZE.w}, ${SIZE.h});
  const window = $.NSWindow.alloc.initWithContentRectStyleMaskBackingDefer(frame, 1, 2, false);
  const view = $.WKWebView.alloc.initWithFrameConfiguration(frame, $.WKWebViewConfiguration.alloc.init);
  view.loadRequest($.NSURLRequest.requestWithURL($.NSURL.URLWithString(url)));
  window.title = title;
  window.contentView = view;
  window.center;
  window.makeKeyAndOrderFront(window);
  app.activateIgnoringOtherApps(true);
  app.run;
}`;
