import type { z } from "zod";
import { InputError } from "../../model/errors.js";
import { failureIn, rowsOf } from "../bounds.js";
import { readDocument, type Read, type Reading } from "../scenario/document.js";

export interface Fence {
  source: string;
  linesBefore: number;
}

/** The first block of a Markdown text that is tagged yaml or yml. */
export function yamlFence(markdown: string, file: string): Fence | undefined {
  const lines = rowsOf(markdown, failureIn(file));
  for (let at = 0; at < lines.length; at++) {
    const [, marks, tag = ""] = /^\s*(`{3,}(?!.*`)|~{3,})\s*(\S*)/.exec(lines[at] ?? "") ?? [];
    if (marks === undefined) continue;
    const indent = lines[at]?.search(/\S/) ?? 0;
    // A fence that is indented further is part of a text in the block.
    const closing = new RegExp(`^\\s{0,${indent + 3}}${marks[0]}{${marks.length},}\\s*$`);
    const start = ++at;
    while (at < lines.length && !closing.test(lines[at] ?? "")) at++;
    if (/^ya?ml$/i.test(tag)) return { source: `${lines.slice(start, at).join("\n")}\n`, linesBefore: start };
  }
  return undefined;
}

export function readFenced<Schema extends z.ZodType>(
  markdown: string,
  schema: Schema,
  reading: Reading,
): Read<z.output<Schema>> {
  const fence = yamlFence(markdown, reading.file);
  if (fence) return readDocument(fence.source, schema, { ...reading, linesBefore: fence.linesBefore });
  throw new InputError(
    `${reading.file}:1: It has no yaml block. Put its settings between a line \`\`\`yaml and a line \`\`\`.`,
  );
}
