import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../model/errors.js";
import { tryJson } from "../../model/json.js";
import { decodeText } from "../../model/text.js";
import { compiledPathOf } from "../../skills/compiled.js";
import { writeCompiled } from "../compile.js";
import { sha256, writeWhole } from "../files.js";
import type { Screens } from "../reader.js";
import type { Chart } from "./chart.js";
import { mermaidOf, outlineOf } from "./outline.js";
import { skillsOf, withoutFeeds, type MadeSkill } from "./skills.js";
import { twinOf } from "./twin.js";

const MAP_FILE = "map.json";
const hashes = z.record(z.string(), z.string());
/** `replacing` is there only until every file has been written. */
const filesSchema = z.object({ files: hashes, replacing: hashes.optional() });

export interface Written {
  folder: string;
  skills: MadeSkill[];
  /** Files that are someone's own work, and stay as they are. */
  kept: string[];
}

/**
 * Writes a map, its skills and its twin. The map lists each file's hash, so that the next time
 * replaces or removes only what nobody has edited.
 */
export async function writeChart(chart: Chart, screens: Screens, folder: string): Promise<Written> {
  const textAt = (file: string) =>
    existsSync(join(folder, file)) ? decodeText(readFileSync(join(folder, file))) : undefined;
  try {
    const earlier = filesSchema.safeParse(tryJson(textAt(MAP_FILE) ?? "")).data;
    if (!earlier && textAt(MAP_FILE) !== undefined) throw new Error(`its ${MAP_FILE} is not a map of ours`);
    const isOurs = (file: string) => {
      const text = textAt(file);
      return text === undefined || [earlier?.files[file], earlier?.replacing?.[file]].includes(sha256(text));
    };
    const skills = skillsOf(chart, screens);
    const texts = new Map([
      ["APP.md", twinOf(chart, screens)],
      ["map.mmd", mermaidOf(chart.map)],
      ...skills.map(({ file, text }) => [file, text] as const),
    ]);
    const kept = [...texts]
      .filter(([file, text]) => !isOurs(file) && textAt(file) !== text)
      .map(([file]) => file);
    for (const file of kept) texts.delete(file);
    for (const file of Object.keys(earlier?.files ?? {})) {
      if (file !== basename(file) || texts.has(file) || !isOurs(file)) continue;
      for (const stale of [file, compiledPathOf(file)]) rmSync(join(folder, stale), { force: true });
    }
    const files = Object.fromEntries([...texts].map(([file, text]) => [file, sha256(text.normalize("NFC"))]));
    const outline = { ...outlineOf(chart), files };
    const writeMap = (replacing?: Record<string, string>) =>
      writeWhole(join(folder, MAP_FILE), `${JSON.stringify({ ...outline, replacing }, null, 2)}\n`, 0o666);
    // Wherever this is cut short, the old files and the new are both known as ours.
    writeMap(
      earlier && Object.fromEntries([...texts.keys()].map((file) => [file, sha256(textAt(file) ?? "")])),
    );
    for (const [file, text] of texts) writeWhole(join(folder, file), text, 0o666);
    if (earlier) writeMap();
    const steady = withoutFeeds(screens, chart.map);
    const written = skills.filter(({ file }) => texts.has(file));
    for (const { file, text, recorded } of written)
      await writeCompiled(
        steady,
        { path: join(folder, file), text: text.normalize("NFC") },
        recorded,
        new Map(),
      );
    return { folder, skills: written, kept };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${folder} cannot be written (${messageOf(error)}). The map is not lost: \`reprise map -o <folder>\` writes it elsewhere.`,
    );
  }
}
