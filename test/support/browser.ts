import { join } from "node:path";
import { inject } from "vitest";
import { findBrowser } from "../../src/effects/targets/web/find-browser.js";
import { hasProgram } from "./needs.js";

export function hasBrowser() {
  return hasProgram(
    findBrowser(process.env.REPRISE_BROWSER_PATH),
    "Install Chromium or Chrome, or set REPRISE_BROWSER_PATH to its program.",
  );
}

/** The browser that starts soonest, for a test in this process that does not concern the browser itself. */
export function quickBrowser() {
  const folder = inject("shellFolder");
  return findBrowser(process.env.REPRISE_BROWSER_PATH || (folder && join(folder, "chromium")));
}
