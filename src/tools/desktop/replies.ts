import type { DeskWindow } from "../../model/desk.js";
import type { JobOutcome, View } from "../../model/job.js";
import { isControl, touchPoint, type Box, type Point } from "../../model/screen.js";
import { clip } from "../../model/text.js";
import { looksTheSame } from "../../screen/changes.js";
import { labelOf } from "../../screen/judge/evidence.js";
import { referable, refName, viewLeftBy, viewOf, type Referable } from "../../screen/refs.js";
import { deskWindowOf } from "../../screen/windows.js";
import { fitting } from "../screen-text.js";
import type { Reply } from "../tool.js";

const NEWS = { elements: 60, bytes: 7000, gone: 8 };

/** The desktop tools answer in one block of JSON. */
export type Fields = Record<string, unknown>;

export const pair = ({ x, y }: Point) => [x, y];
export const rectOf = ({ x, y, w, h }: Box) => [x, y, x + w, y + h];

/** An id is a ref by another name: it stays with its element, and is never given to another. */
export const refOfId = (id: number) => refName(id + 1);
const idOfRef = (ref: number) => ref - 1;

export function windowJson({ id, title, exe, pid, box, minimised, focused }: DeskWindow) {
  return {
    hwnd: id,
    title: clip(title, 200),
    exe,
    pid,
    rect: rectOf(box),
    minimized: minimised,
    foreground: focused,
  };
}

export function elementJson(element: Referable, ref: number | undefined, label = labelOf(element)) {
  const id = ref === undefined ? undefined : idOfRef(ref);
  if (element.side) return { id, label, offscreen: true };
  return { id, label, ...touchPoint(element), rect: rectOf(element.box), popup: element.popup };
}

/** What can be used now, an open menu first; then what needs scrolling. Nothing that is covered. */
export function listedIn({ screen, refs }: View): { element: Referable; ref: number }[] {
  const all = referable(screen)
    .map((element, index) => ({ element, ref: refs[index] ?? 0 }))
    .filter(
      ({ element }) =>
        element.by === undefined && element.role !== "status" && (element.text !== "" || isControl(element)),
    );
  return [...all.filter(({ element }) => element.popup), ...all.filter(({ element }) => !element.popup)];
}

/** The first of the items that fit in this many bytes of JSON. */
export function fittingItems<Item>(items: Item[], bytes?: number): Item[] {
  return items.slice(
    0,
    fitting(
      items.map((item) => JSON.stringify(item)),
      bytes,
    ).length,
  );
}

/** What a reader of the elements must know of the rest. */
export function remarksOn({ screen }: View): Fields {
  const { covered, dialog, more, truncated, busy, blank } = screen;
  const covers = [...new Set(covered?.map(({ by }) => by))].slice(0, 3).join(", ");
  return {
    dialog,
    covered: covered?.length ? `${covered.length} by ${covers}` : undefined,
    more,
    truncated,
    busy,
    blank,
  };
}

export function isIdle({ steps }: JobOutcome): boolean {
  const [first, last] = [
    steps.find(({ actions, step }) => actions > 0 && step.type !== "focus"),
    steps.at(-1),
  ];
  return (
    !!first?.before &&
    !!last?.after &&
    !last.ocr?.repainted &&
    looksTheSame(first.before.screen, last.after.screen)
  );
}

/** What an action's caller has not been told of the screen after it, so that it need not look again. */
export function newsOf(outcome: JobOutcome): Fields {
  const last = outcome.steps.findLast(({ before, after }) => before ?? after);
  const isFocus = last?.step.type === "focus" && last.status === "passed" && outcome.steps.length === 1;
  const hasActed = outcome.steps.some(({ actions }) => actions > 0);
  const view = last && viewLeftBy(last);
  if (!last || !view || (!hasActed && outcome.ok && !isFocus)) return {};
  const known = viewOf({ views: outcome.known }, last.target);
  const inView = (one: View) => listedIn(one).filter(({ element }) => !element.side);
  const jsonOf = (one: View) => inView(one).map(({ element, ref }) => elementJson(element, ref));
  const told = new Set(known && jsonOf(known).map((json) => JSON.stringify(json)));
  const fresh = jsonOf(view).filter((json) => !told.has(JSON.stringify(json)));
  const changed = fittingItems(fresh.slice(0, NEWS.elements), NEWS.bytes);
  const [window, was] = [view, known].map((one) => one && windowJson(deskWindowOf(one.screen)));
  const present = new Set(view.refs);
  const isSamePlace = known?.refs.some((ref) => present.has(ref));
  const gone = known && isSamePlace ? inView(known).filter(({ ref }) => !present.has(ref)) : [];
  return {
    ...(!isFocus && JSON.stringify(window) !== JSON.stringify(was) && { now: window }),
    ...(changed.length > 0 && { changed }),
    ...(changed.length < fresh.length && {
      left_out: `${fresh.length - changed.length} more changed; observe lists them`,
    }),
    ...(gone.length > 0 && {
      gone: gone.length > NEWS.gone ? `${gone.length} elements` : gone.map(({ ref }) => idOfRef(ref)),
    }),
    ...(known && !isSamePlace && known.refs.length > 0 && { gone: "all earlier ids" }),
    ...(isIdle(outcome) && { unchanged: true }),
    ...remarksOn(view),
  };
}

export function errorOf({ fault, steps }: JobOutcome): string {
  const { message = "Nothing was done." } = fault ?? steps.findLast((step) => step.fault)?.fault ?? {};
  // The machines speak of the phone's tools.
  return message
    .replace(
      /^(After [\d.]+ s: )?The ref "e(\d+)"(.*)Use a ref/,
      (_, wait: string | undefined, ref: string, rest: string) =>
        `${wait ?? ""}The id ${idOfRef(Number(ref))}${rest}Use an id`,
    )
    .replace(/\bdescribe_screen\b/, "observe")
    .replace("scroll_to brings a label", "scroll brings it");
}

export function failure(outcome: JobOutcome): Reply {
  const news = JSON.stringify(newsOf(outcome));
  return { text: [errorOf(outcome), ...(news === "{}" ? [] : [news])].join("\n"), isError: true };
}
