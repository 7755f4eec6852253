import { isMap, isNode, isScalar, isSeq, Scalar, visit, type Document, type Pair, type YAMLMap } from "yaml";
import type { z } from "zod";
import { InputError } from "../../model/errors.js";
import { isObject } from "../../model/json.js";
import { MOST_PLACEHOLDERS } from "../../model/limits.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import { checkSize, failureIn, type Fail } from "../bounds.js";
import type { Lookup } from "../variables.js";
import { readYaml } from "../yaml.js";
import { Placeholders, type Use } from "./placeholders.js";

export type Path = readonly PropertyKey[];

export interface Reading {
  file: string;
  /** Absent: placeholders stay as they are written. */
  lookup?: Lookup;
  /** For a fenced block: how many lines of the file come before it. */
  linesBefore?: number;
  /** With no version it is read as 1. */
  mayLackVersion?: boolean;
}

export interface Read<Value> {
  value: Value;
  warnings: string[];
  /** Each placeholder in a value. One that has neither a value nor a fallback stays as it is written. */
  uses: (Use & { path: Path })[];
  lineOf: (path: Path) => number;
  /** Such as `login.yaml:7: steps.3.tap`. */
  placeOf: (path: Path) => string;
}

const MOST_LISTED = 20;
const EMPTY = /^(|~|null|Null|NULL)$/;

/** Reads one of the runner's YAML files, by a schema made of ./values.js. Throws `InputError` with all that is wrong. */
export function readDocument<Schema extends z.ZodType>(
  source: string,
  schema: Schema,
  { file, lookup, linesBefore = 0, mayLackVersion }: Reading,
): Read<z.output<Schema>> {
  const fail: Fail = (line, message) => failureIn(file)(line + linesBefore, message);
  checkSize(source, fail);
  const placeholders = new Placeholders(source);
  const { document, lineAt, valueOf } = readYaml(placeholders.hidden, fail, { merge: true });
  const lineOf = (path: Path) => lineAt(offsetOf(document, path)) + linesBefore;
  const placeOf = (path: Path) => `${file}:${lineOf(path)}${path.length > 0 ? `: ${path.join(".")}` : ""}`;
  const isBare = mayLackVersion && !document.has("version");
  const isLater = !isBare && minorOf(document, `${file}:${lineOf(["version"])}`) > 0;
  const uses: Read<unknown>["uses"] = [];
  blankEmpties(document);
  const tree = filled(valueOf(document.contents, document), [], (text, path) =>
    placeholders.fill(text, lookup, (use) => {
      if (uses.push({ ...use, path }) > MOST_PLACEHOLDERS)
        throw new InputError(
          `${placeOf(path)}: It uses variables over ${MOST_PLACEHOLDERS} times. Divide it.`,
        );
    }),
  );
  removeKey(tree, ["version"]);
  const warnings: string[] = [];
  for (;;) {
    const parsed = schema.safeParse(tree);
    if (parsed.success) return { value: parsed.data, warnings, uses, lineOf, placeOf };
    const { issues } = parsed.error;
    // A guess is costly, and few would be read.
    const unknown = issues
      .flatMap((issue) =>
        issue.code === "unrecognized_keys" ? issue.keys.map((key) => ({ key, ...issue })) : [],
      )
      .map(({ key, path, message }, index) => ({
        path: [...path, key],
        text: index < MOST_LISTED ? unknownKey(key, message) : "unknown key.",
      }));
    const passed = isLater ? unknown.filter(({ path }) => removeKey(tree, path)) : [];
    for (const { path, text } of passed)
      warnings.push(`${placeOf(path)}: ${text} The file is of a later version, so it is passed over.`);
    if (passed.length > 0) continue;
    const unsetAt = new Map(
      uses.toReversed().flatMap((use) => (use.value === undefined ? [[use.path.join(), use] as const] : [])),
    );
    const others = issues.flatMap(({ code, path, message }) => {
      if (code === "unrecognized_keys") return [];
      const unset = unsetAt.get(path.join());
      return [
        {
          path,
          text: `${path.length > 0 ? "" : "It "}${message}.${unset ? ` ${unset.name} is not set.` : ""}`,
        },
      ];
    });
    throw faultsIn([...unknown, ...others].map(({ path, text }) => `${placeOf(path)}: ${text}`));
  }
}

export function faultsIn(faults: string[]): InputError {
  const more = faults.length > MOST_LISTED ? [`There are ${faults.length - MOST_LISTED} more.`] : [];
  return new InputError([...faults.slice(0, MOST_LISTED), ...more].join("\n"));
}

function unknownKey(key: string, known: string): string {
  const choices = known.split(", ").filter(Boolean);
  // Such as lbl for label, or timeout for timeout_s.
  const shortened = new RegExp(`^${[...key.replace(/\W/g, "").slice(0, 40)].join("\\w*?")}`, "i");
  const longer = key.length > 2 ? choices.find((choice) => shortened.test(choice)) : undefined;
  const guess = suggestion(key, choices) || (longer ? ` Did you mean ${quote(longer)}?` : "");
  return `unknown key.${guess || (known ? ` Known here: ${known}.` : " There are none here.")}`;
}

function minorOf(document: Document, place: string): number {
  const node: unknown = isMap(document.contents) ? document.contents.get("version", true) : undefined;
  if (!isScalar(node)) throw new InputError(`${place}: It has no version. Begin it with \`version: 1\`.`);
  const written = String(node.value);
  const [, major, minor] = /^(\d+)(?:\.(\d+))?$/.exec(written) ?? [];
  if (minor !== undefined && node.type === Scalar.PLAIN)
    throw new InputError(
      `${place}: version ${written} is a number, in which 1.10 is 1.1. Write \`version: 1\`, or quote it.`,
    );
  if (major !== "1")
    throw new InputError(
      `${place}: version ${quote(written, 20)} cannot be read. This release reads 1 and "1.N".`,
    );
  return Number(minor ?? 0);
}

function blankEmpties(document: Document): void {
  visit(document, {
    Scalar(key, node) {
      if (key !== "key" && node.type === Scalar.PLAIN && EMPTY.test(String(node.value)))
        node.value = undefined;
    },
  });
}

function filled(value: unknown, path: Path, fill: (text: string, path: Path) => string): unknown {
  if (typeof value === "string") return fill(value, path);
  if (Array.isArray(value)) return value.map((item, index) => filled(item, [...path, index], fill));
  if (!isObject(value)) return undefined;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [fill(key, path), filled(item, [...path, key], fill)]),
  );
}

function removeKey(tree: unknown, path: Path): boolean {
  const holder = path
    .slice(0, -1)
    .reduce((node, part) => (isObject(node) ? node[String(part)] : undefined), tree);
  const key = String(path.at(-1));
  return isObject(holder) && Object.hasOwn(holder, key) && Reflect.deleteProperty(holder, key);
}

/** Where the deepest part of a path that can be followed begins. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const part of path) {
    const pair = isMap(node) ? pairsOf(node).get(part) : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const mark = pair ? pair.key : node;
    if (isNode(mark) && mark.range) offset = mark.range[0];
  }
  return offset;
}

const pairsByKey = new WeakMap<YAMLMap, Map<unknown, Pair>>();

function pairsOf(map: YAMLMap): Map<unknown, Pair> {
  const pairs =
    pairsByKey.get(map) ?? new Map(map.items.map((pair) => [isScalar(pair.key) && pair.key.value, pair]));
  pairsByKey.set(map, pairs);
  return pairs;
}
