import { z } from "zod";
import { actionReply } from "./replies.js";
import { exportFormats, defineJob, defineQuery, nothingToSeal, oneStep } from "./tool.js";

const run = z.string().min(1).describe('A run id, "current" or "last"');
const paging = { page: z.int().min(1).optional() };
const range = {
  task: z.string().optional().describe("A task's number or label"),
  from: z.int().min(0).optional().describe("First seq"),
  to: z.int().min(0).optional().describe("Last seq"),
};
const readOnly = { toolset: "journal", changes: false } as const;

export const journalTools = [
  defineQuery({
    ...readOnly,
    name: "journal_list",
    description: "List runs, newest first.",
    schema: z.strictObject(paging),
    ask: () => ({ about: "runs" }),
  }),
  defineQuery({
    ...readOnly,
    name: "journal_show",
    description: "A run's tasks and steps.",
    schema: z.strictObject({
      run: run.default("current"),
      ...range,
      grep: z.string().optional().describe("Only steps that mention this"),
      failed: z.boolean().optional(),
      ...paging,
    }),
    ask: ({ run, task, from, to, grep, failed }) => ({
      about: "show",
      run,
      range: { task, from, to },
      grep,
      failed,
    }),
  }),
  defineQuery({
    ...readOnly,
    name: "journal_replay",
    description: "Run the machines again on a journal, with no device, and report the first divergence.",
    schema: z.strictObject({
      run: run.default("current"),
      until: z.int().min(1).optional().describe("Last seq"),
    }),
    ask: (args) => ({ about: "replay", ...args }),
  }),
  defineQuery({
    ...readOnly,
    name: "journal_diff",
    description: "Align two runs step by step and say where they first differ.",
    schema: z.strictObject({ a: run, b: run, ...range, ...paging }),
    ask: ({ a, b, task, from, to }) => ({ about: "diff", a, b, range: { task, from, to } }),
  }),
  defineJob({
    ...readOnly,
    name: "journal_mark",
    description:
      "Start a named task in the current run, so that it can be shown, compared or exported alone.",
    ...nothingToSeal(z.strictObject({ label: z.string().min(1).max(200) })),
    plan: ({ label }) => oneStep({ type: "mark", label }, undefined),
    reply: actionReply,
  }),
  defineQuery({
    name: "journal_export",
    toolset: "journal",
    changes: true,
    description:
      "Write a run, or a task of it, as a SKILL.md with its compiled file, for run_skill and `reprise test`.",
    schema: z.strictObject({
      run: run.default("current"),
      output: z.string().min(1).describe("The path of the .md or .spec.ts file"),
      format: z
        .enum(exportFormats)
        .optional()
        .describe("playwright: a web run as a spec for Playwright Test"),
      params: z.record(z.string(), z.string()).optional().describe("NAME: value; the value becomes ${NAME}"),
      ...range,
    }),
    ask: ({ run, output, format, params = {}, task, from, to }) => ({
      about: "export",
      run,
      output,
      format,
      params,
      range: { task, from, to },
    }),
  }),
];
