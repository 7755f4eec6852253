import { Scalar, visit } from "yaml";
import { Placeholders, valueOf } from "../scenario/placeholders.js";
import { escapeVariables, placeholder } from "../variables.js";
import { jsonLine } from "../write-verb.js";
import { tryYaml } from "../yaml.js";
import { isSecretName, type Scope } from "./scope.js";

/** Undefined where the placeholder is left for the run. */
function openValue(scope: Scope, name: string | undefined, fallback: string | undefined): string | undefined {
  if (name === undefined || isSecretName(name)) return undefined;
  const value = scope.valueOf(name);
  return value?.isWithheld ? undefined : valueOf(name, fallback, () => value?.text);
}

/** For Markdown, and for a text that becomes a value. A secret stays a placeholder, without its fallback. */
export function composeText(source: string, scope: Scope): string {
  return source.replace(placeholder, (written, name?: string, fallback?: string) => {
    const value = openValue(scope, name, fallback);
    if (value !== undefined) return escapeVariables(value);
    return name !== undefined && isSecretName(name) ? `\${${name}}` : written;
  });
}

/** Fills the values of a flow, each on the lines where it stood. One that is not YAML is left for its reader to refuse. */
export function composeFlow(source: string, scope: Scope): string {
  const placeholders = new Placeholders(source);
  const { hidden } = placeholders;
  const document = tryYaml(hidden, { merge: true })?.document;
  if (!document) return source;
  let [composed, done] = ["", 0];
  visit(document, {
    Scalar(key, { value, range, type }) {
      if (key === "key" || typeof value !== "string" || !range) return;
      const filled = placeholders.rewrite(value, ({ word, name, fallback }) => {
        const open = openValue(scope, name, fallback);
        // One that reads like a hidden placeholder would be taken for one, so it too is left for the run.
        return open !== undefined && placeholders.rewrite(open, () => "") === open ? open : word;
      });
      if (filled === value) return;
      const isBlock = type === Scalar.BLOCK_LITERAL || type === Scalar.BLOCK_FOLDED;
      const [start, end] = range;
      composed += hidden.slice(done, start) + quoted(filled, hidden.slice(start, end), isBlock);
      done = end;
    },
  });
  return placeholders.rewrite(composed + hidden.slice(done), ({ written }) => written);
}

/** A double-quoted value that takes as many lines as `was`. */
function quoted(value: string, was: string, isBlock: boolean): string {
  const line = jsonLine(escapeVariables(value));
  const later = was.split("\n").slice(1);
  if (isBlock) return line + "\n".repeat(later.length);
  const indent = /^\s*/.exec(later.at(-1) ?? "")?.[0] ?? "";
  return `${line.slice(0, -1)}${`\\\n${indent}`.repeat(later.length)}"`;
}
