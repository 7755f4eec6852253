import { z } from "zod";
import { InputError } from "../model/errors.js";
import { networkModeSchema, type StepOf } from "../model/step.js";
import { parseChord } from "../skills/keys.js";
import { defineAction, name } from "./define-action.js";
import { nothingToSeal, targetArgument } from "./tool.js";

const ACTION_FORMS = "tap:Label, launch:App or press_key:return";

function bare(tool: string, type: "shake" | "spotlight" | "app_switcher", description: string) {
  const step = () => ({ type });
  return defineAction({
    name: tool,
    description,
    harmless: true,
    ...nothingToSeal(z.strictObject(targetArgument)),
    step,
  });
}

function measured(written: string): StepOf<"measure">["action"] {
  const [, verb, value = ""] = /^\s*(\w+)\s*:\s*(\S.*?)\s*$/s.exec(written) ?? [];
  const chord = parseChord(value);
  if (verb === "tap") return { type: "tap", aim: { text: value } };
  if (verb === "launch") return { type: "launch", name: value };
  if (verb === "press_key" && chord) return { type: "press_key", ...chord };
  throw new InputError(`measure: action must be ${ACTION_FORMS}.`);
}

export const phoneTools = [
  bare("shake", "shake", "Shake the phone."),
  bare("spotlight", "spotlight", "Open the phone's search. To open an app, use launch_app."),
  bare("press_app_switcher", "app_switcher", "Show the phone's running apps."),
  defineAction({
    name: "set_network",
    description:
      "Set a radio in the phone's Settings, if it is not set so. Turning Wi-Fi off ends mirroring.",
    ...nothingToSeal(z.strictObject({ mode: networkModeSchema, ...targetArgument })),
    step: ({ mode }) => ({ type: "set_network", mode }),
  }),
  defineAction({
    name: "measure",
    description: "Time an action until a label shows.",
    ...nothingToSeal(
      z.strictObject({
        action: name.describe(ACTION_FORMS),
        until: name,
        max_seconds: z.number().gt(0).max(3600).optional().describe("Longer than this is an error"),
        name: name.optional(),
        ...targetArgument,
      }),
    ),
    step: (args) => ({
      type: "measure",
      name: args.name ?? "measure",
      action: measured(args.action),
      label: args.until,
      maxSeconds: args.max_seconds,
    }),
  }),
];
