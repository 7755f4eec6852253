import type { Surface } from "../../model/chore.js";
import type { Thresholds } from "../../model/drift.js";
import type { Scenario } from "../../model/scenario.js";
import type { Device } from "../device.js";
import type { SkillLoading } from "../skills/load.js";
import type { Vault } from "../vault.js";
import type { CrewOrder } from "./crew.js";
import type { Harness, Subject } from "./harness.js";
import type { JudgeProfile } from "./judge.js";

export interface StageOrder extends Omit<CrewOrder, "mask"> {
  path: string;
  text: string;
  /** Its target steps name this run's targets. */
  scenario: Scenario;
  targets: Partial<Record<Surface, string>>;
  /** All of a command's scenarios share it, since a log outlasts the scenario that typed a password. */
  vault: Vault;
  thresholds: Thresholds;
  harness: Harness;
  subject: Subject;
  /** The scenario's own path, or one that stands for it where that is not the user's to write beside. */
  screensBeside: string;
  /** Where its sample would have an APP.md. */
  guide?: string;
  accepting: boolean;
  judgeOf: (profile: string) => JudgeProfile;
}

/** What the gateway lends. */
export interface Backstage extends SkillLoading {
  device: (target: string) => Device;
}
