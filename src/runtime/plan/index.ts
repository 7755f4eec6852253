export type { ScenarioSet, Tier } from "../../skills/plan/schemas.js";
export { loadPlan } from "./load.js";
export { installPack, type InstalledPack } from "./pack.js";
export { readSample } from "./sample.js";
export { discoverPlan, sampleAbove } from "./tree.js";
export type { DeclaredScenario, Plan, PlanEntry, PlanOptions, Sample } from "./types.js";
