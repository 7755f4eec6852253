import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { exportRun } from "../../src/journal/export/index.js";
import { JournalReader } from "../../src/journal/reader.js";
import { listRuns } from "../../src/journal/runs.js";
import { LONGEST_TEXT } from "../../src/model/limits.js";
import { hasBrowser } from "../support/browser.js";
import { back, enter, launch, look, record, type } from "../support/session.js";
import { labFolder, serve, serveTodoMvc } from "../support/site.js";
import { asLines, eventsIn, labApp, noFrames, stepsIn, workspace } from "../support/workspace.js";

const lab = `sim:${labApp}`;
const swipeUp = ["swipe", { from_x: 99, from_y: 700, to_x: 99, to_y: 200 }];

/** Records, exports, and plays the skill on a fresh phone, where it must pass. */
async function exported(calls, { target = "sim", params = {}, vars = [] } = {}) {
  const space = workspace(noFrames);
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
  test("writes a long text so that it plays, and says so where a run is too large for a skill", async () => {
    const text = 'A "long" letter, and more. '.repeat(500).trim();
    const { space, steps } = await exported([launch("Lab"), "Form", "Name", type(text)], { target: lab });
    expect(steps.join()).toContain(text.slice(-20));

    const events = eventsIn(listRuns(join(space.home, "journal")).at(-1).path);
    const typing = events.find(({ step }) => step?.type === "type");
    for (const [file, length] of [
      ["long.yaml", 20_000],
      ["huge.md", LONGEST_TEXT],
    ]) {
      typing.typed = "a".repeat(length);
      const journal = new JournalReader(space.write("long.jsonl", asLines(events)));
      const { notes } = await exportRun(journal, { output: join(space.cwd, file), params: {} });
      expect(/does not load .*Export a part/.test(notes.join()), file).toBe(length === LONGEST_TEXT);
    }
  });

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

  test("keeps a tap whose dialog told of its work, and drops one whose dialog was declined", async () => {
    const app = workspace().write(
      "APP.md",
      `---\napp: Notes\n---\n\n## Simulator\n- root: note\n
## Simulator Screen note\n- title: Note\n- element button: "Save" → saved\n- element button: "Delete" → sure\n- element row: "About" → about\n
## Simulator Screen about\n- title: About\n- back: note\n
## Simulator Dialog saved\n- title: Saved\n- buttons: Close\n
## Simulator Dialog sure\n- title: Really?\n- buttons: Cancel, Yes\n`,
    );
    const calls = [launch("Notes"), "Save", "Close", "Delete", "Cancel", "About"];
    const { steps } = await exported(calls, { target: `sim:${app}` });
    expect(steps.filter((step) => step.startsWith("Tap"))).toEqual([
      'Tap "Save"',
      'Tap "Close"',
      'Tap "About"',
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
        'Verify "Hello ${WHO}, not Alicette" is visible outside fields',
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

/** A target whose app, Desk, has these lines from its first screen on. */
function desk(...lines) {
  const text = ["---", "app: Desk", "---", "## Simulator Screen a", ...lines].join("\n");
  return `sim:${workspace().write("APP.md", text)}`;
}

describe("an exported skill fails on a broken app", () => {
  const notes = (...effects) =>
    desk(
      '- element textfield: "New note" #note',
      '- element button: "Add"',
      ...effects,
      '- element row: "Help" → help',
      "- element list: #notes",
      "## Simulator Screen help",
    );

  test.for([
    ["a check", [], 'Verify "Water plants" is visible outside fields'],
    ["a wait", ["Help"], 'Wait for "Water plants" to appear outside fields'],
  ])("text that is still in its field does not pass %s", async ([, rest, check]) => {
    const calls = [launch("Desk"), "New note", type("Water plants"), "Add", ...rest];
    const target = notes('  - add: notes "{note}"', "  - clear: note");
    const { steps, space } = await exported(calls, { target });
    expect(steps).toContain(check);
    for (const flags of [[], ["--no-compiled"]]) {
      const broken = await space.reprise(
        "test",
        "skill.md",
        "--target",
        notes(),
        "--timeout",
        "0.2",
        ...flags,
      );
      expect(broken.code).toBe(1);
      expect(broken.stdout + broken.stderr).toContain('"Water plants" is visible only in a field');
    }
  });

  test("or the export says that nothing shows the last step's work", async () => {
    expect((await exported([launch("Desk"), "Add"], { target: notes() })).notes).toEqual([
      expect.stringContaining("no check shows that the last step worked"),
    ]);
  });
});

describe("variables", () => {
  test("a parameter is tapped and checked in any letter case", async () => {
    const target = desk(
      '- element row: "ANN LEE" → ann',
      '- element row: "BOB ROY" → bob',
      '## Simulator Screen ann\n- title: About ann lee\n- element button: "Call" → call',
      '## Simulator Screen bob\n- title: About bob roy\n- element button: "Call" → call',
      "## Simulator Screen call\n- title: Calling",
    );
    const options = { target, params: { WHO: "Ann Lee" }, vars: ["WHO=Bob Roy"] };
    const { steps } = await exported([launch("Desk"), "ANN LEE", "Call"], options);
    expect(steps).toEqual(expect.arrayContaining(['Tap "${WHO}"', 'Wait for "About ${WHO}" to appear']));
  });

  test.for([
    ["Ann Lee", "?q=Ann+Lee", "?q=${WHO}", "goes into the address as it is given"],
    ["Zoë Lee", "Zo%C3%AB%20Lee", "${WHO}", "goes into the address as it is given"],
    ["Ann Lee", "ann-lee", "ann-lee", "in another form"],
    ["R&D", "?q=R%26D", "?q=R%26D", "in another form"],
  ])("%s in the address %s", async ([value, path, written, note]) => {
    const calls = [["open_url", { url: `https://example.test/${path}` }]];
    const { steps, notes } = await exported(calls, { params: { WHO: value }, vars: [`WHO=${value}`] });
    expect(steps[0]).toBe(`Open URL: https://example.test/${written}`);
    expect(notes[0]).toContain(note);
  });

  test("a label that says the password is no landmark, and a tap on it is noted", async () => {
    const target = desk(
      '- element password: "Password" #word',
      '- element button: "Go" → home',
      '## Simulator Screen home\n- element row: "Change password" → change',
      "## Simulator Screen change\n- title: Security",
    );
    const calls = [launch("Desk"), "Password", type("password")];
    const options = { target, vars: ["PASSWORD=password"] };
    const { steps, notes } = await exported([...calls, "Go", "Change password"], options);
    expect(steps.filter((step) => step.includes("${"))).toEqual([
      'Type "${PASSWORD}"',
      'Tap "Change ${PASSWORD}"',
    ]);
    const number = steps.indexOf('Tap "Change ${PASSWORD}"') + 1;
    expect(notes).toEqual([
      expect.stringContaining(`step ${number}: the label "Change \${PASSWORD}" holds the text of a secret`),
    ]);
    const typedOnly = await exported(calls, { target, vars: ["PASSWORD=another one"] });
    expect(typedOnly.text).not.toContain("NOT visible");
  });
});

describe.runIf(hasBrowser())("on a web page", () => {
  async function site(pages) {
    const routes = Object.entries(pages).map(([path, page]) => [
      path,
      (request, response) => {
        const { searchParams } = new URL(request.url, "http://127.0.0.1");
        response
          .writeHead(200, { "content-type": "text/html" })
          .end(page.replace("$q", searchParams.get("q")?.toLowerCase()));
      },
    ]);
    const { url, close } = await serve(labFolder, { routes: Object.fromEntries(routes) });
    onTestFinished(close);
    return url;
  }
  const actions = (steps) => steps.filter((step) => /^(Tap|Press)/.test(step));

  test("a link that changes its page is work, and one that only leads to another is not", async () => {
    const prefs = "<title>Prefs</title><h1>Prefs</h1><a href=/>Home</a>";
    const url = await site({
      "/": "<title>Start</title><h1>Start</h1><a href=/prefs>Preferences</a> <a href=/inbox>Inbox</a>",
      "/prefs": `${prefs} <a href=/on>Alerts</a>`,
      "/on": `${prefs}<p>Alerts are on`,
      "/inbox": "<title>Inbox</title><h1>No mail</h1>",
    });
    const work = ["Preferences", "Alerts", "Home", "Inbox"];
    const { steps } = await exported(["Preferences", "Home", ...work], { target: `web:${url}` });
    expect(actions(steps)).toEqual(work.map((label) => `Tap "${label}"`));
  });

  test("keys that move the focus stay, and an encoded parameter follows its value", async () => {
    const url = await site({
      "/": "<title>Start</title>",
      "/find": "<title>Find</title><h1>Results for $q</h1><a href=/>Home</a> <a href=/inbox>Inbox</a>",
      "/inbox": "<title>Inbox</title><h1>No mail</h1>",
    });
    const tab = ["press_key", { key: "tab" }];
    const { steps } = await exported([["open_url", { url: `${url}find?q=Ann+Lee` }], tab, tab, enter], {
      target: `web:${url}`,
      params: { WHO: "Ann Lee" },
      vars: ["WHO=Bob Roy"],
    });
    expect(steps[1]).toBe('Wait for "Results for ${WHO}" to appear');
    expect(actions(steps)).toEqual(["Press **Tab**", "Press **Tab**", "Press **Return**"]);
  });

  test("a control that shows under the pointer is no landmark, and hides no detour", async () => {
    const { url, close } = await serveTodoMvc();
    onTestFinished(close);
    const items = ["Pay rent", "Call Bob", "Call Bob again"].flatMap((item) => [type(item), enter]);
    const calls = [...items, "toggle Call Bob", "Active", "All", "toggle Pay rent"];
    const { steps } = await exported(calls, { target: `web:${url}` });
    expect(actions(steps).slice(3)).toEqual(['Tap "toggle Call Bob"', 'Tap "toggle Pay rent"']);
    expect(steps.join()).not.toContain("destroy");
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
