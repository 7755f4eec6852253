import { InputError } from "../model/errors.js";
import { plural, quote } from "../model/text.js";
import { RUN_EXIT } from "../runtime/scenarios/summary.js";
import { print, printJson } from "./io.js";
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
