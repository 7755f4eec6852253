import { placeAt, withPlace, withWay, type AppMap, type Control } from "../../model/map.js";
import { touchPoint, type Screen, type ScreenElement } from "../../model/screen.js";
import { holdsSecret } from "../../model/secret.js";
import { looksTheSame } from "../../screen/changes.js";
import { backArrow } from "../../screen/ios.js";
import { whyNot } from "../../screen/map/caution.js";
import { changeOf } from "../../screen/map/change.js";
import { decliningButton, isInterrupted } from "../../screen/map/dialogs.js";
import { barePlace, type Arrival } from "../../screen/map/draft.js";
import { gist, lookOf, offsetOn } from "../../screen/map/look.js";
import { linesOf, pageOf, type Reading } from "../../screen/map/page.js";
import { recognise, recogniseLater, revisited } from "../../screen/map/recognise.js";
import { destination } from "../../screen/map/route.js";
import type { Move } from "../moves.js";

/** Adds to a map what an ordinary run does in its app. It keeps only ways that go_to may safely take again. */
export class Learner {
  private here?: number;
  /** What the present screen showed on arrival, and after each scroll. */
  private readings: Reading[] = [];
  /** Something was typed or switched, and the next tap may depend on that. */
  private isChanged = false;
  /** An arrival or a tap whose screen is hidden by a dialog that came unasked. */
  private held?: { isStart: boolean } | { before: Reading; tapped?: ScreenElement };

  constructor(
    public map: AppMap,
    private readonly skip: string[],
  ) {}

  copy(): Learner {
    return Object.assign(new Learner(this.map, this.skip), this, { readings: [...this.readings] });
  }

  /** The app was launched, or reached in some way that a map does not hold. */
  arrive(now: Reading, isStart: boolean): void {
    [this.held, this.isChanged, this.readings] = [undefined, false, [now]];
    if (isInterrupted(now.screen, [], undefined)) {
      this.held = { isStart };
      return;
    }
    this.here = recogniseLater(this.map, lookOf(now.screen), isStart ? this.map.start : undefined);
    if (this.map.places.length === 0) this.here = this.add(now);
  }

  take({ fact: { step, element } }: Move, before: Reading, after: Reading): void {
    const { held } = this;
    if (held && step.type === "tap") {
      this.held = undefined;
      return "isStart" in held
        ? this.arrive(after, held.isStart)
        : this.follow(held.before, held.tapped, after);
    }
    const from =
      recogniseLater(this.map, lookOf(before.screen), this.here) ??
      (this.readings.length > 1 ? this.here : undefined);
    if (from !== this.here) this.readings = [before];
    this.here = from;
    if (step.type === "swipe" || step.type === "scroll_to") {
      if (!looksTheSame(before.screen, after.screen)) this.readings.push(after);
    } else if (step.type === "back" || (step.type === "tap" && element)) {
      this.follow(before, step.type === "back" ? undefined : element, after);
    } else if (lookOf(before.screen).frame.title === lookOf(after.screen).frame.title) {
      this.isChanged = true;
    } else {
      this.arrive(after, false);
    }
  }

  private follow(before: Reading, tapped: ScreenElement | undefined, after: Reading): void {
    const { here: from, map } = this;
    if (looksTheSame(before.screen, after.screen)) return;
    if (isInterrupted(after.screen, [], before.screen)) {
      this.held = { before, tapped };
      return;
    }
    const control = from === undefined ? undefined : this.controlFor(from, before.screen, tapped);
    const parent = from === undefined ? undefined : placeAt(map, from).parent;
    const expected = control?.exit
      ? parent
      : control && from !== undefined
        ? destination(map.ways[control.way], from, control)
        : undefined;
    const known = recognise(map, lookOf(after.screen), expected);
    const change = changeOf(before.screen, tapped, after.screen);
    if (from !== undefined && (known === from || (known === undefined && change === "toggle"))) {
      this.isChanged = true;
      return;
    }
    if (
      from === undefined ||
      !control ||
      (this.isChanged && !control.exit) ||
      (control.exit && known === undefined)
    )
      return this.arrive(after, false);

    const to =
      known ??
      this.add(after, { from, label: control.text, before: before.screen, tapped, over: change === "over" });
    if (to === expected)
      this.map = withPlace(this.map, to, revisited(placeAt(this.map, to), lookOf(after.screen)));
    const place = this.withPage(from);
    const controls = place.controls.includes(control) ? place.controls : [...place.controls, control];
    this.map = withPlace(this.map, from, { ...place, controls });
    const kind = control.exit ? "back" : control.tab ? "tab" : change === "over" ? "modal" : "push";
    if (!this.map.ways[control.way] || (!control.exit && to !== expected))
      this.map = withWay(this.map, control.way, { from, kind, to });
    [this.here, this.readings, this.isChanged] = [to, [after], false];
  }

  private add(reading: Reading, arrival?: Arrival): number {
    const id = this.map.places.length;
    this.map = withPlace(this.map, id, {
      ...barePlace(this.map, { readings: [reading], arrival }),
      glimpsed: true,
    });
    return id;
  }

  /** A screen that was only passed gains the part of its page that this visit scrolled to. */
  private withPage(id: number) {
    const place = placeAt(this.map, id);
    const [first] = this.readings;
    if (!place.glimpsed || !first || this.readings.length <= place.views.length) return place;
    const page = pageOf(this.readings);
    return { ...place, views: page.views, page: linesOf(page, first.screen) };
  }

  private controlFor(from: number, screen: Screen, tapped: ScreenElement | undefined): Control | undefined {
    const place = this.withPage(from);
    const way = this.map.ways.length;
    const arrow = backArrow(screen);
    const isBack = !tapped || tapped.text === arrow?.text;
    const exit = isBack
      ? "back"
      : screen.dialog !== undefined && decliningButton(screen)?.text === tapped.text
        ? "tap"
        : undefined;
    const {
      text = "",
      role = "button",
      href,
    } = tapped ?? (screen.url === undefined ? arrow : undefined) ?? {};
    const point = tapped ? touchPoint(tapped) : { x: 0, y: 0 };
    if (exit)
      return (
        place.controls.find((other) => other.exit === exit) ?? { text, role, at: point, view: 0, way, exit }
      );
    if (!tapped || text === "" || holdsSecret(text) || screen.dialog !== undefined) return undefined;
    if (
      /^(field|password|select|option|slider)$/.test(role) ||
      whyNot(tapped, screen, this.skip, role === "row") !== undefined
    )
      return undefined;
    const tab = role === "tab" || undefined;
    const at = {
      x: point.x,
      y: point.y + (tab ? 0 : (offsetOn(place, screen) ?? place.views.at(-1)?.offset ?? 0)),
    };
    const repeated =
      screen.elements.filter((other) => other.text === text && other.role === role).length > 1 || undefined;
    const isIt = (other: Control) =>
      gist(other.text) === gist(text) &&
      (!(repeated ?? other.repeated) || Math.abs(other.at.y - at.y) <= tapped.box.h / 2);
    const view = tab
      ? 0
      : Math.max(
          place.views.findIndex(({ offset }) => at.y - offset < screen.size.h),
          0,
        );
    return place.controls.find(isIt) ?? { text, role, at, view, way, href, tab, fixed: tab, repeated };
  }
}
