import type { Screen, ScreenElement } from "../model/screen.js";

/** It shows what was put into it, whether or not the app has taken that. */
export function holdsInput({ role }: ScreenElement): boolean {
  return role === "field" || role === "password" || role === "select";
}

export function withoutFields(screen: Screen): Screen {
  return { ...screen, elements: screen.elements.filter((element) => !holdsInput(element)) };
}
