import { actionTools } from "./actions.js";
import { runSkill, runSteps } from "./batches.js";
import { desktopTools } from "./desktop/index.js";
import { diagnoseFailure } from "./diagnosis.js";
import { generateSkill, goTo } from "./explore.js";
import { runGoal } from "./goal.js";
import { inspectTools, takeSnapshot } from "./inspect/index.js";
import { journalTools } from "./journal.js";
import { lookTools } from "./looks.js";
import { patternTools } from "./patterns.js";
import { runScenario } from "./scenario.js";
import { skillTools } from "./skills.js";
import type { Tool } from "./tool.js";

export const tools: Tool[] = [
  ...lookTools,
  ...patternTools,
  ...actionTools,
  runSteps,
  runSkill,
  goTo,
  runGoal,
  generateSkill,
  ...skillTools,
  ...desktopTools,
  ...inspectTools,
  ...journalTools,
];

/** The names of those that need the user's permission. */
export const actingTools = [...new Set(tools.filter(({ changes }) => changes).map(({ name }) => name))];

/** With the calls that only a command makes, which are journaled and replayed like any other. */
const known = [...tools, diagnoseFailure, takeSnapshot, runScenario];

/** Where two toolsets share a name, the phone's tool is meant unless the other is named. */
export function toolNamed(name: string, toolset?: string): Tool | undefined {
  return known.find((tool) => tool.name === name && (toolset === undefined || tool.toolset === toolset));
}
