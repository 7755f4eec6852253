import { z } from "zod";
import { defineJob, nothingToSeal } from "./tool.js";

/** What `reprise run` calls. No client is offered it, since a scenario starts commands. */
export const runScenario = defineJob({
  name: "run_scenario",
  toolset: "phone",
  changes: false,
  description: "Play a scenario.",
  ...nothingToSeal(
    z.strictObject({
      name: z.string(),
      path: z.string(),
      confirm_destructive: z.boolean(),
      accept: z.boolean(),
    }),
  ),
  plan: ({ path, confirm_destructive, accept }) => ({
    source: { scenario: { path, gated: !confirm_destructive, accepting: accept } },
  }),
  reply: ({ ok, fault }) => ({ text: fault?.message ?? "", isError: !ok }),
});
