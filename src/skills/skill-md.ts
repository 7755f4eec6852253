import { endsOf, nest, type StepNode } from "../model/blocks.js";
import { InputError } from "../model/errors.js";
import { isObject } from "../model/json.js";
import { DEEPEST_BLOCK, LONGEST_LINE } from "../model/limits.js";
import { atLine, BLOCKS_TOO_DEEP, failureIn, TOO_LONG, type Fail } from "./bounds.js";
import { beginsWithQuotation } from "./inline.js";
import { parseBlockHead, parsePhrase } from "./phrases.js";
import { notesByStep, readHeader, type Note, type ParsedSkill, type Skill } from "./skill.js";
import { writeHeader } from "./write-header.js";
import { writeBlockHead, writePhrase, writeWholeBlock } from "./write-phrase.js";
import { readYaml } from "./yaml.js";

export const stepsHeading = /^\s*#{2,3}\s*steps\s*(?::\s*)?(?:#+\s*)?$/i;
const listItem = /^( *)(?:\d+[.)]|[-*+•])\s+(?!\s)(.*)$/;
const otherwiseLine = /^( *)(?:(?:\d+[.)]|[-*+•])\s+)?\**(?:otherwise|else)\**(?::\**)?\s*$/i;
const noteLine = /^(?:>\s*(?:note:)?(.*)|<!--(.*)-->|#{3,}(.*))$/is;
const INDENT = "   ";

interface Item {
  line: number;
  indent: number;
  /** Absent for Otherwise. */
  phrase?: string;
  notes: string[];
}

/** Reads a SKILL.md. `file` is only for messages. */
export function parseSkillMd(text: string, file: string): ParsedSkill {
  const fail = failureIn(file);
  const rows = text.split("\n");
  const { header, bodyStart } = readFrontMatter(rows, fail);
  const heading = rows.findIndex((row, index) => index >= bodyStart && stepsHeading.test(row));
  if (heading < 0 && header.extra?.kind === "game")
    throw fail(
      1,
      "This is a game's scene. Play it from another skill, with a step such as: scene: { skill: <its name> }",
    );
  if (heading < 0)
    throw fail(bodyStart + 1, 'There is no "## Steps" heading. Add one, with a numbered list under it.');
  const next = rows.findIndex((row, index) => index > heading && /^\s*##?\s/.test(row));
  const end = next < 0 ? rows.length : next;
  const unplayed = rows.findIndex((row, index) => index >= end && looksPlayable(row));
  if (unplayed >= 0)
    throw fail(
      unplayed + 1,
      `The heading on line ${end + 1} ends the steps, so this would never be played. Begin that line with ">" or "###", or drop this one's number.`,
    );

  const intro = rows.slice(bodyStart, heading).filter((row) => !/^#\s/.test(row));
  const isNote = (row: string) => /^\s*>/.test(row);
  const notes = intro
    .filter(isNote)
    .map((row): Note => ({ before: 0, text: noteLine.exec(row.trim())?.[1]?.trim() ?? "" }));
  const prose = intro
    .filter((row) => !isNote(row))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
  const skill: ParsedSkill = {
    ...header,
    description: [header.description, prose].filter(Boolean).join("\n\n") || undefined,
    appendix: rows.slice(end).join("\n").trim() || undefined,
    steps: [],
    lines: [],
    notes,
  };
  const { items, lastNotes } = readItems(rows, heading + 1, end, fail);
  if (items.length === 0)
    throw fail(heading + 1, 'There are no steps under "## Steps". Add one, such as: 1. Tap "General"');
  readList(items.reverse(), -1, 0, skill, fail);
  const [stray] = items.slice(-1);
  if (stray) throw fail(stray.line, "This Otherwise belongs to no If. Indent it like the steps of its If.");
  addNotes(skill, lastNotes);
  return skill;
}

/** They stand before the next step. */
function addNotes({ steps, notes }: Skill, texts: string[]): void {
  for (const text of texts) notes?.push({ before: steps.length, text });
}

/** A heading of steps, or a numbered one. */
function looksPlayable(row: string): boolean {
  if (stepsHeading.test(row)) return true;
  const phrase = /^\s*\d+[.)]\s+(?!\s)(.*)$/.exec(row)?.[1];
  try {
    return phrase !== undefined && parsePhrase(phrase).some(({ type }) => type !== "prose");
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function readItems(rows: string[], from: number, to: number, fail: Fail) {
  const items: Item[] = [];
  let notes: string[] = [];
  for (let index = from; index < to; index++) {
    const [row = "", line] = [rows[index], index + 1];
    const [note, other, item, last] = [
      noteLine.exec(row.trim()),
      otherwiseLine.exec(row),
      listItem.exec(row),
      items.at(-1),
    ];
    if (row.trim() === "" || /^\s*(-{3,}|```\w*)\s*$/.test(row)) continue;
    if (note) {
      notes.push((note[1] ?? note[2] ?? note[3] ?? "").trim());
    } else if (other ?? item) {
      items.push({
        line,
        indent: (other ?? item)?.[1]?.length ?? 0,
        phrase: other ? undefined : item?.[2]?.trim(),
        notes,
      });
      notes = [];
    } else if (
      last?.phrase !== undefined &&
      rows[index - 1]?.trim() &&
      row.search(/\S/) > last.indent &&
      !atLine(last.line, fail, () => parseBlockHead(last.phrase ?? ""))
    ) {
      // An editor has wrapped a long step.
      last.phrase += ` ${row.trim()}`;
      if (last.phrase.length > LONGEST_LINE) throw fail(last.line, TOO_LONG);
    } else {
      throw fail(line, 'This is not a step. Number it, or begin it with ">" to make it a note.');
    }
  }
  return { items, lastNotes: notes };
}

/** Takes the steps that are indented past `parent` off the end of `items`, and returns how many that made. */
function readList(items: Item[], parent: number, depth: number, skill: ParsedSkill, fail: Fail): number {
  const { steps, lines } = skill;
  const start = steps.length;
  // A list's numbers may be set flush right, which puts 9 one space further in than 10.
  const isUnder = (item: Item | undefined, indent: number): item is Item =>
    !!item && (indent < 0 || item.indent > indent + 1);
  for (let item = items.at(-1); isUnder(item, parent) && item.phrase !== undefined; item = items.at(-1)) {
    const { line, indent, phrase } = item;
    items.pop();
    addNotes(skill, item.notes);
    const hasChildren = isUnder(items.at(-1), indent) && items.at(-1)?.phrase !== undefined;
    const head = hasChildren ? atLine(line, fail, () => parseBlockHead(phrase)) : undefined;
    if (hasChildren && !head)
      throw fail(
        line,
        'Steps are indented under this one, but it opens no block. Write: If "Label" is visible:',
      );
    for (const step of head ? [head] : atLine(line, fail, () => parsePhrase(phrase))) {
      steps.push(step);
      lines.push(line);
    }
    if (!head) continue;
    if (depth === DEEPEST_BLOCK) throw fail(line, BLOCKS_TOO_DEEP);
    const size = readList(items, indent, depth + 1, skill, fail);
    if (head.type === "repeat") head.bodySteps = size;
    else Object.assign(head, { ifSteps: size, elseSteps: readOtherwise(items, indent, depth, skill, fail) });
  }
  return steps.length - start;
}

/** It stands at the indent of its If's steps. At the If's own indent it is that If's only if deeper steps follow. */
function readOtherwise(items: Item[], indent: number, depth: number, skill: ParsedSkill, fail: Fail): number {
  const [first, other] = [items.at(-2), items.at(-1)];
  if (!other || other.phrase !== undefined) return 0;
  const isLevel = Math.abs(other.indent - indent) <= 1 && (first?.indent ?? 0) > indent + 1;
  if (other.indent <= indent + 1 && !isLevel) return 0;
  items.pop();
  addNotes(skill, other.notes);
  const size = readList(items, indent, depth + 1, skill, fail);
  if (size === 0)
    throw fail(other.line, "No steps are indented under this Otherwise. Add some, or remove it.");
  return size;
}

export function readFrontMatter(rows: string[], fail: Fail) {
  const open = rows.findIndex((row) => row.trim() !== "");
  if (rows[open]?.trim() !== "---") return { header: readHeader({}), bodyStart: 0 };
  const close = rows.findIndex((row, index) => index > open && row.trimEnd() === "---");
  if (close < 0) throw fail(open + 1, 'The front matter never ends. Close it with a "---" line.');
  const source = rows.slice(open + 1, close).map((row) => {
    const value = /^\w+:\s*([[“][^"]*)$/.exec(row)?.[1];
    return value && !beginsWithQuotation(value) ? row.replace(/[“”]/g, '"') : row;
  });
  const { document, valueOf } = readYaml(source.join("\n"), (line, why) => fail(open + 1 + line, why));
  const header = valueOf(document.contents, document) ?? {};
  if (!isObject(header) || Array.isArray(header))
    throw fail(open + 2, 'The front matter is not valid YAML. Write "key: value" lines, quoting odd values.');
  return { header: atLine(open + 2, fail, () => readHeader(header)), bodyStart: close + 1 };
}

export function writeSkillMd({ name, app, description, extra, steps, notes = [], appendix }: Skill): string {
  // Prose that would read as a heading or a note goes where it stays as it is.
  const isPlain = !/^\s*[#>]/m.test(description ?? "");
  const header = writeHeader(
    { version: 1, name, app, description: isPlain ? undefined : description, ...extra },
    { blockQuote: false, doubleQuotedAsJSON: true, collectionStyle: "any" },
  );
  const noted = notesByStep(notes);
  const notesBefore = (index: number, indent: string) =>
    (noted.get(index) ?? []).map((text) => `${indent}> Note: ${text}`.trimEnd());
  const list = (nodes: StepNode[], indent: string): string[] =>
    nodes.flatMap((node, position) => {
      const { step, index, children, otherwise } = node;
      const line =
        step.type === "condition" || step.type === "repeat" ? writeBlockHead(step) : writePhrase(step);
      const number = `${indent}${position + 1}.`;
      if (line === undefined) {
        const within = steps.slice(index, endsOf(step, index).whole);
        return [
          ...within.flatMap((_, at) => notesBefore(index + at, indent)),
          `${number} ${writeWholeBlock(node)}`,
        ];
      }
      return [
        ...notesBefore(index, indent),
        `${number} ${line}`,
        ...list(children, indent + INDENT),
        ...(otherwise.length > 0
          ? [`${indent}${INDENT}Otherwise:`, ...list(otherwise, indent + INDENT)]
          : []),
      ];
    });
  const body = [...list(nest(steps), ""), ...notesBefore(steps.length, "")].join("\n");
  const remarks = appendix?.replace(/[^\n]+/g, (row) => (looksPlayable(row) ? `> ${row}` : row));
  // With no heading before it, it would be read as more steps.
  const rest = !remarks || /^##? /.test(remarks) ? remarks : `## Notes\n\n${remarks}`;
  return `${[`---\n${header}---`, isPlain && description, "## Steps", body, rest].filter(Boolean).join("\n\n")}\n`;
}
