import { LONGEST_LINE } from "../../model/limits.js";
import { quote } from "../../model/text.js";
import { checkSize, failureIn, rowsOf, TOO_LONG, type Fail } from "../bounds.js";
import { unquote } from "./phrase.js";

/** A `key: value` line. The key is in lower case; the value is not YAML. */
export interface Entry {
  key: string;
  value: string;
  line: number;
}

export interface Line {
  text: string;
  /** With its indent, and every character as it was written. */
  raw: string;
  line: number;
}

export interface Section {
  heading: string;
  line: number;
  entries: Entry[];
  /** All that stands under the heading, but for code blocks. */
  lines: Line[];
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
    throw failureIn(this.file)(line, message);
  }

  warn(line: number, message: string): void {
    this.warnings.push(`${this.file}:${line}: ${message}`);
  }
}

/** Colour codes and control characters, which come along when text is pasted from a terminal. */
const TERMINAL_DEBRIS = /(?![\t\n\r])\p{Cc}(\[[\d;]*m)?/gu;

export const BULLET = /^(?:[-*+•–]\s+|[-•–](?=[\p{L}"“]))/u;

/** Splits an APP.md or a pattern file into its front matter and its `##` sections. */
export function readDocument(text: string, file: string): AppDocument {
  const fail = failureIn(file);
  const document = outlineOf(rowsOf(text.replace(/\r\n?/g, "\n"), fail));
  for (const section of document.sections) checkBullets(section, fail);
  return document;
}

/** One section of a skill, whose other lines may be of any length. */
export function readSection(text: string, file: string, heading: string): Section | undefined {
  const fail = failureIn(file);
  checkSize(text, fail);
  const section = sectionNamed(outlineOf(text.split(/\r\n?|\n/)), heading);
  checkBullets(section, fail);
  return section;
}

function checkBullets(section: Section | undefined, fail: Fail): void {
  const long = bulletsOf(section).find((bullet) => bullet.text.length > LONGEST_LINE);
  if (long) throw fail(long.line, TOO_LONG);
}

function outlineOf(written: string[]): AppDocument {
  const lines = written.map((line) =>
    line
      .replace(TERMINAL_DEBRIS, "")
      .replace(/[\u00a0\u202f\u2028\u2029]/g, " ")
      .trim(),
  );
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
      document.sections.push({ heading: heading.replace(/\s#+$/, "").trim(), line, entries: [], lines: [] });
    } else if (inFrontMatter && document.sections.length === 0) {
      document.frontMatter.push(...readEntry(withoutComment(content), line));
    } else {
      const section = document.sections.at(-1);
      section?.lines.push({ text: content, raw: written[index] ?? "", line });
      if (/^[-*+•–]\s*\p{L}/u.test(content)) section?.entries.push(...readEntry(content.slice(1), line));
    }
  }
  return document;
}

export function findEntry(entries: Entry[], key: string): Entry | undefined {
  return entries.findLast((entry) => entry.key === key);
}

/** Without its quotes. Undefined where it is missing or empty. */
export function textOf(entries: Entry[], key: string): string | undefined {
  return unquote(findEntry(entries, key)?.value ?? "") || undefined;
}

/** Every section with this heading as one, whatever its letter case. */
export function sectionNamed({ sections }: AppDocument, heading: string): Section | undefined {
  const found = sections.filter(
    (section) =>
      section.heading.replace(/\s+/g, " ").replace(/ ?:$/, "").toLowerCase() === heading.toLowerCase(),
  );
  const [first] = found;
  return (
    first && { ...first, entries: found.flatMap((s) => s.entries), lines: found.flatMap((s) => s.lines) }
  );
}

/** A section's bullets without their marks. An indented line goes on with the bullet above it. */
export function bulletsOf(section: Section | undefined): Line[] {
  const bullets: Line[] = [];
  let open: Line | undefined;
  for (const { text, raw, line } of section?.lines ?? []) {
    if (/^#\s/.test(text)) break;
    if (BULLET.test(text)) bullets.push((open = { text: text.replace(BULLET, ""), raw, line }));
    else if (open && text !== "" && /^\s/.test(raw)) open.text += ` ${text}`;
    else open = undefined;
  }
  return bullets;
}

/** Throws for a version of the format that we cannot read. */
export function checkVersion(frontMatter: Entry[], problems: Problems): void {
  const version = findEntry(frontMatter, "version");
  if (version && !/^["“']?1(\.\d+)*["”']?$/.test(version.value)) {
    problems.fail(version.line, `Version ${quote(version.value)} is not supported. Write "version: 1".`);
  }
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
