import type { Target, TargetHost, WebSpec } from "../target.js";
import type { KeptBrowsers } from "./kept-browsers.js";
import { WebTarget } from "./web-target.js";

/** A browser as a target. Nothing starts, and Playwright is not loaded, before its first use. */
export function createWebTarget(spec: WebSpec, host: TargetHost, kept?: KeptBrowsers): Target {
  return new WebTarget(spec, host, spec.cdp ? undefined : kept);
}
