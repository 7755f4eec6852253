import { InputError } from "../model/errors.js";
import { isObject } from "../model/json.js";
import { mainFieldOf } from "./verbs.js";
import { innerValue } from "./yaml.js";

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
/** Such as: "Cart" timeout: 40 */
const withFields = new RegExp(`^(${QUOTED}),?\\s+(\\w+:\\s.*)$`);
const conditionLine = new RegExp(`^(not\\s+)?visible\\s+(${QUOTED})\\s*(?:->|→)\\s*(.+)$`, "i");
const repeatLine = new RegExp(
  `^until\\s+(not\\s+)?visible\\s+(${QUOTED})\\s*,\\s*max\\s+(\\d+)\\s*(?:->|→)\\s*(.+)$`,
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

/** The value of one of the one-line forms that are not YAML, or undefined for any other. */
export function unusualValue(verb: string, written: string): unknown {
  const source = straightened(written.trim());
  const action = (line: string) => {
    const [, name = "", value] = /^(\w+)(?::\s*(.*))?$/.exec(line.replace(/\s+#[^"]*$/, "")) ?? [];
    return [value === undefined ? line : { [name]: inlineValue(name.toLowerCase(), value) }];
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
    const fields = yaml(verb, `{${rest.replace(/\s+#.*$/, "").replace(/(?<!,)\s+(?=\w+:\s)/g, ", ")}}`);
    return { [mainFieldOf(verb)]: yaml(verb, main), ...(isObject(fields) ? fields : {}) };
  }
  if (verb.endsWith("tap") && /^@\s*[\d.]+\s*,\s*[\d.]+(\s+#.*)?$/.test(source))
    return source.replace(/\s+#.*/, "");
  return source === written.trim() ? undefined : yaml(verb, source);
}

/** What follows `verb:` on one line. */
export function inlineValue(verb: string, source: string): unknown {
  return unusualValue(verb, source) ?? yaml(verb, source);
}
