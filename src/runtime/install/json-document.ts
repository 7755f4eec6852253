import {
  createScanner,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { InputError } from "../../model/errors.js";
import { sameJson } from "../../model/json.js";
import { Document, nested, valueAt } from "./document.js";
import { lineEndingOf, placeIn, spliced } from "./text-file.js";

const endOf = ({ offset, length }: Node) => offset + length;
const hasBreak = (text: string) => /[\r\n]/.test(text);

/** JSON, with comments and trailing commas. jsonc-parser's own `modify` reformats neighbours and drops their comments. */
export class JsonDocument extends Document {
  text: string;

  constructor(
    private readonly path: string,
    text = "",
  ) {
    super();
    const eol = lineEndingOf(text);
    const scanner = createScanner(text, true);
    scanner.scan();
    const holdsNoValue = scanner.getTokenOffset() === text.length;
    this.text = holdsNoValue ? `${text}${/[^\r\n]$/.test(text) ? eol : ""}{}${eol}` : text;
    if (this.root().type !== "object")
      throw new InputError(
        `${placeIn(path, text, this.root().offset)}: it must hold one JSON object. Mend it.`,
      );
  }

  get(keys: string[]): unknown {
    return valueAt(getNodeValue(this.root()), keys);
  }

  protected put(keys: string[], value: unknown, old: unknown): void {
    const { node, missing } = this.nearest(keys);
    const [key, ...rest] = missing;
    if (key !== undefined && node.type === "object") this.add(node, key, nested(rest, value));
    else if (Array.isArray(old) && Array.isArray(value)) this.setItems(keys, old, value);
    else this.replace(node, nested(missing, value));
  }

  remove(keys: string[]): void {
    // A key may be written twice.
    for (let found = this.nearest(keys); found.missing.length === 0; found = this.nearest(keys))
      this.cut(found.node.parent ?? found.node);
  }

  private setItems(keys: string[], old: unknown[], items: unknown[]): void {
    const list = () => this.nearest(keys).node;
    let surplus = old.length - items.length;
    for (const [index, item] of items.entries()) {
      const differing = () => {
        const node = list().children?.[index];
        return node && !sameJson(getNodeValue(node), item) ? node : undefined;
      };
      let node = differing();
      for (; node && surplus > 0; surplus--, node = differing()) this.cut(node);
      if (node) this.replace(node, item);
      else if (!list().children?.[index]) this.add(list(), undefined, item);
    }
    for (let node; (node = list().children?.[items.length]);) this.cut(node);
  }

  private root(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (root && !first) return root;
    const why = first ? printParseErrorCode(first.error).replace(/(?<=[a-z])(?=[A-Z])/g, " ") : "no value";
    const place = placeIn(this.path, this.text, first?.offset ?? 0);
    throw new InputError(`${place}: this is not valid JSON (${why.toLowerCase()}). Mend it.`);
  }

  /** The deepest value on the way. Of two keys alike the last counts, as it does for the client. */
  private nearest(keys: string[]): { node: Node; missing: string[] } {
    let node = this.root();
    for (const [depth, key] of keys.entries()) {
      const properties = node.type === "object" ? node.children : [];
      const inner = properties?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
      if (!inner) return { node, missing: keys.slice(depth) };
      node = inner;
    }
    return { node, missing: [] };
  }

  private replace(node: Node, value: unknown): void {
    const indent = hasBreak(this.text.trim()) ? this.indentAt(node.offset) : undefined;
    this.text = spliced(this.text, node.offset, endOf(node), this.written(value, indent));
  }

  private add(container: Node, key: string | undefined, value: unknown): void {
    const { text } = this;
    const [eol, last] = [lineEndingOf(text), container.children?.at(-1)];
    const close = endOf(container) - 1;
    const at = text.slice(0, close).trimEnd().length;
    const outer = this.indentAt(container.offset);
    const isOpen = hasBreak(text.slice(container.offset, close));
    const spreads = isOpen || (!last && (!container.parent || hasBreak(text.trim())));
    const inner = last && isOpen ? this.indentAt(last.offset) : outer + this.indentUnit();
    const member =
      (key === undefined ? "" : `${JSON.stringify(key)}: `) +
      this.written(value, spreads ? inner : undefined);
    const hasTrailingComma = last !== undefined && this.commaAfter(last) !== undefined;
    const lead = spreads ? eol + inner : last ? " " : "";
    const tail = (hasTrailingComma ? "," : "") + (spreads && !isOpen ? eol + outer : "");
    this.text = spliced(text, at, at, lead + member + tail);
    if (last && !hasTrailingComma) this.text = spliced(this.text, endOf(last), endOf(last), ",");
  }

  /** Takes out a property or an item, with its comma and its line. Comments around it stay. */
  private cut(member: Node): void {
    const siblings = member.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(member) - 1];
    const ownComma = this.commaAfter(member);
    const earlierComma = ownComma === undefined && previous ? this.commaAfter(previous) : undefined;
    const text = ownComma === undefined ? this.text : spliced(this.text, ownComma, ownComma + 1);
    const [before, after] = [text.slice(0, member.offset), text.slice(endOf(member))];
    const kept = before.trimEnd();
    if (/[{[]$/.test(kept) && kept.length - 1 === member.parent?.offset && /^\s*[}\]]/.test(after))
      this.text = kept + after.trimStart();
    // What follows on its line must not be drawn up into a comment.
    else if (/^[ \t]*[\r\n]/.test(after) || (previous && !hasBreak(before.slice(kept.length))))
      this.text = kept + after;
    else this.text = before + after.trimStart();
    if (earlierComma !== undefined) this.text = spliced(this.text, earlierComma, earlierComma + 1);
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  /** On one line, unless there is an indent to go on from. */
  private written(value: unknown, indent: string | undefined): string {
    if (indent === undefined) return JSON.stringify(value);
    return JSON.stringify(value, null, this.indentUnit()).replaceAll("\n", lineEndingOf(this.text) + indent);
  }

  private indentAt(offset: number): string {
    const start = Math.max(...["\n", "\r"].map((end) => this.text.lastIndexOf(end, offset))) + 1;
    return /^[ \t]*/.exec(this.text.slice(start, offset))?.[0] ?? "";
  }

  private indentUnit(): string {
    return /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
  }
}
