import { join } from "node:path";
import { z } from "zod";
import { debug } from "../../journal/debug.js";
import { InputError } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import { withoutSecrets } from "../../model/secret.js";
import { readJsonFile } from "./json-file.js";
import type { Environment, Places } from "./places.js";
import { remoteVariables } from "./remote.js";
import { guardedSettings, settingsSchema, type Settings } from "./settings-schema.js";
import { isTrusted, TRUST_HINT } from "./trust.js";

type Key = keyof Settings;

function takesTrust(key: Key, value: unknown): boolean {
  // Any other mode may send screens to a model.
  return key === "screenDescriberMode" ? value !== "ocr" : guardedSettings.includes(key);
}

const legacyVariables: Partial<Record<Key, string>> = {
  describeScreenOmitScreenshot: "MIRROIR_OMIT_SCREENSHOT",
  snapshotRoot: "LOOKIN_SNAPSHOT_ROOT",
  viewWidth: "CU_VIEW_W",
  keyboardLayout: "IPHONE_KEYBOARD_LAYOUT",
  mirroringBundleID: "MIRROIR_BUNDLE_ID",
  openAITimeoutSeconds: "MIRROIR_OPEN_A_I_TIMEOUT_SECONDS",
  defaultAIMaxTokens: "MIRROIR_DEFAULT_A_I_MAX_TOKENS",
  ...remoteVariables,
};

export function variableOf(key: string, prefix = "REPRISE"): string {
  return `${prefix}_${key.replace(/[A-Z]+(?![a-z])|[A-Z]/g, "_$&").toUpperCase()}`;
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
            if (project && takesTrust(key, values[key]) && !isTrusted(places, env)) {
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
      if (!found) continue;
      const value = checked(key, found.value, found.place);
      // An address may carry a password or a token, and a proxy's need not have a scheme.
      const shown = typeof value === "string" ? withoutSecrets(value).replace(/^[^/]*@/, "") : value;
      debug(() => `setting ${key} = ${JSON.stringify(shown)} (${found.place})`);
      return [key, value];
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
