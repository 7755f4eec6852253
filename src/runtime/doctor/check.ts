import type { HealthCheck } from "../../effects/targets/target.js";
import { messageOf } from "../../model/errors.js";
import type { Environment, Places } from "../config/places.js";

export interface Check {
  name: string;
  status: "passed" | "failed" | "warned";
  detail: string;
  fix_hint?: string;
}

export interface DoctorRequest {
  places: Places;
  env: Environment;
  target?: string;
  /** Have macOS show its prompt for each grant that is missing. */
  grants: boolean;
  log: (line: string) => void;
}

/** A check that could not be made. It is a warning, and never a pass. */
export class NotTried extends Error {
  constructor(why: string) {
    super(`Not tried: ${why}`);
  }
}

export function passed(name: string, detail: string): Check {
  return { name, status: "passed", detail };
}

/** Our messages say what is wrong in their first sentence, and what to do in the rest. */
export function problem(name: string, status: "failed" | "warned", message: string): Check {
  const [, detail, fix] = /^((?:[^"(]|"[^"]*"|\([^)]*\))+?\.) ([A-Z`].*)$/s.exec(message) ?? [];
  return detail && fix ? { name, status, detail, fix_hint: fix } : { name, status, detail: message };
}

export function problemOf(name: string, error: unknown): Check {
  return problem(name, error instanceof NotTried ? "warned" : "failed", messageOf(error));
}

/** `check` gives what it found, or throws what is wrong. */
export async function attempt(name: string, check: () => Promise<string> | string): Promise<Check> {
  try {
    return passed(name, await check());
  } catch (error) {
    return problemOf(name, error);
  }
}

export function fromHealth({ name, level, detail }: HealthCheck, shownName = name): Check {
  return level === "ok"
    ? passed(shownName, detail)
    : problem(shownName, level === "fail" ? "failed" : "warned", detail);
}

/** What the chosen target does not need cannot fail. */
export function neededIf(isNeeded: boolean, check: Check): Check {
  return isNeeded || check.status !== "failed" ? check : { ...check, status: "warned" };
}

export function summaryOf(checks: Check[]) {
  const count = (wanted: Check["status"]) => checks.filter(({ status }) => status === wanted).length;
  return { passed: count("passed"), failed: count("failed"), warned: count("warned"), total: checks.length };
}
