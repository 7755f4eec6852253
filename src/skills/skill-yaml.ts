import { isMap, isNode, isScalar, isSeq, type Document, type Pair, type YAMLMap } from "yaml";
import { nest, type StepNode } from "../model/blocks.js";
import { InputError, messageOf } from "../model/errors.js";
import { isObject } from "../model/json.js";
import { readSteps, StepFault, type Path } from "./blocks.js";
import { atLine, failureIn, type Fail } from "./bounds.js";
import { beginsWithQuotation, unusualValue, withoutComment } from "./inline.js";
import { parsePhrase } from "./phrases.js";
import { notesByStep, readHeader, type Note, type ParsedSkill, type Skill } from "./skill.js";
import { writeBlock } from "./write-block.js";
import { writeHeader } from "./write-header.js";
import { jsonLine, writeVerb } from "./write-verb.js";
import { readYaml } from "./yaml.js";

const entryLine = /^( *(?:- +)?)(\w+):[ \t]+(\S.*)$/;
const blockText = /:\s+[|>][-+\d]*\s*(#.*)?$/s;

/** Rewrites the lines that are not YAML, each within its own line. */
function mended(text: string, fail: Fail): string {
  let textIndent = Infinity;
  const mend = (row: string, index: number) => {
    const indent = row.search(/\S/);
    if (indent < 0 || indent > textIndent) return row;
    textIndent = blockText.test(row) ? row.search(/[^\s-]/) : Infinity;
    const [, lead, key = "", source = ""] = entryLine.exec(row) ?? [];
    if (lead === undefined || (lead === "" && beginsWithQuotation(source))) return row;
    const value = atLine(index + 1, fail, () => unusualValue(key.toLowerCase(), source));
    if (value === undefined) return row;
    return `${lead}${key}: ${JSON.stringify(value)}${source.slice(withoutComment(source, '"”').length)}`;
  };
  return text.split("\n").map(mend).join("\n");
}

/** Reads a YAML skill. `file` is only for messages. */
export function parseSkillYaml(text: string, file: string): ParsedSkill {
  const fail = failureIn(file);
  const { document, comments, lineAt, valueOf } = readYaml(mended(text, fail), fail);
  const value = valueOf(document.contents, document);
  try {
    const entries = isObject(value) ? Object.entries(value) : [];
    const [key, items] = entries.find(([name]) => name.toLowerCase() === "steps") ?? [];
    if (!Array.isArray(items) || items.length === 0)
      throw new InputError('There are no steps. Add "steps:", with a list such as: - tap: "General"');
    const header = readHeader(Object.fromEntries(entries.filter(([name]) => name !== key)));
    const placed = readSteps(items, parsePhrase, ["steps"]);
    const lines = placed.map(({ path }) => lineAt(offsetOf(document, path)));
    let before = 0;
    const notes = comments.map(({ line, text: note }): Note => {
      while ((lines[before] ?? Infinity) < line) before++;
      return { before, text: note };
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
        ? valuesOf(node).get(part)
        : undefined;
    if (isNode(inner) && (isSeq(inner) || isMap(inner) || isSeq(node))) node = inner;
  }
  return (isNode(node) && node.range?.[0]) || 0;
}

const valuesByKey = new WeakMap<YAMLMap, Map<unknown, unknown>>();

/** By their keys in lower case. Kept, since the way to every step leads through the header's map. */
function valuesOf(map: YAMLMap): Map<unknown, unknown> {
  const named = ({ key, value }: Pair) => [isScalar(key) && String(key.value).toLowerCase(), value] as const;
  const values = valuesByKey.get(map) ?? new Map(map.items.map(named).reverse());
  valuesByKey.set(map, values);
  return values;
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
  const clash = Object.keys(extra ?? {}).find((key) => key.toLowerCase() === "steps");
  if (clash)
    throw new InputError(`In YAML, the header's "${clash}" would be taken for the steps. Rename it.`);
  const header = writeHeader({ name, app, description, ...extra, appendix });
  const noted = notesByStep(notes);
  const notesBefore = (index: number, indent: string) =>
    (noted.get(index) ?? []).map((text) => `${indent}# ${text}`.trimEnd());
  const list = (nodes: StepNode[], indent: string): string[] =>
    nodes.flatMap((node) => {
      const lines = notesBefore(node.index, indent);
      const block = writeBlock(node);
      if (!block) {
        const [verb, value] = writeVerb(node.step);
        return [...lines, `${indent}- ${verb}: ${jsonLine(value)}`];
      }
      return [
        ...lines,
        `${indent}- ${node.step.type}:`,
        ...Object.entries(block.fields).map(([key, value]) => `${indent}    ${key}: ${jsonLine(value)}`),
        ...block.lists.flatMap(([key, inner]) => [`${indent}    ${key}:`, ...list(inner, `${indent}      `)]),
      ];
    });
  const body = [...list(nest(steps), "  "), ...notesBefore(steps.length, "  ")];
  return `${header === "{}\n" ? "" : `${header}\n`}steps:\n${body.join("\n")}\n`;
}
