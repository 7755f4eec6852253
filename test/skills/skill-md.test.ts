import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeText } from "../../src/model/text.js";
import { parseSkill, writeSkill } from "../../src/skills/formats.js";
import { escapeVariables, fill } from "../../src/skills/variables.js";
import { skillOf } from "../support/workspace.js";

const pieces = [
  '"',
  "“",
  "**",
  " near ",
  " and ",
  "\n",
  "\u2028",
  '" is NOT visible',
  "#2",
  "${A}",
  "\\",
  ": ",
  "e\u0301",
  "@1,2",
  " ",
  ".",
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "grapheme", minLength: 1, maxLength: 3 })), {
    minLength: 1,
  })
  .map((parts) => parts.join(""));

describe("SKILL.md", () => {
  test("any text in a step reads back as that text", () => {
    const step = fc.oneof(
      fc.record({ text, near: text }, { requiredKeys: ["text"] }).map((aim) => ({ type: "tap", aim })),
      text.map((value) => ({ type: "type", text: value })),
      text.map((name) => ({ type: "launch", name })),
      text.map((url) => ({ type: "open_url", url })),
      text.map((label) => ({ type: "wait_for", label })),
      text.map((label) => ({ type: "assert_not_visible", label })),
    );
    const readsBack = fc.property(fc.array(step, { minLength: 1, maxLength: 4 }), (steps) => {
      for (const file of ["a.md", "a.yaml"]) {
        const saved = Buffer.from(writeSkill({ name: "A", steps }, file));
        expect(parseSkill(decodeText(saved), file).steps).toEqual(steps);
      }
    });
    fc.assert(readsBack, { seed: 7, numRuns: 300 });
  });

  test("so does a block's label, and the notes within it are kept", () => {
    const notes = [{ before: 2, text: "Deep inside" }];
    const readsBack = fc.property(text, text, fc.constantFrom(true, undefined), (outer, inner, negated) => {
      const steps = [
        { type: "condition", label: outer, negated, ifSteps: 2, elseSteps: 2 },
        { type: "repeat", label: inner, negated, max: 3, bodySteps: 1 },
        { type: "tap", aim: { text: inner } },
        { type: "repeat", max: 2, bodySteps: 1 },
        { type: "home" },
        { type: "back" },
      ];
      for (const file of ["a.md", "a.yaml"]) {
        const saved = Buffer.from(writeSkill({ name: "A", steps, notes }, file));
        expect(parseSkill(decodeText(saved), file)).toMatchObject({ notes: [{ text: "Deep inside" }] });
        expect(parseSkill(decodeText(saved), file).steps).toEqual(steps);
      }
    });
    fc.assert(readsBack, { seed: 7 });
  });

  test.for(["“Pay”", "“Pay” flow", "“Pay” or “Buy”", "“ open", "«Pay»", "‘Pay’", "visible “Pay”"])(
    "a name such as %s keeps its quotes",
    (name) => {
      for (const file of ["a.md", "a.yaml"])
        expect(parseSkill(writeSkill({ name, steps: [{ type: "home" }] }, file), file).name).toBe(name);
    },
  );

  test.for([
    ["“Pay”", "Pay"],
    ["“Pay” flow", "“Pay” flow"],
  ])("a header that says %s is read as %s", ([written, name]) => {
    expect(parseSkill(`---\nname: ${written}\n---\n## Steps\n1. Press Home`, "a.md").name).toBe(name);
    expect(parseSkill(`name: ${written}\nsteps:\n  - home`, "a.yaml").name).toBe(name);
  });

  test("a header's own Steps loads, but is not written as YAML", () => {
    const skill = parseSkill("---\nSteps: 1\n---\n## Steps\n1. Press Home", "a.md");
    expect(() => writeSkill(skill, "a.yaml")).toThrow(/"Steps" would be taken for the steps\. Rename it/);
  });

  test("a stray question mark hides no steps", () => {
    expect(() => parseSkill("steps:\n  - home\n?\n  - back\n", "a.yaml")).toThrow(/^a\.yaml:4: The "\?"/);
  });

  test("an appendix that looks like steps is written as a quotation", () => {
    const written = writeSkill({ steps: [{ type: "home" }], appendix: '## Steps\n1. Tap "Pay"' }, "a.md");
    expect(parseSkill(written, "a.md")).toMatchObject({
      steps: [{ type: "home" }],
      appendix: '## Notes\n\n> ## Steps\n> 1. Tap "Pay"',
    });
  });

  test("numbered prose after the steps is no step", () => {
    const { steps } = parseSkill("## Steps\n1. Press Home\n## Notes\n1. The phone must be awake", "a.md");
    expect(steps).toEqual([{ type: "home" }]);
  });

  test("escaped text is never taken for a variable", () => {
    const stays = fc.property(text, (value) => fill(escapeVariables(value), () => "filled") === value);
    fc.assert(stays, { seed: 7 });
  });

  test.for([
    ["---\nname: A\n\n## Steps\n1. Press Home", /a\.md:1: The front matter never ends/],
    ["---\nversion: 2\n---\n## Steps\n1. Press Home", /a\.md:2: .*update reprise/],
    ["# A\n1. Press Home", /no "## Steps" heading/],
    ['## Steps\n1. Press Home\n# check\n2. Verify "A" is visible', /a\.md:4: The heading on line 3 ends/],
    ["## Steps\n1. Press Home\n## Steps\n- Press Back", /a\.md:3: .*never be played/],
    ["## Steps\n\n", /a\.md:1: There are no steps/],
    [skillOf("Press Home", "tapp: General"), /a\.md:8: "tapp" is not a verb. Did you mean "tap"\?/],
    [skillOf("Press **Hyper+K**"), /a\.md:7: press_key takes return/],
  ])("%j is refused with its line", ([skill, message]) => {
    expect(() => parseSkill(skill, "a.md")).toThrow(message);
  });
});
