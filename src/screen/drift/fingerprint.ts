import type { Fingerprint } from "../../model/drift.js";
import { middleOf, type Screen } from "../../model/screen.js";
import { content } from "../changes.js";

const STATUS_BAR = 80;
const LONGEST = 50;
const days = "mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun";
const months =
  "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?";
const passing = new RegExp(
  `^(\\d{1,2}:\\d\\d(:\\d\\d)?( ?[ap]m)?|\\d{1,3}|(${days})(day)?|(${months})( \\d{1,2})?)$`,
  "i",
);

/** What stays of a screen from day to day, by mirroir's rules, so that the screens that it recorded compare. */
export function fingerprintOf(screen: Screen): Fingerprint {
  const shown = content(screen).filter(
    ({ box }) => screen.window !== undefined || middleOf(box).y >= STATUS_BAR,
  );
  const texts = shown
    .map(({ text }) => text.trim())
    .filter((text) => text.length <= LONGEST && !passing.test(text))
    .map((text) => text.replace(/ ?\d{1,2}:\d\d$/, ""))
    .filter(Boolean);
  return {
    iconCount: shown.filter(({ role, text }) => role === "icon" && text === "").length,
    structuralTexts: [...new Set(texts)].sort(),
  };
}

/** A screen's words, as a capture keeps them. */
export function wordsOn(screen: Screen): string {
  return content(screen)
    .flatMap(({ text, value }) => [text, value])
    .filter(Boolean)
    .join(" ");
}
