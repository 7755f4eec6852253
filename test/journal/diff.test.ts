import { describe, expect, test } from "vitest";
import { diffRuns } from "../../src/journal/diff/index.js";
import { JournalReader } from "../../src/journal/reader.js";
import { back, launch, look, record, type } from "../support/session.js";
import { labApp, workspace } from "../support/workspace.js";

const diff = (a, b, range = {}) => diffRuns(new JournalReader(a), new JournalReader(b), range);
const words = ({ differences }) => differences.map((difference) => difference.words);

async function differences(callsA, callsB, target = `sim:${labApp}`) {
  const space = workspace();
  return words(await diff(await record(space, callsA, target), await record(space, callsB, target)));
}

/** The same calls on two versions of an app, whose second screen holds these elements. */
async function betweenVersions(elementsA, elementsB) {
  const space = workspace();
  const run = (name, elements) => {
    const lines = [
      "---",
      "app: App",
      "---",
      "## Simulator Screen a",
      '- element row: "General" → b',
      "## Simulator Screen b",
      "- back: a",
    ];
    const app = space.write(
      `${name}/APP.md`,
      [...lines, ...elements.map((element) => `- element ${element}`)].join("\n"),
    );
    return record(space, [launch("App"), "General", back, "General"], `sim:${app}`);
  };
  return words(await diff(await run("a", elementsA), await run("b", elementsB)));
}

describe("diff", () => {
  const lab = launch("Lab");

  test("leads with what appeared in one run and not in the other", async () => {
    const [first] = await betweenVersions(['row: "About"', 'row: "Storage"'], ['row: "Storage"']);
    expect(first).toBe('step 2, tap "General": "About" appeared in a, not in b');
  });

  test("ignores clocks, dates, ages and a shift in position", async () => {
    const a = ['text: "Synced 9:41 AM"', 'text: "Dec 24, 2026"', 'text: "3 minutes ago"', 'row: "About"'];
    const b = [
      "placeholder: 300x8",
      'text: "Synced 11:02 PM"',
      'text: "Jan 3, 2027"',
      'text: "just now"',
      'row: "About"',
    ];
    expect(await betweenVersions(a, b)).toEqual([]);
  });

  test("does not ignore a count, a price or the order of rows", async () => {
    expect((await betweenVersions(['text: "Total $12.50"'], ['text: "Total $12.90"']))[0]).toContain(
      '"Total $12.50" appeared in a',
    );
    expect((await betweenVersions(['row: "One"', 'row: "Two"'], ['row: "Two"', 'row: "One"']))[0]).toContain(
      '"One" is above "Two" in a, below it in b',
    );
  });

  test("ignores looks, passing checks, and whether a label or a point was named", async () => {
    const check = ["run_steps", { steps: ['Verify "Detail body" is visible'] }];
    expect(
      await differences(
        [lab, "Detail", "Inert"],
        [look, lab, look, ["tap", { text: "detail" }], check, "Inert", look],
      ),
    ).toEqual([]);
  });

  test("ignores a scroll that stops a few points further on, but not one that goes a page further", async () => {
    const swipe = (distance) => [
      lab,
      "Long list",
      ["swipe", { from_x: 99, from_y: 700, to_x: 99, to_y: 700 - distance }],
    ];
    for (const distance of [305, 320, 340])
      expect(await differences(swipe(300), swipe(distance))).toEqual([]);
    expect(await differences(swipe(100), swipe(600))).toHaveLength(1);
  });

  test("keeps the rest in line after an inserted step", async () => {
    const rest = [back, "Documents", back, "Form"];
    expect(await differences([lab, "Detail", ...rest], [lab, "Detail", "Inert", ...rest])).toEqual([
      'step 3 of b, tap "Inert": only in b',
    ]);
  });

  test("tells a difference once, not at each later step that still shows it", async () => {
    const form = (name) => [
      lab,
      "Form",
      "Name",
      type(name),
      "Password",
      type(`${name}'s password`),
      "Remember me",
    ];
    expect(await differences(form("Robin"), form("Kim"))).toEqual([
      'step 4: type "Robin" in a, type "Kim" in b',
    ]);
  });

  test("tells a step that failed in one run only", async () => {
    const found = await differences([lab, "Detail", "Inert"], [lab, "Documents", "Inert"]);
    expect(found[1]).toMatch(/^step 3, tap "Inert": passed in a, failed \(No element is labelled "Inert"/);
  });

  /** A target whose app, Desk, has one screen with these lines. */
  function desk(...lines) {
    const text = ["---", "app: Desk", "---", "## Simulator Screen main", ...lines].join("\n");
    return `sim:${workspace().write("APP.md", text)}`;
  }

  test.for([
    ["button", "9:00 AM", "4:30 PM"],
    ["button", "Book Jan 3", "Book Jan 4"],
    ["row", "9:00 AM", "4:30 PM"],
  ])("tells a %s named %s from one named %s", async ([role, early, late]) => {
    const target = desk(`- element ${role}: "${early}"`, `- element ${role}: "${late}"`);
    expect(await differences([launch("Desk"), early], [launch("Desk"), late], target)).toEqual([
      `step 2: tap "${early}" in a, tap "${late}" in b`,
    ]);
  });

  test("ignores the clock of a tapped row", async () => {
    const run = (row) => record(workspace(), [launch("Desk"), row], desk(`- element row: "${row}"`));
    expect(await diff(await run("Alice 9:41 AM"), await run("Alice 11:02 PM"))).toMatchObject({ same: true });
  });

  test("tells twins apart by their row, or else by their order", async () => {
    const rows = ["Alpha", "Beta"].map((row) => `- element row: "${row}"\n  - button: "Open"`);
    const target = desk(...rows, '- element button: "More"', '- element button: "More"');
    const taps = (...aims) => [launch("Desk"), ...aims.map((aim) => ["tap", aim])];
    const [alpha, beta] = ["Alpha", "Beta"].map((near) => ({ text: "Open", near }));
    const [first, second] = [1, 2].map((index) => ({ text: "More", index }));
    expect(await differences(taps(alpha, first), taps(beta, second), target)).toEqual([
      'step 2: tap "Open" near "Alpha" in a, tap "Open" near "Beta" in b',
      'step 3: tap "More" #1 in a, tap "More" #2 in b',
    ]);
    expect(await differences(taps(alpha, beta), taps({ text: "Open", index: 2 }), target)).toEqual([
      'step 2, tap "Open" near "Alpha": only in a',
    ]);
  });

  test("ignores what the task before left on the screen, unless the task goes on from there", async () => {
    const space = workspace();
    const run = (...calls) =>
      record(
        space,
        calls.map((call) => (call === "|" ? ["journal_mark", { label: "task" }] : call)),
      );
    const between = async (a, b) => words(await diff(await a, await b, { task: "task" }));
    const afterShop = await run(launch("Shop"), "|", launch("Settings"));
    expect(await between(afterShop, run(launch("Messages"), "|", launch("Settings")))).toEqual([]);
    expect(
      await between(await run(launch("Shop"), "|", back), run(launch("Messages"), "|", back)),
    ).toContainEqual(expect.stringMatching(/^before step 1/));
  });

  test("compares one task of each run", async () => {
    const space = workspace();
    const mark = (label) => ["journal_mark", { label }];
    const a = await record(space, [
      mark("warm up"),
      launch("Shop"),
      ["press_home"],
      mark("about"),
      launch("Settings"),
      "General",
    ]);
    const b = await record(space, [mark("about"), launch("Settings"), "General", mark("more"), "About"]);
    expect((await diff(a, b)).same).toBe(false);
    expect(await diff(a, b, { task: "about" })).toMatchObject({
      same: true,
      runs: { a: { steps: 2 }, b: { steps: 2 } },
    });
  });
});
