import { jsonLine } from "../write-verb.js";
import { supportFor, type Helper } from "./helpers/index.js";

/** A piece of a text that the spec reads from its environment, or from a process's output. */
export interface Variable {
  name: string;
  fallback?: string;
  isCaptured?: boolean;
}

export type Piece = string | Variable;

export interface Heading {
  title: string;
  /** The comment that opens the file. */
  about: string[];
  tags?: string[];
  /** Statements between the imports and the test. */
  setup?: string[];
  limitMs: number;
}

const unprintable = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export const indented = (lines: string[]) => lines.map((line) => (line ? `  ${line}` : line));

/** An object of the fields that have a value, each given as code. */
export function objectOf(fields: Record<string, string | number | boolean | undefined>): string | undefined {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const key = (name: string) =>
    name === "__proto__" ? `["${name}"]` : /^[a-z_]\w*$/i.test(name) ? name : jsonLine(name);
  return given.length > 0
    ? `{ ${given.map(([name, value]) => `${key(name)}: ${value}`).join(", ")} }`
    : undefined;
}

/** The arguments of a call, without those at the end that are not given. */
export function argumentsOf(...all: (string | number | undefined)[]): string {
  return all
    .slice(0, all.findLastIndex((one) => one !== undefined) + 1)
    .map((one) => one ?? "undefined")
    .join(", ");
}

/** Writes one spec. Every text enters it through `text` or `comment`, and so stays text. */
export class Code {
  /** What the spec leaves undone. */
  readonly gaps: string[] = [];
  readonly variables = new Map<string, Variable>();
  readonly fixtures = new Set<"page" | "request">();
  private readonly helpers = new Set<Helper>();

  constructor(private readonly split: (text: string) => Piece[]) {}

  get page(): string {
    this.fixtures.add("page");
    return "page";
  }

  text(text: string): string {
    const pieces = this.piecesOf(text);
    const [only = ""] = pieces;
    if (pieces.length <= 1) return typeof only === "string" ? jsonLine(only) : this.read(only);
    const inTemplate = (piece: string) =>
      piece
        .replace(/[\\`]|\$(?=\{)/g, "\\$&")
        .replace(unprintable, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
    return `\`${pieces.map((piece) => (typeof piece === "string" ? inTemplate(piece) : `\${${this.read(piece)}}`)).join("")}\``;
  }

  pattern({ source: coded, flags }: RegExp): string {
    // A translated pattern has each sign as its code, which nobody can read.
    const source = coded.replace(/\\u\{([2-7][\da-f])\}/g, (whole, hex: string) => {
      const sign = String.fromCharCode(Number.parseInt(hex, 16));
      if (sign === "\x7f" || (sign === "-" && coded.includes("["))) return whole;
      return sign.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
    });
    return this.isFixed(source)
      ? `/${source}/${flags}`
      : `new RegExp(${this.text(source)}, ${jsonLine(flags)})`;
  }

  isFixed(text: string): boolean {
    return this.piecesOf(text).every((piece) => typeof piece === "string");
  }

  /** For a reader: on one line, with each variable by its name. */
  words(text: string): string {
    const pieces = this.piecesOf(text).map((piece) =>
      typeof piece === "string" ? piece : `\${${piece.name}}`,
    );
    return pieces.join("").replace(unprintable, " ").trim();
  }

  comment(text: string): string {
    return `// ${this.words(text)}`.trimEnd();
  }

  gap(what: string): string[] {
    this.gaps.push(this.words(what));
    return [this.comment(`NOT RUN: ${what}`)];
  }

  use(helper: Helper): void {
    this.helpers.add(helper);
  }

  call(helper: Helper, ...values: (string | number | undefined)[]): string {
    this.use(helper);
    return `${helper}(${argumentsOf(...values)})`;
  }

  spec({ title, about, tags = [], setup = [], limitMs }: Heading, body: string[]): string {
    const opening = [`test.setTimeout(${limitMs});`, ...this.declarations()];
    const tagged = tags.map((tag) => jsonLine(`@${this.words(tag).replace(/\s+/g, "-")}`));
    const notes = this.gaps.map((gap) => `{ type: "not run", description: ${jsonLine(gap)} },`);
    const details = [
      ...(tags.length > 0 ? [`tag: [${tagged.join(", ")}],`] : []),
      ...(notes.length > 0 ? ["annotation: [", ...indented(notes), "],"] : []),
    ];
    const fixtures = this.fixtures.size > 0 ? `{ ${[...this.fixtures].sort().join(", ")} }` : "";
    const extra = details.length > 0 ? ["{", ...indented(details), "}, "].join("\n") : "";
    const test = [
      `test(${jsonLine(this.words(title))}, ${extra}async (${fixtures}) => {`,
      ...indented([...opening, "", ...body]),
      "});",
    ].join("\n");
    const { imports, sources } = supportFor(this.helpers, test);
    const head = [...about.map((line) => this.comment(line)), ...imports].join("\n");
    return `${[head, ...setup, test, ...sources].join("\n\n")}\n`;
  }

  private declarations(): string[] {
    const all = [...this.variables.values()];
    const reads = all
      .filter(({ isCaptured }) => !isCaptured)
      .map(({ name, fallback }) =>
        fallback === undefined
          ? `${name}: process.env.${name} ?? ${this.call("missing", jsonLine(name))},`
          : `${name}: process.env.${name} || ${jsonLine(fallback)},`,
      );
    return [
      ...(reads.length > 0 ? ["const env = {", ...indented(reads), "};"] : []),
      ...(all.some(({ isCaptured }) => isCaptured) ? ["const captured: Record<string, string> = {};"] : []),
    ];
  }

  read(variable: Variable): string {
    this.variables.set(variable.name, variable);
    return `${variable.isCaptured ? "captured" : "env"}.${variable.name}`;
  }

  /** Neighbours are joined, or a `$` and a `{` could meet unseen. */
  private piecesOf(text: string): Piece[] {
    const pieces: Piece[] = [];
    for (const piece of this.split(text).filter((each) => each !== "")) {
      const last = pieces.at(-1);
      if (typeof piece === "string" && typeof last === "string") pieces[pieces.length - 1] = last + piece;
      else pieces.push(piece);
    }
    return pieces;
  }
}

/** Cuts a text at each of the marks that stand for variables. A longer mark wins. */
export function splitAt(marks: ReadonlyMap<string, Piece>): (text: string) => Piece[] {
  const sources = [...marks.keys()]
    .sort((one, other) => other.length - one.length)
    .map((mark) => mark.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const any = new RegExp(`(${sources.join("|") || "(?!)"})`);
  return (text) => text.split(any).map((piece, index) => (index % 2 === 1 && marks.get(piece)) || piece);
}
