import type { Interruption } from "../../model/map.js";
import { isControl, type Screen, type ScreenElement } from "../../model/screen.js";
import type { Obstacle } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { content } from "../changes.js";
import { dismissal } from "../obstacles.js";
import { mentionsDestruction } from "../risk.js";
import { isWindowButton } from "../windows.js";
import { isNegative } from "../words.js";
import { bare, warns } from "./caution.js";
import { among, gist, isTelling, lookOf } from "./look.js";
import { acknowledging, declining } from "./wary-words.js";

const permission =
  /would like to|wants to (use|access|send)|^allow .*\?|to track your|souhaite (acceder|vous envoyer)|^autoriser .*\?|mochte .* (zugreifen|senden)|quiere (acceder|enviarte)|想访问|想给/;
const LONGEST_ANSWER = 32;
const MOST_ALERT_TEXTS = 9;
const MOST_POP_UP_CONTROLS = 5;
/** The part of the window in which a sheet has its close control. */
const HEADER = 0.18;

/** Pixels do not say which texts are buttons, but those are short, and no sentence. */
function answersOn(screen: Screen): ScreenElement[] {
  return content(screen).filter((element) =>
    screen.source === "ocr"
      ? element.role !== "heading" &&
        element.text !== "" &&
        element.text.length <= LONGEST_ANSWER &&
        !/[.?!]$/.test(element.text)
      : isControl(element) && !isWindowButton(element, screen),
  );
}

function firstOf(labels: string[], answers: ScreenElement[]): ScreenElement | undefined {
  return labels.flatMap((label) => answers.filter(({ text }) => bare(text) === label))[0];
}

export function isDeclining(label: string): boolean {
  return declining.includes(bare(label)) || acknowledging.includes(bare(label));
}

/** The button that closes the dialog in front and agrees to nothing. */
export function decliningButton(screen: Screen): ScreenElement | undefined {
  const answers = answersOn(screen).filter(({ text }) => !mentionsDestruction(text));
  const refusal =
    firstOf(declining, answers) ??
    answers.find(
      ({ text, role }) =>
        role === "button" &&
        /^(don't|not|no|never) /.test(bare(text)) &&
        isNegative(text) &&
        !/save/i.test(text),
    );
  if (refusal) return refusal;
  // Under a question or a warning, or beside another answer, OK is a yes.
  const ok = firstOf(acknowledging, answers);
  const isChoice = answersOn(screen).some(
    (other) =>
      ok &&
      other !== ok &&
      (screen.source === "ocr" ? other.box.y > ok.box.y - ok.box.h : other.role === "button"),
  );
  const asks = content(screen).some(({ text }) => /[?？]/.test(text));
  return isChoice || asks || warns(screen) ? undefined : ok;
}

/** The control in a sheet's header that closes it. */
export function closingControl(screen: Screen): ScreenElement | undefined {
  const inHeader = answersOn(screen).filter(({ box }) => box.y < screen.size.h * HEADER);
  return firstOf([...declining.filter((label) => !/^(no|non|skip|later)$/.test(label)), "done"], inHeader);
}

function asksPermission(screen: Screen): boolean {
  const { texts, frame } = lookOf(screen);
  // OCR may miss the panel of a system alert, but not that so little is left to read.
  const mayBeAlert =
    frame.dialog !== undefined || (screen.source === "ocr" && texts.length <= MOST_ALERT_TEXTS);
  return mayBeAlert && [frame.dialog ?? texts.join(" ")].some((text) => permission.test(text));
}

/** The title of a dialog, or the first words of a page's own pop-up that offers a way to decline. */
function titleInFront(screen: Screen): string | undefined {
  if (screen.dialog !== undefined || screen.url === undefined) return screen.dialog;
  const controls = content(screen).filter(isControl);
  const isPopUp =
    controls.length <= MOST_POP_UP_CONTROLS &&
    screen.covered?.some(isControl) &&
    firstOf(declining, controls);
  return isPopUp ? (content(screen).find((element) => !isControl(element)) ?? controls[0])?.text : undefined;
}

/** Whether the dialog lies over the very screen that was tapped. */
function liesOver(screen: Screen, before: Screen): boolean {
  if (before.dialog !== undefined) return true;
  // OCR may fail to read a title that is dimmed.
  if (
    screen.title !== before.title &&
    (screen.source !== "ocr" ||
      (screen.title && before.title && !among([gist(before.title)], screen)(gist(screen.title))))
  )
    return false;
  const under = (screen.covered ?? []).filter(({ text }) => isTelling(text, screen));
  const wasShown = among(lookOf(before).texts.map(gist), screen);
  return (
    under.filter(({ text }) => wasShown(gist(text))).length >=
    under.length * (screen.source === "ocr" ? 0.6 : 0.9)
  );
}

/** Whether something is in the way that no tap asked for. `tapped` is the screen whose control was just tapped. */
export function isInterrupted(screen: Screen, rules: Obstacle[], tapped: Screen | undefined): boolean {
  if (dismissal(screen, rules) || asksPermission(screen)) return true;
  return titleInFront(screen) !== undefined && !(tapped && liesOver(screen, tapped));
}

/** Why a dialog stays, with the rule that would dismiss it. */
export function blockedBy(screen: Screen): string {
  const title = quote(titleInFront(screen) ?? content(screen)[0]?.text ?? "");
  const labels = answersOn(screen)
    .map(({ text }) => quote(text, 40))
    .slice(-4)
    .join(", ");
  return `The dialog ${title} is in the way, and none of its buttons (${labels}) is known to be safe. Name one under ## Obstacles in the app's APP.md: - ${title} → tap "…"`;
}

/** What dismisses an interruption: the button of its rule, else one that declines. It never guesses at a third. */
export function dismissingButton(screen: Screen, rules: Obstacle[]): ScreenElement | undefined {
  return dismissal(screen, rules) ?? decliningButton(screen) ?? namedByRule(screen, rules);
}

/** A rule whose trigger fits only the dialog's body may still name a button that agrees to nothing. */
function namedByRule(screen: Screen, rules: Obstacle[]): ScreenElement | undefined {
  const body = content(screen).map(({ text }) => text);
  const wary = rules.filter(
    ({ label }) => !/^(allow|accept|agree|yes|install|enable|turn on)\b/.test(bare(label)),
  );
  return dismissal({ ...screen, dialog: body.join(" ") }, wary);
}

export function interruptionOf(
  screen: Screen,
  button: ScreenElement,
  afterMoves: number,
): Interruption | undefined {
  const title = titleInFront(screen);
  if (title === undefined) return undefined;
  const answers = answersOn(screen).filter(
    ({ box }) => screen.source !== "ocr" || box.y >= button.box.y - button.box.h * 4,
  );
  const texts = content(screen).filter(
    (element) => !answers.includes(element) && !title.includes(element.text),
  );
  const words = (elements: ScreenElement[]) => elements.map(({ text }) => text);
  return { title, texts: words(texts), buttons: words(answers), label: button.text, afterMoves };
}
