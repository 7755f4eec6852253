import { basename, dirname, resolve } from "node:path";
import { isFile } from "../../effects/skills/files.js";
import { InputError } from "../../model/errors.js";
import type { Boot } from "../../model/scenario.js";
import { suggestion } from "../../model/suggest.js";
import { quote, tidy } from "../../model/text.js";
import type { Entry, Written } from "../../skills/plan/entries.js";
import { Scope } from "../../skills/plan/scope.js";
import { lookupIn } from "../../skills/variables.js";
import { bootLimitsOf, bootOf, layersOf, type Surroundings } from "./entry-boot.js";
import { sampleFileAt, sampleIn } from "./sample.js";
import { SAMPLE_FILE } from "./tree.js";
import type { DeclaredScenario, Sample } from "./types.js";

const STARTS_NOTHING = "true";

/** A sample that runs where it is, with what its entry adds. */
export function localSample(entry: Entry, local: Written, around: Surroundings): Sample {
  const file = sampleFileAt(resolve(around.tree, local.text));
  if (!isFile(file))
    throw new InputError(`${local.place}: There is no ${file}. The path starts at ${around.tree}.`);
  const scope = new Scope(layersOf(entry, around), lookupIn(around.env), dirname(file));
  const { sample, checkFiles, saysHowLongToWait } = sampleIn(file, scope, around.set);
  const env = scope.fillMap(around.planEnv);
  const boot = chosenBoot(entry, sample.boot, saysHowLongToWait, scope, around.root);
  // Otherwise nothing of such an entry would run with the set that it is listed under.
  const isAllNice =
    around.set === "nice_to_pass" &&
    entry.tier === around.set &&
    !sample.scenarios.some(({ selected }) => selected);
  const inSet = sample.scenarios.map((scenario) => ({
    ...scenario,
    selected: scenario.selected || isAllNice,
  }));
  return checkFiles({
    ...{ ...sample, name: entry.name, env },
    boot: { ...boot, env: { ...env, ...sample.boot.env, ...scope.fillMap(entry.bootEnv) } },
    scenarios: narrowed(inSet, entry.flows ?? [], scope),
  });
}

/** mirroir-run demands a boot of every entry and then runs the sample's, so an entry's may be only a filler. */
function chosenBoot(entry: Entry, own: Boot, saysHowLongToWait: boolean, scope: Scope, root: string) {
  const { command } = entry.boot;
  if (command?.text.trim() === STARTS_NOTHING && !entry.hasOwnCommand) return own;
  if (command && own.command.trim() === STARTS_NOTHING) return bootOf(entry, scope, root);
  if (command && !entry.hasOwnCommand && tidy(scope.fill(command).text) !== tidy(own.command)) {
    scope.warnings.add(
      `${command.place}: ${SAMPLE_FILE} has another command, and that one runs. Write "true" in the place of the one that is not meant.`,
    );
    return own;
  }
  const limits = bootLimitsOf(entry, scope);
  return {
    ...own,
    command: command ? scope.fillWhole(command) : own.command,
    timeoutSeconds: own.timeoutSeconds ?? limits.timeoutSeconds,
    readyPort: own.readyPort ?? limits.readyPort,
    readyTimeoutSeconds:
      (saysHowLongToWait ? undefined : limits.readyTimeoutSeconds) ?? own.readyTimeoutSeconds,
  };
}

/** Both `pay.ios` and `pay` name pay.ios.yaml. */
function stemsOf({ path }: DeclaredScenario): string[] {
  const stem = basename(path).replace(/\.ya?ml$/i, "");
  return [stem.replace(/\.(ios|web|macos)$/, ""), stem];
}

function narrowed(scenarios: DeclaredScenario[], flows: Written[], scope: Scope): DeclaredScenario[] {
  const stems = scenarios.flatMap(stemsOf);
  const known = flows.map(({ text }) => text).filter((flow) => stems.includes(flow));
  for (const { text, place } of flows.filter(({ text }) => !known.includes(text)))
    scope.warnings.add(
      `${place}: ${SAMPLE_FILE} lists no scenario ${quote(text)}, so this is passed over.${suggestion(text, stems)}`,
    );
  if (known.length === 0) return scenarios;
  return scenarios.map((scenario) => ({
    ...scenario,
    selected: scenario.selected && stemsOf(scenario).some((stem) => known.includes(stem)),
  }));
}
