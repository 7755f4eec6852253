import { groupBy } from "../../model/groups.js";
import type { Place } from "../../model/map.js";
import { isControl, type Screen, type ScreenElement } from "../../model/screen.js";
import { mapStepTexts, type Step } from "../../model/step.js";
import { fold } from "../../model/text.js";
import { content } from "../../screen/changes.js";
import { findLabel, shows } from "../../screen/find.js";
import { backArrow } from "../../screen/ios.js";
import { gist, isTelling } from "../../screen/map/look.js";
import { escapeVariables } from "../../skills/variables.js";
import { appeared, vanished, type Clues } from "../export/landmarks.js";
import type { Chart } from "./chart.js";

/** So many elements surely fit in the first view of a twin's screen. */
export const TWIN_VIEW = 8;

/** One reading of a screen of the map. */
interface Shown {
  place: Place;
  screen: Screen;
}

/** Whether a text has shown on every visit so far. */
export function isSteadyOn({ marks, slack, page }: Place, { text }: Pick<ScreenElement, "text">): boolean {
  return marks.includes(fold(text)) || (slack === 0 && page.some((line) => line.text === gist(text)));
}

/** A screen's text is never read as a variable. */
export function literal(step: Step): Step {
  return mapStepTexts(step, escapeVariables);
}

/** Chooses the texts by which a skill knows that it is on a screen of a map. */
export class Signs {
  private readonly titled: Map<string, Place[]>;

  constructor(private readonly chart: Chart) {
    const screens = chart.map.places.filter(({ over }) => !over);
    this.titled = groupBy(screens, ({ frame }) => frame.title);
  }

  /** A text that no other screen of its title shows. */
  ownText(shown: Shown): string | undefined {
    const isOwn = this.ownTo(shown.place);
    return content(shown.screen).find((element) => isSign(shown, element) && isOwn(element.text))?.text;
  }

  /** Waits that together hold on the new screen and not on the old. A text that was seen only once may be a feed's, so it is the last resort. */
  ofArrival(left: Shown | undefined, shown: Shown): Step[] {
    const isOwn = this.ownTo(shown.place);
    const all = appeared(left?.screen, shown.screen, cluesOn(shown));
    const fresh = [...all.filter(isOwn), ...all.filter((text) => !isOwn(text))];
    const [sure, title] = [this.surest(left, shown, fresh), titleOf(shown)];
    const [gone] = left ? vanished(left.screen, shown.screen, cluesOn(left)) : [];
    if (title !== undefined && fresh.includes(title))
      return [...waitFor(title), ...waitFor(sure === title ? undefined : sure)];
    const isNamedAnew = title !== undefined && gone !== undefined && title !== left?.screen.title;
    const sign = sure ?? (isNamedAnew ? undefined : fresh[0]);
    return [...(sign === undefined ? waitFor(gone, true) : waitFor(sign)), ...waitFor(title)];
  }

  private surest(left: Shown | undefined, shown: Shown, fresh: string[]): string | undefined {
    const { place, screen } = shown;
    const landmark = this.chart.guide?.landmarks.find(
      (text) => shows(screen, text) && !(left && shows(left.screen, text)),
    );
    // Among screens of one title, even a date or a long number is better than no sign.
    const own =
      this.namesakes(place).length > 0 ? (fresh.find(this.ownTo(place)) ?? this.ownText(shown)) : undefined;
    const furniture = content(screen)
      .slice(0, this.chart.device === "phone" ? undefined : TWIN_VIEW)
      .flatMap((element) => (isControl(element) || element.role === "heading" ? [element.text] : []));
    return (
      landmark ??
      own ??
      fresh.find((text) => !/\d/.test(text) && (place.revisited || furniture.includes(text)))
    );
  }

  private namesakes(place: Place): Place[] {
    return place.over ? [] : (this.titled.get(place.frame.title) ?? []).filter((other) => other !== place);
  }

  private ownTo(place: Place): (text: string) => boolean {
    const namesakes = this.namesakes(place);
    return (text) => !namesakes.some(({ marks }) => marks.includes(fold(text)));
  }
}

function isSign({ place, screen }: Shown, element: ScreenElement): boolean {
  return (
    isSteadyOn(place, element) && isTelling(element.text, screen) && element.text !== backArrow(screen)?.text
  );
}

/** Export passes over what shows only under the pointer, and here over all that may not show next time. */
function cluesOn(shown: Shown): Clues {
  return { echoes: [], isHovered: (element) => !isSign(shown, element) };
}

/** Its title, if that is on the screen and holds no count. */
function titleOf({ place, screen }: Shown): string | undefined {
  const text = screen.dialog ?? screen.title ?? "";
  const isUsable =
    isSteadyOn(place, { text }) && findLabel(screen, { text }).kind !== "missing" && !/\(\d+\)/.test(text);
  return isUsable ? text : undefined;
}

function waitFor(label: string | undefined, gone?: true): Step[] {
  return label === undefined ? [] : [literal({ type: "wait_for", label, gone })];
}
