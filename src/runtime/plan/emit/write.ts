import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Recorded } from "../../../journal/compile.js";
import { freeSlug } from "../../../journal/map/skills.js";
import type { Screens } from "../../../journal/reader.js";
import { InputError } from "../../../model/errors.js";
import { plural, quote } from "../../../model/text.js";
import { variablesOf } from "../../../skills/variables.js";
import { jsonLine } from "../../../skills/write-verb.js";
import { fitting } from "../../../tools/screen-text.js";
import { readTextFile } from "../../config/model-access.js";
import type { Setup } from "../../setup.js";
import { PLAN_FILE, SAMPLE_FILE, writeTreeFile } from "../tree.js";
import { beatsOf } from "./flow.js";
import { isGenerated, planEdit, sampleEdit, type Edit } from "./lists.js";
import { checkReach } from "./place.js";
import { blockOf, scenarioText } from "./scenario-text.js";

const LIST_BUDGET = 1000;

const DRIFT_DEFAULTS = `# How far a run may differ from its baseline before it counts as drift.
# A scenario's \`drift\` and an APP.md's \`drift_defaults\` come before these.
version: 1
fingerprint_similarity: { min: 0.85 } # the share of words, or of a screen's texts, that must stay
judge_score_swing: { max_delta: 0.10 } # the change in a judge's score, either way
response_levenshtein_pct: { max: 0.25 } # the share of a judged text that was edited
step_latency_pct_increase: { max: 0.30 } # how much slower a measure may get
`;

export interface Emission {
  app: string;
  /** The name of the target that the flows were played on. */
  target: string;
  flows: { name: string; recorded: Recorded[] }[];
  screens?: Screens;
  /** Its APP.md, should it have none. */
  guide?: string;
}

/** Writes flows into a .mirroir folder as scenarios of one sample, and says what it did. */
export function emitFlows(
  { app, target, flows, screens, guide }: Emission,
  tree: string,
  setup: Setup,
): string {
  const slug = freeSlug(app.replace(/^https?:\/\//, ""), () => false);
  const folder = join(tree, "apps", slug);
  const spec = setup.targets.specOf(target);
  const [scenarios, dropped, needs] = [new Map<string, string>(), [] as string[], new Set<string>()];
  for (const flow of flows) {
    try {
      const block = blockOf(beatsOf(flow.recorded, screens), app, spec);
      const fileOf = (stem: string) => `scenarios/${stem}.${block.kind}.yaml`;
      const stem = freeSlug(flow.name, (candidate) => {
        const there = readTextFile(join(folder, fileOf(candidate)));
        return scenarios.has(fileOf(candidate)) || (there !== undefined && !isGenerated(there));
      });
      scenarios.set(fileOf(stem), scenarioText(block, stem));
      for (const { name, fallback } of variablesOf(flow.recorded.map(({ step }) => step)))
        if (fallback === undefined) needs.add(name);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      dropped.push(`Not emitted: ${quote(flow.name, 80)}, since ${error.message}.`);
    }
  }
  if (scenarios.size === 0)
    return [...some(dropped), "No flow can be played again, so nothing was emitted."].join("\n");
  const ifAbsent = (file: string, text: string): Edit => ({
    file,
    text: existsSync(file) ? undefined : text,
  });
  const [guideFile, bareGuide] = [join(folder, "APP.md"), `---\nversion: 1\napp: ${jsonLine(app)}\n---\n`];
  // The plan comes last, so that it never names what is not there yet.
  const edits: Edit[] = [
    ...[...scenarios].map(([file, text]) => ({ file: join(folder, file), text })),
    // One that says nothing yet gives way to a twin.
    readTextFile(guideFile) === bareGuide
      ? { file: guideFile, text: guide }
      : ifAbsent(guideFile, guide ?? bareGuide),
    ifAbsent(join(tree, "drift-defaults.yaml"), DRIFT_DEFAULTS),
    sampleEdit(join(folder, SAMPLE_FILE), [...scenarios.keys()]),
    planEdit(join(tree, PLAN_FILE), slug),
  ];
  for (const { file, text } of edits) if (text !== undefined) checkReach(file, setup);
  for (const { file, text } of edits) if (text !== undefined) writeTreeFile(file, text);
  return [
    `Emitted ${plural(scenarios.size, "scenario")} for \`reprise run\` in ${folder}`,
    ...some([...scenarios.keys()].map((file) => `- ${file}`)),
    ...some(dropped),
    ...(needs.size > 0 ? [`To run them, set ${[...needs].join(", ")}.`] : []),
    ...edits.flatMap(({ file, advice }) =>
      advice ? [`${file} was left as it is. `.concat(some(advice.split("\n")).join("\n"))] : [],
    ),
  ].join("\n");
}

function some(lines: string[]): string[] {
  const shown = fitting(lines, LIST_BUDGET);
  return shown.length < lines.length ? [...shown, `and ${lines.length - shown.length} more`] : shown;
}
