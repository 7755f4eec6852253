import type { Brief } from "../../model/exploration.js";
import { groupBy } from "../../model/groups.js";
import type { Place } from "../../model/map.js";
import type { Patterns } from "../../model/pattern.js";
import { isControl, touchPoint, type Screen, type ScreenElement } from "../../model/screen.js";
import { fold } from "../../model/text.js";
import { content } from "../changes.js";
import { elementAt } from "../find.js";
import { fnv1a } from "../hash.js";
import { backArrow } from "../ios.js";
import { componentsOf, type Component } from "../patterns/components.js";
import { isWindowButton } from "../windows.js";
import { sharesRow, whyNot, whySkipped } from "./caution.js";
import { gist, shape } from "./look.js";
import type { Entry, Reading } from "./page.js";

/** More items than this that differ only in a number are sampled, even in a list that ends. */
const MOST_LIKE_ITEMS = 60;
const LEAST_LIKE_ITEMS = 6;
const SAMPLE = 3;
const LONGEST_DESKTOP_LABEL = 32;
const priorities = { high: 0, normal: 1, low: 2 };

export interface Candidate extends Entry {
  kind: string;
  priority: number;
  tab?: boolean;
}

export interface Choice {
  candidates: Candidate[];
  skipped: Place["skipped"];
}

/** The components of each view, by each of their elements. */
export function componentsIn(readings: Reading[], patterns: Patterns): Map<ScreenElement, Component> {
  const components = readings.flatMap(({ screen }) => componentsOf(screen, patterns));
  return new Map(
    components.flatMap((component) => component.elements.map((element) => [element, component])),
  );
}

/** The elements of a page that may lead somewhere and are safe to tap, and those that are not safe. */
export function candidatesOn(
  entries: Entry[],
  readings: Reading[],
  components: Map<ScreenElement, Component>,
  { skip, guide }: Brief,
  { isDesktop, isDialog }: { isDesktop: boolean; isDialog: boolean },
): Choice {
  const choice: Choice = { candidates: [], skipped: [] };
  const tabNames = new Set(guide?.tabs.map(fold));
  for (const entry of entries) {
    const { element, text, role } = entry;
    const screen = readings[entry.view]?.screen;
    const component = components.get(element);
    if (!screen || !/[\p{L}\p{N}]/u.test(text) || element === backArrow(screen)) continue;
    if (isWindowButton(element, screen)) continue;
    const isRead = screen.source === "ocr";
    const isNamedTab =
      tabNames.has(fold(text)) &&
      (isRead ? role === "text" && liesAtEdge(element, screen) : isControl(element));
    const tab =
      role === "tab" ||
      (isNamedTab && role !== "row") ||
      (isRead && !isDesktop && component?.role === "breadth_navigation");
    const isOffered =
      isRead && isDesktop ? readsLikeALabel(element) : component?.tap === element && component.explorable;
    const leadsOn = role === "row" || (isRead && component?.hasChevron === true);
    const why =
      whyNot(element, screen, skip, leadsOn || tab) ??
      (component?.elements.some(
        (part) => part !== element && /^(sponsored|promoted|ad)$/.test(fold(part.text)),
      )
        ? "it is an advertisement"
        : undefined);
    if (why !== undefined) {
      if (isOffered || isNamedTab || isControl(element) || (isRead && whySkipped(text, skip)))
        choice.skipped.push({ text, why });
    } else if (
      (isOffered || isNamedTab) &&
      // A dialog's buttons are answers, and only one that declines is safe.
      (!isDialog || leadsOn || role === "link" || role === "tab")
    ) {
      const neighbour = isRead && !tab ? riskyNeighbour(element, screen, skip, isDesktop) : undefined;
      if (neighbour) choice.skipped.push({ text, why: "it shares a row with a control that is skipped" });
      // A button in the middle of a card would take the card's tap.
      else if (elementAt(screen, touchPoint(element)) === element)
        choice.candidates.push({
          ...entry,
          tab: tab || undefined,
          kind: component?.kind ?? "",
          priority: priorities[component?.priority ?? "normal"],
        });
    }
  }
  return choice;
}

function liesAtEdge(element: ScreenElement, { size }: Screen): boolean {
  const { x, y } = touchPoint(element);
  return (
    y > size.h * 0.85 || y < size.h * 0.2 || (size.w > size.h && (x < size.w * 0.25 || x > size.w * 0.75))
  );
}

/** The patterns are a phone's. In a window, any few words that are no sentence may be a control. */
function readsLikeALabel({ text, role }: ScreenElement): boolean {
  return (
    role === "text" &&
    text.length <= LONGEST_DESKTOP_LABEL &&
    /\p{L}{3}|\p{sc=Han}/u.test(text) &&
    !/^\p{Ll}+ |[^.][.!?:,]$/u.test(text)
  );
}

function riskyNeighbour(element: ScreenElement, screen: Screen, skip: string[], isDesktop: boolean): boolean {
  return content(screen).some(
    (other) =>
      other !== element &&
      sharesRow(other, element) &&
      (other.role === "switch" ||
        (!isDesktop &&
          other.box.y <= element.box.y + element.box.h / 2 &&
          other.role === "text" &&
          whyNot(other, screen, skip, true) !== undefined)),
  );
}

function groupsOf(candidates: Candidate[], keyOf: (candidate: Candidate) => string): Candidate[][] {
  const items = candidates.filter(({ tab, fixed }) => !tab && !fixed);
  return [...groupBy(items, keyOf).values()];
}

/**
 * Leaves out all but the first few of each long run of like items. `lastView` is given for a page with
 * no end: there a shorter run counts, and so do items that are only laid out alike, if they still go on.
 */
export function sampled(candidates: Candidate[], lastView: number | undefined): Candidate[] {
  const goesOn = (group: Candidate[]) =>
    lastView !== undefined && group.some(({ view }) => view >= lastView - 1);
  const thinned = (
    all: Candidate[],
    keyOf: (item: Candidate) => string,
    isLong: (group: Candidate[]) => boolean,
  ) => {
    const left = new Set(groupsOf(all, keyOf).flatMap((group) => (isLong(group) ? group.slice(SAMPLE) : [])));
    return all.filter((candidate) => !left.has(candidate));
  };
  const byNumber = thinned(
    candidates,
    ({ text }) => shape(gist(text)),
    (group) => group.length > (goesOn(group) ? LEAST_LIKE_ITEMS : MOST_LIKE_ITEMS),
  );
  return thinned(
    byNumber,
    ({ role, kind, element }) => `${role} ${kind} ${Math.round(element.box.x / 8)}`,
    (group) => goesOn(group) && group.length > LEAST_LIKE_ITEMS,
  );
}

/** Tabs first and the present one before them; then view by view. A seed decides among equals, else the top one is first. */
export function inOrder(
  candidates: Candidate[],
  title: string | undefined,
  seed: number | undefined,
): Candidate[] {
  const isPresent = ({ element, text }: Candidate) => element.state?.includes("selected") || text === title;
  const draw = ({ text, tab }: Candidate) => {
    const hash = fnv1a(`${seed} ${text} ${seed}`);
    return seed === undefined || tab ? 0 : (hash ^ (hash >>> 15)) >>> 0;
  };
  const rank = (candidate: Candidate) =>
    candidate.tab ? (isPresent(candidate) ? -2 : -1) : candidate.view * 3 + candidate.priority;
  return candidates.toSorted((one, other) => rank(one) - rank(other) || draw(one) - draw(other));
}
