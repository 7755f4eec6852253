import type { Target, TargetHost, WebSpec } from "../target.js";
import { WebTarget } from "./web-target.js";

/** A browser as a target. Nothing starts, and Playwright is not loaded, before its first use. */
export function createWebTarget(spec: WebSpec, host: TargetHost): Target {
  return new WebTarget(spec, host);
}
