// eslint-disable-next-line no-restricted-imports -- Only its types.
import type * as YAML from "yaml";
import { messageOf } from "../model/errors.js";
import { DEEPEST_YAML, LONGEST_TEXT, LONGEST_YAML_KEY, MOST_YAML_PARTS } from "../model/limits.js";
import { checkSize, type Fail } from "./bounds.js";

type Library = Omit<typeof YAML, "default">;
type FailAt = (offset: number, message: string) => Error;

export interface YamlOptions {
  /** The usual one, `failsafe`, keeps `On` and `0123` as text. */
  schema?: "core";
  /** `<<` takes in the keys of another map. */
  merge?: boolean;
  /** It may hold several documents. */
  several?: boolean;
  noAliases?: boolean;
}

export interface Yaml {
  /** The first. */
  document: YAML.Document;
  documents: YAML.Document[];
  comments: { line: number; text: string }[];
  lineAt: (offset: number) => number;
  lineOf: (node: unknown) => number;
  /** A node as plain data. */
  valueOf: (node: unknown, document: YAML.Document) => unknown;
}

const TOO_DEEP = `It is nested over ${DEEPEST_YAML} deep. Flatten it.`;

function invalid(code: YAML.ErrorCode): string {
  const why = code.toLowerCase().replaceAll("_", " ");
  return `This is not valid YAML (${why}). Check its indent, and put its text in double quotes.`;
}

/**
 * The one reader of YAML. No message repeats a value, which may be a secret. It is handed the library for
 * the sake of callers that load it late; others use ./yaml.js.
 */
export function readYamlWith(library: Library, source: string, fail: Fail, options: YamlOptions = {}): Yaml {
  checkSize(source, fail);
  const lineCounter = new library.LineCounter();
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const lineOf = (node: unknown) => lineAt((library.isNode(node) && node.range?.[0]) || 0);
  const failAt: FailAt = (offset, message) => fail(lineAt(offset), message);
  const comments: Yaml["comments"] = [];

  // The library recurses, so it is stopped before the nesting can use up the stack.
  function* tokens(): Generator<YAML.CST.Token> {
    const parser = new library.Parser(lineCounter.addNewLine);
    lineCounter.addNewLine(0);
    let [parts, isScalar] = [0, false];
    for (const lexeme of new library.Lexer().lex(source)) {
      if (!isScalar && lexeme.startsWith("#"))
        comments.push({ line: lineAt(parser.offset), text: lexeme.slice(1).trim() });
      isScalar = lexeme === library.CST.SCALAR;
      if (!isScalar && lexeme.trim() !== "" && ++parts > MOST_YAML_PARTS)
        throw failAt(parser.offset, `It has over ${MOST_YAML_PARTS} keys, values and marks. Divide it.`);
      yield* parser.next(lexeme);
      // The document and a scalar are on the stack too.
      if (parser.stack.length > DEEPEST_YAML + 2) throw failAt(parser.offset, TOO_DEEP);
    }
    yield* parser.end();
  }

  // The library compares each key with every other, so `Walk` finds the repeated ones. It does so for `!!omap` too.
  const { schema = "failsafe", merge = false } = options;
  const composer = new library.Composer({
    schema,
    merge,
    uniqueKeys: false,
    resolveKnownTags: false,
    logLevel: "error",
  });
  keepFirstError(composer);
  let documents: YAML.Document[];
  try {
    documents = [...composer.compose(tokens(), true, source.length)];
  } catch (error) {
    // The library hands a run of comments and blank lines to one call, each as an argument.
    throw error instanceof RangeError ? fail(1, "It has too many comments in a row. Remove some.") : error;
  }
  const [document = new library.Document(), second] = documents;
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw failAt(error.pos[0], invalid(error.code));
  if (second && !options.several) throw failAt(second.range?.[0] ?? 0, invalid("MULTIPLE_DOCS"));
  const walk = new Walk(library, failAt, options);
  for (const { contents } of documents) walk.document(contents);

  function valueOf(node: unknown, holder: YAML.Document): unknown {
    try {
      return library.isNode(node) ? node.toJS(holder) : undefined;
    } catch (cause) {
      throw fail(lineOf(node), `This cannot be read (${messageOf(cause)}). Write it out as plain YAML.`);
    }
  }
  return { document, documents, comments, lineAt, lineOf, valueOf };
}

/** The library builds an `Error` for each fault, and a text may have a million. */
function keepFirstError(composer: YAML.Composer): void {
  type Report = (source: unknown, code: string, message: string, isWarning?: boolean) => void;
  const report = Reflect.get(composer, "onError") as Report;
  let hasError = false;
  const onError: Report = (source, code, message, isWarning = false) => {
    if (!hasError && !isWarning) report(source, code, message);
    hasError ||= !isWarning;
  };
  Object.assign(composer, { onError });
}

/** What a node comes to with its aliases written out. */
interface Extent {
  parts: number;
  characters: number;
  depth: number;
}

/** Measures documents without writing their aliases out, and refuses repeated keys on the way. */
class Walk {
  /** A node has no extent while the walk is inside it. */
  private readonly anchors = new Map<string, { node: YAML.Node; extent?: Extent }>();
  private parts = 0;
  private characters = 0;

  constructor(
    private readonly library: Library,
    private readonly failAt: FailAt,
    private readonly options: YamlOptions,
  ) {}

  document(contents: unknown): void {
    this.anchors.clear();
    this.node(contents, 0);
  }

  /** Returns how many collections deep it is. */
  private node(node: unknown, above: number): number {
    const { isAlias, isCollection, isNode, isPair } = this.library;
    if (isPair(node)) return Math.max(this.key(node.key, above), this.node(node.value, above));
    if (isAlias(node)) return this.alias(node, above);
    if (!isNode(node)) return 0;
    const anchor: { node: YAML.Node; extent?: Extent } = { node };
    if (node.anchor) this.anchors.set(node.anchor, anchor);
    // Else the library lists all anchors anew for each key that is a collection.
    delete node.anchor;
    const { parts, characters } = this;
    this.parts += 1;
    let depth = 0;
    if (isCollection(node)) {
      if (above >= DEEPEST_YAML) throw this.fail(node, TOO_DEEP);
      this.checkKeys(node);
      for (const item of node.items) depth = Math.max(depth, this.node(item, above + 1));
      depth += 1;
    } else if (node.range) {
      this.characters += node.range[1] - node.range[0];
    }
    anchor.extent = { parts: this.parts - parts, characters: this.characters - characters, depth };
    return depth;
  }

  private key(key: unknown, above: number): number {
    // A stray mark would otherwise hide the steps under it.
    if (this.library.isCollection(key) && !key.flow)
      throw this.fail(key, 'The "?" before this makes a key of it. Remove that.');
    const { characters } = this;
    const depth = this.node(key, above);
    if (this.characters - characters > LONGEST_YAML_KEY && this.library.isNode(key))
      throw this.fail(key, `This key has over ${LONGEST_YAML_KEY} characters. Shorten it.`);
    return depth;
  }

  private alias(alias: YAML.Alias, above: number): number {
    const { node, extent } = this.anchors.get(alias.source) ?? {};
    if (!node || this.options.noAliases)
      throw this.fail(alias, "A value that starts with * must be in quotes, unless an anchor has that name.");
    if (!extent) throw this.fail(alias, "This alias holds itself. Write that part out.");
    if (above + extent.depth > DEEPEST_YAML) throw this.fail(alias, TOO_DEEP);
    this.parts += extent.parts;
    this.characters += extent.characters;
    if (this.parts > MOST_YAML_PARTS || this.characters > LONGEST_TEXT)
      throw this.fail(
        alias,
        `With its aliases written out it has over ${MOST_YAML_PARTS} values or ${LONGEST_TEXT} characters. Use fewer.`,
      );
    // Else the library searches the document for each alias, and refuses the hundredth use of an anchor.
    Object.assign(alias, { resolve: () => node, toJSON: node.toJSON.bind(node) });
    return extent.depth;
  }

  private checkKeys(node: YAML.Node): void {
    const seen = new Set<unknown>();
    for (const { key } of this.library.isMap(node) ? node.items : []) {
      if (!this.library.isScalar(key)) continue;
      if (seen.has(key.value)) throw this.fail(key, invalid("DUPLICATE_KEY"));
      seen.add(key.value);
    }
  }

  private fail(node: YAML.Node, message: string): Error {
    return this.failAt(node.range?.[0] ?? 0, message);
  }
}
