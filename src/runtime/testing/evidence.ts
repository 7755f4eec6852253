import { cpSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeviceName, makeFolder, writeWhole } from "../../journal/files.js";
import { FrameStore } from "../../journal/frames.js";
import type { JournalReader } from "../../journal/reader.js";
import type { SkillRun } from "../../journal/skill-run.js";
import { messageOf } from "../../model/errors.js";
import type { SkillReport } from "./report.js";

/** Text from a skill as one harmless part of a file's name. */
export function fileNamePart(text: string): string {
  const part = [...text.replace(/[^\p{L}\p{N}_-]+/gu, "_").replace(/^[_-]+|_+$/g, "")].slice(0, 40).join("");
  return isDeviceName(part) ? `${part}_` : part || "unnamed";
}

/** Where one command's results go, and the names that its skills have taken there. */
export interface Results {
  folder: string;
  stems: Set<string>;
}

/** In lower case, as a Mac's file system ignores case. */
function freeStem(name: string, taken: Set<string>): string {
  let stem = name;
  for (let number = 2; taken.has(stem.toLowerCase()); number++) stem = `${name}-${number}`;
  taken.add(stem.toLowerCase());
  return stem;
}

/** Writes a run's screenshots and, if it failed, its last screen and its journal. A fault in that is a warning. */
export async function saveEvidence(
  report: SkillReport,
  journal: JournalReader,
  { played }: SkillRun,
  { folder, stems }: Results,
): Promise<string[]> {
  const stem = join(folder, freeStem(fileNamePart(report.name), stems));
  const files: string[] = [];
  const save = async (frame: string | undefined, name: string) => {
    if (frame === undefined) return;
    const { bytes, format } = new FrameStore(dirname(journal.path)).get(frame);
    let path = `${stem}_${name}.png`;
    for (let number = 2; files.includes(path); number++) path = `${stem}_${name}_${number}.png`;
    writeWhole(
      path,
      format === "png" ? bytes : await (await import("sharp")).default(bytes).png().toBuffer(),
      0o666,
    );
    files.push(path);
  };
  try {
    for (const { fact } of played) {
      const { step, status, index, before, after = before ?? "" } = fact;
      if (step.type === "screenshot") await save(fact.frame, fileNamePart(step.name ?? "screenshot"));
      if (status === "failed") await save(journal.frames.get(after), `failure_step${index + 1}`);
    }
    if (!report.ok && played.length > 0) {
      const copy = `${stem}_run`;
      rmSync(copy, { recursive: true, force: true });
      makeFolder(folder);
      cpSync(dirname(journal.path), copy, {
        recursive: true,
        filter: (path) => basename(path) !== "targets",
      });
      files.push(copy);
    }
  } catch (error) {
    report.warnings = [
      ...report.warnings,
      `Not all results could be written to ${folder} (${messageOf(error)}).`,
    ];
  }
  return files;
}
