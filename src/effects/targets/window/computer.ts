import { Refusal } from "../../../model/errors.js";
import type { Desktop } from "../../../native/port.js";
import type { InputTiming } from "../target.js";
import type { Dialect } from "./dialect.js";
import { strike, strokeOf } from "./keys.js";
import { wait } from "./pointer.js";
import { usLayout } from "./us-layout.js";

const layout = async (desktop: Desktop) => (await desktop.keyboardLayout()) ?? usLayout;

/** A window of the computer's own, or its whole desktop. */
export function computer(timing: InputTiming): Dialect {
  return {
    phone: false,
    cursor: "preserving",
    scrollGain: 1,
    commands: ["back"],
    layout,
    modifier: (modifier, { system }) => (modifier === "command" && system !== "macos" ? "control" : modifier),
    type: (text, { post }) => post([{ type: "text", text }, ...wait(timing.keystroke)]),
    async command({ kind }, { desktop, post }) {
      const keys = await layout(desktop);
      const back =
        desktop.system === "macos" ? strokeOf("[", ["command"], keys) : strokeOf("left", ["option"], keys);
      if (kind !== "back" || !back) {
        throw new Refusal(
          "A window has no home screen, apps, addresses or radios of its own. Use taps and keys in it.",
        );
      }
      await post(strike(back));
      return {};
    },
  };
}
