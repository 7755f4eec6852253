import { soundsSecret } from "../model/secret.js";
import { mapStepTexts, type Step } from "../model/step.js";

const NAME = "[A-Za-z_][A-Za-z0-9_]*";
/** It cannot hold another, or each one that is left open would be searched to the end of the text. */
const FALLBACK = String.raw`(?:(?!\$\{\w+:-)[^}])*`;
export const placeholder = new RegExp(`\\$\\{(?:\\$|(${NAME})(?::-(${FALLBACK}))?)\\}`, "g");

export function isVariableName(name: string): boolean {
  return new RegExp(`^${NAME}$`).test(name);
}

/** Text that no variable can be read into: `${$}` is a plain dollar sign. */
export function escapeVariables(text: string): string {
  return text.replaceAll("${", () => "${$}{");
}

export type Lookup = (name: string) => string | undefined;

/** The first of these that has a name gives its value. What every object has, such as `constructor`, is no variable. */
export function lookupIn(...layers: Record<string, string | undefined>[]): Lookup {
  return (name) => layers.find((layer) => Object.hasOwn(layer, name))?.[name];
}

/** Fills `${NAME}` and `${NAME:-fallback}` in one pass, so that a value is never read for variables itself. */
export function fill(text: string, lookup: Lookup): string {
  return text.replace(placeholder, (whole, name?: string, fallback?: string) =>
    name === undefined ? "$" : (lookup(name) ?? fallback ?? whole),
  );
}

/** For text that a client reads: a secret stays a placeholder, without its fallback. */
export function fillOpenly(text: string, lookup: Lookup): string {
  return text.replace(placeholder, (whole, name?: string, fallback?: string) => {
    if (name === undefined) return whole;
    return soundsSecret(name) ? `\${${name}}` : (lookup(name) ?? fallback ?? whole);
  });
}

export interface VariableUse {
  name: string;
  fallback?: string;
}

export function variablesOf(steps: Step[]): VariableUse[] {
  const uses: VariableUse[] = [];
  for (const step of steps) {
    mapStepTexts(step, (text) => {
      for (const [, name, fallback] of text.matchAll(placeholder)) if (name) uses.push({ name, fallback });
      return text;
    });
  }
  return uses;
}

/** The variables that have neither a value nor a fallback. */
export function unsetVariables(steps: Step[], lookup: Lookup): string[] {
  const unset = variablesOf(steps).filter(({ name, fallback }) => (lookup(name) ?? fallback) === undefined);
  return [...new Set(unset.map(({ name }) => name))];
}
