import { resolve } from "node:path";
import { z } from "zod";
import { liesUnder } from "../effects/reach.js";
import { InputError } from "../model/errors.js";
import type { Job } from "../model/job.js";
import type { Arguments } from "../tools/tool.js";
import { emitTreeOf } from "./plan/emit/place.js";
import type { Setup } from "./setup.js";

/** Turns a call away, by `InputError`, for what is known before it joins the queue. */
export function checkAhead({ source }: Job, args: Arguments, setup: Setup): void {
  const { policy } = setup;
  if (typeof args.output_dir === "string") writablePlace(setup, args.output_dir);
  if (args.emit === true) emitTreeOf(z.string().optional().parse(args.output_dir), setup);
  if (typeof args.save === "string") writablePlace(setup, args.save, "a file");
  // The gateway checks each action too, but a batch should not stop half-way for what is known now.
  for (const { type } of "steps" in source ? source.steps : []) {
    const refusal = policy.refusalOfStep(type);
    if (refusal) throw new InputError(refusal);
  }
  for (const { under } of "operations" in source ? source.operations : []) {
    const refusal = under && policy.refusalOfTool(under);
    if (refusal) throw new InputError(refusal);
  }
}

/** The whole path, if a tool may write there. */
export function writablePlace(
  { skills: { cwd, reach } }: Setup,
  path: string,
  what = "an output_dir",
): string {
  if (!reach || liesUnder(resolve(cwd, path), reach)) return resolve(cwd, path);
  throw new InputError(`A tool writes only under ${reach.join(", ")}. Choose ${what} there.`);
}
