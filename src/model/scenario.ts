import { z } from "zod";
import type { Surface } from "./chore.js";
import type { Step } from "./step.js";

export const browserSchema = z.enum(["chromium", "firefox", "webkit"]);

export type Browser = z.infer<typeof browserSchema>;

/** The steps from a `target` on, up to the next. */
export interface Block {
  surface: Surface;
  /** The index of its `target` step. */
  at: number;
  app?: string;
  url?: string;
}

/** A scenario file, read. A web block's `target` step is followed by an `open_url` if it names an address. */
export interface Scenario {
  name: string;
  description?: string;
  app?: string;
  tags: string[];
  steps: Step[];
  /** Where each step was written. Several may come from one that was written. */
  origins: { path: string; line: number }[];
  blocks: Block[];
  /** It is played once in each. Empty without a web block. */
  browsers: Browser[];
  warnings: string[];
}

/** How a sample starts its app. */
export interface Boot {
  command: string;
  /** Absolute. */
  cwd: string;
  env: Record<string, string>;
  timeoutSeconds?: number;
  /** It starts before the first scenario and lasts until after the last. */
  once: boolean;
  readyPort?: number;
  readyTimeoutSeconds: number;
}
