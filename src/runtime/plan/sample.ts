import { basename, dirname, join, resolve } from "node:path";
import { isFile } from "../../effects/skills/files.js";
import { InputError } from "../../model/errors.js";
import { readFenced } from "../../skills/plan/fence.js";
import { READY_SECONDS, sampleSchema, tiers, type ScenarioSet } from "../../skills/plan/schemas.js";
import { emptyWarning, isSecretName, Scope, unsetError } from "../../skills/plan/scope.js";
import { lookupIn } from "../../skills/variables.js";
import { readTextFile } from "../config/model-access.js";
import type { Environment } from "../config/places.js";
import { SAMPLE_FILE } from "./tree.js";
import type { Sample } from "./types.js";

export function sampleFileAt(folderOrFile: string): string {
  const path = resolve(folderOrFile);
  return isFile(path) || basename(path) === SAMPLE_FILE ? path : join(path, SAMPLE_FILE);
}

export function readSample(
  folderOrFile: string,
  { env, set }: { env: Environment; set: ScenarioSet },
): Sample {
  const file = sampleFileAt(folderOrFile);
  const { sample, checkFiles } = sampleIn(file, new Scope([], lookupIn(env), dirname(file)), set);
  return checkFiles(sample);
}

function readFilled(file: string, scope: Scope) {
  const text = readTextFile(file);
  if (text === undefined)
    throw new InputError(`There is no ${file}. Name a folder that has a ${SAMPLE_FILE}, or write one there.`);
  const read = readFenced(text, sampleSchema, { file, lookup: scope.lookup });
  for (const { name, value, path } of read.uses) {
    const [unset] =
      value === undefined ? [name] : value === scope.lookup(name) ? (scope.valueOf(name)?.unset ?? []) : [];
    if (value && isSecretName(name)) scope.secrets.add(value);
    if (unset === undefined) continue;
    if (/^session\.boot\.(command|cwd)$/.test(path.join("."))) throw unsetError(read.placeOf(path), unset);
    if (value === undefined && path[0] === "session")
      scope.warnings.add(emptyWarning(read.placeOf(path), name));
  }
  return read.uses.some(({ value }) => value === undefined)
    ? readFenced(text, sampleSchema, { file, lookup: (name) => scope.lookup(name) ?? "" })
    : read;
}

/** `checkFiles` is for when the choice of scenarios is final: only one that is chosen has to be there. */
export function sampleIn(file: string, scope: Scope, set: ScenarioSet) {
  const folder = dirname(file);
  const { value, warnings, placeOf } = readFilled(file, scope);
  const { boot, scenarios, ...session } = value.session;
  const declared = tiers.flatMap((tier) =>
    scenarios[tier].map((path, at) => ({
      ...{ path: resolve(folder, path), tier },
      place: placeOf(["session", "scenarios", tier, at]),
    })),
  );
  for (const [name, secret] of Object.entries(boot.env))
    if (secret && isSecretName(name)) scope.secrets.add(secret);
  const sample: Sample = {
    ...{ name: value.name || basename(folder), folder, sourceFolder: folder },
    boot: {
      ...{ command: boot.command, cwd: resolve(folder, boot.cwd ?? "."), env: boot.env },
      ...{ timeoutSeconds: boot.timeout_s, once: session.boot_once, readyPort: session.boot_ready_port },
      readyTimeoutSeconds: session.boot_ready_timeout_s ?? READY_SECONDS,
    },
    scenarios: declared.map(({ path, tier }) => ({ path, tier, selected: set === "all" || set === tier })),
    ...{ vars: scope.variables(), env: {}, secrets: [], warnings },
  };
  function checkFiles(chosen: Sample): Sample {
    const missing = declared.flatMap(({ path, place }, at) => {
      if (isFile(path)) return [];
      const fault = `${place}: There is no ${path}. Paths start at the folder of ${basename(file)}.`;
      if (chosen.scenarios[at]?.selected) throw new InputError(fault);
      return [fault];
    });
    return {
      ...chosen,
      secrets: [...scope.secrets],
      warnings: [...chosen.warnings, ...scope.warnings, ...missing],
    };
  }
  return { sample, checkFiles, saysHowLongToWait: session.boot_ready_timeout_s !== undefined };
}
