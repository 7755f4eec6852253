import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { sha256 } from "../journal/files.js";
import { InputError, messageOf } from "../model/errors.js";
import { isPress, mapStepTexts, type Step } from "../model/step.js";
import { suggestion } from "../model/suggest.js";
import { decodeText, quote } from "../model/text.js";
import { compiledPathOf, withGuards } from "../skills/compiled.js";
import { parseSkill } from "../skills/skill-md.js";
import { fill, unsetVariables, type Lookup } from "../skills/variables.js";
import { liesUnder } from "./reach.js";

const LARGEST_SKILL_BYTES = 8 * 1024 * 1024;

export interface SkillPlaces {
  cwd: string;
  /** Searched in order, with their subfolders. */
  roots: string[];
  /** Where a path may lead. Absent: anywhere, as for a person at the command line. */
  reach?: string[];
}

export interface SkillFile {
  name: string;
  path: string;
  /** With guards, and with variables not yet filled. */
  steps: Step[];
  lines: number[];
  /** The target that its compiled file was recorded on. */
  recordedOn?: string;
  warnings: string[];
}

/** Each skill's path by its name: its place under a root, without ".md". An earlier root hides a later one. */
export function discoverSkills(roots: string[]): Map<string, string> {
  const skills = new Map<string, string>();
  for (const root of roots.filter((folder) => existsSync(folder))) {
    for (const file of readdirSync(root, { recursive: true, encoding: "utf8" }).sort()) {
      const parts = file.split(sep);
      if (!/\.md$/i.test(file) || parts.some((part) => part.startsWith(".") || part === "node_modules"))
        continue;
      const name = parts.join("/").slice(0, -".md".length);
      const path = join(root, file);
      if (!skills.has(name) && isFile(path) && /^\s*##\s*steps/im.test(decodeText(readFileSync(path))))
        skills.set(name, path);
    }
  }
  return skills;
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

export function locateSkill(name: string, { cwd, roots, reach }: SkillPlaces): string {
  const stem = name.replace(/\.md$/i, "");
  const path = [resolve(cwd, name), resolve(cwd, `${stem}.md`)].find(
    (file) => /\.md$/i.test(file) && isFile(file),
  );
  if (path !== undefined && (!reach || liesUnder(path, [...reach, ...roots]))) return path;
  const skills = discoverSkills(roots);
  const exact = skills.get(stem);
  if (exact !== undefined) return exact;
  const [match, ...others] = [...skills].filter(([known]) => basename(known) === stem);
  if (match && others.length === 0) return match[1];
  if (match)
    throw new InputError(
      `Several skills are named ${quote(name)}: ${[match, ...others].map(([known]) => known).join(", ")}. Give one of these.`,
    );
  const where = reach ? ` under ${reach.join(" or ")}` : "";
  throw new InputError(
    `There is no skill ${quote(name)}.${suggestion(stem, [...skills.keys()])} Give the path of a .md file${where}, or the name of one in ${roots[0]}.`,
  );
}

export function readSkill(path: string, useCompiled: boolean): SkillFile {
  const text = readText(path);
  const skill = parseSkill(text, path);
  const { name = basename(path).replace(/\.md$/i, ""), lines } = skill;
  const compiledPath = compiledPathOf(path);
  if (!useCompiled || !existsSync(compiledPath))
    return { name, path, steps: skill.steps, lines, warnings: [] };
  // The hash is of the text, not the bytes, so a checkout that changes line endings is not a change.
  const guarded = withGuards(skill.steps, sha256(text), readText(compiledPath));
  if (typeof guarded !== "string") return { name, path, lines, ...guarded, warnings: [] };
  const warning = `${compiledPath} is not used, because ${guarded}. The skill is played by its labels alone; export it again to renew the file.`;
  return { name, path, steps: skill.steps, lines, warnings: [warning] };
}

function readText(path: string): string {
  try {
    if (statSync(path).size > LARGEST_SKILL_BYTES) throw new Error("it is larger than 8 MB");
    return decodeText(readFileSync(path));
  } catch (error) {
    throw new InputError(`${path} cannot be read (${messageOf(error)}).`);
  }
}

/** Refuses, before anything is touched, a skill that could not be played to its end. */
export function checkPlayable({ path, steps, lines }: SkillFile): void {
  for (const [index, step] of steps.entries()) {
    const place = `${path}:${lines[index]}`;
    if (step.type === "prose") {
      throw new InputError(
        `${place}: this step fits no known phrase, so only a model could follow it. Reword it, as in: Tap "General". docs/skills.md lists the phrases.`,
      );
    }
    if (
      (isPress(step) ? [step.aim] : step.type === "drag" ? [step.from, step.to] : []).some(
        (aim) => "ref" in aim,
      )
    ) {
      throw new InputError(`${place}: a ref lasts for one screen of one run. Tap a label instead.`);
    }
  }
}

/** Variables are filled after parsing, so no value can change what kind of step it is in. */
export function filledSteps({ path, steps, lines }: SkillFile, lookup: Lookup): Step[] {
  const unset = unsetVariables(steps, lookup);
  if (unset.length > 0) {
    const line = lines[steps.findIndex((step) => unsetVariables([step], lookup).length > 0)];
    throw new InputError(
      `${path}:${line}: the skill needs ${unset.join(", ")}. Set each with --var NAME=value (in run_skill, vars) or in the environment.`,
    );
  }
  return steps.map((step, index) => {
    const filled = mapStepTexts(step, (text) => fill(text, lookup));
    // An empty label is on no screen, so a check that it is not visible could never fail.
    if ("label" in filled && filled.label.trim() === "") {
      throw new InputError(
        `${path}:${lines[index]}: a variable leaves this step's label empty. Give it a value.`,
      );
    }
    return filled;
  });
}
