import type { Page } from "playwright-core";
import type { WebSpec } from "../target.js";
import { CdpDriver } from "./cdp/cdp-driver.js";
import type { Driver, TabEvents } from "./driver.js";
import { isChromium } from "./abilities.js";
import { hooksSource, sharedWorldSource } from "./page/source.js";
import { PortableDriver } from "./portable/portable-driver.js";

/** How the tabs of one kind of browser are worked. */
export interface Engine {
  /** Runs in each document before its own scripts. */
  initSource: string;
  attach(page: Page): Promise<(events: TabEvents) => Driver>;
}

export function engineOf(spec: WebSpec): Engine {
  if (isChromium(spec)) return { initSource: hooksSource, attach: (page) => CdpDriver.attach(page) };
  return {
    initSource: sharedWorldSource,
    attach: (page) => Promise.resolve((events) => new PortableDriver(page, events)),
  };
}
