import { tryJson } from "../model/json.js";
import type { Obstacle } from "../model/step.js";
import { BULLET, bulletsOf, readSection, type Line } from "./app-md/document.js";

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const VERB = String.raw`(?:(?:tap|dismiss via|dismiss)\s+)?`;
const QUOTED_TRIGGER = new RegExp(String.raw`^(${STRING})\s*(?:→|->)\s*${VERB}(.+)$`, "is");
const ANY_TRIGGER = new RegExp(String.raw`^(.+?)(?:→|->)\s*${VERB}(.+)$`, "is");
const QUOTED_LABEL = new RegExp(`^[^"]*(${STRING})`, "s");

/** The dialogs that the `## Obstacles` section of a Markdown text says how to dismiss. */
export function readObstacles(text: string, file: string): Obstacle[] {
  return bulletsOf(readSection(text, file, "Obstacles")).flatMap((line) => readObstacle(line) ?? []);
}

/** Undefined for a bullet that is not `trigger → action`. What is written as a JSON string is kept exactly. */
export function readObstacle({ text, raw }: Line): Obstacle | undefined {
  const partsOf = (rule: string) => (QUOTED_TRIGGER.exec(rule) ?? ANY_TRIGGER.exec(rule) ?? []).slice(1);
  const [trigger, action] = partsOf(text);
  if (trigger === undefined || action === undefined) return undefined;
  const [rawTrigger = "", rawAction = ""] = partsOf(raw.trim().replace(BULLET, ""));
  return {
    trigger: jsonString(rawTrigger) ?? trigger.replace(/["“”]/g, "").trim(),
    label:
      jsonString(QUOTED_LABEL.exec(rawAction)?.[1] ?? "") ??
      /["“]([^"“”]+)["”]/.exec(action)?.[1] ??
      action.replace(/^['‘](.+)['’]$/, "$1"),
  };
}

function jsonString(written: string): string | undefined {
  const value = tryJson(written);
  return typeof value === "string" ? value : undefined;
}

/** The `## Obstacles` section that `readObstacles` reads back as these rules. None for no rules. */
export function writeObstacles(obstacles: Obstacle[]): string[] {
  const lines = obstacles.map(
    ({ trigger, label }) => `- ${JSON.stringify(trigger)} → tap ${JSON.stringify(label)}`,
  );
  return lines.length === 0 ? [] : [`## Obstacles\n\n${[...new Set(lines)].join("\n")}`];
}
