import { join } from "node:path";
import { Natives, type NativeOptions } from "../effects/natives.js";
import { Policy } from "../effects/policy.js";
import type { SkillPlaces } from "../effects/skills/catalogue.js";
import type { CustomSpec } from "../effects/targets/target.js";
import { debug } from "../journal/debug.js";
import { InputError, messageOf, Refusal } from "../model/errors.js";
import type { Tuning } from "../model/job.js";
import { quote } from "../model/text.js";
import type { Tool, Toolset } from "../tools/tool.js";
import { nativeOptionsOf } from "./config/native.js";
import { Permissions, type Authority } from "./config/permissions.js";
import { placesFor, type Environment, type Places } from "./config/places.js";
import type { Settings } from "./config/settings-schema.js";
import { loadSettings } from "./config/settings.js";
import { tuningOf } from "./config/tuning.js";
import { TargetCatalog } from "./config/targets.js";
import { toolsetsOf, toolsOf } from "./config/toolsets.js";
import { isTrusted } from "./config/trust.js";
import { probeTarget } from "./probe.js";

export interface SetupOptions {
  cwd: string;
  env: Environment;
  authority: Authority;
  target?: string;
  /** Toolsets, separated by commas. */
  tools?: string;
  /** The inspector comes with them. */
  inspects?: boolean;
  /** Settings given on the command line. */
  overrides?: Partial<Settings>;
  customTargets?: Iterable<readonly [string, CustomSpec]>;
}

/** All that is read from files and the environment before a run can start. */
export interface Setup {
  places: Places;
  env: Environment;
  /** For a client of the HTTP host that has no token. */
  isGuest: boolean;
  settings: Settings;
  tuning: Tuning;
  permissions: Permissions;
  policy: Policy;
  targets: TargetCatalog;
  native: NativeOptions;
  toolsets: Toolset[];
  /** Those of the toolsets, whether or not they are allowed. */
  tools: Tool[];
  /** On a desktop the phone's tools still answer, unless the user has chosen toolsets. */
  unlistedTools: Tool[];
  skills: SkillPlaces;
  warnings: string[];
}

/** Throws `InputError` for settings or a target that cannot be used. Bad permissions only close the tools. */
export function loadSetup(options: SetupOptions): Setup {
  const { cwd, env, authority, target, tools, inspects, overrides, customTargets } = options;
  const places = placesFor(cwd, env);
  debug(() => `configuration folders: ${places.folders.map(({ path }) => path).join(", ")}`);
  const warnings: string[] = [];
  const settings = { ...loadSettings(places, env, (warning) => warnings.push(warning)), ...overrides };
  const permissions = new Permissions(places, env, authority, settings.urlSchemes);
  const policy = new Policy(permissions);
  const targets = new TargetCatalog(places, env, settings, target, customTargets);
  const native = nativeOptionsOf(settings, places, env);
  try {
    probeTarget(targets.specOf(targets.start), policy, new Natives(native));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new InputError(`The target ${quote(targets.start)} cannot be used. ${messageOf(error)}`);
  }
  const roots = places.folders.map(
    ({ path, project }) => ({ path: join(path, "skills"), scope: project ? "local" : "global" }) as const,
  );
  const index = join(places.home, "skills-index.json");
  const skills = {
    cwd,
    roots,
    index,
    isTrusted: () => isTrusted(places, env),
    reach: authority === "person" ? undefined : places.reach,
  };
  const tuning = tuningOf(settings);
  const written = tools ?? (targets.specOf(targets.start).type === "desktop" ? "desktop" : "phone");
  const toolsets = toolsetsOf(inspects ? `${written},inspect` : written);
  return {
    places,
    env,
    isGuest: authority === "guest",
    settings,
    tuning,
    permissions,
    policy,
    targets,
    native,
    toolsets,
    tools: toolsOf(toolsets, env),
    unlistedTools:
      tools === undefined && written === "desktop" && !env.CU_TOOLS ? toolsOf(["phone"], env) : [],
    skills,
    warnings,
  };
}
