import { resolve } from "node:path";
import { listedSkills, locateSkill, type SkillPlaces } from "../../effects/skills/catalogue.js";
import { filesUnder, isFile } from "../../effects/skills/files.js";
import { InputError } from "../../model/errors.js";
import { quote } from "../../model/text.js";

/** The files that names, paths, folders and `*` patterns mean, each once. With none, every listed skill. */
export function selectSkills(names: string[], places: SkillPlaces): string[] {
  if (names.length === 0) return listedSkills(places).map(({ path }) => path);
  return [...new Set(names.flatMap((name) => several(name, places) ?? [locateSkill(name, places)]))];
}

function several(name: string, places: SkillPlaces): string[] | undefined {
  const path = resolve(places.cwd, name);
  if (isFile(path)) return undefined;
  const under = (folder: string) => listedSkills({ ...places, roots: [{ path: folder, scope: "local" }] });
  if (!name.includes("*"))
    return filesUnder(path).length > 0 && under(path).length > 0
      ? under(path).map((skill) => skill.path)
      : undefined;
  const fits = (pattern: string, text: string) => {
    const source = pattern
      .replaceAll("\\", "/")
      .replace(/\*\*\/?|\*|[^\w/]/g, (part) =>
        part === "*" ? "[^/]*" : part.startsWith("**") ? ".*" : `[${part.replace(/[\]^]/, "\\$&")}]`,
      );
    return new RegExp(`(^|/)${source}(\\.(md|ya?ml))?$`).test(text.replaceAll("\\", "/"));
  };
  const files = under(path.replace(/[^/\\]*\*.*$/s, "")).filter((skill) => fits(path, skill.path));
  const matches = files.length > 0 ? files : listedSkills(places).filter((skill) => fits(name, skill.path));
  if (matches.length === 0) throw new InputError(`No skill fits ${quote(name)}.`);
  return matches.map((skill) => skill.path);
}

/** Every nth, so that shards are alike in size, and together hold each skill once. */
export function shardOf<Item>(items: Item[], shard: { index: number; count: number } | undefined): Item[] {
  return shard ? items.filter((_, at) => at % shard.count === shard.index - 1) : items;
}
