import { z } from "zod";
import { roleSchema } from "./screen.js";

/** What leads a row. `unknown` is a text that was read from pixels, which may be anything. */
export const leadSchema = z.enum([...roleSchema.exclude(["status"]).options, "unknown"]);
export const alignSchema = z.enum(["left", "center", "right", "ends", "spread"]);
export const textSizeSchema = z.enum(["small", "normal", "large"]);

/** The rules that reprise adds to the format. They filter, and score nothing. */
const shapeSchema = z.object({
  roles: z.array(leadSchema).optional(),
  align: z.array(alignSchema).optional(),
  size: z.array(textSizeSchema).optional(),
  minLines: z.int().optional(),
  maxLines: z.int().optional(),
  minYPercent: z.number().optional(),
  maxYPercent: z.number().optional(),
  hasIcon: z.boolean().optional(),
  isProse: z.boolean().optional(),
  inDialog: z.boolean().optional(),
  aboveFigure: z.boolean().optional(),
  labelPattern: z.string().optional(),
  everyTextPattern: z.string().optional(),
  anyZone: z.boolean().optional(),
  rank: z.number().optional(),
});

/** One kind of control or content, as an element pattern file describes it; docs/patterns.md has the format. */
export const elementPatternSchema = z.object({
  name: z.string(),
  zone: z.enum(["nav_bar", "content", "tab_bar"]),
  minElements: z.int(),
  maxElements: z.int(),
  maxRowHeight: z.number(),
  chevron: z.enum(["required", "forbidden", "preferred"]).optional(),
  hasNumber: z.boolean().optional(),
  hasLongText: z.boolean().optional(),
  hasDismissButton: z.boolean().optional(),
  minConfidence: z.number().optional(),
  excludesNumbers: z.boolean().optional(),
  textPattern: z.string().optional(),
  clickable: z.boolean(),
  clickTarget: z.enum([
    "first_navigation_element",
    "first_text",
    "first_dismiss_button",
    "centered_element",
    "none",
  ]),
  clickResult: z.enum([
    "pushes_screen",
    "opens_modal",
    "switches_context",
    "mutates_in_place",
    "dismisses",
    "none",
  ]),
  labelRule: z.enum(["tap_target", "first_text", "longest_text"]),
  explorable: z.boolean(),
  role: z.enum(["breadth_navigation", "depth_navigation", "action", "info"]),
  priority: z.enum(["high", "normal", "low"]),
  absorbsSameRow: z.boolean(),
  absorbsBelow: z.number(),
  absorbCondition: z.enum(["any", "info_or_decoration_only", "no_chevron_rows_only"]),
  splitsPerItem: z.boolean(),
  shape: shapeSchema.optional(),
  path: z.string().optional().describe("The file of a user's pattern; absent for ours"),
});

/** One kind of screen, by the element patterns that it shows. */
const recipeSchema = z.object({
  name: z.string(),
  required: z.array(z.string()),
  supporting: z.array(z.string()),
  forbidden: z.array(z.string()),
  hints: z.array(z.string()),
  type: z.string(),
  isEndless: z.boolean().describe("Scrolling it never ends"),
  scrollLimit: z.int().optional(),
});

export const patternsSchema = z.object({
  elements: z.array(elementPatternSchema),
  recipes: z.array(recipeSchema),
  indicators: z.record(z.string(), z.string()).describe("Words of a vision model, and the signs they mean"),
  stripPrefixes: z.array(z.string()),
  excludedLabels: z.array(z.string()),
  separators: z.array(z.string()),
  lockScreen: z.array(z.string()).describe("Phrases that show that the app was left"),
  rejected: z.array(z.string()).describe("The files that were not loaded, each with its line and why"),
});

export type ElementPattern = z.infer<typeof elementPatternSchema>;
export type Shape = z.infer<typeof shapeSchema>;
export type Lead = z.infer<typeof leadSchema>;
export type Align = z.infer<typeof alignSchema>;
export type TextSize = z.infer<typeof textSizeSchema>;
export type Recipe = z.infer<typeof recipeSchema>;
export type Patterns = z.infer<typeof patternsSchema>;
