import { placesFor } from "../runtime/config/places.js";
import { summaryOf, type Check } from "../runtime/doctor/check.js";
import { examine } from "../runtime/doctor/index.js";
import { EXIT, log, onInterrupt, print, printJson } from "./io.js";

export interface DoctorFlags {
  target?: string;
  grants?: boolean;
  selfTest?: boolean;
  color: boolean;
  json?: boolean;
}

const marks = {
  passed: { text: "[ok]  ", colour: 32 },
  warned: { text: "[WARN]", colour: 33 },
  failed: { text: "[FAIL]", colour: 31 },
};

export async function doctor({
  target,
  grants = false,
  selfTest,
  color,
  json,
}: DoctorFlags): Promise<number> {
  const { env } = process;
  const inColour = color && process.stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  const run = selfTest ? (await import("../runtime/doctor/self-test/index.js")).selfTest : examine;
  // Exit handlers close the self-test's window, lift held input and end a build.
  onInterrupt(() => Promise.resolve());
  const checks: Check[] = [];
  for await (const check of run({ places: placesFor(process.cwd(), env), env, target, grants, log })) {
    checks.push(check);
    if (!json) print(lineOf(check, inColour));
  }
  const summary = summaryOf(checks);
  if (json) printJson({ checks, summary });
  else print(`\n${summary.passed} passed, ${summary.warned} warned, ${summary.failed} failed`);
  return summary.failed > 0 ? EXIT.failed : EXIT.ok;
}

function lineOf({ name, status, detail, fix_hint: fix }: Check, inColour: boolean): string {
  const { text, colour } = marks[status];
  const mark = inColour ? `\u001b[${colour}m${text}\u001b[0m` : text;
  return `${mark} ${name}: ${detail}${fix ? `\n       ${fix}` : ""}`;
}
