import type { EffectOf, EffectValue } from "../../model/effect.js";
import { Refusal } from "../../model/errors.js";
import { mapTexts } from "../../model/step.js";
import type { Report, Task } from "../../model/task.js";
import type { Vault } from "../vault.js";
import { Baselines } from "./baselines.js";
import { Crew } from "./crew.js";
import { loadScenario } from "./loading.js";
import type { Backstage, StageOrder } from "./order.js";
import { isPortOpen } from "./ports.js";
import { Tasks } from "./tasks.js";

export type { Backstage };

const reportTexts = new Set(["texts", "tail", "lacks", "reply", "text", "url"]);

/** The gateway's side of one scenario. It alone has the commands, headers and paths as they were written. */
export class Stage {
  readonly crew: Crew;
  readonly vault: Vault;
  private tasks?: Tasks;

  constructor(private readonly order: StageOrder) {
    this.vault = order.vault;
    this.crew = new Crew({ ...order, mask: (text) => this.vault.mask(text) });
  }

  async load({ gated }: EffectOf<"scenario">, backstage: Backstage): Promise<EffectValue> {
    const { order } = this;
    const { scenario, targets, thresholds } = order;
    const skill = loadScenario(order, gated, backstage);
    // Its blank page opens while the server starts.
    if (targets.web !== undefined) backstage.device(targets.web).target.warm?.();
    const baselines = new Baselines(order, targets.ios && backstage.specOf(targets.ios).type);
    const ports = scenario.steps.flatMap((step) => (step.type === "spawn" ? (step.port ?? []) : []));
    const areOpen = await Promise.all(ports.map((port) => isPortOpen(port)));
    const takenPorts = ports.filter((_, at) => areOpen[at]);
    this.tasks = new Tasks(order, this.crew, baselines, takenPorts);
    const staging = { origins: scenario.origins, targets, thresholds, ...baselines.read() };
    return { type: "scenario", skill, staging };
  }

  async perform(task: Task, backstage: Backstage, signal: AbortSignal): Promise<Report> {
    if (!this.tasks) throw new Refusal("The scenario has not been loaded.");
    const report = await this.tasks.carryOut(task, backstage, signal);
    return mapTexts(report, reportTexts, (text) => this.vault.mask(text));
  }

  /** For a run that is cut short: its processes end, and their cleanups run. */
  async close(): Promise<void> {
    await this.crew.windUp(this.tasks?.kills() ?? [], false, AbortSignal.abort()).catch(() => {});
    await this.crew.close();
  }
}
