import { getStaticTOMLValue, ParseError, parseTOML, type AST } from "toml-eslint-parser";
import { InputError } from "../../model/errors.js";
import { sameJson } from "../../model/json.js";
import { Document, isTable, valueAt } from "./document.js";
import { lineEndingOf, placeIn, spliced } from "./text-file.js";

/** A table's section or a key's assignment, with its whole path. */
interface Part {
  keys: string[];
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

const startsWith = (keys: string[], lead: string[]) => lead.every((key, index) => keys[index] === key);

/** TOML, whose tables may be sections, dotted keys or inline. */
export class TomlDocument extends Document {
  constructor(
    private readonly path: string,
    public text = "",
  ) {
    super();
    this.parse();
  }

  get(keys: string[]): unknown {
    return valueAt(getStaticTOMLValue(this.parse()), keys);
  }

  protected put(keys: string[], value: unknown): void {
    const own = this.parts().find((part) => sameJson(part.keys, keys))?.node;
    if (own?.type === "TOMLKeyValue") this.replace(own.value, value);
    else this.add(keys, value);
  }

  remove(keys: string[]): void {
    for (let part; (part = this.parts().findLast((one) => startsWith(one.keys, keys)));) this.cut(part.node);
  }

  private replace(node: AST.TOMLContentNode, value: unknown): void {
    if (node.type === "TOMLArray" && Array.isArray(value) && value.length === node.elements.length) {
      for (const [index, element] of [...node.elements.entries()].reverse())
        if (!sameJson(getStaticTOMLValue(element), value[index])) this.replace(element, value[index]);
    } else {
      this.text = spliced(this.text, ...node.range, written(value));
    }
  }

  private add(keys: string[], value: unknown): void {
    const { text } = this;
    const eol = lineEndingOf(text);
    const parts = this.parts();
    const holder = parts.findLast((part) => startsWith(keys, part.keys) && isInlineTable(part.node));
    if (holder?.node.type === "TOMLKeyValue" && holder.node.value.type === "TOMLInlineTable") {
      const { body, range } = holder.node.value;
      const at = body.at(-1)?.range[1] ?? range[0] + 1;
      const pair = assignment(keys.slice(holder.keys.length), value);
      this.text = spliced(text, at, at, body.length > 0 ? `, ${pair}` : pair);
      return;
    }
    const parent = keys.slice(0, -1);
    // The last line of the parent's own, be that its header or one of its keys.
    const sibling = parts.findLast(({ keys: own, node }) =>
      node.type === "TOMLTable"
        ? sameJson(own, parent)
        : node.parent.type !== "TOMLInlineTable" &&
          startsWith(own, parent) &&
          sectionOf(node).length <= parent.length,
    )?.node;
    // A server is a section of its own, as Codex writes it.
    if (isTable(value) && (!sibling || keys.length <= 2)) {
      const lines = Object.entries(value).map(([key, inner]) => assignment([key], inner));
      const section = [`[${dotted(keys)}]`, ...lines].join(eol);
      const endsLine = text === "" || /[\r\n]$/.test(text);
      this.text = text + (text === "" ? "" : eol) + (endsLine ? section + eol : eol + section);
    } else if (sibling) {
      const at = this.lineEnd(sibling.range[1]);
      const indent = /^[ \t]*/.exec(text.slice(this.lineStart(sibling.range[0])))?.[0] ?? "";
      const line = assignment(keys.slice(sectionOf(sibling).length), value);
      this.text = spliced(text, at, at, eol + indent + line);
    } else {
      this.add(parent, { [keys.at(-1) ?? ""]: value });
    }
  }

  private cut(node: Part["node"]): void {
    const { text } = this;
    const [start, end] = node.range;
    if (node.parent.type === "TOMLInlineTable") {
      const { body } = node.parent;
      const index = body.findIndex((pair) => pair === node);
      const [previous, next] = [body[index - 1], body[index + 1]];
      const loneEnd = end + (/^\s*,/.exec(text.slice(end))?.[0].length ?? 0);
      this.text = previous
        ? spliced(text, previous.range[1], end)
        : spliced(text, start, next?.range[0] ?? loneEnd);
      return;
    }
    let before = text.slice(0, this.lineStart(start));
    const after = text.slice(this.lineEnd(end));
    // The empty line above a section goes with it.
    if (node.type === "TOMLTable") before = before.replace(/(?<=\n)\r?\n$/, "");
    this.text = after === "" ? before.replace(/\r?\n$/, "") : before + after.replace(/^\r?\n/, "");
  }

  private lineStart(offset: number): number {
    return this.text.lastIndexOf("\n", offset) + 1;
  }

  private lineEnd(offset: number): number {
    return offset + this.text.slice(offset).search(/\r?\n|$/);
  }

  private parts(): Part[] {
    const visit = (node: Part["node"], outer: string[]): Part[] => {
      const keys = node.type === "TOMLTable" ? sectionOf(node) : [...outer, ...getStaticTOMLValue(node.key)];
      const table = node.type === "TOMLTable" ? node : node.value;
      return [{ keys, node }, ...("body" in table ? table.body : []).flatMap((pair) => visit(pair, keys))];
    };
    return this.parse().body[0].body.flatMap((node) => visit(node, []));
  }

  private parse(): AST.TOMLProgram {
    try {
      return parseTOML(this.text, { tomlVersion: "1.1" });
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      const place = placeIn(this.path, this.text, error.index);
      throw new InputError(`${place}: this is not valid TOML (${error.message}). Mend it.`);
    }
  }
}

function isInlineTable(node: Part["node"]): boolean {
  return node.type === "TOMLKeyValue" && node.value.type === "TOMLInlineTable";
}

/** The keys of the header that a line stands under. */
function sectionOf(node: Part["node"]): string[] {
  const table = node.type === "TOMLTable" ? node : node.parent;
  return table.type === "TOMLTable" ? table.resolvedKey.map(String) : [];
}

function dotted(keys: string[]): string {
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".");
}

function assignment(keys: string[], value: unknown): string {
  return `${dotted(keys)} = ${written(value)}`;
}

function written(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => assignment([key], inner));
  return `{ ${pairs.join(", ")} }`;
}
