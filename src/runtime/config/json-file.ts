import { createRequire } from "node:module";
import type { ParseError } from "jsonc-parser";
import type { z } from "zod";
import { InputError } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import { tryJson } from "../../model/json.js";
import { readTextFile } from "./model-access.js";

/** A configuration file's value, or undefined if there is no such file. */
export function readJsonFile<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  const text = readTextFile(path);
  if (text === undefined) return undefined;
  const json = tryJson(text);
  if (json === undefined) throw new InputError(`${path}:${syntaxFault(text)}. Mend the file, or remove it.`);
  const parsed = schema.safeParse(json);
  if (!parsed.success)
    throw new InputError(
      `${path}: ${firstIssue(parsed.error).replace(/([^?])$/, "$1.")} Mend the file, or remove it.`,
    );
  return parsed.data;
}

/** JSON.parse does not always say where it stopped. */
function syntaxFault(text: string): string {
  const { parse, printParseErrorCode } = createRequire(import.meta.url)(
    "jsonc-parser",
  ) as typeof import("jsonc-parser");
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch {
    // It recurses, and the text may nest to any depth.
  }
  const [first] = errors;
  const lines = text.slice(0, first?.offset).split("\n");
  const why = first
    ? ` (${printParseErrorCode(first.error)
        .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
        .toLowerCase()})`
    : "";
  return `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: this is not valid JSON${why}`;
}
