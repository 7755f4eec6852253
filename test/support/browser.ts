import { findBrowser } from "../../src/effects/targets/web/find-browser.js";
import { hasProgram } from "./needs.js";

export function hasBrowser() {
  return hasProgram(
    findBrowser(process.env.REPRISE_BROWSER_PATH),
    "Install Chromium or Chrome, or set REPRISE_BROWSER_PATH to its program.",
  );
}
