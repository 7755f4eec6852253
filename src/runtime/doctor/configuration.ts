import { existsSync } from "node:fs";
import { join } from "node:path";
import { Natives, type NativeOptions } from "../../effects/natives.js";
import { loadPatterns } from "../../effects/patterns.js";
import { nativeOptionsOf } from "../config/native.js";
import { Permissions } from "../config/permissions.js";
import type { Environment, Places } from "../config/places.js";
import { settingsSchema, type Settings } from "../config/settings-schema.js";
import { loadSettings } from "../config/settings.js";
import { TargetCatalog } from "../config/targets.js";
import { isTrusted, trustFile } from "../config/trust.js";
import { passed, problem, problemOf, type Check, type DoctorRequest } from "./check.js";

/** The configuration without its faulty parts, so that one bad file does not hide the next fault. */
export interface Configuration {
  checks: Check[];
  settings: Settings;
  permissions: Permissions;
  /** Holds only the folders whose targets.json can be read. */
  targetPlaces: Places;
  native: NativeOptions;
  natives: Natives;
}

export function readConfiguration({ places, env }: DoctorRequest): Configuration {
  const checks: Check[] = [];
  const defaults = settingsSchema.parse({});
  const trust: Environment = { REPRISE_TRUST: env.REPRISE_TRUST };

  /** `path` is named if all is well. */
  function isSound(name: string, read: () => unknown, path?: string): boolean {
    try {
      read();
      if (path) checks.push(passed(name, path));
      return true;
    } catch (error) {
      checks.push(problemOf(name, error));
      return false;
    }
  }

  /** Reads each folder's file alone, with the loader that the server uses. */
  function soundPlaces(name: string, read: (alone: Places) => unknown): Places {
    const folders = places.folders.filter((folder) => {
      const path = join(folder.path, name);
      return existsSync(path) && isSound(name, () => read({ ...places, folders: [folder] }), path);
    });
    return { ...places, folders };
  }

  if (existsSync(trustFile(places))) isSound("trust.json", () => isTrusted(places, {}), trustFile(places));
  const settingsPlaces = soundPlaces("settings.json", (alone) => loadSettings(alone, trust, () => {}));
  const variables = isSound("variables", () => loadSettings(settingsPlaces, env, () => {})) ? env : trust;
  const settings = loadSettings(settingsPlaces, variables, (warning) =>
    checks.push(problem("settings.json", "warned", warning)),
  );
  soundPlaces("permissions.json", (alone) => {
    const { fault } = new Permissions(alone, trust, "client", []);
    if (fault) throw new Error(fault);
  });
  const targetPlaces = soundPlaces(
    "targets.json",
    (alone) => new TargetCatalog(alone, trust, defaults, "sim"),
  );
  checks.push(...checkPatterns(places));
  if (checks.length === 0) checks.push(passed("configuration", `The defaults; ${places.home} has no files`));

  let native = nativeOptionsOf(settings, { ...places, folders: [] }, env);
  isSound("models", () => (native = nativeOptionsOf(settings, places, env)));
  const permissions = new Permissions(places, env, "client", settings.urlSchemes);
  return { checks, settings, permissions, targetPlaces, native, natives: new Natives(native) };
}

/** A rejected file stops nothing, so it is a warning. */
function checkPatterns({ cwd, folders }: Places): Check[] {
  const roots = folders.map(({ path }) => ({ path: join(path, "skills") }));
  return loadPatterns({ cwd, roots }).rejected.map((why) => problem("patterns", "warned", why));
}
