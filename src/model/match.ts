import { z } from "zod";
import { elementSchema, sideSchema } from "./screen.js";

/** What a step asks of a page. */
export const querySchema = z.object({
  selector: z.string().optional().describe("Absent: the element that has the focus"),
  last: z.boolean().optional().describe("Of several hits the last is meant"),
  contains: z.string().optional(),
  need: z
    .enum(["touch", "fill", "state"])
    .optional()
    .describe("What is to be done with it, if more than looking"),
});

/** What a query found. All from `element` on is about the one hit that is meant. */
const matchSchema = z.object({
  count: z.int().describe("Distinct hits; at most 1 where the last is meant"),
  visible: z.boolean().describe("A hit is rendered, though it may be out of view"),
  malformed: z.string().optional().describe("Why the selector cannot be used"),
  hits: z.array(z.string()).optional().describe("The first few, where there are several"),
  near: z.array(z.string()).optional().describe("What may have been meant, where there is none"),
  element: elementSchema.optional(),
  text: z.string().optional().describe("The beginning of its text, where the query has `contains`"),
  contains: z.boolean().optional(),
  moving: z.boolean().optional(),
  outside: z.boolean().optional().describe("It is out of view"),
  by: z.string().optional().describe("What covers it"),
  unfillable: z.enum(["readonly", "no_field"]).optional(),
});

export const locatedSchema = z.object({
  matches: z.array(matchSchema).describe("One for each query"),
  native: z
    .enum(["alert", "confirm", "prompt", "beforeunload"])
    .optional()
    .describe("The browser's own dialog holds the page, and the matches are among its parts"),
  more: z.array(sideSchema).optional(),
});

export type Query = z.infer<typeof querySchema>;
export type Match = z.infer<typeof matchSchema>;
export type Located = z.infer<typeof locatedSchema>;

export const CSS_START = /^[[#.:>*]/;
export const ENGINE_START = /^(role|text|xpath|css|id|data-testid)=/;

/**
 * How a scenario's label finds elements on a page: as CSS, through one of Playwright's engines, or as
 * the union of its exact matches. So `div.card` is a label, and `css=div.card` is not.
 */
export function selectorKind(label: string): "css" | "engine" | "label" {
  if (CSS_START.test(label)) return "css";
  return ENGINE_START.test(label) ? "engine" : "label";
}

/** How long a step with selectors waits, unless it says otherwise. */
export const SELECTOR_WAIT_MS = 30_000;

/** Part of each refusal of an action that came too late for the page that it was meant for. */
export const LOOK_AGAIN = "Look again";

export const STILL_LOADING = "the page is still loading";
