import type { z } from "zod";
import { InputError } from "../../model/errors.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import { readDocument, type Path, type Read } from "../scenario/document.js";
import { readReference, type Reference } from "./reference.js";
import { overridesSchema, planSchema, tiers, type ScenarioSet, type Tier } from "./schemas.js";

/** A text with its placeholders, and where it stands. */
export interface Written {
  text: string;
  place: string;
}

export type Definitions = Record<string, Written>;

type BootKey = "command" | "cwd" | "timeout_s" | "boot_once" | "boot_ready_port" | "boot_ready_timeout_s";

export interface Entry {
  name: string;
  tier: Tier;
  place: string;
  skip?: boolean;
  /** A sample's folder, or what should be one archetype. */
  source?: Written | Written[];
  flows?: Written[];
  vars: Definitions;
  boot: Partial<Record<BootKey, Written>>;
  bootEnv: Definitions;
  /** Its boot command comes from the local overrides. */
  hasOwnCommand?: boolean;
}

export interface PlanFile {
  defaultSet: ScenarioSet;
  env: Definitions;
  entries: Entry[];
  warnings: string[];
}

interface Source {
  file: string;
  text: string;
}

function partsIn({ value, placeOf }: Read<z.output<typeof overridesSchema>>) {
  const placed = (map: Record<string, string | undefined> = {}, path: Path): Definitions =>
    Object.fromEntries(
      Object.entries(map).flatMap(([key, text]) =>
        text === undefined ? [] : [[key, { text, place: placeOf([...path, key]) }]],
      ),
    );
  const entries = tiers.flatMap((tier) =>
    value.plan[tier].map(
      ({ name, skip, local, archetypes = [], flows, vars, boot: { env, ...boot } = {} }, index): Entry => {
        const path = ["plan", tier, index];
        const listed = (key: string, texts: string[]) =>
          texts.map((text, at) => ({ text, place: placeOf([...path, key, at]) }));
        if (local !== undefined && archetypes.length > 0)
          throw new InputError(`${placeOf(path)}: It has both local and archetypes. Keep one.`);
        return {
          ...{ name, tier, place: placeOf(path), skip },
          source: archetypes.length > 0 ? listed("archetypes", archetypes) : placed({ local }, path).local,
          flows: flows && listed("flows", flows),
          vars: placed(vars, [...path, "vars"]),
          boot: placed(boot, [...path, "boot"]),
          bootEnv: placed(env, [...path, "boot", "env"]),
        };
      },
    ),
  );
  return { env: placed(value.env, ["env"]), entries };
}

function overridden(entry: Entry, by: Entry): Entry {
  return {
    ...entry,
    skip: by.skip ?? entry.skip,
    source: by.source ?? entry.source,
    flows: by.flows ?? entry.flows,
    vars: { ...entry.vars, ...by.vars },
    boot: { ...entry.boot, ...by.boot },
    bootEnv: { ...entry.bootEnv, ...by.bootEnv },
    hasOwnCommand: entry.hasOwnCommand || by.boot.command !== undefined,
  };
}

/** A plan with its local overrides, and with no variable filled in. */
export function readPlanFile(plan: Source, overrides?: Source): PlanFile {
  const read = readDocument(plan.text, planSchema, { file: plan.file });
  const { env, entries: planned } = partsIn(read);
  // It is one person's scratch file, which is often left with every line commented out.
  const local =
    overrides && /^\s*[^\s#]/m.test(overrides.text)
      ? readDocument(overrides.text, overridesSchema, { file: overrides.file, mayLackVersion: true })
      : undefined;
  const changes = local ? partsIn(local) : { env: {}, entries: [] };
  const isSame = (one: Entry, other: Entry) => one.name === other.name && one.tier === other.tier;
  const unmatched = changes.entries
    .filter((change) => !planned.some((entry) => isSame(entry, change)))
    .map(({ name, tier, place }) => {
      const other = planned.find((entry) => entry.name === name);
      const hint = other
        ? ` It is under ${other.tier}.`
        : suggestion(
            name,
            planned.map((entry) => entry.name),
          );
      return `${place}: The plan has no entry ${quote(name)} under ${tier}, so this is passed over.${hint}`;
    });
  return {
    defaultSet: read.value.default_set,
    env: { ...env, ...changes.env },
    entries: planned.map((entry) =>
      changes.entries.filter((change) => isSame(entry, change)).reduce(overridden, entry),
    ),
    warnings: [...read.warnings, ...(local?.warnings ?? []), ...unmatched],
  };
}

/** The folder of a local entry, or the archetype of any other. */
export function originOf({ source, place }: Entry): { local: Written } | { reference: Reference } {
  if (source === undefined)
    throw new InputError(
      `${place}: It names nothing to run. Give it local: <folder> or archetypes: [<one>].`,
    );
  if (!Array.isArray(source)) return { local: source };
  const [only, second] = source;
  if (only && !second) return { reference: readReference(only.text, only.place) };
  throw new InputError(
    `${second?.place ?? place}: An entry takes one archetype. Give this one an entry of its own.`,
  );
}
