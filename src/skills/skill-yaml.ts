import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  Parser,
  parseDocument,
  stringify,
  type Document,
} from "yaml";
import { nest, type StepNode } from "../model/blocks.js";
import { InputError, messageOf } from "../model/errors.js";
import { isObject } from "../model/json.js";
import { readSteps, StepFault, type Path } from "./blocks.js";
import { unusualValue } from "./inline.js";
import { parsePhrase } from "./phrases.js";
import { failureIn, readHeader, type Fail, type Note, type ParsedSkill, type Skill } from "./skill.js";
import { jsonLine, writeVerb } from "./write-verb.js";

const entryLine = /^( *(?:- +)?)(\w+):[ \t]+(\S.*)$/;
const blockText = /:\s+[|>][-+\d]*\s*(#.*)?$/;

/** Rewrites the lines that are not YAML, each within its own line. */
function mended(text: string, fail: Fail): string {
  let textIndent = Infinity;
  const mend = (row: string, index: number) => {
    const indent = row.search(/\S/);
    if (indent < 0 || indent > textIndent) return row;
    textIndent = blockText.test(row) ? row.search(/[^\s-]/) : Infinity;
    const [, lead, key = "", source = ""] = entryLine.exec(row) ?? [];
    try {
      const value = lead === undefined ? undefined : unusualValue(key.toLowerCase(), source);
      return value === undefined
        ? row
        : `${lead}${key}: ${JSON.stringify(value)}${/\s+#[^"”]*$/.exec(source)?.[0] ?? ""}`;
    } catch (error) {
      throw error instanceof InputError ? fail(index + 1, error.message) : error;
    }
  };
  return text.split("\n").map(mend).join("\n");
}

/** Reads a YAML skill. `file` is only for messages. */
export function parseSkillYaml(text: string, file: string): ParsedSkill {
  const fail = failureIn(file);
  const source = mended(text, fail);
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { schema: "failsafe", lineCounter });
  const [error] = document.errors;
  if (error) {
    const why = error.code.toLowerCase().replaceAll("_", " ");
    throw fail(
      error.linePos?.[0].line ?? 1,
      `This is not valid YAML (${why}). Check its indent, and put its text in double quotes.`,
    );
  }
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  try {
    const value: unknown = document.toJS();
    const entries = isObject(value) ? Object.entries(value) : [];
    const [key, items] = entries.find(([name]) => name.toLowerCase() === "steps") ?? [];
    if (!Array.isArray(items) || items.length === 0)
      throw new InputError('There are no steps. Add "steps:", with a list such as: - tap: "General"');
    const header = readHeader(Object.fromEntries(entries.filter(([name]) => name !== key)));
    const placed = readSteps(items, parsePhrase, ["steps"]);
    const lines = placed.map(({ path }) => lineAt(offsetOf(document, path)));
    const notes = commentsOf(source).map(({ offset, text: note }): Note => {
      const before = lines.findIndex((line) => line >= lineAt(offset));
      return { before: before < 0 ? lines.length : before, text: note };
    });
    return { ...header, steps: placed.map(({ step }) => step), lines, notes };
  } catch (fault) {
    throw fail(fault instanceof StepFault ? lineAt(offsetOf(document, fault.path)) : 1, messageOf(fault));
  }
}

/** Where the deepest part of a path that can be followed begins. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  for (const part of path) {
    const inner: unknown = isSeq(node)
      ? node.items[Number(part)]
      : isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value).toLowerCase() === part)?.value
        : undefined;
    if (isNode(inner) && (isSeq(inner) || isMap(inner) || isSeq(node))) node = inner;
  }
  return (isNode(node) && node.range?.[0]) || 0;
}

function commentsOf(source: string): { offset: number; text: string }[] {
  const found = new Map<number, string>();
  const visit = (token: unknown): void => {
    if (!isObject(token)) return;
    if (token.type === "comment") found.set(Number(token.offset), String(token.source).slice(1).trim());
    else Object.values(token).forEach(visit);
  };
  for (const token of new Parser().parse(source)) visit(token);
  return [...found].sort(([one], [other]) => one - other).map(([offset, text]) => ({ offset, text }));
}

export function writeSkillYaml({
  name,
  app,
  description,
  extra,
  steps,
  notes = [],
  appendix,
}: Skill): string {
  const header = stringify({ name, app, description, ...extra, appendix }, { lineWidth: 0 });
  const notesBefore = (index: number, indent: string) =>
    notes.filter(({ before }) => before === index).map(({ text }) => `${indent}# ${text}`.trimEnd());
  const list = (nodes: StepNode[], indent: string): string[] =>
    nodes.flatMap(({ step, index, children, otherwise }) => {
      const field = (key: string, value: unknown) => `${indent}    ${key}: ${jsonLine(value)}`;
      const inner = (key: string, steps: StepNode[]) =>
        steps.length > 0 ? [`${indent}    ${key}:`, ...list(steps, `${indent}      `)] : [];
      const lines = notesBefore(index, indent);
      if (step.type === "condition") {
        const test = field(step.negated ? "if_not_visible" : "if_visible", step.label);
        return [
          ...lines,
          `${indent}- condition:`,
          test,
          ...inner("then", children),
          ...inner("else", otherwise),
        ];
      }
      if (step.type === "repeat") {
        const test =
          step.label === undefined
            ? field("times", step.max)
            : field(step.negated ? "until_visible" : "while_visible", step.label);
        return [...lines, `${indent}- repeat:`, test, field("max", step.max), ...inner("steps", children)];
      }
      const [verb, value] = writeVerb(step);
      return [...lines, `${indent}- ${verb}: ${jsonLine(value)}`];
    });
  const body = [...list(nest(steps), "  "), ...notesBefore(steps.length, "  ")];
  return `${header === "{}\n" ? "" : `${header}\n`}steps:\n${body.join("\n")}\n`;
}
