import { InputError } from "../../model/errors.js";
import type { TargetHost, TargetSpec } from "../targets/target.js";
import { isChromium } from "../targets/web/abilities.js";
import { WebTarget } from "../targets/web/web-target.js";
import { createWindowTarget } from "../targets/window/index.js";
import { StandIn } from "./stand-in.js";
import { WebWitness } from "./web-witness.js";
import { WindowWitness, type WatchOptions } from "./window-witness.js";

/** Throws `InputError` unless a person could work this target. */
export function checkRecordable(spec: TargetSpec, env: Record<string, string | undefined>): void {
  if (spec.type === "sim" || spec.type === "image") throw windowless(spec.type);
  if (spec.type === "web" && !isChromium(spec))
    throw new InputError(
      `Recording needs Chromium, and cannot hear what is done in ${spec.engine}. Set browserEngine to chromium.`,
    );
  const hasDisplay = process.platform !== "linux" || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
  if (spec.type === "web" && !spec.cdp && !hasDisplay) {
    throw new InputError(
      "Recording needs a browser window that you can work, and there is no display. Set DISPLAY, or give a target in targets.json that attaches to a running browser by cdp.",
    );
  }
}

export function openStandIn(spec: TargetSpec, host: TargetHost, options: WatchOptions): StandIn {
  if (spec.type === "sim" || spec.type === "image" || spec.type === "custom") throw windowless(spec.type);
  if (spec.type === "web") {
    const browser = new WebTarget({ ...spec, headless: false }, host);
    return new StandIn(browser, new WebWitness(browser, options.settleMs));
  }
  const window = createWindowTarget(spec, host);
  // The terminal is on this machine.
  const fromTerminal = options.fromTerminal && !spec.ssh;
  return new StandIn(window, new WindowWitness(window, host, { ...options, fromTerminal }));
}

function windowless(type: "sim" | "image" | "custom"): InputError {
  const what = { sim: "The simulator", image: "A still picture", custom: "A target of your own" }[type];
  return new InputError(
    `${what} has no window that you could work, so there is nothing to record. Give --target iphone, window:<title or app>, desktop or web:<url>.`,
  );
}
