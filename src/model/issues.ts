import type { z } from "zod";

/** Where a schema failed, such as `steps[2].label`. */
export function issuePath({ path }: z.core.$ZodIssue): string {
  return path
    .map((part, index) => (typeof part === "number" ? `[${part}]` : `${index ? "." : ""}${String(part)}`))
    .join("");
}

/** The first thing wrong, with its place. It never repeats the value, which may be a secret. */
export function firstIssue({ issues: [issue] }: z.ZodError): string {
  if (!issue) return "it is not valid";
  const message = issue.message.replace(/^Invalid (input|option): /, "");
  return issue.path.length > 0 ? `${issuePath(issue)}: ${message}` : message;
}
