import type { Echo } from "../model/effect.js";
import { holdsPoint, type Point, type Screen, type ScreenElement } from "../model/screen.js";
import { soundsSecret } from "../model/secret.js";
import { fold } from "../model/text.js";
import { changesBetween, content } from "./changes.js";
import { elementAt } from "./find.js";

/** How far above a field its label may stand. */
const LABEL_REACH = 50;
/** A field that has scrolled shows at least this much of the end of its text. */
const LEAST_TAIL = 12;

/** Marks that OCR drops or invents, and that fields add. */
const faintMarks = /[\s.,:;'"`_-]/u;
/** The sign or the decimal mark of a number, which is no faint mark: without it, it is another number. */
const numberMarks = /[.,](?=\d)|[-−–](?=\d)/g;
const dotRun = /[•●*]{3}/;
/** What every OCR language can read. */
const plainRuns = /[!-~]+/g;

/** What was tapped, for want of knowing which field has the keys. Beside a password's label, it counts as that field. */
export function likelyField(screen: Screen, at: Point): ScreenElement | undefined {
  const labels = ({ box }: ScreenElement) =>
    holdsPoint(
      { x: box.x - LABEL_REACH, y: box.y - box.h, w: screen.size.w, h: box.h * 2 + LABEL_REACH },
      at,
    );
  const hit = elementAt(screen, at);
  const label = content(screen).findLast((element) => element.text !== "" && labels(element));
  const secret = [hit, label].find(
    (element) => element && (soundsSecret(element.text) || dotRun.test(element.text)),
  );
  return secret ? { ...secret, role: "password" } : hit?.text ? hit : label;
}

/** Text in which the letters that OCR takes for one another are the same. */
export function asOcrReads(text: string): string {
  return fold(text)
    .replace(/[o°]/g, "0")
    .replace(/[il|!]/g, "1")
    .replace(/rn/g, "m");
}

/** What two readings by OCR say of a line of text that was typed between them. */
export function echoOf(typed: string, before: Screen, after: Screen): Echo {
  const isPhoneNumber = /^[(+\d][\d ()-]{8,}$/.test(typed);
  const marked = (text: string) =>
    isPhoneNumber ? text : text.replace(numberMarks, (mark) => (/[.,]/.test(mark) ? "·" : "¬"));
  const wanted = new Set([...asOcrReads(marked(typed))]);
  const gist = (text: string) =>
    [...asOcrReads(marked(text))]
      .filter((character) => !faintMarks.test(character))
      .filter((character) => /[\p{L}\p{N}]/u.test(character) || wanted.has(character))
      .join("");
  const whole = (screen: Screen) => gist(textsOf(screen).join(""));
  const [earlier, later] = [whole(before), whole(after)];
  const fresh = changesBetween(before, after).appeared.map(({ text }) => gist(text));
  const arrived = (part: string) =>
    later.split(part).length > earlier.split(part).length || fresh.join("").includes(part);
  const text = gist(typed);
  const isTail = (shown: string) => shown.length >= LEAST_TAIL && text.endsWith(shown.slice(-LEAST_TAIL));
  if (text !== "" && arrived(text)) return "shown";
  const hasNewDots = changesBetween(before, after).appeared.some((element) => dotRun.test(element.text));
  if (hasNewDots || dotsOn(after) > dotsOn(before)) return "dots";
  if (fresh.some((shown) => shown.length < text.length && isTail(shown))) return "partly";
  const runs = (fold(typed).match(plainRuns) ?? []).map(gist).filter(Boolean);
  if (runs.join("") === text && text !== "") return "missing";
  if (runs.length === 0) return "unreadable";
  return runs.every(arrived) ? "partly" : "missing";
}

function textsOf(screen: Screen): string[] {
  return content(screen).map(({ text }) => text);
}

function dotsOn(screen: Screen): number {
  return textsOf(screen).join(" ").match(/[•●*]/g)?.length ?? 0;
}

export function asksForSecret(screen: Screen): boolean {
  return textsOf(screen).some(soundsSecret);
}
