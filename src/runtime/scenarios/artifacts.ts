import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { discard, keepFile } from "../../effects/scenario/kept-files.js";
import { isDeviceName, makeFolder } from "../../journal/files.js";
import { storedFrame } from "../../journal/frames.js";
import type { JournalReader } from "../../journal/reader.js";
import type { SkillRun } from "../../journal/skill-run.js";
import { messageOf } from "../../model/errors.js";
import { playwrightReport } from "../testing/formats.js";
import type { ScenarioReport } from "./report.js";

/** A person needs about this long to take a screen in. */
const SHOWN_MS = { least: 500, most: 2000 };

/** A name from a scenario as one harmless part of a path. */
export function safeName(text: string): string {
  const name = text.replace(/[^A-Za-z0-9._-]+/g, "-").slice(0, 100);
  return /^\.*$/.test(name) || isDeviceName(name) ? `${name}-` : name;
}

/** Gives each scenario of a command a folder of its own under target/playwright, emptied. */
export class ArtifactFolders {
  private readonly taken = new Map<string, string>();

  constructor(private readonly cwd: string) {}

  of(path: string, stem: string, sampleFolder: string | undefined, owner = ""): string {
    const usual = join(
      this.cwd,
      "target",
      "playwright",
      sampleFolder === undefined ? "" : safeName(basename(sampleFolder)),
      safeName(stem),
    );
    const claim = `${owner}\n${path}`;
    let folder = usual;
    // In lower case, as a Mac's file system ignores case.
    for (let number = 2; (this.taken.get(folder.toLowerCase()) ?? claim) !== claim; number++)
      folder = `${usual}-${number}`;
    if (!this.taken.has(folder.toLowerCase())) discard(folder, "folder");
    this.taken.set(folder.toLowerCase(), claim);
    return folder;
  }
}

export interface Evidence {
  journal: JournalReader;
  run: SkillRun;
  logs: [id: string, log: string][];
  /** Makes the viewer's page of a journal. */
  pageOf: (events: string) => Promise<string>;
}

/** Writes a run's screenshots and report and, unless it passed, all that helps to see why. A fault in that is a warning. */
export async function saveArtifacts(
  report: ScenarioReport,
  folder: string,
  { journal, run, logs, pageOf }: Evidence,
): Promise<string[]> {
  const [runFolder, results] = [dirname(journal.path), join(folder, "test-results")];
  const files: string[] = [];
  const save = async (work: () => string | undefined | Promise<string | undefined>) => {
    try {
      const file = await work();
      if (file !== undefined) files.push(file);
    } catch (error) {
      report.warnings = [
        ...report.warnings,
        `Not all results could be written to ${folder}. ${messageOf(error).trim()}`,
      ];
    }
  };
  const png = async (frame: string, stem: string) => {
    const { bytes, format } = storedFrame(runFolder, frame) ?? {};
    if (!bytes) return undefined;
    let path = `${stem}.png`;
    for (let number = 2; files.includes(path); number++) path = `${stem}-${number}.png`;
    return keepFile(
      path,
      format === "png" ? bytes : await (await import("sharp")).default(bytes).png().toBuffer(),
    );
  };
  for (const { fact } of run.played) {
    const { step, frame } = fact;
    if (step.type === "screenshot" && frame)
      await save(() => png(frame, join(folder, "screenshots", safeName(step.name ?? ""))));
  }
  await save(
    () =>
      void keepFile(
        join(folder, "playwright-report.json"),
        playwrightReport([report], undefined, report.browser),
      ),
  );
  if (report.ok || run.played.length === 0) return files;

  const last = run.done?.ruling?.pictures ?? [];
  for (const [index, frame] of last.entries())
    await save(() => png(frame, join(results, `test-failed-${index + 1}`)));
  for (const [id, log] of logs)
    await save(() => (log === "" ? undefined : keepFile(join(results, `${safeName(id)}.log`), log)));
  await save(async () => keepFile(join(results, "run.html"), await pageOf(journal.path)));
  await save(() => {
    makeFolder(results);
    cpSync(runFolder, join(results, "run"), {
      recursive: true,
      filter: (path) => basename(path) !== "targets",
    });
    return join(results, "run");
  });
  if (report.verdict !== "drift")
    await save(() => video(journal, run, last.slice(0, 1), join(results, "video")));
  return files;
}

/** From the frames that the run kept anyway, so a run that passes pays nothing for it. */
async function video(
  journal: JournalReader,
  { played }: SkillRun,
  last: string[],
  stem: string,
): Promise<string | undefined> {
  const stops = played.flatMap(({ fact: { before, after = before }, ms }) =>
    after === undefined ? [] : [{ screen: after, ms }],
  );
  const shown = [
    ...stops.map(({ screen }, index) => ({
      frame: journal.frames.get(screen),
      ms: stops[index + 1]?.ms ?? 0,
    })),
    ...last.map((frame) => ({ frame, ms: SHOWN_MS.most })),
  ];
  const pictures = shown.flatMap(({ frame, ms }) => {
    const bytes = frame === undefined ? undefined : storedFrame(dirname(journal.path), frame)?.bytes;
    return bytes ? [{ bytes, ms: Math.min(Math.max(ms, SHOWN_MS.least), SHOWN_MS.most) }] : [];
  });
  if (!stops[0] || pictures.length === 0) return undefined;
  return (await import("../../effects/video.js")).writeSlideshow(
    pictures,
    journal.screen(stops[0].screen).size,
    stem,
  );
}
