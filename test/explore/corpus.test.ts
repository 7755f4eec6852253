import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diffMaps } from "../../src/journal/map/compare.js";
import { parseSimApp } from "../../src/skills/app-md/index.js";
import { hasTesseract } from "../effects/ocr/support.js";
import { corpus, hasCorpus } from "../support/needs.js";
import { isSoak } from "../support/soak.js";
import { workspace } from "../support/workspace.js";
import { expectSkillsToPass, explored } from "./harness.js";
import { isForbiddenInCorpus, reachableIn } from "./support.js";

const root = join(corpus, "mirroir-skills/patterns/apps");
const files = hasCorpus()
  ? readdirSync(root, { recursive: true }).filter((file) => file.endsWith("APP.md"))
  : [];

const appIn = (file) => parseSimApp(readFileSync(join(root, file), "utf8"), file);

const canRead = await hasTesseract();

describe.skipIf(files.length === 0)("other projects' apps", () => {
  test.each(files)("%s: every screen once, skills that pass, and a twin with the same map", async (file) => {
    const [space, app, target] = [workspace(), appIn(file), `sim:${join(root, file)}`];
    const found = await explored(space, target, app.name);
    expect(found.titles.toSorted()).toEqual(reachableIn(app, isForbiddenInCorpus));
    expect(found.complete).toBe(true);
    expect(found.tapped.filter(isForbiddenInCorpus)).toEqual([]);
    // An app with no control still has to be launched, and its dialog dismissed.
    const seen = found.edges.filter(({ inferred }) => !inferred);
    expect(found.actions).toBeLessThanOrEqual(Math.max(seen.length, 1) * 5);
    await expectSkillsToPass(space, found.folder, target);

    const twin = await explored(space, `sim:${found.folder}`, app.name);
    expect(diffMaps(found.map, twin.map).same).toBe(true);
    expect(twin.ways).toEqual(found.ways);
    await expectSkillsToPass(space, found.folder, `sim:${found.folder}`, { compiled: false });
  });

  // The benchmark does this for all of them, and guide.test.ts for a smaller app.
  if (!isSoak) return;
  test.runIf(canRead)("the weather app is mapped by OCR alone, and its skills pass so", async () => {
    const space = workspace({ REPRISE_SCREEN_DESCRIBER_MODE: "ocr", REPRISE_SAVE_FRAMES: "true" });
    const target = `sim:${join(root, "weather/APP.md")}`;
    const found = await explored(space, target, "Weather");
    expect(found.titles.slice(1).sort()).toEqual(["Locations", "Toronto", "Vancouver"]);
    await expectSkillsToPass(space, found.folder, target);
  });
});
