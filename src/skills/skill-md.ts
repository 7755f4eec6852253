import { parseDocument, stringify } from "yaml";
import { z } from "zod";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import type { Step } from "../model/step.js";
import { parsePhrase, writePhrase } from "./phrases.js";

export interface Skill {
  name?: string;
  app?: string;
  description?: string;
  steps: Step[];
}

export interface ParsedSkill extends Skill {
  /** The line of each step in its file, from 1. */
  lines: number[];
}

const optionalText = z
  .string()
  .nullish()
  .transform((text) => text || undefined);
const frontMatterSchema = z.object({
  version: z
    .string()
    .regex(/^1(\.\d+)?$/, "only version 1 is known; update reprise")
    .optional(),
  name: optionalText,
  app: optionalText,
  description: optionalText,
});

const listItem = /^(\s*)(?:\d+[.)]|[-*+])\s+(.*)$/;
const aside = /^\s*($|>|<!--.*-->\s*$)/;

/** Reads a SKILL.md. `file` is only for messages. */
export function parseSkill(text: string, file: string): ParsedSkill {
  const fail = (line: number, message: string) => new InputError(`${file}:${line}: ${message}`);
  const rows = text.split("\n");
  const { header, bodyStart } = readFrontMatter(rows, fail);
  const heading = rows.findIndex((row, index) => index >= bodyStart && /^\s*##\s*steps:?\s*$/i.test(row));
  if (heading < 0)
    throw fail(bodyStart + 1, 'There is no "## Steps" heading. Add one, with a numbered list under it.');

  const steps: Step[] = [];
  const lines: number[] = [];
  let indent: number | undefined;
  for (const [offset, row] of rows.slice(heading + 1).entries()) {
    const line = heading + offset + 2;
    if (/^\s*##?\s/.test(row)) break;
    if (aside.test(row) || /^\s*###/.test(row)) continue;
    const [, spaces = "", phrase] = listItem.exec(row) ?? [];
    if (phrase === undefined)
      throw fail(line, 'This is not a step. Number it, or begin it with ">" to make it a note.');
    indent ??= spaces.length;
    if (spaces.length > indent + 1)
      throw fail(line, "Nested steps cannot be played. Write the steps as one flat list.");
    try {
      steps.push(parsePhrase(phrase));
      lines.push(line);
    } catch (error) {
      throw error instanceof InputError ? fail(line, error.message) : error;
    }
  }
  if (steps.length === 0)
    throw fail(heading + 1, 'There are no steps under "## Steps". Add one, such as: 1. Tap "General"');
  const { name, app, description } = header;
  return { name, app, description, steps, lines };
}

function readFrontMatter(rows: string[], fail: (line: number, message: string) => InputError) {
  const open = rows.findIndex((row) => row.trim() !== "");
  if (rows[open]?.trim() !== "---") return { header: frontMatterSchema.parse({}), bodyStart: 0 };
  const close = rows.findIndex((row, index) => index > open && row.trim() === "---");
  if (close < 0) throw fail(open + 1, 'The front matter never ends. Close it with a "---" line.');
  const document = parseDocument(rows.slice(open + 1, close).join("\n"), { schema: "failsafe" });
  const [error] = document.errors;
  if (error) {
    const line = open + 1 + (error.linePos?.[0].line ?? 1);
    throw fail(
      line,
      `The front matter is not valid YAML (${error.code}). Write "key: value" lines, quoting odd values.`,
    );
  }
  const header = frontMatterSchema.safeParse(document.toJS() ?? {});
  if (!header.success) throw fail(open + 2, `In the front matter, ${firstIssue(header.error)}.`);
  return { header: header.data, bodyStart: close + 1 };
}

export function writeSkill({ name, app, description, steps }: Skill): string {
  const header = stringify(
    { version: 1, name, app },
    { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true },
  );
  const list = steps.map((step, index) => `${index + 1}. ${writePhrase(step)}\n`).join("");
  return `---\n${header}---\n\n${description ? `${description}\n\n` : ""}## Steps\n\n${list}`;
}
