import { accessSync, constants, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { exportRun, exportText, type Exported } from "../journal/export/index.js";
import { JournalReader } from "../journal/reader.js";
import { locateRun } from "../journal/runs.js";
import { InputError } from "../model/errors.js";
import { prepareTarget } from "../runtime/prepare.js";
import { Recorder } from "../runtime/record.js";
import type { Setup } from "../runtime/setup.js";
import { EXIT, log, print, printJson } from "./io.js";
import { commandSetup } from "./setup.js";

const STDOUT = "-";

export interface RecordFlags {
  target?: string;
  output: string;
  name?: string;
  description?: string;
  app?: string;
  ocr: boolean;
  force?: boolean;
  json?: boolean;
}

export async function record(flags: RecordFlags): Promise<number> {
  const { target, ocr, output, json } = flags;
  // A page is read at the moment of a click, which only its tree allows.
  const setup = commandSetup({ target, overrides: { screenDescriberMode: "auto" } });
  const stop = new AbortController();
  const recorder = new Recorder(setup, {
    ...{ ocr, log, stop: stop.signal, fromTerminal: process.stdin.isTTY === true },
    onReady: () => log(`Recording ${setup.targets.start}. Press Ctrl-C, or close its window, to save.`),
  });
  checkOutput(flags);
  await prepareTarget(setup, log);
  stopOnSignals(stop);

  const { run, steps } = await recorder.record();
  const exported = run !== undefined && steps > 0 ? await save(run, setup, flags) : undefined;
  if (!exported) log("Nothing was done that changed the screen, so no skill was written.");
  const files = output === STDOUT ? { skill: undefined, compiled: undefined } : {};
  if (json) printJson({ run, steps: 0, ...exported, ...files });
  else if (exported) print(output === STDOUT ? exported.text.trimEnd() : exportText(exported));
  return EXIT.ok;
}

/** Checked before the person begins, so that their work is not in vain. */
function checkOutput({ output, force }: RecordFlags): void {
  if (output === STDOUT) return;
  if (!/[^/\\]\.(md|ya?ml)$/i.test(output))
    throw new InputError(
      `The output ${output} must be a file name that ends in .md or .yaml, or - for stdout.`,
    );
  if (!force && existsSync(output))
    throw new InputError(
      `${output} exists already. Choose another name with -o, or replace it with --force.`,
    );
  let folder = dirname(resolve(output));
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    accessSync(`${folder}/.`, constants.W_OK);
  } catch {
    throw new InputError(`${output} cannot be written. Choose another path with -o.`);
  }
}

/** A wrapper such as npx passes Ctrl-C on, so one press can come twice, and only Ctrl-\ gives up. */
function stopOnSignals(stop: AbortController): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      if (!stop.signal.aborted) log("Saving…");
      stop.abort();
    });
  }
}

async function save(run: string, { places }: Setup, flags: RecordFlags): Promise<Exported | undefined> {
  const { name, description, app } = flags;
  const scratch = flags.output === STDOUT ? mkdtempSync(join(tmpdir(), "reprise-record-")) : undefined;
  const output = scratch ? join(scratch, "recorded-skill.md") : resolve(flags.output);
  const options = { output, params: {}, name, description, app };
  try {
    checkOutput(flags);
    return await exportRun(new JournalReader(locateRun(places.journal, run, places.cwd)), options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error.message.startsWith("Nothing was done")) return undefined;
    throw new InputError(`${error.message} The recording is kept: \`reprise export ${run} -o <name>.md\`.`);
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}
