import { createRequire } from "node:module";
import { setImmediate as nextTurn } from "node:timers/promises";
import type * as Playwright from "playwright-core";
import type { Browser, BrowserType, LaunchOptions } from "playwright-core";
import { messageOf, Refusal } from "../../../model/errors.js";
import type { WebSpec } from "../target.js";
import { findBrowser, missingBrowserAdvice } from "./find-browser.js";
import { CHROMIUM_FLAGS } from "./flags.js";

const START_LIMIT_MS = 30_000;
const ATTACH_LIMIT_MS = 10_000;

/** What decides which browser a target gets. */
export type Launch = Pick<WebSpec, "engine" | "cdp" | "browserPath" | "headless">;

export interface Connection {
  browser: Browser;
  /** Of Firefox or WebKit. */
  program?: string;
  /** Why a browser that we started runs without its sandbox. */
  unsandboxed?: string;
}

export function isHeadless(spec: Launch): boolean {
  const hasDisplay =
    process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  return spec.headless ?? !hasDisplay;
}

/** Starts the browser, or attaches to the one at `spec.cdp`. */
export async function connect(spec: Launch, signal: AbortSignal): Promise<Connection> {
  // Loading takes a while, and whoever only asked for a start need not wait for it.
  await nextTurn();
  // To import it, Node would first search all its megabytes for exports.
  const playwright = createRequire(import.meta.url)("playwright-core") as typeof Playwright;
  signal.throwIfAborted();
  const { chromium } = playwright;
  const { engine = "chromium" } = spec;
  if (engine !== "chromium" && spec.cdp)
    throw new Refusal(`Only Chromium can be attached to by cdp. Leave out cdp, or the engine ${engine}.`);
  if (engine !== "chromium") {
    const { startPortable } = await import("./portable/start.js");
    return startPortable(playwright[engine], spec.browserPath, launchOptions(spec));
  }
  return spec.cdp ? attach(chromium, spec.cdp) : start(chromium, spec);
}

function launchOptions(spec: Launch): LaunchOptions {
  const signals = { handleSIGHUP: false, handleSIGINT: false, handleSIGTERM: false };
  return { headless: isHeadless(spec), timeout: START_LIMIT_MS, ...signals };
}

async function attach(chromium: BrowserType, address: string): Promise<Connection> {
  try {
    return {
      browser: await chromium.connectOverCDP(address, { timeout: ATTACH_LIMIT_MS, noDefaults: true }),
    };
  } catch (error) {
    throw new Refusal(
      `Could not attach to the browser at ${address} (${firstLine(error)}). ` +
        "Start it with --remote-debugging-port, and close any tab that hangs or shows a dialog.",
    );
  }
}

async function start(chromium: BrowserType, spec: Launch): Promise<Connection> {
  // A team that has used Playwright may have only the Chromium that it downloaded.
  const executablePath =
    findBrowser(spec.browserPath) ?? (spec.browserPath ? undefined : findBrowser(chromium.executablePath()));
  if (!executablePath) throw new Refusal(missingBrowserAdvice(spec.browserPath));
  // Playwright talks to it over a pipe, and the browser ends when that closes, however we die.
  const launch = (chromiumSandbox: boolean) =>
    chromium.launch({ ...launchOptions(spec), executablePath, chromiumSandbox, args: CHROMIUM_FLAGS });
  try {
    if (process.getuid?.() === 0) return { browser: await launch(false), unsandboxed: "it runs as root" };
    try {
      return { browser: await launch(true) };
    } catch (error) {
      if (!/sandboxing failed|No usable sandbox|SUID sandbox|move to new namespace/i.test(messageOf(error)))
        throw error;
      return { browser: await launch(false), unsandboxed: "this system does not let it make one" };
    }
  } catch (error) {
    throw new Refusal(
      `The browser at ${executablePath} did not start (${firstLine(error)}). ` +
        "Check that it runs by itself, or set browserPath (REPRISE_BROWSER_PATH) to another.",
    );
  }
}

/** Playwright's messages begin with the name of the call and end with a long log. */
export function firstLine(error: unknown): string {
  return (messageOf(error).split("\n")[0] ?? "").replace(/^\w+\.\w+: /, "");
}
