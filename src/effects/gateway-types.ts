import type { FrameCap } from "../journal/prune/cap.js";
import type { JournalWriter } from "../journal/writer.js";
import type { EffectResult } from "../model/effect.js";
import type { Screen } from "../model/screen.js";
import type { Counsel } from "./models/consultant.js";
import type { Natives } from "./natives.js";
import type { Policy } from "./policy.js";
import type { Stage } from "./scenario/stage.js";
import type { SkillPlaces } from "./skills/catalogue.js";
import type { Target, TargetHost, TargetSpec } from "./targets/target.js";
import type { Turns } from "./turns.js";
import type { Vault } from "./vault.js";

export interface GatewayOptions {
  journal: JournalWriter;
  vault: Vault;
  policy: Policy;
  /** Throws `Refusal` for a target that this run may not reach. */
  specOf: (target: string) => TargetSpec;
  /** What this run calls the phone. Throws `Refusal` if it has none. */
  phoneName: () => string;
  openTarget: (spec: TargetSpec, host: TargetHost) => Target;
  natives: Natives;
  /** Targets with a tree are read from their pixels too. */
  readsByOcr: boolean;
  skills: SkillPlaces;
  env: Record<string, string | undefined>;
  locks: string;
  /** Shared by the runs of one process, which then wait for a device. */
  turns?: Turns;
  timeLimitMs: number;
  saveFrames: boolean;
  frameCap?: FrameCap;
  /** For what concerns the user and no call. */
  warn?: (text: string) => void;
  exploring: { locale?: string; mostUnclassified?: number };
  models: Counsel;
  /** Only `reprise run` gives one, so nothing else can start a scenario's commands. */
  stage?: Stage;
}

/** An effect's result, and the screen that it names if it is an observation. */
export interface Performed {
  result: EffectResult;
  seen?: { id: string; screen: Screen };
}
