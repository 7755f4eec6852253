import { InputError } from "../model/errors.js";
import { plural, quote } from "../model/text.js";
import { placesFor } from "../runtime/config/places.js";
import { loadSettings } from "../runtime/config/settings.js";
import { ArtifactFolders } from "../runtime/scenarios/artifacts.js";
import { emitPlaywright } from "../runtime/scenarios/emit.js";
import type { Invocation } from "../runtime/scenarios/suites.js";
import { RUN_EXIT } from "../runtime/scenarios/summary.js";
import { log, print, printJson } from "./io.js";
import type { RunFlags } from "./run-command.js";
import type { Selection } from "./run-selection.js";

function checked({ path, suites }: Selection) {
  const faults = suites.flatMap(({ error, entries }) =>
    [error, ...entries.map((entry) => entry.error)].filter(Boolean),
  );
  if (faults.length > 0) throw new InputError([...new Set(faults)].join("\n"));
  const read = suites.flatMap((suite) =>
    suite.entries.flatMap(({ scenario, ...entry }) => (scenario ? [{ ...entry, scenario, suite }] : [])),
  );
  if (read.length === 0) throw new InputError(`${path} names no scenario. Add one.`);
  return read;
}

export function validate(selection: Selection, { json }: RunFlags): number {
  const scenarios = checked(selection).map(({ path, scenario: { name, origins, blocks, needs } }) => ({
    ...{
      name,
      path,
      steps: new Set(origins.flatMap((origin) => (/^\d/.test(origin.path) ? [origin.path] : []))).size,
    },
    ...{ blocks: blocks.map(({ surface }) => surface), needs: needs.map((need) => need.name) },
  }));
  if (json) printJson({ ok: true, scenarios });
  for (const { name, steps, needs } of json ? [] : scenarios)
    print(
      `VALID ${quote(name).slice(1, -1)}: ${plural(steps, "step")}${needs.length > 0 ? `; it needs ${needs.join(", ")}` : ""}`,
    );
  return RUN_EXIT.pass;
}

export function emit(selection: Selection, { json }: RunFlags, { cwd, env, vars }: Invocation): number {
  const all = checked(selection);
  const onWeb = all.filter(({ scenario }) => scenario.browsers.length > 0);
  if (onWeb.length === 0)
    throw new InputError(`${selection.path} has no web block, so there is nothing for Playwright to run.`);
  for (const { path } of all.filter((entry) => !onWeb.includes(entry)))
    log(`reprise: ${path} has no web block, and is left out.`);
  const folders = new ArtifactFolders(cwd);
  const { browserPath } = loadSettings(placesFor(cwd, env), env, (warning) => log(`reprise: ${warning}`));
  const emitted = onWeb.map(({ path, stem, lookup, suite: { name, sample, isAlone } }) => {
    const folder = folders.of(path, stem, isAlone ? undefined : sample?.folder, name);
    const given = { boot: sample?.boot, vars: { ...sample?.vars, ...vars }, processEnv: sample?.env };
    return emitPlaywright(path, { folder, lookup, env, browserPath, ...given });
  });
  for (const { spec, config, warnings } of emitted) {
    warnings.forEach((warning) => log(`reprise: ${warning}`));
    if (!json) print(`${spec}\n${config}`);
  }
  if (json) printJson({ ok: true, emitted });
  return RUN_EXIT.pass;
}
