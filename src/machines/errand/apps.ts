import type { Fault } from "../../model/job.js";
import { touchPoint } from "../../model/screen.js";
import type { Step } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { changesBetween } from "../../screen/changes.js";
import { focusedField } from "../../screen/find.js";
import { backArrow, cardName, showsSearchResults, topHitNamed } from "../../screen/ios.js";
import { key, LOOK, tapOn } from "../plain-steps.js";
import { absence } from "../resolve-tap.js";
import { NOWHERE_BACK, unverified } from "../verify.js";
import {
  DONE,
  END,
  errand,
  failing,
  playing,
  purposeOf,
  screenNow,
  stepOf,
  type Asked,
  type Errand,
} from "./setup.js";

/** A card that is let go above this line is not dismissed, and a quicker drag is not taken for one. */
const CARD_RELEASE_Y = 80;
const CARD_DRAG_MS = 400;
const CARD_GRIP = 0.55;
const MOST_LOOKS = 3;

/** The app that an errand starts in. */
export function appOf(context: Errand): string {
  const purpose = purposeOf(context);
  if (purpose.type === "launch" || purpose.type === "reset_app") return purpose.name;
  return purpose.type === "open_url" ? "Safari" : context.tuning.settingsApp;
}

const hit = (context: Errand) => topHitNamed(screenNow(context), appOf(context));
const card = (context: Errand) => cardName(screenNow(context), appOf(context));

export const appGuards = {
  topHitIsApp: ({ context }: Asked) => hit(context) !== undefined,
  mayLookAgain: ({ context }: Asked) => context.tries < MOST_LOOKS,
  stillShowsSearch: ({ context }: Asked) => showsSearchResults(screenNow(context)),
  seesCard: ({ context }: Asked) => card(context) !== undefined,
  cardStayed: ({ context }: Asked) => hasCardStayed(context),
  fieldMayHaveKeys: ({ context }: Asked) =>
    screenNow(context).source === "ocr" || !!focusedField(screenNow(context)),
  fieldHoldsText: ({ context }: Asked) => !!focusedField(screenNow(context))?.value,
};

const apps = errand.extend({ guards: appGuards });

/** Opens an app by Spotlight. It starts from the home screen, where stray keys can do no harm. */
export const searching = apps.createStateConfig({
  initial: "goingHome",
  states: {
    goingHome: playing(() => ({ type: "home" }), "summoning"),
    summoning: playing(() => ({ type: "spotlight" }), "summoned"),
    summoned: {
      always: [
        {
          guard: "changedNothing",
          ...failing(() => unverified("Spotlight did not open, so nothing was typed.")),
        },
        { target: "selecting" },
      ],
    },
    // Spotlight keeps its last query.
    selecting: playing(() => key("a", "command"), "clearing"),
    clearing: playing(() => key("delete"), "typing"),
    typing: playing((context) => ({ type: "type", text: appOf(context) }), "choosing"),
    choosing: {
      always: [
        { guard: "topHitIsApp", target: "opening" },
        { guard: "mayLookAgain", target: "awaitingHits", actions: "countTry" },
        failing(notOffered),
      ],
    },
    awaitingHits: playing(() => LOOK, "choosing"),
    opening: playing((context) => tapOn(hit(context)), "opened"),
    opened: {
      always: [
        { guard: "changedNothing", ...failing(stillSearching) },
        { guard: "stillShowsSearch", ...failing(stillSearching) },
        { target: "#errand.launched" },
      ],
    },
  },
});

function notOffered(context: Errand): Fault {
  const name = appOf(context);
  const message = `Spotlight's top hit is not ${quote(name)}, so nothing was opened. Give the app's whole name, as the phone shows it. ${absence(screenNow(context), name)}`;
  return { code: "missing", message };
}

function stillSearching(context: Errand): Fault {
  return unverified(`${quote(appOf(context))} did not open: Spotlight is still showing.`);
}

/** Dismisses the card that bears the app's name, which launching it has brought to the front. */
export const quitting = apps.createStateConfig({
  initial: "switching",
  states: {
    switching: playing(() => ({ type: "app_switcher" }), "findingCard"),
    findingCard: {
      always: [
        { guard: "changedNothing", ...failing(() => unverified("The App Switcher did not open.")) },
        { guard: "seesCard", target: "dismissing" },
        failing((context) => ({
          code: "missing",
          message: `No card in the App Switcher is named ${quote(appOf(context))}, so none was dismissed.`,
        })),
      ],
    },
    dismissing: playing(dismissal, "dismissed"),
    dismissed: {
      always: [
        {
          guard: "cardStayed",
          ...failing((context) => unverified(`The card of ${quote(appOf(context))} is still there.`)),
        },
        { target: "leaving" },
      ],
    },
    leaving: playing(() => ({ type: "home" }), END),
  },
});

function dismissal(context: Errand): Step {
  const name = card(context);
  if (!name) throw new Error("An errand came to dismiss a card that it had not found.");
  const { x } = touchPoint(name);
  const from = { at: { x, y: Math.round(screenNow(context).size.h * CARD_GRIP) } };
  return { type: "drag", from, to: { at: { x, y: CARD_RELEASE_Y } }, durationMs: CARD_DRAG_MS };
}

/** With the last card gone the home screen shows, and may have the name in that very place, but among other texts. */
function hasCardStayed(context: Errand): boolean {
  const [before, after] = [context.last.before?.screen, screenNow(context)];
  if (!before || !card(context)) return false;
  const { appeared, gone, kept } = changesBetween(before, after);
  return kept.length >= Math.max(appeared.length, gone.length);
}

/** Typing reads the address back, so Return is pressed only on the right one. */
export const browsing = apps.createStateConfig({
  initial: "focusing",
  states: {
    focusing: playing(() => key("l", "command"), "typing"),
    typing: playing((context) => ({ type: "type", text: stepOf(context, "open_url").url }), "going"),
    going: playing(() => key("return"), "gone"),
    gone: {
      always: [
        { guard: "changedNothing", ...failing(() => unverified("Safari did not open the address.")) },
        { target: DONE },
      ],
    },
  },
});

export const goingBack = apps.createStateConfig({
  initial: "findingArrow",
  states: {
    findingArrow: {
      always: [
        { guard: "seesBackArrow", target: "tapping" },
        failing(() => ({
          code: "missing",
          message:
            "No back arrow is at the top left, so nothing was tapped. Tap Cancel, Close or Done, or press_home.",
        })),
      ],
    },
    tapping: playing((context) => tapOn(backArrow(screenNow(context))), "tapped"),
    tapped: { always: [{ guard: "changedNothing", ...failing(() => NOWHERE_BACK) }, { target: DONE }] },
  },
});

export const clearing = apps.createStateConfig({
  initial: "checking",
  states: {
    checking: {
      always: [
        {
          guard: "fieldMayHaveKeys",
          target: "selecting",
        },
        failing(() => ({
          code: "no_focus",
          message: "No field has the keyboard, so nothing was cleared. Tap a field first.",
        })),
      ],
    },
    selecting: playing(() => key("a", "command"), "deleting"),
    deleting: playing(() => key("delete"), "deleted"),
    deleted: {
      always: [
        {
          guard: "fieldHoldsText",
          ...failing(() => unverified("The field still holds text.")),
        },
        { target: END },
      ],
    },
  },
});
