import { InputError } from "../model/errors.js";
import { isObject } from "../model/json.js";
import { DEEPEST_BLOCK } from "../model/limits.js";
import { BLOCKS_TOO_DEEP } from "./bounds.js";
import { mainFieldOf } from "./verbs.js";
import { innerValue } from "./yaml.js";

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
/** Such as: "Cart" timeout: 40 */
const withFields = new RegExp(`^(${QUOTED}),?\\s+(\\w+:\\s.*)$`);
const conditionLine = new RegExp(`^(not\\s+)?visible\\s+(${QUOTED})\\s*(?:->|→)\\s*(\\S.*)$`, "i");
const repeatLine = new RegExp(
  `^until\\s+(not\\s+)?visible\\s+(${QUOTED})\\s*,\\s*max\\s+(\\d+)\\s*(?:->|→)\\s*(\\S.*)$`,
  "i",
);

function yaml(verb: string, source: string): unknown {
  const value = innerValue(source);
  if (value !== undefined) return value;
  throw new InputError(`The value of ${verb} is not valid YAML. Put it in double quotes.`);
}

/** An editor may have curled the quotes that were meant to enclose a text. */
function straightened(source: string): string {
  if (source.includes('"')) return source;
  const whole = /^[“„«]([^“”]*)[”“»](\s+#.*)?$/.exec(source) ?? /^‘([^‘]*)’(\s+#.*)?$/.exec(source);
  if (whole) return JSON.stringify(whole[1]);
  return /^([“{[]|(not |until (not )?)?visible )/i.test(source) ? source.replace(/[“”]/g, '"') : source;
}

/** Such as: “Pay” flow. In a header that is the text itself, since its quotes do not enclose it. */
export function beginsWithQuotation(source: string): boolean {
  return source.startsWith("“") && !/^“[^“”]*[”“](\s+#.*|\s*)$/.test(source);
}

/** Without the comment that begins after the last of these quotes. */
export function withoutComment(source: string, quotes = ""): string {
  const from = Math.max(0, ...[...quotes].map((mark) => source.lastIndexOf(mark)));
  const at = source.slice(from).search(/\s#/);
  return at < 0 ? source : source.slice(0, from + at).trimEnd();
}

/** The value of one of the one-line forms that are not YAML, or undefined for any other. */
export function unusualValue(verb: string, written: string, depth = 0): unknown {
  if (depth > DEEPEST_BLOCK) throw new InputError(BLOCKS_TOO_DEEP);
  const source = straightened(written.trim());
  const action = (line: string) => {
    const [, name = "", value] = /^(\w+)(?::\s*(?!\s)(.*))?$/.exec(withoutComment(line, '"')) ?? [];
    return [value === undefined ? line : { [name]: inlineValue(name.toLowerCase(), value, depth + 1) }];
  };
  const condition = verb === "condition" && conditionLine.exec(source);
  if (condition) {
    const [, not, label = "", then = ""] = condition;
    return { [not ? "if_not_visible" : "if_visible"]: yaml(verb, label), then: action(then) };
  }
  const repeat = verb === "repeat" && repeatLine.exec(source);
  if (repeat) {
    const [, not, label = "", max, then = ""] = repeat;
    return { [not ? "while_visible" : "until_visible"]: yaml(verb, label), max, steps: action(then) };
  }
  const [, main, rest] = withFields.exec(source) ?? [];
  if (main !== undefined && rest !== undefined) {
    const fields = yaml(verb, `{${withoutComment(rest).replace(/(?<![,\s])\s+(?=\w+:\s)/g, ", ")}}`);
    return { [mainFieldOf(verb)]: yaml(verb, main), ...(isObject(fields) ? fields : {}) };
  }
  if (verb.endsWith("tap") && /^@\s*[\d.]+\s*,\s*[\d.]+(\s+#.*)?$/.test(source))
    return withoutComment(source);
  return source === written.trim() ? undefined : yaml(verb, source);
}

/** What follows `verb:` on one line. */
export function inlineValue(verb: string, source: string, depth = 0): unknown {
  return unusualValue(verb, source, depth) ?? yaml(verb, source);
}
