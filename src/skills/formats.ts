import { sameJson } from "../model/json.js";
import { MOST_TABBED_LINES } from "../model/limits.js";
import { checkSize, failureIn } from "./bounds.js";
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
  const fail = failureIn(file);
  checkSize(text, fail);
  const rows = text.split("\n");
  const tabbed = rows.findIndex((row) => /^ *\t\s*\S/.test(row));
  if (tabbed >= 0 && rows.length > MOST_TABBED_LINES)
    throw fail(
      tabbed + 1,
      `A skill of over ${MOST_TABBED_LINES} lines cannot have tabs. Indent with spaces.`,
    );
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
  throw fail(
    tabbed + 1,
    "tabs and spaces are mixed, so it is not clear which block a step is in. Indent with one of them.",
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
