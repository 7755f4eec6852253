import { parseSkillMd, writeSkillMd } from "./skill-md.js";
import { parseSkillYaml, writeSkillYaml } from "./skill-yaml.js";
import type { ParsedSkill, Skill } from "./skill.js";

export const skillExtension = /\.(md|ya?ml)$/i;

export function isYaml(file: string): boolean {
  return /\.ya?ml$/i.test(file);
}

/** By the file's extension. */
export function parseSkill(text: string, file: string): ParsedSkill {
  return isYaml(file) ? parseSkillYaml(text, file) : parseSkillMd(text, file);
}

export function writeSkill(skill: Skill, file: string): string {
  return isYaml(file) ? writeSkillYaml(skill) : writeSkillMd(skill);
}
