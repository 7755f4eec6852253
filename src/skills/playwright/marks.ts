import { isSecretName } from "../plan/scope.js";
import { isVariableName, placeholder } from "../variables.js";
import { splitAt, type Variable } from "./code.js";

/** A shorter value would be found inside other words. */
const SHORTEST_SECRET = 4;

export const isSecret = (name: string) => isSecretName(name) && isVariableName(name);

/** Plain words that stand for variables while the scenario is parsed, so that no secret is ever in its steps. */
export class Marks {
  readonly all = new Map<string, Variable>();
  private stem = "variable";

  private readonly secrets = new Map<string, Variable>();

  /** The values of the secret-named among `variables` are hidden wherever they turn up. */
  constructor(
    private readonly source: string,
    variables: (Record<string, string | undefined> | undefined)[],
  ) {
    for (const [name, value = ""] of variables.flatMap((map) => Object.entries(map ?? {})))
      if (value.length >= SHORTEST_SECRET && isSecret(name)) this.secrets.set(value, { name });
    while (source.includes(this.stem)) this.stem += "x";
  }

  /** An address must still look like one. A fallback is the file's own text, and no secret. */
  for(name: string, value = ""): string {
    const mark = `${/^https?:/.test(value) ? "http://" : ""}${this.stem}0${name}0${this.stem}`;
    const fallback = [...this.source.matchAll(placeholder)].find(
      (use) => use[1] === name && use[2] !== undefined,
    )?.[2];
    this.all.set(mark, { name, fallback });
    return mark;
  }

  /** For a text whose variables are filled in already, as a boot's are and those that a plan defines. */
  hide(text: string): string {
    const pieces = splitAt(this.secrets)(text).filter((piece) => piece !== "");
    return pieces
      .map((piece, at) => (typeof piece === "string" ? piece : this.for(piece.name, at === 0 ? text : "")))
      .join("");
  }

  hideIn(env: Record<string, string>): Record<string, string> {
    const hidden = Object.entries(env).map(([name, value]) => {
      const marked = this.hide(value);
      return [name, isSecret(name) && value !== "" && marked === value ? this.for(name) : marked] as const;
    });
    return Object.fromEntries(hidden);
  }
}
