import { assign } from "xstate";
import type { Fault } from "../../model/job.js";
import { hasState } from "../../model/screen.js";
import { quote } from "../../model/text.js";
import { airplaneMode, backArrow, labelled, radioOf } from "../../screen/ios.js";
import { tapOn } from "../plain-steps.js";
import { across } from "../resolve-gesture.js";
import { unverified } from "../verify.js";
import {
  changedNothing,
  END,
  errand,
  failing,
  playing,
  screenNow,
  stepOf,
  type Asked,
  type Errand,
} from "./setup.js";

const MOST_MOVES = 12;

const radio = (context: Errand) => radioOf(stepOf(context, "set_network").mode);
const isWantedOn = (context: Errand) => stepOf(context, "set_network").mode.endsWith("_on");
const toggle = (context: Errand) =>
  labelled(screenNow(context), radio(context).toggle).find(({ role }) => role === "switch");
const row = (context: Errand) =>
  labelled(screenNow(context), airplaneMode).length > 0
    ? labelled(screenNow(context), radio(context).row)[0]
    : undefined;

function switchIs(context: Errand, on: boolean): boolean {
  const element = toggle(context);
  return element !== undefined && hasState(element, on ? "checked" : "unchecked");
}

export const radioGuards = {
  switchIsAsWanted: ({ context }: Asked) => switchIs(context, isWantedOn(context)),
  switchIsOtherWay: ({ context }: Asked) => switchIs(context, !isWantedOn(context)),
  isStuck: ({ context: { tries, last } }: Asked) =>
    tries > MOST_MOVES || (last.step.type !== "launch" && changedNothing(last)),
  seesRadioRow: ({ context }: Asked) => row(context) !== undefined,
};

/** Finds the switch from wherever Settings was left, reads it, and taps it only if it is the wrong way. */
export const switchingRadio = errand.extend({ guards: radioGuards }).createStateConfig({
  initial: "finding",
  states: {
    finding: {
      entry: "countTry",
      always: [
        {
          guard: "switchIsAsWanted",
          target: "leaving",
          actions: assign({ note: ({ context }) => `It was ${isWantedOn(context) ? "on" : "off"} already.` }),
        },
        { guard: "switchIsOtherWay", target: "flipping" },
        { guard: "isStuck", ...failing(notFound) },
        { guard: "seesRadioRow", target: "entering" },
        { guard: "seesBackArrow", target: "climbing" },
        { target: "scrollingUp" },
      ],
    },
    entering: playing((context) => tapOn(row(context)), "finding"),
    climbing: playing((context) => tapOn(backArrow(screenNow(context))), "finding"),
    scrollingUp: playing(
      (context) => ({ type: "swipe", path: across(screenNow(context).size, "down", 0.6) }),
      "finding",
    ),
    flipping: playing((context) => tapOn(toggle(context)), "flipped"),
    flipped: {
      always: [
        { guard: "switchIsAsWanted", target: "leaving" },
        failing(() =>
          unverified("The switch was tapped, but does not show the new state. A dialog may ask first."),
        ),
      ],
    },
    leaving: playing(() => ({ type: "home" }), END),
  },
});

function notFound(context: Errand): Fault {
  const [name = ""] = radio(context).toggle;
  const message = `No ${quote(name)} switch could be read in Settings, so nothing was switched.`;
  return { code: "missing", message };
}
