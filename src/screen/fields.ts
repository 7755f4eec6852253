import type { Screen, ScreenElement } from "../model/screen.js";
import { soundsSecret } from "../model/secret.js";

/** It shows what was put into it, whether or not the app has taken that. */
export function holdsInput({ role }: ScreenElement): boolean {
  return role === "field" || role === "password" || role === "select";
}

export function withoutFields(screen: Screen): Screen {
  return { ...screen, elements: screen.elements.filter((element) => !holdsInput(element)) };
}

/** A terminal is one field, which asks for a password on its last line and shows nothing of it. */
export function promptsForSecret({ value = "" }: ScreenElement): boolean {
  const last = value.trimEnd().split("\n").at(-1) ?? "";
  return /[:：]$/.test(last) && soundsSecret(last);
}

export function isLabelledSecret({ role, text }: Pick<ScreenElement, "role" | "text">): boolean {
  return role === "password" || soundsSecret(text);
}

/** Whether what is typed there is masked. */
export function isSecretField(field: ScreenElement): boolean {
  return isLabelledSecret(field) || promptsForSecret(field);
}
