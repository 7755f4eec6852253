// A caller in plain JavaScript has no compiler, and a wrong value could damage a journal or open the tools.
import { z } from "zod";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import type { Action } from "./target.js";

const method = z.custom((value) => typeof value === "function", "expected a function");
const text = z.string().optional();
const seq = z.int().min(0).optional();
const where = z.object({ cwd: text, env: z.object({}).optional() });
const range = where.extend({ task: text, from: seq, to: seq });

const actionKinds = [
  ...(["tap", "double_tap", "long_press", "type", "key", "swipe", "drag", "scroll"] as const),
  ...(["launch", "reset", "open", "back", "home"] as const),
] satisfies Action["kind"][];

const target = z.object({
  size: z.object({ w: z.number().positive(), h: z.number().positive() }),
  actions: z.array(z.enum(actionKinds)),
  device: text,
  observe: method,
  act: method,
  capture: method.optional(),
  close: method.optional(),
});

const shapes = {
  startRun: where.extend({
    target: text,
    targets: z.record(z.string(), target).optional(),
    tools: text,
    yolo: z.boolean().optional(),
    onEvent: method.optional(),
    log: method.optional(),
  }),
  close: z.enum(["done", "failed"]).optional(),
  run: z.string(),
  listRuns: where,
  readRun: range.extend({ grep: text, failed: z.boolean().optional() }),
  readEvents: where.extend({ visit: method }),
  replayRun: where.extend({ until: seq }),
  diffRuns: range,
  exportRun: range.extend({ output: z.string(), params: z.record(z.string(), z.string()).optional() }),
};

/** Throws `InputError`, naming the function or argument and the option. */
export function check(name: keyof typeof shapes, value: unknown): void {
  const { error } = shapes[name].safeParse(value);
  if (error) throw new InputError(`${name}: ${firstIssue(error)}.`);
}
