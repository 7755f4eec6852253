import type { Match, Query } from "../../../../model/match.js";
import type { Point, Role, ScreenElement } from "../../../../model/screen.js";
import type { Filling } from "./filling.js";
import type { Geometry } from "./geometry.js";
import type { Names } from "./names.js";
import type { PlainSearch } from "./plain-search.js";
import type { Reaching } from "./reaching.js";
import type { Roles } from "./roles.js";
import type { Tree } from "./tree.js";
import type { Signals } from "./types.js";

/** Says what a selector has hit. Where Playwright must find the elements, it does so in the page's own world and sends each an event. */
export function createMatching(
  signals: Signals,
  geometry: Geometry,
  tree: Tree,
  roles: Roles,
  names: Names,
  reaching: Reaching,
  filling: Filling,
  { search, textIn, spaced }: PlainSearch,
) {
  const { plain } = tree;
  const MOST_LISTED = 8;
  const MOST_CANDIDATES = 2000;
  const PRESSABLE = "button, a[href], summary, [role=button], [role=link]";
  let offered: Element[] = [];
  /** The one hit of the last query. */
  let chosen: Element | undefined;

  function onFound(event: Event): void {
    const [target] = event.composedPath();
    if (target instanceof Element) offered.push(target);
    else offered = [];
  }

  /** Rendered with a size, wherever that is and whatever lies over it. */
  function isVisible(node: Node): boolean {
    if (node instanceof Text) {
      const range = document.createRange();
      range.selectNode(node);
      return geometry.area(geometry.boxOf(range)) > 0;
    }
    if (!(node instanceof Element)) return false;
    const { display, visibility } = getComputedStyle(node);
    if (display === "contents") return [...tree.children(node)].some(isVisible);
    const place = reaching.standIn(node);
    return (
      visibility === "visible" && plain(place).checkVisibility() && geometry.area(geometry.boxOf(place)) > 0
    );
  }

  /** The control that a hit stands for: the button around a text, or the field of a label. */
  function controlOf(element: Element): Element {
    if (roles.controlRole(element)) return element;
    const around = tree.closest(element, (each) => tree.matches(each, `${PRESSABLE}, label`));
    return (around instanceof HTMLLabelElement ? around.control : around) ?? element;
  }

  /** A label finds a control by its name and again by the text that gives it that name. */
  function distinct(hits: Element[]): Element[] {
    const byControl = new Map<Element, Element>();
    for (const hit of hits) {
      const control = controlOf(hit);
      const kept = byControl.get(control);
      if (!kept || (hit === control ? isVisible(hit) : !isVisible(kept))) byControl.set(control, hit);
    }
    return [...byControl.values()];
  }

  function describe(hit: Element, at?: Point): ScreenElement {
    const source = controlOf(hit);
    const control = roles.controlRole(source) ?? (tree.hasClickHandler(source) ? "button" : undefined);
    const role: Role = control ?? roles.passiveRole(source) ?? "text";
    const text = control
      ? names.givenName(source, role) || names.inventedName(source, role)
      : names.clean(textIn(hit));
    const box = geometry.round(geometry.boxOf(reaching.standIn(hit)));
    const state = control ? roles.statesOf(source, role) : [];
    const value = role === "field" ? names.clean(roles.valueOf(source, role)) : undefined;
    return { text, role, box, at, value, state: state.length > 0 ? state : undefined };
  }

  function outline(hit: Element): string {
    const marks = ["id", "data-test", "data-testid", "name", "class"].flatMap((name) => {
      const value = names.clean(plain(hit).getAttribute(name));
      return value ? [` ${name}=${JSON.stringify(value)}`] : [];
    });
    const tag = `<${plain(hit).localName}${marks.slice(0, 2).join("")}>`;
    return `${tag} ${JSON.stringify(describe(hit).text)}${isVisible(hit) ? "" : " (hidden)"}`;
  }

  /** Selectors of the same kind that would hit something. */
  function candidates(asLabel: boolean): string[] {
    const found = new Set<string>();
    const wanted = `[data-test], [placeholder], label, h1, h2, h3, ${PRESSABLE}${asLabel ? "" : ", [id], [class], [data-testid]"}`;
    for (const element of [document, ...tree.liveRoots()].flatMap((root) => [
      ...root.querySelectorAll(wanted),
    ])) {
      if (found.size >= MOST_CANDIDATES) break;
      const own = (name: string) => names.clean(plain(element).getAttribute(name));
      const add = (value: string, selector = value) => value && found.add(selector);
      add(own("data-test"), asLabel ? undefined : `[data-test=${own("data-test")}]`);
      if (asLabel) {
        add(own("placeholder") || own("aria-label"));
        if (!plain(element).hasAttribute("data-test")) add(names.clean(textIn(element)));
        continue;
      }
      add(own("id"), `#${own("id")}`);
      add(own("data-testid"), `data-testid=${own("data-testid")}`);
      for (const name of plain(element).classList) add(name, `.${name}`);
    }
    return [...found];
  }

  async function matchOf(hit: Element, { contains, need }: Query): Promise<Match> {
    chosen = hit;
    if (contains !== undefined) {
      const text = spaced(textIn(hit));
      return {
        count: 1,
        visible: isVisible(hit),
        text: names.clean(text),
        contains: text.includes(spaced(contains)),
      };
    }
    if (need === "fill") {
      const field = (chosen = controlOf(hit));
      return {
        count: 1,
        visible: isVisible(field),
        element: describe(field),
        unfillable: filling.hindrance(field),
      };
    }
    if (need === "state") return { count: 1, visible: isVisible(hit), element: describe(hit) };
    if (!need || !isVisible(hit)) return { count: 1, visible: isVisible(hit) };
    if (await reaching.isMoving(hit))
      return { count: 1, visible: true, moving: true, element: describe(hit) };
    const { at, ...hindrance } = reaching.reach(hit, controlOf(hit));
    return { count: 1, visible: isVisible(hit), element: describe(hit, at), ...hindrance };
  }

  /** `near` is not yet ranked. */
  async function matchAmong(all: Element[], query: Query, asLabel: boolean): Promise<Match> {
    const hits = query.last ? all.slice(-1) : asLabel ? distinct(all) : all;
    const [hit] = hits;
    if (!hit) return { count: 0, visible: false, near: candidates(asLabel) };
    if (hits.length === 1) return matchOf(hit, query);
    return {
      count: hits.length,
      visible: hits.some(isVisible),
      hits: hits.slice(0, MOST_LISTED).map(outline),
    };
  }

  return {
    /** Writing a document anew removes its listeners, so each read asks for this. */
    listen: () => addEventListener(signals.found, onFound, true),
    /** Nothing where the search is Playwright's to make. */
    matchPlainly(selector: string, query: Query, asLabel: boolean): Promise<Match> | undefined {
      const all = search(selector, asLabel);
      chosen = undefined;
      return all && matchAmong(all, query, asLabel);
    },
    /** Nothing if fewer hits have come than were sent, since the page has changed. */
    match(query: Query, sent: number, asLabel: boolean): Promise<Match> | undefined {
      const all = offered.splice(0);
      chosen = undefined;
      if (all.length !== sent || all.some((each) => !plain(each).isConnected)) return undefined;
      return matchAmong(all, query, asLabel);
    },
    matchFocus(query: Query): Promise<Match> | Match {
      const focused = tree.focused();
      chosen = undefined;
      const isNone = !focused || (focused === document.body && !roles.takesText(focused));
      return isNone ? { count: 0, visible: false } : matchOf(focused, query);
    },
    textOfMatch: () => (chosen instanceof HTMLElement ? plain(chosen).innerText : chosen?.textContent),
    revealMatch: () => chosen && reaching.reveal(chosen, controlOf(chosen)),
    revealGoal: () => chosen && reaching.revealGoal(chosen),
    fillMatch: (text: string) => chosen && filling.begin(chosen, text),
  };
}
