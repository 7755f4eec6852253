import { z } from "zod";
import { defineQuery } from "./tool.js";

const name = z.string().min(1).describe("From list_skills");

export const skillTools = [
  defineQuery({
    name: "list_skills",
    toolset: "phone",
    changes: false,
    description: "The saved skills, which run_skill plays.",
    schema: z.strictObject({ page: z.int().min(1).optional() }),
    ask: () => ({ about: "skills" }),
  }),
  defineQuery({
    name: "get_skill",
    toolset: "phone",
    changes: false,
    description: "A skill's text, with its variables filled and its secrets withheld.",
    schema: z.strictObject({ name, page: z.int().min(1).optional() }),
    ask: (args) => ({ about: "skill", name: args.name }),
  }),
  defineQuery({
    name: "record_step",
    toolset: "phone",
    changes: true,
    harmless: true,
    description:
      "Note one step that you took while following a skill that run_skill cannot play, for save_compiled.",
    schema: z.strictObject({
      step_index: z.int().min(0).max(9999),
      type: z.string().min(1).describe("A verb, such as tap, type or wait_for"),
      label: z.string().optional().describe("Its value"),
      tap_x: z.number().optional(),
      tap_y: z.number().optional(),
      confidence: z.number().min(0).max(1).optional(),
      match_strategy: z.string().optional(),
      elapsed_ms: z.int().optional(),
      scroll_count: z.int().optional(),
      scroll_direction: z.string().optional(),
    }),
    ask: (step) => ({ about: "note_step", step }),
  }),
  defineQuery({
    name: "save_compiled",
    toolset: "phone",
    changes: true,
    description: "Save the steps from record_step beside a skill, so that it plays with no model.",
    schema: z.strictObject({
      skill_name: name,
      emit: z.boolean().optional().describe("Also write a scenario to .mirroir"),
      output_dir: z.string().min(1).optional(),
    }),
    ask: (args) => ({ about: "save_steps", name: args.skill_name, emit: args.emit, folder: args.output_dir }),
  }),
];
