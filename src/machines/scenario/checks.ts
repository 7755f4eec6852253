import type { Allowance, PageFault } from "../../model/chore.js";
import { fileName } from "../../model/describe.js";
import type { Fault, StepOutcome } from "../../model/job.js";
import type { StepOf } from "../../model/step.js";
import type { ProcessFacts, Report } from "../../model/task.js";
import { plural, quote } from "../../model/text.js";
import { exceeds, overlap, ratioText, tokensOf } from "../../screen/drift/similarity.js";
import { scoreOf } from "../../screen/judge/score.js";
import { onlyIn } from "./drift.js";

/** What a runner step makes of the world's report. */
export type Check = Pick<StepOutcome, "fault" | "note" | "judged">;

const MOST_LINES = 10;

export const unmet = (message: string): Check => ({ fault: { code: "unmet", message } });

function listed(lines: string[]): string {
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => `\n  ${line}`).join("");
}

export function logText({ id, tail }: ProcessFacts): string {
  return tail.trim() === ""
    ? `${quote(id)} has printed nothing.`
    : `The log of ${quote(id)} ends:\n${tail.trimEnd().replace(/^/gm, "  | ")}`;
}

const logsOf = (processes: ProcessFacts[] = []) =>
  processes.map((process) => `\n${logText(process)}`).join("");

/** Why the way that a process ended fails its scenario, if it does. */
export function processFault(process: ProcessFacts | undefined): Fault | undefined {
  if (!process?.end) return undefined;
  const { id, end, expectExit, lifeSeconds } = process;
  const fault = (how: string) =>
    ({ code: "died", message: `The process ${quote(id)} ${how}. ${logText(process)}` }) as const;
  if (end.cause === "overdue") return fault(`was still running after ${lifeSeconds} s, and was ended`);
  const how = end.signal ? `was ended by ${end.signal} (code ${end.code})` : `exited with code ${end.code}`;
  if (expectExit !== undefined)
    return end.code === expectExit ? undefined : fault(`${how}, where expect_exit is ${expectExit}`);
  return end.cause === "itself" && end.code !== 0 ? fault(how) : undefined;
}

export function checkSpawn({ port }: StepOf<"spawn">, { shared, portWasOpen, processes }: Report): Check {
  if (shared) return { note: "The sample has booted already." };
  if (!portWasOpen) return {};
  // A command that only sees to it that a server is up has nothing more to do.
  if (processes?.[0]?.end?.code === 0) return { note: `Port ${port} was open already.` };
  const message = `Port ${port} is in use by another process, so the steps would test that one. End it, or choose another port. If that one is meant, wait for its port before the spawn.${logsOf(processes)}`;
  return { fault: { code: "refused", message } };
}

export function checkPort(
  { port, expect, timeoutSeconds }: StepOf<"wait_port">,
  { reached, gaveUp, processes = [] }: Report,
): Check {
  if (reached) return {};
  const died = processes.map(processFault).find(Boolean);
  if (died) return { fault: died };
  if (gaveUp)
    return unmet(
      `Port ${port} is closed, and every process has exited. If one starts a server that outlives it, give it \`expect_exit: 0\`.${logsOf(processes)}`,
    );
  return unmet(
    `Port ${port} is still ${expect === "open" ? "closed" : "open"} after ${timeoutSeconds} s.${logsOf(processes)}`,
  );
}

export function checkStop({ shared, processes = [] }: Report): Check {
  return shared
    ? { note: "The sample boots once, so it stays up." }
    : { fault: processes.map(processFault).find(Boolean) };
}

export function checkLog(
  { pattern, timeoutSeconds }: StepOf<"assert_log">,
  { texts = [], processes }: Report,
): Check {
  if (texts[0] !== undefined) return { note: `It printed ${quote(texts[0])}.` };
  const when = processes?.[0]?.end ? "before it ended" : `within ${timeoutSeconds} s`;
  return unmet(`It printed nothing that matches ${quote(pattern)} ${when}.${logsOf(processes)}`);
}

export function checkCleanLog({ id }: StepOf<"assert_log_clean">, { texts = [] }: Report): Check {
  return texts.length === 0
    ? {}
    : unmet(`The log of ${quote(id)} has lines that are denied:${listed(texts)}`);
}

export function checkResponse({ expectStatus }: StepOf<"http">, { response }: Report): Check {
  const { status, lacks = [], excerpt = "" } = response ?? {};
  const body = excerpt === "" ? "Its body is empty." : `Its body: ${quote(excerpt, 500)}`;
  if (expectStatus !== undefined && status !== expectStatus)
    return unmet(`The status is ${status}, not ${expectStatus}. ${body}`);
  if (lacks.length > 0)
    return unmet(
      `The body lacks ${lacks.map((part) => quote(part)).join(", ")}. The status is ${status}. ${body}`,
    );
  return { note: `The status is ${status}.` };
}

export function checkScore(
  { threshold, tolerance }: StepOf<"judge">,
  text: string,
  { scored }: Report,
): Check {
  const { reply = "", model = "" } = scored ?? {};
  const score = scoreOf(reply);
  if (score === undefined)
    return {
      fault: {
        code: "failed",
        message: `The judge, ${model}, answered ${quote(reply)} and not a number from 0 to 1.`,
      },
    };
  const judged = { text, score, model };
  if (!exceeds(threshold - tolerance, score)) return { judged, note: `${model} scored it ${score}.` };
  return {
    judged,
    ...unmet(
      `${model} scored it ${score}, under ${ratioText(threshold - tolerance)}. The text: ${quote(text, 500)}`,
    ),
  };
}

export function checkParity(
  { files, minSimilarity }: StepOf<"cross_surface">,
  { texts = [] }: Report,
  accepting: boolean,
): Check {
  const sides = files.map((file, index) => ({ name: fileName(file), tokens: tokensOf(texts[index] ?? "") }));
  const blank = sides.find(({ tokens }) => tokens.size === 0);
  if (blank) return unmet(`${blank.name} holds no words, so there is nothing to compare.`);
  const [{ one, other, score }] = sides
    .flatMap((one, index) =>
      sides.slice(index + 1).map((other) => ({ one, other, score: overlap(one.tokens, other.tokens) })),
    )
    .sort((a, b) => a.score - b.score) as [
    { one: (typeof sides)[0]; other: (typeof sides)[0]; score: number },
  ];
  const lead = `${one.name} and ${other.name} have a similarity of ${ratioText(score)}`;
  if (!exceeds(minSimilarity, score)) return { note: `${lead}.` };
  const message = `${lead}, under ${minSimilarity}. Only in the first: ${onlyIn(one.tokens, other.tokens)}. Only in the second: ${onlyIn(other.tokens, one.tokens)}.`;
  return accepting
    ? { note: `${message} Accepting does not mend that: the next run fails here, until both say the same.` }
    : unmet(message);
}

function isAllowed({ kind, text, url = "", status = 0 }: PageFault, allow: Allowance): boolean {
  const has = (parts: string[]) => parts.some((part) => text.includes(part));
  if (kind === "exception") return has(allow.pageErrors);
  if (kind === "console") return allow.consoleErrors !== "all" && has(allow.consoleErrors);
  return allow.responses.some(
    (allowed) => (allowed.status ?? status) === status && url.includes(allowed.url ?? ""),
  );
}

const faultWords = {
  exception: "uncaught",
  response: "failed response",
  connection: "no answer",
  console: "console.error",
};

export function checkPage({ allow }: StepOf<"assert_page_clean">, { pageFaults = [] }: Report): Check {
  const faults = pageFaults.filter((fault) => !isAllowed(fault, allow));
  // Another site that cannot be reached, as a tracker in CI, says nothing of this one.
  const isMild = ({ kind, foreign }: PageFault) =>
    kind === "console" ? allow.consoleErrors === "all" : kind === "connection" && !!foreign;
  const lines = (some: PageFault[]) => [
    ...new Set(some.map(({ kind, text }) => `${faultWords[kind]}: ${quote(text, 400)}`)),
  ];
  const grave = lines(faults.filter((fault) => !isMild(fault)));
  if (grave.length > 0)
    return unmet(
      `The page had ${plural(grave.length, "fault")}:${listed(grave)}\nIf that is expected, list it under the target's \`allow\`.`,
    );
  return faults.length > 0 ? { note: `These do not fail it:${listed(lines(faults))}` } : {};
}
