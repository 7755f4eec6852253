import { z } from "zod";
import type { Surface } from "./chore.js";
import type { Thresholds } from "./drift.js";
import type { Step } from "./step.js";

export const browserSchema = z.enum(["chromium", "firefox", "webkit"]);

export const originSchema = z.object({
  path: z.string().describe("Such as 3 or 4.then.0; `boot` and `page` for steps that nobody wrote"),
  line: z.int(),
  verb: z.string(),
});

/** The id under which a sample's app runs, where it boots once. */
export const SESSION = "session";

export type Origin = z.infer<typeof originSchema>;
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
  origins: Origin[];
  blocks: Block[];
  /** It is played once in each. Empty without a web block. */
  browsers: Browser[];
  drift: Thresholds;
  /** By the index of each step, the `{names}` in it that a process's output fills. */
  uses: Record<string, string[]>;
  /** The variables that have no value, each with the place that first needs it. */
  needs: { name: string; place: string }[];
  /** The values of the variables that are named like secrets. */
  secrets: string[];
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
