import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportRun } from "../../src/journal/export/index.js";
import { JournalReader } from "../../src/journal/reader.js";
import { back, enter, launch, look, record, type } from "../support/session.js";
import { asLines, eventsIn, labApp, stepsIn, workspace } from "../support/workspace.js";

const lab = `sim:${labApp}`;
const swipeUp = ["swipe", { from_x: 99, from_y: 700, to_x: 99, to_y: 200 }];

/** Records, exports, and plays the skill on a fresh phone, where it must pass. */
async function exported(calls, { target = "sim", params = {}, vars = [] } = {}) {
  const space = workspace();
  const journal = new JournalReader(await record(space, calls, target));
  const result = await exportRun(journal, { output: join(space.cwd, "skill.md"), params });
  const tested = await space.json(
    "test",
    "skill.md",
    "--target",
    target,
    ...vars.flatMap((pair) => ["--var", pair]),
  );
  expect(
    tested.skills[0].error ?? tested.skills[0].steps.filter(({ status }) => status !== "passed"),
  ).toEqual([]);
  const dropped = result.dropped.map(({ step, why }) => `${step}: ${why}`);
  return { ...result, space, dropped, steps: stepsIn(result.text), played: tested.skills[0].steps };
}

describe("export", () => {
  test("drops and lists looks, failed calls, idle taps and detours", async () => {
    const calls = [
      launch("Lab"),
      look,
      "Nowhere",
      ["tap", { z: 1 }],
      "Dialog",
      "Ask",
      "No",
      back,
      "Long list",
      swipeUp,
      back,
      "Detail",
      "Inert",
    ];
    const { steps, dropped } = await exported(calls, { target: lab });
    expect(steps).toEqual([
      "Launch **Lab**",
      'Wait for "Lab" to appear',
      'Tap "Detail"',
      'Verify "Inert" is visible',
      'Verify "Detail body" is visible',
    ]);
    expect(dropped).toEqual([
      "look: it only looked",
      expect.stringMatching(/^tap "Nowhere": it failed: No element/),
      expect.stringMatching(/^tap: it failed: tap has no parameter "z"/),
      ...['tap "Dialog"', 'tap "Ask"', 'tap "No"', "back", 'tap "Long list"', 'swipe "up"', "back"].map(
        (step) => `${step}: a detour that came back to where it began`,
      ),
      'tap "Inert": it changed nothing',
    ]);
  });

  test("keeps a trip that did something on the way", async () => {
    const { steps } = await exported([
      launch("Settings"),
      "Bluetooth",
      ["tap", { text: "Bluetooth", role: "switch" }],
      back,
      "General",
    ]);
    expect(steps.filter((step) => /^(Tap|Press)/.test(step))).toEqual([
      'Tap "Bluetooth"',
      'Tap "Bluetooth"',
      "Press Back",
      'Tap "General"',
    ]);
  });

  test("keeps a round trip that is all that was done", async () => {
    expect((await exported([launch("Settings"), ["press_home"]])).steps).toContain("Press Home");
  });

  test("names a twin by its row, and turns swipes into a search for what was tapped next", async () => {
    const twin = await exported([launch("Lab"), "Documents", ["tap", { text: "Open", index: 2 }]], {
      target: lab,
    });
    expect(twin.steps).toContain('Tap "Open" near "Roadmap"');
    const search = await exported([launch("Lab"), "Long list", swipeUp, swipeUp, swipeUp, "Row 40"], {
      target: lab,
    });
    expect(search.steps.slice(-4, -2)).toEqual(['Scroll until "Row 40" is visible', 'Tap "Row 40"']);
  });

  test("checks a switch by its state", async () => {
    expect((await exported([launch("Settings"), "Airplane Mode"])).steps).toContain(
      'Verify "Airplane Mode" is checked',
    );
  });

  test("makes a parameter a variable wherever it is typed, tapped or checked, and Bob is not Bobby", async () => {
    const calls = [launch("Messages"), "Alice", "Message", type("Hello Alice, not Alicette"), enter];
    const { steps, played, space } = await exported(calls, { params: { WHO: "Alice" }, vars: ["WHO=Bob"] });
    expect(steps).toEqual(
      expect.arrayContaining([
        'Tap "${WHO}"',
        'Type "Hello ${WHO}, not Alicette"',
        'Verify "Hello ${WHO}, not Alicette" is visible',
      ]),
    );
    expect(space.read("skill.md") + space.read("skill.compiled.json")).not.toMatch(/\bAlice\b/);
    expect(played.filter(({ type }) => type === "tap")[0].label).toBe("Bob");
  });

  test("says when a parameter matches nothing, without repeating its value", async () => {
    const { notes } = await exported([launch("Settings")], { params: { TOKEN: "s3cret" } });
    expect(notes).toEqual([expect.stringMatching(/^The value of TOKEN is not typed/)]);
    expect(notes[0]).not.toContain("s3cret");
  });

  test("keeps typed text that looks like syntax as it was typed", async () => {
    const text = 'a "quote" and ${HOME} \\n # ** “curly”';
    const { played } = await exported([launch("Lab"), "Form", "Name", type(text)], { target: lab });
    expect(played.find((step) => step.type === "type").label).toBe(text);
  });

  test("keeps a point where no label names the place, and says so", async () => {
    const space = workspace();
    const app = space.write(
      "APP.md",
      '---\napp: Dial\n---\n## Simulator Screen main\n- element slider: "Zoom" #zoom = 0.1\n',
    );
    const events = eventsIn(await record(space, [launch("Dial")], `sim:${app}`));
    const { box } = events
      .findLast(({ screen }) => screen?.elements)
      .screen.elements.find(({ role }) => role === "slider");
    const [x, y] = [box.x + box.w - 30, box.y + Math.floor(box.h / 2)];
    const { steps, notes } = await exported([launch("Dial"), ["tap", { x, y }]], { target: `sim:${app}` });
    expect(steps).toContain(`tap: "@${x},${y}"`);
    expect(notes[0]).toContain("that tap keeps its point");
  });

  test.for([
    [["-o", "skill.txt"], /must be a file name that ends in \.md/],
    [["-o", "s.md", "--param", "oops"], /--param takes NAME=value/],
    [["-o", "s.md", "--param", "A=x", "--param", "B=x"], /A and B have the same value/],
    [["-o", "s.md", "--task", "7"], /has no task "7". Give a number: 1 /],
    [["-o", "s.md", "--from", "9", "--to", "3"], /The range is empty/],
    [["-o", "s.md", "--from", "900"], /Nothing was done in that part/],
    [[], /required option '-o/],
  ])("refuses %j", async ([args, message]) => {
    const space = workspace();
    await record(space, [launch("Settings")]);
    expect(await space.reprise("export", "last", ...args)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});

describe("one task of a three-hour run", () => {
  /** 36 errands five minutes apart. The last but one is the only visit to About; the last has a mark. */
  async function longRun(space) {
    const errand = (name) => [launch("Messages"), name, back, ["press_home"]];
    const errands = [
      ...Array.from({ length: 33 }, (_, index) => errand(index % 2 ? "Alice" : "Bob")),
      [launch("Settings"), "General"],
      ["About", look],
      [["journal_mark", { label: "Say hello" }], ...errand("Bobby")],
    ];
    const events = eventsIn(await record(space, errands.flat()));
    const pauses = errands.flatMap((calls, index) => calls.map(() => index * 5 * 60_000));
    let calls = 0;
    for (const event of events) event.t += pauses[(calls += event.type === "call" ? 1 : 0) - 1] ?? 0;
    return space.write("long.jsonl", asLines(events));
  }

  test("is found by what it showed and exported alone, and checks its starting screen first", async () => {
    const space = workspace();
    const path = await longRun(space);
    const { tasks, steps } = await space.json("show", path, "--grep", "model name");
    expect(tasks).toHaveLength(36);
    expect(steps).toMatchObject([{ type: "tap", label: "About", task: 35 }]);

    await space.reprise("export", path, "--task", "35", "-o", "about.md");
    const skill = stepsIn(space.read("about.md"));
    expect(skill.slice(0, 3)).toEqual([
      'Verify "General" is visible',
      'Verify "About" is visible',
      'Tap "About"',
    ]);
    await space.reprise(
      "export",
      path,
      "--from",
      `${steps[0].seq}`,
      "--to",
      `${steps[0].seq}`,
      "-o",
      "range.md",
    );
    expect(stepsIn(space.read("range.md"))).toEqual(skill);

    const agent = await space.connect("--yolo");
    await agent.ok("launch_app", { name: "Settings" });
    expect(await agent.refused("run_skill", { name: "about.md" })).toMatch(
      /failed at step 1.*\n.*recorded on the screen "General", but the screen is "Settings"/,
    );
    await agent.tap("General");
    expect(await agent.ok("run_skill", { name: "about.md" })).toContain('Skill "about" passed');
  });

  test("is named by its mark", async () => {
    const space = workspace();
    const { steps } = await space.json("show", await longRun(space), "--task", "say hello");
    expect(steps.map(({ type, label }) => `${type} ${label}`.trim())).toEqual([
      "mark Say hello",
      "launch Messages",
      "tap Bobby",
      "back",
      "home",
    ]);
  });

  test("begins at a switch of target", async () => {
    const space = workspace();
    await record(space, [launch("Lab"), ["switch_target", { target: "sim" }], launch("Settings")], lab);
    expect((await space.json("show", "last")).tasks.map(({ label }) => label)).toEqual([
      'launch "Lab"',
      'launch "Settings"',
    ]);
    expect(await space.json("export", "last", "--task", "2", "-o", "two.md")).toMatchObject({
      target: "sim",
    });
    expect(stepsIn(space.read("two.md"))[0]).toBe("Launch **Settings**");
  });
});
