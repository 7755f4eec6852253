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
  const required = new Set(first.read.uses.flatMap(({ name, path }) => (isHandedOn(path) ? [] : name)));
  const empty = first.read.uses.filter(
    ({ name, value }) => value === undefined && !captured.has(name) && !required.has(name),
  );
  const emptyNames = new Set(empty.map(({ name }) => name));
  const later: Lookup = (name) =>
    captured.has(name) ? `{${name}}` : emptyNames.has(name) ? "" : lookup(name);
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
  planSpawns(script.steps, new Set(Object.values(uses).flat()), boot);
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
    needs: firstUnset(inSteps).map(({ name, path }) => ({ name, place: placeOf(path) })),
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

function firstUnset(uses: Uses): Uses {
  const seen = new Set<string>();
  return uses.filter(({ name, value }) => value === undefined && !seen.has(name) && seen.add(name));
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
  const stepsAt = new Map<string, number[]>();
  /** The first step that captures a variable in a list of steps, by both. */
  const captures = new Map<string, number>();
  for (const [index, step] of steps.entries()) {
    const path = origins[index]?.path ?? "";
    stepsAt.set(path, [...(stepsAt.get(path) ?? []), index]);
    const capture = `${variableOf(step) ?? ""} ${path.replace(/\.?\d+$/, "")}`;
    if (!captures.has(capture)) captures.set(capture, index);
  }
  const byStep = new Map<number, Set<string>>();
  for (const { name, path } of uses) {
    const holders = path.map((_, last) => originPath(path.slice(0, last + 1)));
    const capturedAt = Math.min(...holders.map((list) => captures.get(`${name} ${list}`) ?? Infinity));
    for (const index of holders.map((holder) => stepsAt.get(holder)).findLast(Boolean) ?? []) {
      const step = steps[index];
      if (capturedAt >= index)
        faults.push(
          `${placeOf(path)}: ${name} has not been captured by then. Move its spawn before this step.`,
        );
      else if (soundsSecret(name) && step && !isChore(step))
        faults.push(
          `${placeOf(path)}: A captured secret can go to http and to commands, but not to a screen.`,
        );
      byStep.set(index, (byStep.get(index) ?? new Set<string>()).add(name));
    }
  }
  return Object.fromEntries([...byStep].map(([index, names]) => [index, [...names]]));
}

/** A boot's time limit is on its life only where nothing says when it is up, and a scenario's own wait_port does. */
function limitBoot(steps: Step[], boot: Boot | undefined): void {
  if (boot?.timeoutSeconds === undefined || boot.readyPort !== undefined) return;
  let wait: StepOf<"wait_port"> | undefined;
  for (const step of steps.toReversed()) {
    if (step.type === "wait_port" && step.expect === "open") wait = step;
    if (step.type !== "spawn" || step.command !== undefined || step.timeoutSeconds !== undefined) continue;
    if (wait) wait.timeoutSeconds = Math.min(wait.timeoutSeconds, boot.timeoutSeconds);
    else step.timeoutSeconds = boot.timeoutSeconds;
  }
}

/** Tells each spawn which port it is to open, and whether the steps after it need all its output. */
function planSpawns(steps: Step[], used: Set<string>, boot: Boot | undefined): void {
  const killed = new Set(steps.flatMap((step) => (step.type === "kill" ? step.id : [])));
  const awaited = new Set<number | undefined>();
  for (const [index, step] of steps.entries()) {
    if (step.type === "wait_port") awaited.add(step.port);
    if (step.type !== "spawn") continue;
    const next = steps[index + 1];
    const port = next?.type === "wait_port" && next.expect === "open" ? next.port : undefined;
    if (!awaited.has(port) && (index === 0 || !boot?.once || port !== boot.readyPort)) step.port = port;
    const isServer = port !== undefined || killed.has(step.id);
    const writesFile = typeof step.stdout === "object" && "file" in step.stdout;
    if (used.has(variableOf(step) ?? "") || (writesFile && !isServer)) step.waits = true;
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
