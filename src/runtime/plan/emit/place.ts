import { basename, join, resolve } from "node:path";
import { liesUnder } from "../../../effects/reach.js";
import { isFile } from "../../../effects/skills/files.js";
import { InputError } from "../../../model/errors.js";
import type { Setup } from "../../setup.js";
import { foldersUpFrom, isFolder, PLAN_FILE, TREE, userTreeOf } from "../tree.js";

export function checkReach(path: string, { skills: { reach } }: Setup): void {
  if (reach && !liesUnder(path, reach))
    throw new InputError(
      `A tool writes only under ${reach.join(", ")}, and ${path} lies elsewhere. Choose an output_dir there.`,
    );
}

/** The .mirroir folder that `emit` writes to. `outputDir` may be that folder or the one that holds it. */
export function emitTreeOf(outputDir: string | undefined, setup: Setup): string {
  const { cwd } = setup.skills;
  const packs = userTreeOf(setup.env);
  const given = resolve(cwd, outputDir ?? ".");
  const found =
    outputDir === undefined
      ? foldersUpFrom(cwd)
          .map((folder) => join(folder, TREE))
          .find((tree) => isFolder(tree) && !liesUnder(tree, [packs]))
      : undefined;
  const tree =
    found ?? (basename(given) === TREE || isFile(join(given, PLAN_FILE)) ? given : join(given, TREE));
  if (liesUnder(tree, [packs]))
    throw new InputError(
      `${packs} is for packs, so nothing is emitted there. Give the project's folder as output_dir.`,
    );
  checkReach(tree, setup);
  return tree;
}
