import type { Change, Condition, SimApp, SimElement } from "../../../skills/app-md/index.js";
import { own, type Item, type Session } from "./state.js";

/** An app's description, with the state of its current run. */
export interface RunningApp {
  app: SimApp;
  session: Session;
}

const PLACEHOLDER = /\{([\p{L}\p{N}_-]+)(?:\.(count|total|last))?(?:\|([^{}]*))?\}/gu;
const EMAIL = /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/;

export function valueOf({ app, session }: RunningApp, id: string): string {
  return own(session.values, id) ?? app.variables.get(id) ?? "";
}

export function itemsOf({ session }: RunningApp, id: string): Item[] {
  return own(session.lists, id) ?? [];
}

/** Fills in `{name}`. Braces around anything that the app does not name are plain text. */
export function fill(running: RunningApp, text: string): string {
  if (!text.includes("{")) return text;
  return text.replace(PLACEHOLDER, (whole, id: string, facet?: string, fallback?: string) => {
    if (!running.app.variables.has(id)) return whole;
    const items = itemsOf(running, id);
    if (facet === "count") return String(items.length);
    if (facet === "total") return items.reduce((sum, item) => sum + (item.amount ?? 0), 0).toFixed(2);
    return (facet === "last" ? items.at(-1)?.text : valueOf(running, id)) || (fallback ?? "");
  });
}

export function holds(running: RunningApp, condition: Condition): boolean {
  return passes(running, condition) !== condition.negated;
}

export function isShown(running: RunningApp, element: SimElement): boolean {
  return element.when.every((condition) => holds(running, condition));
}

export function applyChange(running: RunningApp, change: Change): void {
  const { values, lists } = running.session;
  switch (change.kind) {
    case "set":
      values[change.id] = fill(running, change.text);
      break;
    case "add":
      addItem(running, change.id, { text: fill(running, change.text), amount: change.amount });
      break;
    case "clear":
      delete values[change.id];
      delete lists[change.id];
  }
}

export function addItem(running: RunningApp, id: string, item: Item): void {
  running.session.lists[id] = [...itemsOf(running, id), item];
}

/** A composer's id names its list, so the unsent text needs a place of its own. */
export function textIdOf(field: SimElement): string {
  return field.kind === "composer" ? `${field.id} draft` : field.id;
}

function passes(running: RunningApp, condition: Condition): boolean {
  const value = valueOf(running, condition.id);
  switch (condition.test) {
    case "set":
      return itemsOf(running, condition.id).length > 0 || !/^(off)?$/i.test(value.trim());
    case "email":
      return EMAIL.test(value.trim());
    case "equals":
      return value === condition.text;
    case "min":
      return [...value].length >= condition.length;
  }
}
