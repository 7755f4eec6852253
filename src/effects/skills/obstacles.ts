import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Obstacle } from "../../model/step.js";
import { decodeText, fold } from "../../model/text.js";
import { readObstacles } from "../../skills/obstacles.js";
import type { SkillPlaces } from "./catalogue.js";
import { filesUnder, isFile, readBytes } from "./files.js";

const bundled = fileURLToPath(new URL("../../../patterns/apps", import.meta.url));

/** The obstacles of these apps, each from the first APP.md that describes it. `simulated` is a target's own. */
export function obstaclesOf(
  apps: string[],
  skill: string,
  { cwd, roots }: SkillPlaces,
  simulated?: string,
): Obstacle[] {
  const wanted = new Set(apps.map(fold));
  const under = (root: string) =>
    isFile(root)
      ? [root]
      : filesUnder(root).flatMap((file) => (/(^|\/)app\.md$/i.test(file) ? [join(root, file)] : []));
  const places = [
    join(dirname(skill), "APP.md"),
    ...roots.map(({ path }) => path),
    resolve(cwd, "../mirroir-skills/patterns/apps"),
  ];
  return [...places, simulated ?? bundled].flatMap(wanted.size > 0 ? under : () => []).flatMap((path) => {
    const { app = "", obstacles, isListed } = readObstacles(decodeText(readBytes(path)));
    return isListed && wanted.delete(fold(app)) ? obstacles : [];
  });
}
