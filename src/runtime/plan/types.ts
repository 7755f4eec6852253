import type { Boot } from "../../model/scenario.js";
import type { ScenarioSet, Tier } from "../../skills/plan/schemas.js";
import type { Environment } from "../config/places.js";

export interface DeclaredScenario {
  /** Absolute. */
  path: string;
  tier: Tier;
  selected: boolean;
  /** Of a composed flow. Play this and not the file, which a shard with other variables may have written since. */
  text?: string;
}

export interface Sample {
  name: string;
  folder: string;
  /** Its variables are filled in. */
  boot: Boot;
  scenarios: DeclaredScenario[];
  /** These come before the environment. MIRROIR_SAMPLE_DIR is `sourceFolder`. */
  vars: Record<string, string>;
  /** For every process that its scenarios start. `boot.env` holds it already. */
  env: Record<string, string>;
  /** The values of secret-named variables in `boot`, `vars` and `env`. */
  secrets: string[];
  /** The archetype's folder for a composed entry, else `folder`. */
  sourceFolder: string;
  warnings: string[];
}

export interface PlanOptions {
  /** The path of mirroir.yaml. */
  config: string;
  env: Environment;
  /** Given on the command line. They come before all others. */
  vars?: Record<string, string>;
  /** Absent: the plan's default_set. */
  set?: ScenarioSet;
  /** Whether mirroir.local.yaml is read. */
  local: boolean;
  compose: "auto" | "force" | "never";
  lock: "update" | "locked" | "frozen" | "rewrite";
  /** False: nothing is written or fetched, so a composed flow has only its `text`. */
  writes: boolean;
}

export interface PlanEntry {
  name: string;
  tier: Tier;
  state: "selected" | "unselected" | "skipped";
  /** A selected entry has this or `error`. */
  sample?: Sample;
  error?: string;
}

export interface Plan {
  path: string;
  /** The folder that holds .mirroir. */
  root: string;
  set: ScenarioSet;
  warnings: string[];
  entries: PlanEntry[];
}
