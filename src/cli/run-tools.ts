import { resolve } from "node:path";
import { keptText } from "../effects/scenario/kept-files.js";
import { InputError } from "../model/errors.js";
import { RUN_EXIT } from "../runtime/scenarios/summary.js";
import { editRatio, exceeds, ratioText, similarity } from "../screen/drift/similarity.js";
import { log, print, printJson } from "./io.js";
import type { MaestroFlags, RunFlags } from "./run-command.js";

const EDIT_RATIO = 0.2;

/** In `run` a file that cannot be used is a failure, and only the command line can be bad usage. */
export async function orFailure(
  json: boolean | undefined,
  work: () => number | Promise<number>,
): Promise<number> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    log(`reprise: ${error.message}`);
    if (json) printJson({ ok: false, error: error.message });
    return RUN_EXIT.fail;
  }
}

export function diffText(
  given: string[],
  { levenshteinThreshold: limit = EDIT_RATIO, json }: RunFlags,
): Promise<number> {
  if (given.length !== 2) throw new InputError("--diff-text takes two files: the old and the new.");
  return orFailure(json, () => {
    const read = given.map((path) => keptText(resolve(path)));
    const missing = given.find((_, index) => read[index] === undefined);
    if (
      missing !== undefined &&
      (read.some((text) => text !== undefined) || given.every((text) => /^\S+\.\w{2,4}$/.test(text)))
    )
      throw new InputError(`There is no file ${missing}. Give two files, or two texts.`);
    const [was = "", now = ""] = missing === undefined ? read : given;
    const [fingerprint, levenshtein] = [similarity(was, now), editRatio(was, now)];
    const reason = exceeds(levenshtein, limit)
      ? `levenshtein ${ratioText(levenshtein)} is over the threshold ${ratioText(limit)}`
      : undefined;
    const verdict = reason ? "DRIFT" : "MATCH";
    if (json) printJson({ ok: !reason, verdict, fingerprint, levenshtein, reason });
    else
      print(
        `${verdict} fingerprint=${ratioText(fingerprint)} levenshtein=${ratioText(levenshtein)}${reason ? ` reason=${reason}` : ""}`,
      );
    return reason ? RUN_EXIT.drift : RUN_EXIT.pass;
  });
}

export function install(repo: string, ref: string | undefined, { json }: RunFlags): Promise<number> {
  return orFailure(json, async () => {
    const pack = await (
      await import("../runtime/plan/index.js")
    ).installPack(repo, { ref, env: process.env });
    if (json) printJson({ ok: true, ...pack });
    else print(`${pack.name} ${pack.version} ${pack.isNew ? "is now" : "was already"} in ${pack.folder}`);
    return RUN_EXIT.pass;
  });
}

export function maestro(
  flows: string[],
  { outDir, app = [], skipUnsupported = false, json }: MaestroFlags,
): Promise<number> {
  const pairs = app.map((pair) => {
    const [, bundle, name] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
    if (bundle === undefined || name === undefined)
      throw new InputError("--app takes BUNDLE=NAME, such as com.example.shop=Shop.");
    return [bundle, name] as const;
  });
  return orFailure(json, async () => {
    const { importMaestro } = await import("../runtime/scenarios/maestro.js");
    const imported = importMaestro(flows, {
      cwd: process.cwd(),
      outDir,
      apps: Object.fromEntries(pairs),
      skipUnsupported,
    });
    imported.warnings.forEach((warning) => log(`reprise: ${warning}`));
    if (json) printJson({ ok: true, ...imported });
    else imported.paths.forEach(print);
    return RUN_EXIT.pass;
  });
}
