import { nest } from "../../model/blocks.js";
import type { Boot, Scenario } from "../../model/scenario.js";
import { soundsSecret } from "../../model/secret.js";
import { isChore, type Step, type StepOf } from "../../model/step.js";
import type { Lookup } from "../variables.js";
import { faultsIn, readDocument, type Path, type Read } from "./document.js";
import { scenarioFile } from "./schema.js";
import { originPath, Script } from "./script.js";

type Uses = Read<unknown>["uses"];

/** With a `boot`, the steps that start the sample's app are among its own. Throws `InputError` with all that is wrong. */
export function parseScenario(text: string, file: string, lookup: Lookup, boot?: Boot): Scenario {
  const first = readScript(text, file, lookup, boot);
  const captured = new Set(first.script.steps.flatMap((step) => variableOf(step) ?? []));
  // An optional variable that is only handed on to a process is empty, as it would be in a shell.
  const isOptional = (name: string) =>
    first.read.uses.every((use) => use.name !== name || isHandedOn(use.path));
  const empty = first.read.uses.filter(
    ({ name, value }) => value === undefined && !captured.has(name) && isOptional(name),
  );
  const later: Lookup = (name) =>
    captured.has(name) ? `{${name}}` : empty.some((use) => use.name === name) ? "" : lookup(name);
  const { read, script } = captured.size + empty.length > 0 ? readScript(text, file, later, boot) : first;
  const { value, warnings, placeOf } = read;
  const inSteps = read.uses.filter(({ path }) => path[0] === "steps");
  const uses = capturedUses(
    script,
    inSteps.filter(({ name }) => captured.has(name)),
    placeOf,
  );
  if (script.faults.length > 0) throw faultsIn(script.faults);
  limitBoot(script.steps, boot);
  planSpawns(script.steps, Object.values(uses).flat(), boot);
  const scenario: Scenario = {
    ...{
      name: value.name,
      description: value.description,
      app: value.app || undefined,
      tags: value.tags ?? [],
    },
    ...{
      steps: script.steps,
      origins: script.origins,
      blocks: script.blocks,
      drift: value.drift ?? {},
      uses,
    },
    browsers:
      script.browsers.size === 0 && script.blocks.some(({ surface }) => surface === "web")
        ? ["chromium"]
        : [...script.browsers],
    needs: inSteps
      .filter(
        (use, index) =>
          use.value === undefined &&
          inSteps.findIndex(({ name, value }) => name === use.name && value === undefined) === index,
      )
      .map(({ name, path }) => ({ name, place: placeOf(path) })),
    secrets: read.uses.flatMap(({ name, value }) =>
      value && soundsSecret(name) && !captured.has(name) ? [value] : [],
    ),
    warnings: [
      ...warnings,
      ...empty.map(({ name, path }) => `${placeOf(path)}: ${name} is not set, so it is empty here.`),
    ],
  };
  return withPageCheck(scenario, { type: "assert_page_clean", allow: script.allowance });
}

function readScript(text: string, file: string, lookup: Lookup, boot: Boot | undefined) {
  const read = readDocument(text, scenarioFile, { file, lookup });
  const script = new Script(read, boot);
  script.read(read.value.steps);
  return { read, script };
}

function isHandedOn(path: Path): boolean {
  return path.at(-3) === "spawn" && path.at(-2) === "env";
}

function variableOf(step: Step): string | undefined {
  return step.type === "spawn" && typeof step.stdout === "object" && "variable" in step.stdout
    ? step.stdout.variable
    : undefined;
}

/** Which steps use what a process printed. It must have been captured by then, whatever a condition comes to. */
function capturedUses(
  { steps, origins, faults }: Script,
  uses: Uses,
  placeOf: (path: Path) => string,
): Scenario["uses"] {
  const byStep: Scenario["uses"] = {};
  for (const { name, path } of uses) {
    const written = `${originPath(path)}.`;
    const own = origins.findLast((origin) => written.startsWith(`${origin.path}.`));
    for (const [index, step] of steps.entries()) {
      if (origins[index] !== own) continue;
      const isCaptured = (other: Step, at: number) => {
        const branch = origins[at]?.path.replace(/\d+$/, "") ?? "";
        return at < index && variableOf(other) === name && written.startsWith(branch);
      };
      if (!steps.some(isCaptured))
        faults.push(
          `${placeOf(path)}: ${name} has not been captured by then. Move its spawn before this step.`,
        );
      else if (soundsSecret(name) && !isChore(step))
        faults.push(
          `${placeOf(path)}: A captured secret can go to http and to commands, but not to a screen.`,
        );
      byStep[index] = [...new Set([...(byStep[index] ?? []), name])];
    }
  }
  return byStep;
}

/** A boot's time limit is on its life only where nothing says when it is up, and a scenario's own wait_port does. */
function limitBoot(steps: Step[], boot: Boot | undefined): void {
  if (boot?.timeoutSeconds === undefined || boot.readyPort !== undefined) return;
  for (const [index, step] of steps.entries()) {
    if (step.type !== "spawn" || step.command !== undefined || step.timeoutSeconds !== undefined) continue;
    const wait = steps.slice(index).find((later) => later.type === "wait_port" && later.expect === "open");
    if (wait?.type === "wait_port") wait.timeoutSeconds = Math.min(wait.timeoutSeconds, boot.timeoutSeconds);
    else step.timeoutSeconds = boot.timeoutSeconds;
  }
}

/** Tells each spawn which port it is to open, and whether the steps after it need all its output. */
function planSpawns(steps: Step[], used: string[], boot: Boot | undefined): void {
  for (const [index, step] of steps.entries()) {
    if (step.type !== "spawn") continue;
    const next = steps[index + 1];
    const port = next?.type === "wait_port" && next.expect === "open" ? next.port : undefined;
    const isAwaited = steps
      .slice(0, index)
      .some((other) => other.type === "wait_port" && other.port === port);
    if (!isAwaited && (index === 0 || !boot?.once || port !== boot.readyPort)) step.port = port;
    const isServer =
      port !== undefined || steps.some((other) => other.type === "kill" && other.id === step.id);
    const writesFile = typeof step.stdout === "object" && "file" in step.stdout;
    if (used.includes(variableOf(step) ?? "") || (writesFile && !isServer)) step.waits = true;
  }
}

function usesPage(step: Step): boolean {
  if (step.type === "judge") return "selector" in step.source;
  if (step.type === "cross_surface") return step.captures.some(({ surface }) => surface === "web");
  return step.seek?.selector === true;
}

/** It comes before any later kill, after which a page that polls its server could only fail. */
function withPageCheck(scenario: Scenario, check: StepOf<"assert_page_clean">): Scenario {
  const { steps, origins, blocks, uses } = scenario;
  const last = steps.findLastIndex(usesPage);
  if (last < 0) return scenario;
  const at = nest(steps).find(({ index }) => index > last)?.index ?? steps.length;
  const moved = (index: number) => (index < at ? index : index + 1);
  return {
    ...scenario,
    steps: steps.toSpliced(at, 0, check),
    origins: origins.toSpliced(at, 0, { path: "page", line: origins[last]?.line ?? 1, verb: check.type }),
    blocks: blocks.map((block) => ({ ...block, at: moved(block.at) })),
    uses: Object.fromEntries(Object.entries(uses).map(([index, names]) => [moved(Number(index)), names])),
  };
}
