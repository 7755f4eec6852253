import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import type { Tuning } from "../../model/job.js";
import { readJsonFile } from "./json-file.js";
import type { Environment, Places } from "./places.js";
import { isTrusted, TRUST_HINT } from "./trust.js";

const seconds = z.number().min(0).max(86_400);
const points = z.int().min(200).max(8000);

export const settingsSchema = z.object({
  frameSettleTimeoutUs: z
    .number()
    .min(0)
    .max(60e6)
    .default(1_500_000)
    .describe("The longest wait for the screen to rest after an action, in microseconds"),
  waitForTimeoutSeconds: seconds
    .default(15)
    .describe("How long a wait, or a skill's tap, waits for its label"),
  assertTimeoutSeconds: seconds
    .default(3)
    .describe("How long a check, or a tap in run_steps, waits before it fails"),
  effectTimeoutSeconds: seconds
    .gt(0)
    .default(15)
    .describe("The time limit of each effect, on top of the waiting that it was asked to do"),
  defaultScrollMaxAttempts: z.int().min(0).default(10).describe("How often scroll_to scrolls at most"),
  defaultSwipeDurationMs: z.number().min(1).max(60_000).default(300).describe("How long a swipe takes"),
  swipeDistanceFraction: z
    .number()
    .gt(0)
    .max(1)
    .default(0.3)
    .describe("How much of the window a swipe by direction crosses"),
  describeScreenOmitScreenshot: z
    .boolean()
    .default(false)
    .describe("Leave the picture out of describe_screen"),
  saveFrames: z.boolean().default(true).describe("Keep a picture of each screen in the run's folder"),
  browserPath: z
    .string()
    .optional()
    .describe("The browser's program; by default, the first Chromium or Chrome found"),
  browserHeadless: z.boolean().optional().describe("By default, true where there is no display"),
  browserWidth: points.default(1280).describe("The page's width in points"),
  browserHeight: points.default(720).describe("The page's height in points"),
  browserScale: z.number().min(1).max(4).default(1).describe("Pixels per point"),
  urlSchemes: z
    .array(z.string().toLowerCase())
    .default(["http", "https"])
    .describe("The kinds of address that the browser may open"),
});

export type Settings = z.infer<typeof settingsSchema>;
type Key = keyof Settings;

/** These start a program or widen a client's reach, so a project must be trusted to set them. */
export const guardedSettings: Key[] = ["browserPath", "urlSchemes"];

const legacyVariables: Partial<Record<Key, string>> = {
  describeScreenOmitScreenshot: "MIRROIR_OMIT_SCREENSHOT",
};

export function variableOf(key: string, prefix = "REPRISE"): string {
  return `${prefix}_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

interface Source {
  /** The value, and how to name its place in a message. */
  read(key: Key): { value: unknown; place: string } | undefined;
}

/** Each setting from the first of: the project's file, the user's file, the environment; then the same of mirroir's. */
export function loadSettings(places: Places, env: Environment, warn: (message: string) => void): Settings {
  const fromFiles = (legacy: boolean) =>
    places.folders
      .filter((folder) => folder.legacy === legacy)
      .map(({ path, project }): Source => {
        const file = join(path, "settings.json");
        const values =
          readJsonFile(file, z.record(z.string(), z.unknown(), "it must hold one JSON object")) ?? {};
        return {
          read(key) {
            if (values[key] === undefined || values[key] === null) return undefined;
            if (project && guardedSettings.includes(key) && !isTrusted(places, env)) {
              warn(`${key} in ${file} is ignored: ${TRUST_HINT}.`);
              return undefined;
            }
            return { value: values[key], place: `${file}: ${key}` };
          },
        };
      });
  const fromVariables = (nameOf: (key: Key) => string): Source => ({
    read: (key) =>
      env[nameOf(key)] ? { value: env[nameOf(key)], place: `The variable ${nameOf(key)}` } : undefined,
  });
  const sources = [
    ...fromFiles(false),
    fromVariables((key) => variableOf(key)),
    ...fromFiles(true),
    fromVariables((key) => legacyVariables[key] ?? variableOf(key, "MIRROIR")),
  ];
  const entries = settingsSchema.keyof().options.map((key) => {
    for (const source of sources) {
      const found = source.read(key);
      if (found) return [key, checked(key, found.value, found.place)];
    }
    return [key, undefined];
  });
  return settingsSchema.parse(Object.fromEntries(entries));
}

function checked(key: Key, value: unknown, place: string): unknown {
  const schema = settingsSchema.shape[key].unwrap();
  const parsed = schema.safeParse(typeof value === "string" ? fromText(value, schema.type) : value);
  if (!parsed.success)
    throw new InputError(`${place}: ${firstIssue(parsed.error)}. Correct it, or remove it for the default.`);
  return parsed.data;
}

function fromText(text: string, type: string): unknown {
  if (type === "number") return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
  if (type === "boolean") return z.stringbool().safeParse(text.trim()).data ?? text;
  return type === "array" ? text.split(",").map((item) => item.trim()) : text;
}

export function tuningOf(settings: Settings): Tuning {
  return {
    settleMs: Math.round(settings.frameSettleTimeoutUs / 1000),
    waitMs: Math.round(settings.waitForTimeoutSeconds * 1000),
    assertMs: Math.round(settings.assertTimeoutSeconds * 1000),
    maxScrolls: settings.defaultScrollMaxAttempts,
    swipeMs: settings.defaultSwipeDurationMs,
    swipeFraction: settings.swipeDistanceFraction,
    omitScreenshot: settings.describeScreenOmitScreenshot,
  };
}
