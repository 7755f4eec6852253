import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, messageOf } from "../../model/errors.js";
import type { Range } from "../../model/event.js";
import { holdsSecret, soundsSecret } from "../../model/secret.js";
import { isCheck } from "../../model/step.js";
import { plural } from "../../model/text.js";
import { Code, splitAt, type Piece } from "../../skills/playwright/code.js";
import { CONFIG_FILE, writeConfig } from "../../skills/playwright/config.js";
import { pageLimitOf, STEP_MS } from "../../skills/playwright/page-steps.js";
import { escapeVariables } from "../../skills/variables.js";
import type { Recorded } from "../compile.js";
import { writeWhole } from "../files.js";
import type { Journal } from "../journal.js";
import { draftSkill, type Draft } from "./draft.js";
import { remarksOn } from "./index.js";
import { Locators } from "./playwright-locators.js";
import { isOnWeb, shotLines, type Shot } from "./playwright-steps.js";
import { NO_LABEL, ONLY_IN_SCENARIOS } from "./selectors.js";
import type { Replacements } from "./variables.js";

export interface SpecOptions extends Range {
  output: string;
  params: Record<string, string>;
  /** The system's own, for a config. */
  chromium?: string;
}

export interface ExportedSpec extends Pick<Draft, "target" | "variables" | "dropped" | "notes"> {
  spec: string;
  /** Absent where its folder, or one above, has a config already. */
  config?: string;
  steps: number;
}

/** Writes a web run, or a part of it, as a spec for Playwright Test. */
export async function exportSpec(
  journal: Journal,
  { output, chromium, ...options }: SpecOptions,
): Promise<ExportedSpec> {
  if (!/[^/\\]\.spec\.ts$/.test(output))
    throw new InputError(
      `The output ${output} must be a file name that ends in .spec.ts, or Playwright would not find it.`,
    );
  const name = basename(output, ".spec.ts");
  const draft = await draftSkill(journal, "draft.yaml", { ...options, name, forPlaywright: true });
  const { target, replacements, dropped } = draft;
  const shots = shotsOf(draft.recorded, journal);
  const onWeb = shots.filter((shot) => isOnWeb(shot) && shot.step.type !== "target");
  const size = (onWeb[0]?.after ?? onWeb[0]?.before)?.size;
  const { id } = journal.header;
  if (!size || onWeb.every(({ step }) => isCheck(step)))
    throw new InputError(
      `That part of run ${id} was on ${target}, and Playwright works only web pages. Leave out --format to have it as a skill.`,
    );

  const code = new Code(splitAt(marksOf(replacements)));
  const notes = new Set(draft.notes);
  const locators = new Locators(code, replacements, (note) => notes.add(note));
  const lines = shotLines(shots, code, locators);
  const lost = dropped.filter(({ why }) => why === ONLY_IN_SCENARIOS || why === NO_LABEL);
  const body = [...lost.flatMap(({ step, why }) => code.gap(`${escapeVariables(step)}: ${why}.`)), ...lines];
  const limitMs = onWeb.reduce((total, { step }) => total + pageLimitOf(step), STEP_MS);
  const setup = [`test.use({ viewport: { width: ${size.w}, height: ${size.h} } });`];
  const about = [`Exported by reprise from the run ${id}.`];
  const text = code.spec({ title: escapeVariables(name), about, setup, limitMs }, body);
  for (const gap of code.gaps.slice(lost.length)) notes.add(`not in the spec: ${gap}`);
  if (holdsSecret(text))
    notes.add("a text of the page held a secret. Write a variable where the spec says ‹secret›.");

  const config = hasConfig(dirname(output)) ? undefined : join(dirname(output), CONFIG_FILE);
  const system = chromium === undefined ? undefined : { path: chromium, isChosen: false };
  try {
    writeWhole(output, text, 0o666);
    if (config) writeWhole(config, writeConfig({ browsers: ["chromium"], limitMs, chromium: system }), 0o666);
  } catch (error) {
    throw new InputError(`${output} cannot be written (${messageOf(error)}). Choose another path.`);
  }
  const variables = [...code.variables.keys()];
  return { spec: output, config, target, steps: onWeb.length, variables, dropped, notes: [...notes] };
}

export function specText(exported: ExportedSpec): string {
  const { spec, config, steps } = exported;
  return `Wrote ${spec} (${plural(steps, "step")})${config ? ` and ${config}` : ""}${remarksOn(exported)}`;
}

/** A parameter keeps its recorded value as its default, so that the spec runs as it is. */
function marksOf(replacements: Replacements): Map<string, Piece> {
  const variables = [...replacements].map(([value, name]): [string, Piece] => [
    `\${${name}}`,
    { name, fallback: holdsSecret(value) || soundsSecret(name) ? undefined : value },
  ]);
  return new Map([["${$}", "$"], ...variables]);
}

function shotsOf(recorded: Recorded[], journal: Journal): Shot[] {
  const screen = (id: string | undefined) => (id === undefined ? undefined : journal.screen(id));
  let last: Omit<Shot, "step"> = {};
  return recorded.map(({ step, fact, opens }) => {
    if (!fact) return { ...last, step };
    last = { before: screen(fact.before), after: screen(fact.after) };
    return { ...last, step, element: fact.element, wasAsked: !opens };
  });
}

function hasConfig(folder: string): boolean {
  const isHere = ["ts", "js", "mts", "mjs", "cts", "cjs"].some((type) =>
    existsSync(join(folder, `playwright.config.${type}`)),
  );
  return isHere || (dirname(folder) !== folder && hasConfig(dirname(folder)));
}
