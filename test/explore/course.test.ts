import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { JournalReader } from "../../src/journal/reader.js";
import { placesFor } from "../../src/runtime/config/places.js";
import { replay } from "../../src/runtime/replay.js";
import { prepareResume } from "../../src/runtime/resume.js";
import { parseSimApp } from "../../src/skills/app-md/index.js";
import { generateSkill } from "../../src/tools/explore.js";
import { until } from "../support/display.js";
import { sessionKeepingStates } from "../support/session.js";
import { isSoak } from "../support/soak.js";
import { asLines, eventsIn, stepsIn, workspace } from "../support/workspace.js";
import { expectSkillsToPass, explored, exploredApp, mapIn, skillsIn } from "./harness.js";
import { appOf, generatedApp, reachableIn } from "./support.js";

function treeSpace(count = 21, fanOut = 4) {
  const space = workspace({ REPRISE_SAVE_FRAMES: "false" });
  return Object.assign(space, { target: `sim:${space.write("tree/APP.md", generatedApp(count, fanOut))}` });
}

const depths = ({ screens }) => screens.map(({ depth }) => depth);

describe("the order", () => {
  test("is breadth first, or depth first if asked, and either finds all", async () => {
    const space = treeSpace();
    const [broad, deep] = [
      await explored(space, space.target, "Tree"),
      await explored(space, space.target, "Tree", { explorer: "dfs" }),
    ];
    expect(depths(broad)).toEqual([0, ...Array(4).fill(1), ...Array(16).fill(2)]);
    expect(depths(deep).slice(0, 3)).toEqual([0, 1, 2]);
    expect(deep.ways.toSorted()).toEqual(broad.ways.toSorted());
  });

  test("is the same for one seed and differs for another, with the same map", async () => {
    const space = treeSpace();
    const [one, again, other] = [
      await explored(space, space.target, "Tree", { seed: 1 }),
      await explored(space, space.target, "Tree", { seed: 1 }),
      await explored(space, space.target, "Tree", { seed: 2 }),
    ];
    expect([again.tapped, again.edges]).toEqual([one.tapped, one.edges]);
    expect(other.tapped).not.toEqual(one.tapped);
    expect(await space.json("diff", one.path, again.path)).toMatchObject({ same: true, sameSteps: true });
    expect(await space.json("diff", one.path, other.path)).toMatchObject({ same: true, sameSteps: false });
  });

  test("puts APP.md's deep tabs first", async () => {
    const tabs = ['tab: "One" → one', 'tab: "Two" → two'];
    const screens = {
      one: ["One", null, 'row: "Near" → near', ...tabs],
      two: ["Two", null, 'row: "Far" → far', ...tabs],
      near: ["Near", "one"],
      far: ["Far", "two"],
    };
    expect((await exploredApp(workspace(), appOf("Tabs", screens))).titles).toEqual([
      "One",
      "Two",
      "Near",
      "Far",
    ]);
    expect((await exploredApp(workspace(), appOf("Tabs", screens, "## Deep Tabs\n- Two"))).titles).toEqual([
      "One",
      "Two",
      "Far",
      "Near",
    ]);
  });

  test("does not matter to what is found, in any tangle of rows and back arrows", async () => {
    const screen = fc.record({
      back: fc.option(fc.nat(7)),
      rows: fc.uniqueArray(fc.nat(7), { maxLength: 3 }),
    });
    const property = fc.asyncProperty(
      fc.array(screen, { minLength: 8, maxLength: 8 }),
      fc.nat(9),
      async (shapes, seed) => {
        const screens = shapes.map(({ back, rows }, id) => [
          `p${id}`,
          [`Room ${id}`, back !== null && `p${back}`, ...rows.map((to) => `row: "Door ${to}" → p${to}`)],
        ]);
        const text = appOf("Tangle", Object.fromEntries(screens));
        const found = await exploredApp(workspace(), text, { seed, explorer: seed % 2 ? "bfs" : "dfs" });
        expect(found.titles.toSorted()).toEqual(reachableIn(parseSimApp(text, "APP.md"), () => false));
        expect(found.complete).toBe(true);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: isSoak ? 25 : 8 });
  });
});

describe("budgets", () => {
  test.each([
    [{ max_screens: 7 }, 7, "screens"],
    [{ max_depth: 1 }, 5, "exhausted"],
    [{ max_time: 0 }, 1, "time"],
  ])("%j gives what was found, and fresh: false goes on from there", async (budget, count, ending) => {
    const space = treeSpace();
    const part = await explored(space, space.target, "Tree", budget);
    expect([part.titles.length, part.ending, part.complete, part.reply.isError]).toEqual([
      count,
      ending,
      false,
      false,
    ]);
    const whole = await explored(space, space.target, "Tree", { fresh: false });
    expect([whole.titles.length, whole.complete]).toEqual([21, true]);
    expect(whole.titles.slice(0, count)).toEqual(part.titles);
    if (count === 7) await expectSkillsToPass(space, whole.folder, space.target);
    expect((await explored(space, space.target, "Tree", { fresh: false })).actions).toBe(0);
  });

  test("an app with just as many screens as the budget is complete", async () => {
    const space = treeSpace(5);
    expect((await explored(space, space.target, "Tree", { max_screens: 5, max_depth: 1 })).complete).toBe(
      true,
    );
  });
});

describe("a goal", () => {
  test("steers the search, ends it, and names its one skill", async () => {
    const space = workspace();
    const whole = await explored(space, "sim", "Settings");
    const found = await explored(space, "sim", "Settings", { goal: "Open the About screen in General" });
    expect([found.ending, found.titles.at(-1)]).toEqual(["goal", "About"]);
    expect(found.actions).toBeLessThan(whole.actions / 3);
    expect(skillsIn(found.folder).map((path) => relative(found.folder, path))).toEqual([
      "open-the-about-screen-in-general.md",
    ]);
    expect(stepsIn(found.reply.text)).toEqual(expect.arrayContaining(['Tap "General"', 'Tap "About"']));
    await expectSkillsToPass(space, found.folder, "sim");
  });

  test.each([
    ["International", "International"],
    ["battery health", "Battery Health"],
    ["serial number", "Internet"],
    ["Internals", undefined],
  ])("%j is met on %j, and not on a screen that begins like it or only mentions it", async (goal, title) => {
    const screens = {
      home: [
        "Home",
        null,
        'text: "Mind your battery health"',
        'row: "Internet" → net',
        'row: "International" → world',
        'row: "Power" → power',
      ],
      net: ["Internet", "home", 'text: "Serial Number"'],
      world: ["International", "home"],
      power: ["Power", "home", 'row: "Battery Health" → health'],
      health: ["Battery Health", "power"],
    };
    const found = await exploredApp(workspace(), appOf("Goals", screens), { goal });
    expect([found.titles[found.goals[0].place], found.reply.isError]).toEqual([title, title === undefined]);
  });

  test("that no screen shows is a failure, with the map and the goals that were met", async () => {
    const space = treeSpace(5);
    const found = await explored(space, space.target, "Tree", { goals: ["Kobami", "Unicorn"] });
    expect([found.reply.isError, found.titles.length]).toEqual([true, 5]);
    expect(found.reply.text).toMatch(/No screen that was found shows the goal "Unicorn"[^]*"Kobami" is met/);
  });
});

describe("a long exploration", () => {
  test("reports progress to its client, and once cancelled leaves a map and a free target", async () => {
    const space = treeSpace(400);
    const agent = await space.connect("--target", space.target, "--yolo");
    const stop = new AbortController();
    const onprogress = ({ message }) => /^12 screens so far\. Step \d+, tap/.test(message) && stop.abort();
    await expect(
      agent.call(
        "generate_skill",
        { action: "explore", app_name: "Tree", max_screens: 400 },
        { signal: stop.signal, onprogress },
      ),
    ).rejects.toThrow();
    expect(await agent.ok("go_to", { screen: "Kobami" })).toMatch(/^(Arrived|Already) at "Kobami"/);
    const [{ path }] = await space.json("runs");
    expect(await mapIn(path)).toMatchObject({ ending: "cancelled", complete: false });
    expect((await replay(new JournalReader(path))).ok).toBe(true);
  });

  test("cut off at any line, before or after its action, ends with the same map when resumed", async () => {
    const tabs = ['tab: "Home" → home', 'tab: "More" → more'];
    const filler = Array.from({ length: 16 }, (_, line) => `text: "Line ${"abcdefghijklmnop"[line]}"`);
    const space = workspace({
      REPRISE_TARGET: "sim:APP.md",
      REPRISE_SAVE_FRAMES: "false",
      KEY: "open-sesame",
    });
    const screens = {
      home: ["Home", null, 'row: "Long" → long', 'row: "Nothing"', ...tabs],
      more: [
        "More",
        null,
        'password: "Password" #pass',
        'button: "Log In" → inside',
        " requires: pass min 4",
        ...tabs,
      ],
      long: ["Long", "home", ...filler, 'row: "End" → end'],
      end: ["End", "long"],
      inside: ["Inside"],
    };
    space.write(
      "APP.md",
      appOf(
        "Cut",
        screens,
        "## Credentials\n- password: ${KEY}\n## Simulator Obstacle nag\n- title: Rate us?\n- buttons: Yes, Not Now\n- trigger: after_n_taps:2\n",
      ),
    );
    const { session, phone } = sessionKeepingStates(space, "explore");
    await session.call(generateSkill, { action: "explore", app_name: "Cut" }, { withoutSequel: true });
    await session.close();
    const whole = await mapIn(session.journalPath);
    expect(whole.titles).toEqual(["Home", "More", "Long", "End", "Inside"]);
    const events = eventsIn(session.journalPath);
    events[0].pid = 0;

    const isAction = ({ effect }) => effect?.type === "act";
    // Every action, and a stride that meets each other kind of line.
    for (let length = 2; length < events.length - 3; length++) {
      if (!isAction(events[length - 1]) && length % (isSoak ? 5 : 13) !== 0) continue;
      const sent = events.slice(0, length).filter(isAction).length;
      for (const performed of isAction(events[length - 1]) ? [sent, sent - 1] : [sent]) {
        const path = space.write(`cut/${length}-${performed}/events.jsonl`, asLines(events.slice(0, length)));
        if (phone.states[performed])
          space.write(
            join(dirname(path), relative(dirname(session.journalPath), phone.file)),
            phone.states[performed],
          );
        await (await prepareResume(path, placesFor(space.cwd, space.env), space.env, {})).finish({});
        const { screens: found, edges, complete } = await mapIn(path);
        expect({ found, edges, complete }, `cut at ${length}, after ${performed} actions`).toEqual({
          found: whole.screens,
          edges: whole.edges,
          complete: true,
        });
        if (length % 3 === 0) expect((await replay(new JournalReader(path))).divergence).toBeUndefined();
      }
    }
  });

  test.each(["SIGKILL", "SIGINT"])(
    "stopped by %s is resumed to the same map, or writes what it has",
    async (signal) => {
      const space = treeSpace(100);
      const args = [
        "explore",
        "Tree",
        "--target",
        space.target,
        "--max-screens",
        "500",
        "--seed",
        "3",
        "-o",
        "out",
        "--json",
      ];
      const child = spawn(process.execPath, [space.command, ...args], { cwd: space.cwd, env: space.env });
      let [log, printed] = ["", ""];
      child.stderr.on("data", (chunk) => (log += chunk));
      child.stdout.on("data", (chunk) => (printed += chunk));
      await until("some screens", () => /s20 /.test(log));
      child.kill(signal);
      await once(child, "close");
      if (signal === "SIGINT") {
        expect(JSON.parse(printed)).toMatchObject({ complete: false, ending: "cancelled" });
        return expect(readdirSync(join(space.cwd, "out"))).toEqual(
          expect.arrayContaining(["APP.md", "map.json", "map.mmd"]),
        );
      }
      expect(existsSync(join(space.cwd, "out"))).toBe(false);
      const resumed = await space.json("resume", "last");
      const whole = await explored(space, space.target, "Tree", { seed: 3 });
      expect([resumed.screens, resumed.edges]).toEqual(
        JSON.parse(JSON.stringify([whole.screens, whole.edges])),
      );
      expect(existsSync(join(space.cwd, "out/map.json"))).toBe(true);
    },
  );
});
