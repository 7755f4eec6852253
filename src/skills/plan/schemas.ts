import { z } from "zod";
import { anyText, flag, keys, list, oneOf, port, seconds, text, textMap } from "../scenario/values.js";

export const tiers = ["must_pass", "nice_to_pass"] as const;
export type Tier = (typeof tiers)[number];
export type ScenarioSet = Tier | "all";

export const READY_SECONDS = 60;

const about = { name: anyText.optional(), description: anyText.optional() };
const byTier = <Item extends z.ZodType>(item: Item) =>
  keys({ must_pass: list(item).default([]), nice_to_pass: list(item).default([]) }).prefault({});

export const sampleSchema = keys({
  ...about,
  session: keys({
    boot: keys({
      command: text,
      cwd: anyText.optional(),
      env: textMap.default({}),
      timeout_s: seconds.optional(),
    }),
    boot_once: flag.default(false),
    boot_ready_port: port.optional(),
    boot_ready_timeout_s: seconds.optional(),
    scenarios: byTier(text),
  }),
});

/** It stays text, since an entry's variables are known only once its archetype has been read. */
function deferred(schema: z.ZodType<unknown, string>) {
  return anyText
    .superRefine((written, context) => {
      const [issue] = written.includes("${") ? [] : (schema.safeParse(written).error?.issues ?? []);
      if (issue) context.addIssue(issue.message);
    })
    .optional();
}

const entrySchema = keys({
  name: text,
  local: text.optional(),
  archetypes: list(text).optional(),
  flows: list(text).optional(),
  vars: textMap.optional(),
  skip: flag.optional(),
  boot: keys({
    command: text.optional(),
    cwd: anyText.optional(),
    env: textMap.optional(),
    timeout_s: deferred(seconds),
    boot_once: deferred(flag),
    boot_ready_port: deferred(port),
    boot_ready_timeout_s: deferred(seconds),
  }).optional(),
});

export const overridesSchema = keys({ env: textMap.default({}), plan: byTier(entrySchema) });

export const planSchema = keys({
  ...about,
  default_set: z
    .preprocess((set) => (typeof set === "string" ? set.replaceAll("-", "_") : set), oneOf([...tiers, "all"]))
    .default("must_pass"),
  ...overridesSchema.shape,
});

const need = {
  name: text,
  description: anyText.optional(),
  required: flag.default(false),
  default: anyText.optional(),
};

export const archetypeSchema = keys({
  ...about,
  archetype_version: anyText.optional(),
  requires: keys({ vars: list(keys(need)).default([]), env: list(keys(need)).default([]) }).prefault({}),
  provides: keys({ flows: list(text).default([]) }).prefault({}),
  compatible_with: z.unknown().optional(),
});

export const packSchema = keys({
  name: text,
  pack_version: text.regex(/^\d+\.\d+\.\d+$/, "must be three numbers, such as 1.2.0"),
  description: anyText.optional(),
  repository: anyText.optional(),
  license: anyText.optional(),
  archetypes: list(z.unknown()).default([]),
});

export const packSourceSchema = z.object({
  url: anyText.optional(),
  tag: anyText.optional(),
  commit: anyText.optional(),
});

export type PackSource = z.infer<typeof packSourceSchema>;

const word = anyText.optional().catch(undefined);
const pinSchema = z.object(
  {
    ref: text,
    resolved: z.object(
      {
        kind: word,
        pack: word,
        name: word,
        version: word,
        source: packSourceSchema.optional().catch(undefined),
        checksum: text,
      },
      "must be a map with a checksum",
    ),
  },
  "must be a map with ref and resolved",
);

export type Pin = z.infer<typeof pinSchema>;

/** Programs write it, so what they add is passed over. */
export const lockSchema = z.object({ archetypes: list(pinSchema).default([]) }, "must be a map");
