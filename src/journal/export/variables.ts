import { InputError } from "../../model/errors.js";
import { PART_OF_SECRET, secretMasks, soundsSecret } from "../../model/secret.js";
import { mapStepTexts, type Step } from "../../model/step.js";
import { fold, quote } from "../../model/text.js";
import { wholeWordPlaces } from "../../screen/words.js";
import { escapeVariables, isVariableName } from "../../skills/variables.js";
import type { Scene } from "./prune.js";

/** A variable's name, by the text that it replaces. */
export type Replacements = Map<string, string>;

export function parameterReplacements(params: Record<string, string>): Replacements {
  const replacements: Replacements = new Map();
  for (const [name, value] of Object.entries(params)) {
    if (!isVariableName(name))
      throw new InputError(
        `${quote(name)} cannot name a variable. Use letters, digits and _, as in NAME=value.`,
      );
    if (value.trim() === "")
      throw new InputError(`The parameter ${name} has no value. Write it as ${name}=value.`);
    const other = replacements.get(value);
    if (other)
      throw new InputError(
        `The parameters ${other} and ${name} have the same value, so nothing tells them apart. Keep one.`,
      );
    replacements.set(value, name);
  }
  return replacements;
}

/** Names each secret after the field that it went into. The name sounds secret, so playback hides it too. */
export function secretReplacements(scenes: Scene[], steps: Step[], taken: string[]): Replacements {
  const replacements: Replacements = new Map();
  const name = (mask: string, field?: string) => {
    if (replacements.has(mask) || mask === PART_OF_SECRET) return;
    const words = fold(field ?? "")
      .toUpperCase()
      .match(/[A-Z]+/g)
      ?.slice(0, 3)
      .join("_");
    const stem = words && soundsSecret(words) ? words : words ? `${words}_SECRET` : "SECRET";
    const used = new Set([...taken, ...replacements.values()]);
    let number = 1;
    while (used.has(number === 1 ? stem : `${stem}_${number}`)) number += 1;
    replacements.set(mask, number === 1 ? stem : `${stem}_${number}`);
  };
  for (const { move } of scenes) {
    const { typed = "", element } = move.fact;
    const isPassword = element?.role === "password" && !/\bpin\b/i.test(element.text);
    for (const [mask] of typed.matchAll(secretMasks)) name(mask, isPassword ? "password" : element?.text);
  }
  for (const [mask] of JSON.stringify(steps).matchAll(secretMasks)) name(mask);
  return replacements;
}

/** Puts `${NAME}` wherever a value stands as whole words, and keeps all other text from being read as a variable. */
export function withVariables(step: Step, replacements: Replacements): Step {
  if (step.type === "target") return step;
  return mapStepTexts(step, (text) => textWithVariables(text, replacements));
}

export function textWithVariables(text: string, replacements: Replacements): string {
  const places = [...replacements]
    .flatMap(([value, name]) =>
      wholeWordPlaces(text, value).map((at) => ({ at, end: at + value.length, name })),
    )
    .sort((one, other) => one.at - other.at || other.end - one.end);
  let [written, done] = ["", 0];
  for (const { at, end, name } of places) {
    if (at < done) continue;
    written += `${escapeVariables(text.slice(done, at))}\${${name}}`;
    done = end;
  }
  return written + escapeVariables(text.slice(done));
}
