import type { Echo } from "../model/effect.js";
import type { Fault } from "../model/job.js";
import { hasState, MAX_VALUE_LENGTH, type Screen, type ScreenElement } from "../model/screen.js";
import { holdsSecret } from "../model/secret.js";
import type { Step } from "../model/step.js";
import { fold, quote } from "../model/text.js";
import { looksTheSame } from "../screen/changes.js";
import { echoOf } from "../screen/echo.js";
import { promptsForSecret } from "../screen/fields.js";
import { focusedField } from "../screen/find.js";
import { placeText } from "../screen/lines.js";
import { absence } from "./resolve-tap.js";
import { isReached } from "./resolve.js";

export interface Attempt {
  step: Step;
  actions: number;
  element?: ScreenElement;
  typed?: string;
  echo?: Echo;
}

export interface Verdict {
  fault?: Fault;
  note?: string;
}

/** What the screen after an action says of it. */
export function verify(attempt: Attempt, before: Screen | undefined, after: Screen): Verdict {
  const { step } = attempt;
  // A page may do as it likes with what it is given, and its scenario's checks say whether that is right.
  if (step.type === "type" && step.seek?.selector) return { note: readBack(attempt, after)?.message };
  if (step.type === "type" && before && (before.window ? before : after).source === "ocr") {
    // An errand's own text is no secret, and has no handle to disclose.
    const typed = typeof step.text === "string" ? step.text : (attempt.typed ?? "");
    // A target that types by pixels has looked by itself, and saw secrets unmasked.
    const isUnseen = /[\n\t]/.test(typed) || holdsSecret(typed);
    return readEcho(attempt.echo ?? (isUnseen ? "shown" : echoOf(typed, before, after)));
  }
  if (step.type === "type" && before?.window && !attempt.element)
    return { note: "No field had the keyboard, so the keys went to the window, and cannot be read back." };
  if (step.type === "type" && before?.window && attempt.element && promptsForSecret(attempt.element))
    return readEcho("hidden");
  return { fault: faultAfter(attempt, before, after) };
}

function faultAfter(attempt: Attempt, before: Screen | undefined, after: Screen): Fault | undefined {
  const { step } = attempt;
  const unchanged = () => before !== undefined && looksTheSame(before, after);
  switch (step.type) {
    case "type":
      return readBack(attempt, after);
    case "back":
      return unchanged() ? NOWHERE_BACK : undefined;
    case "launch":
      if (after.app !== undefined || after.url !== undefined) return undefined;
      return unverified(`${quote(step.name)} did not open: the screen is ${placeText(after)}.`);
    case "scroll_to": {
      if (!unchanged() || isReached(after, step.label)) return undefined;
      const blocked = after.dialog === undefined ? "" : `The dialog ${quote(after.dialog)} is in front. `;
      const message = `'${step.label}' not found — scroll exhausted after ${attempt.actions} scroll(s). ${blocked}${absence(after, step.label)}`;
      return { code: "missing", message };
    }
    default:
      return undefined;
  }
}

function readBack({ element, typed = "" }: Attempt, after: Screen): Fault | undefined {
  const field = focusedField(after);
  // Tab, and fields that pass the focus on, take the text out of reach. The reply shows what happened.
  if (!field || !element || field.text !== element.text || typed.includes("\t")) return undefined;
  const [earlier, value] = [element.value ?? "", field.value ?? ""];
  const lines = typed.split(/[\r\n]+/).filter(Boolean);
  // Return may have handed the text in, and left the field as it pleases.
  const isHandedIn =
    /[\r\n]$/.test(typed) && !(value && `${earlier}${typed}`.startsWith(value) && value !== earlier);
  if (isHandedIn || lines.length === 0) return undefined;
  if (field.role === "password")
    return hasState(field, "filled")
      ? undefined
      : unverified(`The text did not arrive: ${quote(field.text)} is empty.`);
  if (field.box.x !== element.box.x && typed.length > value.length) return undefined;
  const end = (lines.at(-1) ?? "").slice(-MAX_VALUE_LENGTH / 2);
  const isNew = value !== earlier || value === typed || value.length >= MAX_VALUE_LENGTH || end.trim() === "";
  if (isNew && holdsText(value, end)) return undefined;
  return unverified(`The text did not arrive whole: ${quote(field.text)} holds ${quote(value)}.`);
}

/** A field may space, punctuate or capitalise what it is given, but may lose only the layout of a long number. */
function holdsText(value: string, typed: string): boolean {
  const isNumber = /^[(\d][\d ()-]{6,}$/.test(typed);
  const wanted = [...plainSigns(typed).replace(isNumber ? /\D/g : /\s/g, "")];
  const kept = new Set(wanted);
  const isMark = (character: string) => !/[\p{L}\p{N}\p{So}]/u.test(character);
  const held = [...plainSigns(value)].filter((character) => !isMark(character) || kept.has(character));
  return (
    held.some((_, start) => {
      let found = 0;
      for (const character of held.slice(start)) {
        if (found === wanted.length) break;
        if (character === wanted[found]) found += 1;
        else if (found === 0 || !isMark(character)) return false;
      }
      return found === wanted.length;
    }) || wanted.length === 0
  );
}

/** A calculator sets an operator in its printed form. */
function plainSigns(text: string): string {
  return fold(text).replaceAll("×", "*").replaceAll("÷", "/").replaceAll("−", "-");
}

function readEcho(echo: Echo): Verdict {
  switch (echo) {
    case "missing": {
      const message =
        "The keys were sent, but the screen does not show the text as typed. No field may have had the keyboard; the keyboardLayout setting, autocorrect or a stale paste may have changed it; or OCR misread it. Look before typing again.";
      return { fault: unverified(message) };
    }
    case "partly":
      return { note: "OCR could read back only part of it." };
    case "hidden":
      return { note: "The screen shows nothing of it, so its arrival is not confirmed." };
    case "unreadable":
      return { note: "OCR could not read it back. Check it with a screenshot." };
    default:
      return {};
  }
}

export const NOWHERE_BACK = unverified(
  "Pressed back, but nothing changed: there may be nowhere to go back to.",
);

export function unverified(message: string): Fault {
  return { code: "unverified", message };
}
