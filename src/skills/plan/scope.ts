import { InputError } from "../../model/errors.js";
import { DEEPEST_PLAN_VARIABLE, LONGEST_PLAN_VALUE, MOST_PLAN_LOOKUPS } from "../../model/limits.js";
import { soundsSecret } from "../../model/secret.js";
import { placeholder, type Lookup } from "../variables.js";
import type { Definitions, Written } from "./entries.js";

export const SAMPLE_DIR = "MIRROIR_SAMPLE_DIR";

export interface Value {
  text: string;
  /** The variables in it that have neither a value nor a fallback, and so left a gap. */
  unset: string[];
  /** It holds a secret or the sample's folder, so no composed file may have it. */
  isWithheld: boolean;
}

/** In the environment, PWD is the working folder. */
export function isSecretName(name: string): boolean {
  return name !== "PWD" && soundsSecret(name);
}

/** The variables of one sample. A definition may use any other; its own name means the next one down. */
export class Scope {
  /** The values that it has given out under a secret's name. */
  readonly secrets = new Set<string>();
  readonly warnings = new Set<string>();
  private lookups = 0;

  /** `layers` come before the environment, highest precedence first. */
  constructor(
    private readonly layers: Definitions[],
    private readonly environment: Lookup,
    private readonly sampleFolder: string,
  ) {}

  readonly lookup: Lookup = (name) => this.valueOf(name)?.text;

  valueOf(name: string, open: Written[] = []): Value | undefined {
    if (name === SAMPLE_DIR) return { text: this.sampleFolder, unset: [], isWithheld: true };
    const definition = this.layers
      .map((layer) => (Object.hasOwn(layer, name) ? layer[name] : undefined))
      .find((found) => found && !open.includes(found));
    if (definition) return this.named(name, this.fill(definition, open));
    const text = this.environment(name);
    return text === undefined ? undefined : this.named(name, { text, unset: [], isWithheld: false });
  }

  fill(written: Written, open: Written[] = []): Value {
    const filled: Value = { text: "", unset: [], isWithheld: false };
    if (open.length === 0) this.lookups = 0;
    let length = 0;
    filled.text = written.text.replace(placeholder, (_, name?: string, fallback?: string) => {
      if (name === undefined) return "$";
      if (
        ++this.lookups > MOST_PLAN_LOOKUPS ||
        open.length > DEEPEST_PLAN_VARIABLE ||
        length > LONGEST_PLAN_VALUE
      )
        throw new InputError(
          `${written.place}: Its variables hold one another too many times. Write some out.`,
        );
      const value = this.valueOf(name, [...open, written]);
      filled.isWithheld ||= value?.isWithheld ?? isSecretName(name);
      length += value?.text.length ?? 0;
      if (!value?.text && fallback !== undefined) {
        if (fallback && isSecretName(name)) this.secrets.add(fallback);
        return fallback;
      }
      if (!value) this.warnings.add(emptyWarning(written.place, name));
      filled.unset = [...new Set([...filled.unset, ...(value?.unset ?? [name])])];
      return value?.text ?? "";
    });
    return filled;
  }

  /** For a command or a folder, in which a gap would change what is run. */
  fillWhole(written: Written): string {
    const { text, unset } = this.fill(written);
    if (unset[0] !== undefined) throw unsetError(written.place, unset[0]);
    return text;
  }

  fillMap(map: Definitions): Record<string, string> {
    return Object.fromEntries(
      Object.entries(map).map(([name, written]) => [name, this.named(name, this.fill(written)).text]),
    );
  }

  /** All that it defines. */
  variables(): Record<string, string> {
    const names = [...this.layers.flatMap((layer) => Object.keys(layer)), SAMPLE_DIR];
    return Object.fromEntries(names.map((name) => [name, this.lookup(name) ?? ""]));
  }

  private named(name: string, value: Value): Value {
    if (!isSecretName(name)) return value;
    if (value.text !== "") this.secrets.add(value.text);
    return { ...value, isWithheld: true };
  }
}

export function emptyWarning(place: string, name: string): string {
  return `${place}: ${name} is not set, so it is empty here. Set it, or write \${${name}:-} if it may be.`;
}

export function unsetError(place: string, name: string): InputError {
  return new InputError(`${place}: ${name} is not set. Set it, or give it a fallback: \${${name}:-value}.`);
}
