import { basename } from "node:path";
import { InputError, messageOf } from "../../model/errors.js";
import { plural } from "../../model/text.js";
import { compiledPathOf } from "../../skills/compiled.js";
import { parseSkill, skillExtension } from "../../skills/formats.js";
import { lostLookNotes, writeCompiled } from "../compile.js";
import { writeWhole } from "../files.js";
import type { JournalReader } from "../reader.js";
import { draftSkill, type Draft, type DraftOptions } from "./draft.js";

const MOST_DROPPED_LISTED = 40;

export interface ExportOptions extends Omit<DraftOptions, "name"> {
  /** The path of the SKILL.md. */
  output: string;
  name?: string;
}

export interface Exported extends Omit<Draft, "recorded" | "replacements"> {
  skill: string;
  compiled: string;
  steps: number;
}

/** Writes a run, or a part of it, as a skill and its compiled file. */
export async function exportRun(
  journal: JournalReader,
  { output, ...options }: ExportOptions,
): Promise<Exported> {
  if (!/[^/\\]\.(md|ya?ml)$/i.test(output))
    throw new InputError(`The output ${output} must be a file name that ends in .md or .yaml.`);
  const name = options.name ?? basename(output).replace(skillExtension, "");
  const { recorded, replacements, target, ...draft } = await draftSkill(journal, output, {
    ...options,
    name,
  });
  try {
    writeWhole(output, draft.text, 0o666);
  } catch (error) {
    throw new InputError(`${output} cannot be written (${messageOf(error)}). Choose another path.`);
  }
  await writeCompiled(journal, { path: output, text: draft.text }, recorded, replacements);
  draft.notes.push(...lostLookNotes(journal, recorded), ...unreadableNotes(draft.text, output));
  return { skill: output, compiled: compiledPathOf(output), target, steps: recorded.length, ...draft };
}

/** A run has no limits, but a skill has. */
function unreadableNotes(text: string, file: string): string[] {
  try {
    parseSkill(text, file);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [
      `This skill does not load (${error.message}) Export a part of the run, with --task, or --from and --to.`,
    ];
  }
}

export function exportText(exported: Exported): string {
  const { skill, compiled, steps } = exported;
  return `Wrote ${skill} (${plural(steps, "step")}) and ${compiled}${remarksOn(exported)}`;
}

/** The lines that follow the names of what was written. */
export function remarksOn({
  variables,
  dropped: left,
  notes,
}: Pick<Draft, "variables" | "dropped" | "notes">): string {
  // Looks are many and say little, so they give way first.
  const telling =
    left.length > MOST_DROPPED_LISTED ? left.filter(({ why }) => why !== "it only looked") : left;
  const listed = telling.slice(0, MOST_DROPPED_LISTED);
  return [
    "",
    ...(variables.length > 0 ? [`Variables: ${variables.join(", ")}`] : []),
    ...notes.map((note) => `Note: ${note}`),
    ...(left.length > 0 ? ["Dropped:"] : []),
    ...listed.map(({ seq, step, why }) => `  seq ${seq}, ${step}: ${why}`),
    ...(left.length > listed.length
      ? [`  and ${left.length - listed.length} more, which \`reprise export --json\` lists`]
      : []),
  ].join("\n");
}
