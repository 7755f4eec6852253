import { LONGEST_FLOW_TEXT } from "../../model/limits.js";
import { quote } from "../../model/text.js";
import { escapeVariables, type VariableUse } from "../variables.js";
import { jsonLine } from "../write-verb.js";

/** Why a command has no equivalent. */
export class Unsupported extends Error {}

/** Plain pieces, and the variables that are left for the run to fill. */
export type Text = (string | VariableUse)[];
export type Scope = ReadonlyMap<string, Text>;

const expression = /\\\$\{|\$\{((?:"[^"]*"|'[^']*'|[^}"'])*|[^}]*)\}/g;
const variable = /^\s*([A-Za-z_]\w*)\s*(?:\|\|\s*(?:"([^"\\]*)"|'([^'\\]*)'|(\d+))\s*)?$/;

/** Fills in the variables that the flow defines. To Maestro, `\${` is plain text. */
export function textOf(value: unknown, scope: Scope): Text {
  if (typeof value !== "string") throw new Unsupported("it needs a text");
  if (value.length > LONGEST_FLOW_TEXT)
    throw new Unsupported(`its text has over ${LONGEST_FLOW_TEXT} characters`);
  const parts: Text = [];
  let [done, size] = [0, 0];
  // Each variable that is left open would be searched to the end of the text.
  const closed = value.slice(0, value.lastIndexOf("}") + 1);
  for (const { 0: whole, 1: script, index } of closed.matchAll(expression)) {
    const more = [value.slice(done, index), ...(script === undefined ? ["${"] : evaluated(script, scope))];
    parts.push(...more);
    done = index + whole.length;
    if ((size += JSON.stringify(more).length - 1) > LONGEST_FLOW_TEXT)
      throw new Unsupported(`its variables make a text of over ${LONGEST_FLOW_TEXT} characters`);
  }
  return joined([...parts, value.slice(done).replaceAll("\\${", () => "${")]);
}

function evaluated(script: string, scope: Scope): Text {
  const [, name, double, single, digits] = variable.exec(script) ?? [];
  if (name === undefined) throw new Unsupported(`${quote(script, 60)} is JavaScript, and not a variable`);
  const fallback = double ?? single ?? digits;
  const known = scope.get(name) ?? [{ name }];
  const [only] = known;
  if (fallback === undefined || known.length > 1 || typeof only === "string") return known;
  if (!only) return [fallback];
  if (/[}\p{Cc}\u2028\u2029]/u.test(fallback))
    throw new Unsupported(`the fallback of ${name} holds a } or a control character`);
  return [{ name: only.name, fallback: only.fallback || fallback }];
}

function joined(parts: Text): Text {
  const text: Text = [];
  for (const part of parts.filter((each) => each !== "")) {
    const last = text.at(-1);
    if (typeof part === "string" && typeof last === "string") text[text.length - 1] = last + part;
    else text.push(part);
  }
  return text;
}

/** For what must be known at the import, such as a count or a file. */
export function constantOf(value: unknown, scope: Scope, what: string): string {
  if (typeof value !== "string") throw new Unsupported(`it needs ${what}`);
  const parts = textOf(value, scope).map((part) => {
    if (typeof part === "string") return part;
    if (part.fallback !== undefined) return part.fallback;
    throw new Unsupported(`it takes ${what} from ${part.name}, which the flow's env does not define`);
  });
  return parts.join("");
}

/** Maestro also takes a text as it stands, so the marks of `Price (USD)` or `Ready?` make no pattern. */
const pattern = /\\|\.[*+]|\.\?.|\[.[^[]*\]|\||\{\d+,?\d*\}|\(\?|\)[*+]|\(\w*\)\?|\w[*?]\w|^\^|[^\d\s]\$$/;

/** The text that a selector's regular expression stands for. */
export function labelOf(value: unknown, scope: Scope): Text {
  const parts = textOf(value, scope);
  const [first, last] = [parts[0], parts.at(-1)];
  const isWrapped =
    typeof first === "string" && first.startsWith(".*") && typeof last === "string" && last.endsWith(".*");
  const label = parts.map((part, index) => {
    if (typeof part !== "string") return part;
    const inner = part.slice(
      isWrapped && index === 0 ? 2 : 0,
      isWrapped && index === parts.length - 1 ? -2 : undefined,
    );
    if (pattern.test(inner.replace(/\\\W/g, " ")))
      throw new Unsupported(
        `${quote(String(value), 60)} is a regular expression; only a text or .*text.* fits`,
      );
    return inner.replace(/\\(\W)/g, "$1");
  });
  if (label.every((part) => typeof part === "string" && part.trim() === ""))
    throw new Unsupported("its selector names no text");
  return joined(label);
}

/** As a scenario's YAML has it. Placeholders are taken out before that is parsed, so they are not escaped. */
export function written(text: Text): string {
  const parts = text.map((part) =>
    typeof part === "string"
      ? escapeVariables(jsonLine(part).slice(1, -1))
      : `\${${part.name}${part.fallback === undefined ? "" : `:-${part.fallback}`}}`,
  );
  return `"${parts.join("")}"`;
}

export function commentOf(text: string): string {
  // A fallback that is left open would reach into the lines below.
  return `# ${text.replace(/[\s\p{Cc}]+/gu, " ").replace(/\$(?=\{\w+:-)/g, "$ ")}`.trimEnd();
}
