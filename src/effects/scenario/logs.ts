import { createContext, runInContext, type Context } from "node:vm";
import type { LogPattern } from "../../model/chore.js";
import { Refusal } from "../../model/errors.js";
import { isObject } from "../../model/json.js";
import { quote } from "../../model/text.js";
import { compileLogPattern } from "../../skills/scenario/log-pattern.js";
import { plainText } from "./output.js";
import { poll } from "./polling.js";
import type { Processes } from "./processes.js";

const MOST_DENIED = 100;
export const LONGEST_MATCH_MS = 20_000;

/** The line in which the first match begins. Undefined when the time is up, or nothing more can be printed. */
export async function awaitLog(
  processes: Processes,
  id: string,
  pattern: LogPattern,
  waitMs: number,
  signal: AbortSignal,
): Promise<string | undefined> {
  const form = compileLogPattern(pattern);
  const output = processes.outputOf(id);
  let line: string | undefined;
  let searched = -1;
  const look = () => {
    if (searched < output.size) {
      searched = output.size;
      const found = bounded(id, output.log, [pattern], (log) => search(form, log, plainText(log)));
      line = found && processes.excerpt(...lineOf(found));
    }
    if (line === undefined && output.isCut) throw new Refusal(processes.cutNotice(id));
    return line !== undefined || (output.isClosed && processes.endOf(id) !== undefined);
  };
  if (await poll(look, waitMs, signal)) return line;
  await output.settle();
  look();
  return line;
}

/** The first hundred lines that a pattern of `deny` matches and none of `allow` does. */
export async function deniedLines(
  processes: Processes,
  id: string,
  deny: LogPattern[],
  allow: LogPattern[],
): Promise<string[]> {
  const [denied, allowed] = [deny.map(compileLogPattern), allow.map(compileLogPattern)];
  const output = processes.outputOf(id);
  await output.settle();
  const matches = bounded(id, output.log, [...deny, ...allow], (log) => {
    const found: RegExpExecArray[] = [];
    for (const line of log ? log.replace(/\n$/, "").split("\n") : []) {
      const plain = plainText(line);
      const match = denied.map((form) => search(form, line, plain)).find(Boolean);
      if (!match || allowed.some((form) => search(form, line, plain))) continue;
      if (found.push(match) === MOST_DENIED) break;
    }
    return found;
  });
  if (matches.length === 0 && output.isCut) throw new Refusal(processes.cutNotice(id));
  return matches.map((match) => processes.excerpt(...lineOf(match)));
}

/** Only a pattern that spells out an escape or a return sees them, or `32` would be found in the code for green. */
function search(form: RegExp, printed: string, plain: string): RegExpExecArray | undefined {
  const seesControls = plain !== printed && /\\u\{(1b|d)\}/.test(form.source);
  return form.exec(plain) ?? (seesControls ? form.exec(printed) : null) ?? undefined;
}

function lineOf({ input, index, 0: matched }: RegExpExecArray): [line: string, at: number] {
  const at = index + Math.max(matched.search(/[^\r\n]/), 0);
  const start = at === 0 ? 0 : input.lastIndexOf("\n", at - 1) + 1;
  const end = input.indexOf("\n", at);
  return [plainText(input.slice(start, end < 0 ? undefined : end)), at - start];
}

let context: Context | undefined;

/** JavaScript's patterns backtrack, and only a script's time limit can stop one. */
function bounded<Result>(
  id: string,
  log: string,
  patterns: LogPattern[],
  work: (log: string) => Result,
): Result {
  const timeout = Math.ceil(Math.min(1000 + (log.length * patterns.length) / 4000, LONGEST_MATCH_MS));
  const start = process.cpuUsage();
  context ??= createContext();
  for (;;) {
    context.work = () => work(log);
    try {
      return runInContext("work()", context, { timeout }) as Result;
    } catch (cause) {
      const { user, system } = process.cpuUsage(start);
      // On a busy machine the time may have gone to others.
      const wasStarved = (user + system) / 1000 < timeout / 2;
      if (wasStarved && isObject(cause) && cause.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") continue;
      const named = patterns.map(({ pattern }) => quote(pattern, 80)).join(", ");
      throw new Refusal(
        `Matching ${named} on the log of ${quote(id)} takes too long. Simplify a repetition inside or beside another, as in (a+)+ or .*.*`,
        { cause },
      );
    } finally {
      context.work = undefined;
    }
  }
}
