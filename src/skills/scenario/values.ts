import { z } from "zod";
import { isObject } from "../../model/json.js";
import { innerValue } from "../yaml.js";

// A file's scalars all arrive as text, since a variable may stand for any of them.

const expected = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    input === undefined ? `is missing. Give ${what}` : `must be ${what}`,
});

export const anyText = z.string(expected("a text"));
export const text = anyText.regex(/\S/, "must not be blank");
export const flag = z.stringbool({ truthy: ["true"], falsy: ["false"], ...expected("true or false") });

export function number(least: number, most: number, what = `a number from ${least} to ${most}`) {
  const numeral = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i;
  return z
    .string(expected(what))
    .refine(
      (written) => numeral.test(written) && Number(written) >= least && Number(written) <= most,
      `must be ${what}`,
    )
    .transform(Number);
}

export function whole(least: number, most: number) {
  const what = `a whole number from ${least} to ${most}`;
  return number(least, most, what).refine(Number.isInteger, `must be ${what}`);
}

export const seconds = number(0, 86_400, "a number of seconds, up to 86400");
export const port = whole(1, 65_535);
export const fraction = number(0, 1);

export function oneOf<const Choice extends string>(choices: readonly Choice[]) {
  return z.enum(choices, expected(`one of ${choices.join(", ")}`));
}

/** A variable may hold a whole list, such as `[chrome, firefox]`. */
export function list<Item extends z.ZodType>(item: Item) {
  const opened = (value: unknown) =>
    typeof value === "string" && value.startsWith("[") ? (innerValue(value) ?? value) : value;
  return z.preprocess(opened, z.array(item, expected("a list")));
}

export const textMap = z.record(
  z.string(),
  anyText.optional().transform((value) => value ?? ""),
  expected("a map of texts"),
);

/** A map with these keys and no other. For a key that it does not know, its message is the list of its own. */
export function keys<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  const notMap = expected(`a map with ${known.length > 8 ? "one of its keys" : known.join(", ")}`).error;
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? known.join(", ") : notMap(issue)),
  });
}

/** Such a map, or the value of its first key alone. */
export function shorthand<Shape extends z.ZodRawShape>(shape: Shape) {
  const [first = ""] = Object.keys(shape);
  return z.preprocess(
    (value) => (isObject(value) && !Array.isArray(value) ? value : { [first]: value }),
    keys(shape),
  );
}
