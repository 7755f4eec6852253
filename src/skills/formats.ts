import { InputError } from "../model/errors.js";
import { sameJson } from "../model/json.js";
import { failureIn, rowsOf } from "./bounds.js";
import { parseSkillMd, writeSkillMd } from "./skill-md.js";
import { parseSkillYaml, writeSkillYaml } from "./skill-yaml.js";
import type { ParsedSkill, Skill } from "./skill.js";

export const skillExtension = /\.(md|ya?ml)$/i;

export function isYaml(file: string): boolean {
  return /\.ya?ml$/i.test(file);
}

const TAB_WIDTHS = [8, 4, 3, 2];

/** By the file's extension. Tabs may be of any usual width, provided that all which can be read mean the same. */
export function parseSkill(text: string, file: string): ParsedSkill {
  const parse = isYaml(file) ? parseSkillYaml : parseSkillMd;
  const rows = rowsOf(text, failureIn(file));
  const tabbed = rows.findIndex((row) => /^ *\t\s*\S/.test(row));
  const faults: unknown[] = [];
  const [skill, ...others] = (tabbed < 0 ? [1] : TAB_WIDTHS).flatMap((width) => {
    try {
      return [parse(rows.map((row) => withSpaces(row, width)).join("\n"), file)];
    } catch (error) {
      return (faults.push(error), []);
    }
  });
  if (!skill) throw faults[0];
  if (others.every(({ steps }) => sameJson(steps, skill.steps))) return skill;
  throw new InputError(
    `${file}:${tabbed + 1}: tabs and spaces are mixed, so it is not clear which block a step is in. Indent with one of them.`,
  );
}

/** Text that was copied from a web page may have no-break spaces where plain ones are meant. */
function withSpaces(row: string, tabWidth: number): string {
  const advance = (column: number, blank: string) =>
    blank === "\t" ? column + tabWidth - (column % tabWidth) : column + 1;
  return row
    .replace(/^[ \t\u00a0]+/, (indent) => " ".repeat([...indent].reduce(advance, 0)))
    .replace(/^( *(?:-[ \u00a0])?(?:\w+:\u00a0)?)/, (lead) => lead.replaceAll("\u00a0", " "));
}

export function writeSkill(skill: Skill, file: string): string {
  return isYaml(file) ? writeSkillYaml(skill) : writeSkillMd(skill);
}
