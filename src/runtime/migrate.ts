import { basename, dirname, join, relative, resolve } from "node:path";
import { filesUnder, isFile, readBytes } from "../effects/skills/files.js";
import { writeWhole } from "../journal/files.js";
import { InputError, messageOf } from "../model/errors.js";
import { sameJson } from "../model/json.js";
import { decodeText } from "../model/text.js";
import { isYaml, parseSkill, skillExtension, writeSkill } from "../skills/formats.js";
import { stepsHeading } from "../skills/skill-md.js";

export interface MigrateOptions {
  cwd: string;
  /** A folder, whose skills are all turned into the format `to`. */
  dir?: string;
  to?: "md" | "yaml";
  outputDir?: string;
  dryRun?: boolean;
  force?: boolean;
}

export interface Migration {
  from: string;
  to: string;
  text?: string;
  error?: string;
}

/** Writes each skill in the other format. A file that fails does not stop the rest. */
export function migrate(files: string[], options: MigrateOptions): Migration[] {
  const { cwd, dir, to = "md", outputDir, dryRun, force } = options;
  const root = dir === undefined ? undefined : resolve(cwd, dir);
  const isSkill = (path: string) =>
    decodeText(readBytes(path))
      .split("\n")
      .some((row) => (isYaml(path) ? /^steps\s*:/i : stepsHeading).test(row));
  const sources = [
    ...files.map((file) => ({ from: resolve(cwd, file), base: dirname(resolve(cwd, file)) })),
    ...(root === undefined
      ? []
      : filesUnder(root).map((file) => ({ from: join(root, file), base: root }))
    ).filter(({ from }) => skillExtension.test(from) && isYaml(from) === (to === "md") && isSkill(from)),
  ];
  if (sources.length === 0)
    throw new InputError(
      root ? `There is no skill to migrate under ${root}.` : "Give a skill's file, or --dir.",
    );
  const sourceOf = new Map<string, string>();
  return sources.map(({ from, base }) => {
    const name = `${relative(base, from).replace(skillExtension, "")}.${isYaml(from) ? "md" : "yaml"}`;
    const target = join(outputDir === undefined ? base : resolve(cwd, outputDir), name);
    try {
      if (!skillExtension.test(from)) throw new InputError(`${from} is neither .md nor .yaml.`);
      const rival = sourceOf.get(target) ?? from;
      if (rival !== from)
        throw new InputError(
          `${from} and ${rival} would both become ${target}. Migrate them to different folders.`,
        );
      sourceOf.set(target, from);
      const skill = parseSkill(decodeText(readBytes(from)), from);
      const text = writeSkill(skill, target);
      if (!sameJson(parseSkill(text, basename(target)).steps, skill.steps))
        throw new InputError(
          `${from}: its steps would not read the same in the other format. Keep it as it is.`,
        );
      if (dryRun) return { from, to: target, text };
      if (!force && isFile(target) && decodeText(readBytes(target)) !== text)
        throw new InputError(
          `${target} exists already, and differs. Pass --force to replace it, or --output-dir.`,
        );
      writeWhole(target, text, 0o666);
      return { from, to: target };
    } catch (error) {
      return { from, to: target, error: messageOf(error) };
    }
  });
}
