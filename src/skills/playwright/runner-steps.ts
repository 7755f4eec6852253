import type { Allowance, LogPattern } from "../../model/chore.js";
import { tryJson } from "../../model/json.js";
import type { Boot } from "../../model/scenario.js";
import type { Chore, StepOf } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { compileLogPattern } from "../scenario/log-pattern.js";
import { splitCommand } from "../scenario/words.js";
import { jsonLine } from "../write-verb.js";
import { argumentsOf, indented, objectOf, type Code } from "./code.js";
import { STEP_MS } from "./page-steps.js";
import { inFrontLine } from "./web-steps.js";

/** What the steps that touch no screen need of their surroundings. */
export interface Stage {
  code: Code;
  boot?: Boot;
  /** What every process gets besides the environment. */
  processEnv: Record<string, string>;
  /** A path of the scenario's, as one from the spec's folder. */
  fromSpec: (path: string) => string;
  /** Such as `login.yaml:7`. */
  place: string;
  /** The spawns that have been written. */
  spawned: StepOf<"spawn">[];
}

const list = (items: string[]) => `[${items.join(", ")}]`;
/** A variable may turn out to hold a whole path. */
const pathOf = (path: string, { code, fromSpec }: Stage) =>
  code.call(
    "beside",
    ...(code.isFixed(path) ? [fromSpec(path)] : [fromSpec("."), path]).map((part) => code.text(part)),
  );
const textsOf = (texts: Record<string, string> | undefined, code: Code) =>
  objectOf(
    Object.fromEntries(
      Object.entries(texts ?? {}).map(([name, value]) => [code.words(name), code.text(value)]),
    ),
  );

export function choreLimitOf(step: Chore): number {
  if (step.type === "kill") return step.graceSeconds * 2000 + (step.cleanup ? STEP_MS : 0);
  if (step.type === "cross_surface") return step.captures.length * STEP_MS;
  if (step.type !== "spawn") return "timeoutSeconds" in step ? step.timeoutSeconds * 1000 : 0;
  const isAwaited = step.waits || step.expectExit !== undefined;
  return isAwaited ? (step.timeoutSeconds ?? STEP_MS / 1000) * 1000 : 0;
}

export function choreLines(step: Chore, stage: Stage): string[] {
  const { code, boot, place, spawned } = stage;
  const pattern = ({ pattern, flags }: LogPattern) => code.pattern(compileLogPattern({ pattern, flags }));
  const processOf = (id: string) => (code.use("start"), `started(${code.text(id)})`);
  switch (step.type) {
    case "spawn":
      return boot?.once && spawned.some(({ id }) => id === step.id) ? [] : spawnLines(step, stage);
    case "wait_port": {
      const owner = step.expect === "open" ? spawned.findLast(({ port }) => port === step.port) : undefined;
      const values = [step.port, jsonLine(step.expect), step.timeoutSeconds, owner && processOf(owner.id)];
      return [`await ${code.call("waitForPort", ...values)};`];
    }
    case "kill":
      return boot?.once ? [] : killLines(step, stage);
    case "assert_log": {
      const timeout = Math.max(step.timeoutSeconds * 1000, 100);
      const log = `() => ${processOf(step.id)}.log`;
      return [`await expect.poll(${log}, { timeout: ${timeout} }).toMatch(${pattern(step)});`];
    }
    case "assert_log_clean": {
      const allowed = step.allow.length > 0 ? list(step.allow.map(pattern)) : undefined;
      const denied = code.call(
        "deniedLines",
        `${processOf(step.id)}.log`,
        list(step.deny.map(pattern)),
        allowed,
      );
      return [`expect(${denied}).toEqual([]);`];
    }
    case "http":
      return httpLines(step, code);
    case "cross_surface":
      return comparingLines(step, stage);
    case "judge":
      return code.gap(
        `${place}: judge needs a model (profile ${quote(step.profile)}), and its drift a baseline.`,
      );
    case "report": {
      const reason = step.reason === undefined ? "" : `: ${step.reason}`;
      if (step.verdict === "drift")
        return code.gap(`${place}: Playwright has no verdict for drift${reason}.`);
      const said = `The scenario reports ${step.verdict}${reason}`;
      return [step.verdict === "fail" ? `throw new Error(${code.text(said)});` : code.comment(said)];
    }
    case "assert_page_clean":
      return [
        inFrontLine("await page.waitForLoadState();", code),
        'expect(faults, "Errors on the page").toEqual([]);',
      ];
  }
}

/** It comes before the first step, so that nothing is missed. */
export function watchLine({ pageErrors, responses, consoleErrors }: Allowance, code: Code): string {
  const texts = (parts: string[]) => list(parts.map((part) => code.text(part)));
  const answers = responses.map(
    ({ status, url }) => objectOf({ status, url: url && code.text(url) }) ?? "{}",
  );
  const allowed = objectOf({
    pageErrors: pageErrors.length > 0 ? texts(pageErrors) : undefined,
    responses: answers.length > 0 ? list(answers) : undefined,
    consoleErrors: consoleErrors === "all" ? undefined : texts(consoleErrors),
  });
  return `const faults = ${code.call("watchFaults", code.page, allowed)};`;
}

function spawnLines(step: StepOf<"spawn">, stage: Stage): string[] {
  const { code, place } = stage;
  const boot = step.fromSample ? stage.boot : undefined;
  const command = step.command ?? boot?.command;
  if (command === undefined)
    return [
      `throw new Error(${code.text(`${place} starts the app of a SAMPLE.md. Emit the sample, not the scenario alone.`)});`,
    ];
  stage.spawned.push(step);
  const kept = typeof step.stdout === "object" ? step.stdout : undefined;
  const options = objectOf({
    cwd: pathOf(step.cwd ?? boot?.cwd ?? ".", stage),
    env: textsOf({ ...stage.processEnv, ...boot?.env, ...step.env }, code),
    ...{ port: step.port, lifeSeconds: step.timeoutSeconds, expectExit: step.expectExit },
    logsStdout: step.stdout === false ? false : undefined,
    stdoutFile: kept && "file" in kept ? pathOf(kept.file, stage) : undefined,
  });
  const id = code.text(step.id);
  const start = `await ${code.call("start", id, list(splitCommand(command).map((word) => code.text(word))), options)};`;
  const into =
    kept && "variable" in kept && step.waits
      ? `${code.read({ name: kept.variable, isCaptured: true })} = `
      : "";
  return step.waits ? [start, `${into}await finish(${id});`] : [start];
}

function killLines({ id, graceSeconds, cleanup }: StepOf<"kill">, stage: Stage): string[] {
  const { code, spawned } = stage;
  code.use("start");
  const { cwd, env, fromSample } = spawned.findLast((step) => step.id === id) ?? {};
  const after = {
    type: "spawn",
    id: `${id} cleanup`,
    command: cleanup,
    cwd,
    env,
    fromSample,
    waits: true,
  } as const;
  return [`await stop(${code.text(id)}, ${graceSeconds});`, ...(cleanup ? spawnLines(after, stage) : [])];
}

function httpLines(step: StepOf<"http">, code: Code): string[] {
  code.fixtures.add("request");
  const hasType = Object.keys(step.headers ?? {}).some((name) => /^content-type$/i.test(name));
  const type = tryJson(step.body ?? "") === undefined ? "text/plain; charset=utf-8" : "application/json";
  const options = objectOf({
    method: step.method === "GET" ? undefined : jsonLine(step.method),
    headers: textsOf(step.body && !hasType ? { "content-type": type, ...step.headers } : step.headers, code),
    // Given as text, Playwright would rewrite a body that is not the JSON that its header names.
    data: step.body === undefined ? undefined : `Buffer.from(${code.text(step.body)})`,
    maxRedirects: /^30[12378]$/.test(`${step.expectStatus}`) ? 0 : undefined,
    timeout: Math.max(step.timeoutSeconds * 1000, 100),
  });
  const checks = [
    ...(step.expectStatus === undefined ? [] : [`expect(response.status()).toBe(${step.expectStatus});`]),
    ...step.expectBody.map((part) => `expect(await response.text()).toContain(${code.text(part)});`),
  ];
  const fetch = `await request.fetch(${argumentsOf(code.text(step.url), options)});`;
  if (checks.length === 0) return [fetch];
  const title = jsonLine(code.words(`${step.method} ${step.url}`));
  return [
    `await test.step(${title}, async () => {`,
    ...indented([`const response = ${fetch}`, ...checks]),
    "});",
  ];
}

function comparingLines({ files, captures, minSimilarity }: StepOf<"cross_surface">, stage: Stage): string[] {
  const { code, place } = stage;
  const other = captures.find(({ surface }) => surface !== "web");
  if (other) return code.gap(`${place}: cross_surface needs a capture of the ${other.surface} screen.`);
  const pairs = files.flatMap((one, index) => files.slice(index + 1).map((another) => [one, another]));
  return [
    ...captures.map(
      ({ to, selector = "" }) =>
        `${code.call("write", pathOf(to, stage), `await ${code.call("textOf", "web", code.text(selector))}`)};`,
    ),
    ...pairs.map(
      (pair) =>
        `expect(${code.call("similarity", ...pair.map((file) => pathOf(file, stage)))}).toBeGreaterThanOrEqual(${minSimilarity});`,
    ),
  ];
}
