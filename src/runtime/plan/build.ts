import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { liesUnder } from "../../effects/reach.js";
import { isFile } from "../../effects/skills/files.js";
import { isDeviceName, sha256 } from "../../journal/files.js";
import { InputError } from "../../model/errors.js";
import { tryJson } from "../../model/json.js";
import { isPlainName } from "../../skills/plan/reference.js";
import { readTextFile } from "../config/model-access.js";
import type { Surroundings } from "./entry-boot.js";
import { writeTreeFile } from "./tree.js";

const BUILD = ".build";
const MANIFEST = ".compose-manifest.json";
const manifestSchema = z.object({ files: z.record(z.string(), z.string()) });

/** A folder for each name. Two may differ only by case, or not at all, and one may be no file name. */
export function buildFoldersOf(names: string[], tree: string): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    const stem =
      isPlainName(name) && !isDeviceName(name)
        ? name
        : `${name.replace(/\W+/g, "-").slice(0, 40)}-${sha256(name).slice(0, 8)}`.replace(/^-+/, "");
    let free = stem;
    for (let number = 2; taken.has(free.toLowerCase()); number++) free = `${stem}-${number}`;
    taken.add(free.toLowerCase());
    return join(tree, BUILD, free);
  });
}

function holds(path: string, text: string): boolean {
  return isFile(path) && readFileSync(path).equals(Buffer.from(text));
}

/**
 * Brings an entry's folder to hold these files. They are compared whole, so nothing that was left there
 * is taken on trust, and each is replaced in one move, since other shards may be doing the same.
 */
export function settleBuild(
  folder: string,
  files: Map<string, string>,
  origin: object,
  around: Surroundings,
): void {
  const differing = [...files]
    .filter(([file, text]) => !holds(join(folder, file), text))
    .map(([file]) => file);
  if (around.compose === "never") {
    if (differing[0] === undefined) return;
    const path = join(folder, differing[0]);
    throw new InputError(
      `${path} ${existsSync(path) ? "is not what the plan, its archetype and the variables give now" : "has not been composed"}. Run without --no-compose.`,
    );
  }
  if (!around.writes) return;
  const ignore = join(around.tree, BUILD, ".gitignore");
  if (!existsSync(ignore)) writeTreeFile(ignore, "*\n");
  const earlier =
    manifestSchema.safeParse(tryJson(readTextFile(join(folder, MANIFEST)) ?? "")).data?.files ?? {};
  for (const path of Object.keys(earlier).flatMap((file) => (files.has(file) ? [] : [join(folder, file)])))
    if (isFile(path) && liesUnder(path, [folder])) rmSync(path, { force: true });
  const isForced = around.compose === "force";
  for (const [file, text] of files)
    if (isForced || differing.includes(file)) writeTreeFile(join(folder, file), text);
  const hashes = Object.fromEntries([...files].map(([file, text]) => [file, sha256(text)]));
  const manifest = `${JSON.stringify({ version: 1, ...origin, files: hashes }, null, 2)}\n`;
  if (isForced || !holds(join(folder, MANIFEST), manifest)) writeTreeFile(join(folder, MANIFEST), manifest);
}
