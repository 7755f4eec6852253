import type { LogPattern, Surface } from "../../model/chore.js";
import { InputError } from "../../model/errors.js";
import { SESSION, type Boot } from "../../model/scenario.js";
import type { Chore, StepOf } from "../../model/step.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import { isVariableName } from "../variables.js";
import { translateLogPattern } from "./log-pattern.js";
import type { RunnerValues } from "./schema.js";
import { splitCommand } from "./words.js";

/** What the steps before have set up. */
export interface Cast {
  /** Absent outside a sample, and where that is not known. */
  boot?: Boot;
  processes: Set<string>;
  surfaces: Set<Surface>;
  /** The address of the last `http` target. */
  base?: string;
}

/** mirroir pins the wording of its judge's question with this. */
const TEMPLATE = "sha256:2fd94adeba57835b2267269c672245aeb82c450908f866bd4c887da010602834";
/** Each fault would compare its id with all of them. */
const MOST_SUGGESTED_FROM = 50;
const DEFAULT_SECONDS = { grace: 5, log: 5, http: 30 };

function known(id: string, { processes, boot }: Cast): string {
  // Read with no sample, a scenario may still be meant for one that boots once.
  if (processes.has(id) || (id === SESSION && (boot?.once ?? true))) return id;
  throw new InputError(
    `No step before it spawns ${quote(id)}.${suggestion(id, processes.size > MOST_SUGGESTED_FROM ? [] : [...processes])}`,
  );
}

function checkPatterns(patterns: LogPattern[]): void {
  // What a process prints takes the place of a `{name}`.
  for (const { pattern, flags } of patterns)
    translateLogPattern({ pattern: pattern.replace(/(?<!\\[pPxuU]?)\{[A-Za-z_]\w*\}/g, "x"), flags });
}

function stdoutOf(written: string | undefined): StepOf<"spawn">["stdout"] {
  if (written === undefined) return undefined;
  if (/^(true|false)$/i.test(written)) return written.toLowerCase() === "true";
  return isVariableName(written) ? { variable: written } : { file: written };
}

/** The steps that start a sample's app and wait for it. */
export function bootSteps(id: string, boot: Boot, own: Partial<StepOf<"spawn">> = {}): Chore[] {
  const { readyPort: port, timeoutSeconds, readyTimeoutSeconds } = boot;
  const spawn = { type: "spawn", id, fromSample: true, ...own } as const;
  if (port === undefined) return [spawn];
  const limit = Math.min(readyTimeoutSeconds, timeoutSeconds ?? Infinity);
  return [spawn, { type: "wait_port", port, expect: "open", timeoutSeconds: limit }];
}

function spawning(value: RunnerValues["spawn"], cast: Cast): Chore[] {
  const { id, command, from, cwd, env } = value;
  if (command === undefined && from === undefined)
    throw new InputError("It needs a command, or `from: SAMPLE.md`.");
  if (command !== undefined) splitCommand(command);
  cast.processes.add(id);
  const step: StepOf<"spawn"> = {
    ...{ type: "spawn", id, command, fromSample: from && true, cwd, env },
    ...{ timeoutSeconds: value.timeout_s, expectExit: value.expect_exit },
    ...{ stdout: stdoutOf(value.capture_stdout), waits: value.wait || undefined },
  };
  // With a command or variables of its own it may well listen elsewhere.
  const isSamples = from && command === undefined && env === undefined;
  return isSamples && cast.boot && !cast.boot.once ? bootSteps(id, cast.boot, step) : [step];
}

function requesting(value: RunnerValues["http"], { base }: Cast): Chore[] {
  const { method, headers, body } = value;
  const url =
    base !== undefined && value.url.startsWith("/") ? base.replace(/(?<!\/)\/+$/, "") + value.url : value.url;
  if (!/^(https?:\/\/|\$?\{)/i.test(url))
    throw new InputError("Its url must begin with http:// or https://.");
  const expected = { expectStatus: value.expect_status, expectBody: value.expect_body_contains ?? [] };
  return [
    {
      type: "http",
      method,
      url,
      headers,
      body,
      ...expected,
      timeoutSeconds: value.timeout_s ?? DEFAULT_SECONDS.http,
    },
  ];
}

function judging(value: RunnerValues["judge"], { surfaces }: Cast): Chore[] {
  const { response_text: text, response_file: file, response_selector: selector } = value;
  if ((value.user_prompt_template_hash ?? TEMPLATE) !== TEMPLATE)
    throw new InputError(
      `Its user_prompt_template_hash names a question that is not known. Remove it, or give ${TEMPLATE}.`,
    );
  const source =
    text !== undefined ? { text } : file !== undefined ? { file } : selector ? { selector } : undefined;
  if (!source)
    throw new InputError("It needs a text: give response_text, response_file or response_selector.");
  if ("selector" in source && !surfaces.has("web"))
    throw new InputError("Its response_selector needs a web block before it.");
  return [
    {
      ...{ type: "judge", profile: value.profile, source, signal: value.expected_signal },
      ...{ threshold: value.pass_threshold, tolerance: value.pass_threshold_tolerance ?? 0 },
      ...{ maxEditRatio: value.response_drift?.max_levenshtein_pct, baselineFile: value.drift_baseline_file },
    },
  ];
}

function comparing(value: RunnerValues["cross_surface"], { surfaces }: Cast): Chore[] {
  const { response_files: files, captures = [] } = value;
  const [listed, written] = [new Set(files), new Set<string>()];
  if (listed.size < Math.max(files.length, 2))
    throw new InputError("Its response_files must be two or more different files.");
  for (const [index, { surface, selector, to }] of captures.entries()) {
    const fault = (why: string) => new InputError(`captures.${index}: ${why}`);
    if (!listed.has(to)) throw fault("Its `to` must be one of response_files, or nothing compares it.");
    if (written.has(to)) throw fault("Another capture has the same `to`.");
    written.add(to);
    if (surface === "web" && selector === undefined) throw fault("A web capture needs a selector.");
    if (surface !== "web" && selector !== undefined)
      throw fault("Only a web capture takes a selector: others read the whole screen.");
    if (!surfaces.has(surface)) throw fault(`It needs a block of the kind ${surface} before it.`);
  }
  return [{ type: "cross_surface", files, minSimilarity: value.min_similarity, captures }];
}

const readers: { [Verb in keyof RunnerValues]: (value: RunnerValues[Verb], cast: Cast) => Chore[] } = {
  spawn: spawning,
  wait_port: ({ port, timeout_s, expect = "open" }) => [
    { type: "wait_port", port, timeoutSeconds: timeout_s, expect },
  ],
  kill: ({ id, grace_s = DEFAULT_SECONDS.grace, cleanup }, cast) => {
    if (cleanup !== undefined) splitCommand(cleanup);
    return [{ type: "kill", id: known(id, cast), graceSeconds: grace_s, cleanup }];
  },
  assert_log: ({ id, timeout_s = DEFAULT_SECONDS.log, ...pattern }, cast) => {
    checkPatterns([pattern]);
    return [{ type: "assert_log", id: known(id, cast), ...pattern, timeoutSeconds: timeout_s }];
  },
  assert_log_clean: ({ id, deny, allow = [] }, cast) => {
    if (deny.length === 0)
      throw new InputError("It denies nothing, so it could not fail. Add a pattern to deny.");
    checkPatterns([...deny, ...allow]);
    return [{ type: "assert_log_clean", id: known(id, cast), deny, allow }];
  },
  http: requesting,
  judge: judging,
  cross_surface: comparing,
  report: (value) => [{ type: "report", ...value }],
};

/** Throws `InputError`. */
export function runnerSteps<Verb extends keyof RunnerValues>(
  verb: Verb,
  value: RunnerValues[Verb],
  cast: Cast,
): Chore[] {
  return readers[verb](value, cast);
}
