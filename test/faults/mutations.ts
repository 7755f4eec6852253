import fc from "fast-check";

export const inheritedKeys = ["__proto__", "constructor", "toString", "valueOf"];

const pieces = [
  ...inheritedKeys,
  ..."\"'“”[]{}()<>:,#*&!|-=→\\`?@%\t\n\0\u00a0\u2028\ufeff\ud83d",
  ...["", "  ", "\n  ", "- ", ": ", "## ", "---\n", "```", "->", "<<: ", "&a ", "*a", "? ", "😀"],
  ...["${", "${A}", "${A:-", "${$}", "!!binary ", "!!set ", "!!omap ", "!!timestamp ", "%YAML 1.1\n"],
  ...[
    "0",
    "-1",
    "1e999",
    "9".repeat(30),
    "null",
    "~",
    "true",
    "[]",
    "{}",
    "[[a]]",
    "{ __proto__: { a: b } }",
  ],
];

const place = fc.noBias(fc.nat(100_000));
const piece = fc.constantFrom(...pieces);

/** Edits one match of `unit`. */
const editing = (unit, change) =>
  fc.tuple(place, piece, place).map(([at, text, other]) => (whole) => {
    const units = [...whole.matchAll(unit)];
    if (units.length === 0) return text;
    const { 0: old, index } = units[at % units.length];
    return (
      whole.slice(0, index) +
      change(old, text, units[other % units.length][0]) +
      whole.slice(index + old.length)
    );
  });

const [WORD, VALUE, SIGN, LINE] = [/[\w.]+/g, /(?<=: ).+/g, /\W/g, /.*\n/g];
const edit = fc.oneof(
  editing(WORD, (_, text) => text),
  editing(WORD, (_, __, other) => other),
  editing(VALUE, (_, text) => text),
  editing(VALUE, (_, __, other) => other),
  editing(SIGN, (old, text) => old + text),
  editing(SIGN, () => ""),
  editing(LINE, () => ""),
  editing(LINE, (old, _, other) => old + other),
  editing(LINE, (old) => `  ${old}`),
  place.map((at) => (whole) => whole.slice(0, at % (whole.length + 1))),
);

const edited = (seeds, edits) =>
  fc
    .tuple(fc.constantFrom(...seeds), fc.array(edits, { minLength: 1, maxLength: 3 }))
    .map(([seed, some]) => some.reduce((whole, change) => change(whole), seed));

/** One of these texts after a few slips. */
export const mutatedText = (seeds) => edited(seeds, edit);

const oddValues = [
  undefined,
  null,
  true,
  0,
  -1,
  0.5,
  1e308,
  "",
  "😀",
  [],
  {},
  [[]],
  [null],
  ...inheritedKeys,
];

function slotsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

const jsonEdit = fc
  .tuple(
    place,
    place,
    fc.constantFrom(...oddValues),
    fc.constantFrom("odd", "other", ...inheritedKeys.slice(0, 2)),
  )
  .map(([at, from, odd, how]) => (text) => {
    const copy = JSON.parse(text);
    const slots = slotsOf(copy);
    if (slots.length === 0) return text;
    const [[holder, key], [source, name]] = [slots[at % slots.length], slots[from % slots.length]];
    const value = how === "odd" ? odd : structuredClone(source[name]);
    Object.defineProperty(holder, inheritedKeys.includes(how) ? how : key, { value, enumerable: true });
    return JSON.stringify(copy);
  });

/** The text of one of these values. Most stay JSON, so as to get past the first check. */
export function mutatedJson(values) {
  const seeds = values.map((value) => JSON.stringify(value, null, 1));
  return fc.oneof(
    { arbitrary: edited(seeds, jsonEdit), weight: 4 },
    { arbitrary: mutatedText(seeds), weight: 1 },
  );
}
