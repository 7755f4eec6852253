import type { View } from "../model/job.js";
import type { Screen } from "../model/screen.js";
import { firstFew, plural, quote } from "../model/text.js";
import { elementLines, placeText } from "../screen/lines.js";
import { commonShift, type Shift } from "../screen/shift.js";

/** Leaves room under 20 KB for the rest of a reply, and for JSON's escapes. */
const LINES_BUDGET = 12_000;
const MOST_GONE_NAMED = 8;
export const BLANK =
  "(SCREEN BLANK — its picture is all one colour. It may be locked, asleep, loading or protected.)";

/** The first lines that fit in `budget` bytes. */
export function fitting(lines: string[], budget = LINES_BUDGET): string[] {
  const encoder = new TextEncoder();
  let used = 0;
  const end = lines.findIndex((line) => (used += encoder.encode(JSON.stringify(line)).length) > budget);
  return end < 0 ? lines : lines.slice(0, Math.max(end, 1));
}

export function notes({ dialog, covered, more, busy, blank }: Screen): string[] {
  const covers = [...new Set(covered?.map(({ by }) => by))].slice(0, 3).join(", ");
  return [
    ...(dialog === undefined ? [] : [`The dialog ${quote(dialog, 80)} is in front.`]),
    ...(covered?.length && dialog === undefined
      ? [`${plural(covered.length, "element")} covered by ${covers}.`]
      : []),
    ...(more?.length ? [`More lies ${more.join(" and ")}, not listed: use scroll_to or swipe.`] : []),
    ...(blank ? [BLANK] : []),
    ...(busy ? [`The screen had not settled: ${busy}.`] : []),
  ];
}

/**
 * What a client that was told `known` must be told to know `view`. Empty when that is nothing.
 * After a scroll the new points are the news, so `listMoves` gives each its line.
 */
export function describeChanges(known: View | undefined, view: View, listMoves = false): string {
  const { screen, refs } = view;
  const toldLines = new Set(known ? elementLines(known) : []);
  const shift = known && !listMoves ? commonShift(known, view) : undefined;
  const changed = elementLines(view).filter(
    (line, index) =>
      !toldLines.has(line) && screen.elements[index]?.role !== "status" && !shift?.indexes.has(index),
  );
  const lines = fitting(changed);
  const left = changed.length - lines.length;
  if (left > 0)
    lines.push(`${left} more elements are left out: use describe_screen with a query or an offset.`);

  const knownRefs = new Set(known?.refs);
  if (!known || !refs.some((ref) => knownRefs.has(ref))) {
    const listing = lines.length > 0 || screen.blank ? lines : ["(no text detected)"];
    return [`The screen is now ${placeText(screen)}:`, ...listing, ...notes(screen)].join("\n");
  }
  const toldNotes = new Set(notes(known.screen));
  return [
    ...(known.screen.url === screen.url ? [] : [`The address is now ${quote(screen.url ?? "")}.`]),
    ...(lines.length > 0 ? ["Changed:", ...lines] : []),
    ...(shift ? [shiftLine(shift, screen)] : []),
    ...goneLine(known, view),
    ...notes(screen).filter((note) => !toldNotes.has(note)),
  ].join("\n");
}

function shiftLine({ down, indexes }: Shift, { elements }: Screen): string {
  const [first, last] = [Math.min(...indexes), Math.max(...indexes)].map((index) =>
    quote(elements[index]?.text ?? "", 40),
  );
  const way = `${Math.abs(down)} points ${down > 0 ? "down" : "up"}`;
  return `Moved ${way}, otherwise as before: ${indexes.size} elements, from ${first} to ${last}. Their old points are wrong now; tap them by text or ref.`;
}

function goneLine(known: View, { screen, refs }: View): string[] {
  const present = new Set(refs);
  const texts = new Set(screen.elements.map(({ text }) => text));
  const gone = known.screen.elements.filter(
    ({ text, role, byModel }, index) =>
      role !== "status" &&
      !byModel &&
      text !== "" &&
      !present.has(known.refs[index] ?? 0) &&
      !texts.has(text),
  );
  if (gone.length === 0) return [];
  const names = gone.map(({ text }) => quote(text, 40));
  return [`Gone: ${firstFew(names, MOST_GONE_NAMED)}`];
}
