import { InputError } from "../../model/errors.js";

/** A `key: value` line. The key is in lower case; the value is not YAML. */
export interface Entry {
  key: string;
  value: string;
  line: number;
}

export interface Section {
  heading: string;
  line: number;
  entries: Entry[];
}

export interface AppDocument {
  frontMatter: Entry[];
  sections: Section[];
}

/** Ties each complaint to its file and line. A warning is for what the format tolerates. */
export class Problems {
  readonly warnings: string[] = [];

  constructor(private readonly file: string) {}

  fail(line: number, message: string): never {
    throw new InputError(`${this.file}:${line}: ${message}`);
  }

  warn(line: number, message: string): void {
    this.warnings.push(`${this.file}:${line}: ${message}`);
  }
}

/** Colour codes and control characters, which come along when text is pasted from a terminal. */
const TERMINAL_DEBRIS = /(?![\t\n\r])\p{Cc}(\[[\d;]*m)?/gu;

/** Splits an APP.md into its front matter and the bullets of its `##` sections. Prose is dropped. */
export function readDocument(text: string): AppDocument {
  const lines = text
    .replace(TERMINAL_DEBRIS, "")
    .replace(/[\u00a0\u202f]/g, " ")
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
  const start = lines.findIndex((line) => line !== "");
  const document: AppDocument = { frontMatter: [], sections: [] };
  let inFrontMatter = false;
  let inCode = false;

  for (const [index, content] of lines.entries()) {
    const line = index + 1;
    const heading = /^(?:##|###(?=\s*Simulator\b))\s*([^#\s].*)$/.exec(content)?.[1];
    if (/^-{3,}$/.test(content)) {
      inFrontMatter = index === start;
    } else if (/^(```|~~~)[^`]*$/.test(content)) {
      inCode = !inCode;
    } else if (inCode) {
      continue;
    } else if (heading !== undefined) {
      document.sections.push({ heading: heading.replace(/\s#+$/, "").trim(), line, entries: [] });
    } else if (inFrontMatter && document.sections.length === 0) {
      document.frontMatter.push(...readEntry(withoutComment(content), line));
    } else if (/^[-*+•–]\s*\p{L}/u.test(content)) {
      document.sections.at(-1)?.entries.push(...readEntry(content.slice(1), line));
    }
  }
  return document;
}

export function findEntry(entries: Entry[], key: string): Entry | undefined {
  return entries.findLast((entry) => entry.key === key);
}

function readEntry(content: string, line: number): Entry[] {
  const colon = content.indexOf(":");
  if (colon < 1) return [];
  const key = content.slice(0, colon).trim().toLowerCase().replace(/\s+/g, " ");
  return [{ key, value: content.slice(colon + 1).trim(), line }];
}

/** A colour such as #ff8800 is not a comment. */
function withoutComment(content: string): string {
  const quoted = /^[^:]+:\s*(["“].*?["”]|'.*?')(?=\s*$|\s+#)/.exec(content);
  return quoted?.[0] ?? content.replace(/(^|\s)#(?![\da-f]{6}\b).*$/i, "");
}
