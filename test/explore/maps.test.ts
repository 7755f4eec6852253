import fs, { existsSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { JournalReader } from "../../src/journal/reader.js";
import { replay } from "../../src/runtime/replay.js";
import { back, launch, record, sessionIn, type } from "../support/session.js";
import { stepsIn, workspace } from "../support/workspace.js";
import { expectSkillsToPass, explored, exploredApp, skillsIn } from "./harness.js";
import { appOf, tappedIn } from "./support.js";

const library = {
  home: ["Library", null, 'row: "Books" → books', 'row: "Films" → films', 'button: "Delete all" → gone'],
  books: ["Books", "home", 'row: "New" → newBooks', 'row: "Authors" → authors', 'text: "By shelf"'],
  films: ["Films", "home", 'row: "New" → newFilms'],
  newBooks: ["New", "books", 'text: "Fresh books"'],
  newFilms: ["New", "films", 'text: "Fresh films"'],
  authors: ["Authors", "books", 'text: "From A to Z"', 'text: "Living first"'],
  gone: ["Gone", "home"],
};

function librarySpace() {
  const space = workspace({ REPRISE_SAVE_FRAMES: "false" });
  return Object.assign(space, { target: `sim:${space.write("library/APP.md", appOf("Library", library))}` });
}

describe("reprise explore", () => {
  test("gives the contract's JSON, and files that pass on the app and on its twin, which says so", async () => {
    const space = librarySpace();
    const found = await space.json("explore", "library", "--target", space.target, "-o", "out");
    expect(found).toMatchObject({ complete: true, actions: expect.any(Number), run: expect.any(String) });
    expect(found.screens[1]).toMatchObject({ id: "s2", title: "Books", path: ["Books"], back: "s1" });
    expect(found.edges[0]).toEqual({ from: "s1", to: "s2", label: "Books", kind: "push" });
    expect(JSON.parse(space.read("out/map.json"))).toMatchObject({
      screens: found.screens,
      edges: found.edges,
    });
    expect(space.read("out/map.mmd")).toContain('s1 -->|"Books"| s2');

    const onApp = await space.json("test", "out", "--target", space.target);
    expect(onApp.skills.map(({ name, ok, twin }) => [name, ok, twin])).toEqual([
      ["Books > Authors", true, undefined],
      ["Books > New", true, undefined],
      ["Films > New", true, undefined],
    ]);
    const onTwin = await space.reprise(
      "test",
      "out/books-new.md",
      "--target",
      "sim:out",
      "--junit",
      "report.xml",
    );
    const notice = new RegExp(
      `twin of .*Library.*on ${JSON.parse(space.read("out/map.json")).date}: it tests the skill, not the app`,
    );
    expect([onTwin.code, onTwin.stdout, space.read("report.xml")]).toEqual([
      0,
      expect.stringMatching(notice),
      expect.stringMatching(notice),
    ]);
  });

  test("its skills fail where the way is broken or leads to a namesake", async () => {
    const space = workspace({
      REPRISE_WAIT_FOR_TIMEOUT_SECONDS: "0.1",
      REPRISE_ASSERT_TIMEOUT_SECONDS: "0.1",
    });
    const found = await exploredApp(space, appOf("Library", library));
    for (const line of ['row: "New"', 'row: "New" → newFilms']) {
      const broken = space.write(
        "broken/APP.md",
        appOf("Library", { ...library, books: ["Books", "home", line, ...library.books.slice(3)] }),
      );
      const session = sessionIn(space, `sim:${broken}`);
      expect(
        (await session.call("run_skill", { name: join(found.folder, "books-new.md") })).isError,
        line,
      ).toBe(true);
      await session.end();
    }
  });

  test("bad input is refused with the fix", async () => {
    const space = librarySpace();
    const refusal = async (...args) => {
      const { code, stderr } = await space.reprise("explore", ...args);
      return `${code} ${stderr}`;
    };
    expect(await refusal("Libary", "--target", space.target)).toMatch(
      /^2 .*No app is named "Libary".*"Library"/,
    );
    expect(await refusal("Site", "--target", "web")).toMatch(/^2 .*names no address/);
    expect(await refusal("Library", "--max-screens", "0")).toMatch(/^2 .*Give 1 or more/);
  });

  test("a second time it replaces its own files and removes stale ones, but keeps what was edited", async () => {
    const space = librarySpace();
    const { folder } = await explored(space, space.target, "Library", { output_dir: "out" }).then(() => ({
      folder: join(space.cwd, "out"),
    }));
    space.write("out/books-new.md", `${space.read("out/books-new.md")}\nMy own note.\n`);
    space.write("library/APP.md", appOf("Library", { ...library, films: ["Films", "home"] }));
    const again = await explored(space, space.target, "Library", { output_dir: "out" });
    expect(again.reply.text).toContain("books-new.md was not replaced");
    expect(space.read("out/books-new.md")).toContain("My own note.");
    expect(
      ["films.md", "films-new.md", "films-new.compiled.json"].map((file) => existsSync(join(folder, file))),
    ).toEqual([true, false, false]);
    const beside = await explored(space, space.target, "Library", { output_dir: "library" });
    expect(beside.reply.text).toContain("APP.md was not replaced");
    expect((await explored(space, space.target, "Library", { output_dir: "/usr/out" })).reply.text).toContain(
      "A tool writes only under",
    );
  });

  test("files are still its own after a write that was cut short", async () => {
    const space = librarySpace();
    const explore = async () => (await explored(space, space.target, "Library", { output_dir: "out" })).reply;
    await explore();
    space.write("library/APP.md", appOf("Library", { ...library, films: ["Films", "home"] }));
    const { renameSync } = fs;
    const disk = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      if (to.endsWith("map.mmd")) throw new Error("the disk is full");
      renameSync(from, to);
    });
    const mendDisk = () => (disk.mockRestore(), syncBuiltinESMExports());
    onTestFinished(mendDisk);
    syncBuiltinESMExports();
    expect((await explore()).text).toContain("the disk is full");
    mendDisk();
    space.write("library/APP.md", appOf("Library", { ...library, films: ["Movies", "home"] }));
    expect((await explore()).text).not.toContain("was not replaced");
    expect(space.read("out/map.mmd")).toContain("Movies");
    expect(space.read("out/map.json")).not.toContain("replacing");
  });

  test("a screen's text stays text in skills, file names, Mermaid and the twin", async () => {
    const labels = [
      "../../up",
      "${HOME}",
      'say \\"hi\\" → x',
      "<script>]]>",
      "a|b --> c",
      "CON",
      "{visits}",
      "## Steps",
    ];
    const pages = Object.fromEntries(
      labels.map((label, index) => [`p${index}`, [`"${label}"`, "home", `text: "Inside ${label}"`]]),
    );
    const space = workspace();
    const found = await exploredApp(
      space,
      appOf("Odd", {
        home: ["Home", null, ...labels.map((label, index) => `row: "${label}" → p${index}`)],
        ...pages,
      }),
    );
    expect(found.titles.slice(1)).toEqual(labels.map((label) => label.replaceAll("\\", "")));
    expect(skillsIn(found.folder)).toHaveLength(labels.length);
    expect(space.read(join(found.folder, "map.mmd")).split("\n").slice(1).join("\n")).not.toMatch(
      /<script|\$|\[".*".*"\]|a\|b/,
    );
    await expectSkillsToPass(space, found.folder, found.target);
    expect((await explored(space, `sim:${found.folder}`, "Odd")).ways).toEqual(found.ways);
  });

  test("a reply stays small, however large the app", async () => {
    const rows = Array.from(
      { length: 55 },
      (_, index) => `row: "A rather long label for entry ${index}" → p${index}`,
    );
    const pages = Object.fromEntries(rows.map((_, index) => [`p${index}`, [`Entry ${index}`, "home"]]));
    const { reply } = await exploredApp(
      workspace(),
      appOf("Wide", { home: ["Home", null, ...rows], ...pages }),
    );
    expect(JSON.stringify(reply.text).length).toBeLessThan(20_000);
    expect(reply.text).toMatch(/1\. A Rather .*\.md\)[^]*--- Skill 1: [^]*more skills did not fit/);
  });
});

test("diff names the screens and ways that were added, removed and renamed", async () => {
  const space = workspace();
  const before = await exploredApp(space, appOf("Library", library));
  const after = await exploredApp(
    space,
    appOf("Library", {
      ...library,
      home: ["Library", null, 'row: "Reading" → books', 'row: "Films" → films', 'row: "Music" → music'],
      films: ["Films", "home"],
      authors: ["Writers", ...library.authors.slice(1)],
      music: ["Music", "home"],
    }),
  );
  const { code, stdout } = await space.reprise("diff", before.path, after.path);
  expect([
    code,
    ...stdout
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.trim()),
  ]).toEqual([
    1,
    'screen added: "Music"',
    'screen removed: "New"',
    'screen renamed: "Authors" to "Writers"',
    'way added: "Music" from "Library" to "Music"',
    'way removed: "New" from "Films" to "New"',
    'way renamed: "Books" from "Library" to "Books" is now "Reading"',
  ]);
});

describe("go_to", () => {
  test("takes the shortest way from wherever the app is, refuses what is unclear, and replays", async () => {
    const space = librarySpace();
    await explored(space, space.target, "Library");
    const agent = await space.connect("--target", space.target, "--yolo");
    const goTo = async (screen) => (await agent.ok("go_to", { screen })).split("\n").slice(0, 2).join(" ");
    expect(await goTo("authors")).toBe(
      'Arrived at "Authors". 3 steps: launch "Library", tap "Books", tap "Authors"',
    );
    expect(await goTo("Films > New")).toBe(
      'Arrived at "New". 4 steps: tap "Back", tap "Back", tap "Films", tap "New"',
    );
    expect(await goTo("s6")).toBe('Already at "New".');
    expect(await agent.refused("go_to", { screen: "New" })).toMatch(
      /2 screens are named "New".*s4 \("Books > New"\), s6/,
    );
    expect(await agent.refused("go_to", { screen: "Autors" })).toMatch(
      /no screen named "Autors". Did you mean "?Authors/,
    );
    await goTo("Library");
    await agent.tap("Delete all");
    expect(await goTo("Films")).toBe('Arrived at "Films". 2 steps: tap "Back", tap "Films"');
    expect(await agent.refused("go_to", { screen: "Gone" })).toContain('no screen named "Gone"');
    const run = await agent.runId();
    await agent.close();
    rmSync(join(space.cwd, "library"), { recursive: true });
    expect((await space.json("replay", run)).ok).toBe(true);
  });

  test("says so when the app no longer fits its map, and heeds a later skip list", async () => {
    const space = librarySpace();
    await explored(space, space.target, "Library");
    const goTo = async (screen) => {
      const session = sessionIn(space, space.target);
      const reply = await session.call("go_to", { screen });
      return { ...reply, tapped: tappedIn(await session.end()) };
    };
    space.write(".reprise/permissions.json", { skipElements: ["Films"] });
    expect(await goTo("Films")).toMatchObject({ isError: true, tapped: [] });
    space.write(
      "library/APP.md",
      appOf("Library", {
        ...library,
        books: ["Books", "home", 'row: "Authors" → films', 'row: "New" → newBooks', 'text: "By shelf"'],
      }),
    );
    expect(await goTo("Authors")).toMatchObject({
      isError: true,
      text: expect.stringContaining('"Authors" was not reached'),
    });
  });

  test("with no map says how to make one", async () => {
    const session = sessionIn(workspace());
    expect((await session.call("go_to", { screen: "About" })).text).toMatch(
      /There is no map on this target.*generate_skill/,
    );
    await session.end();
  });
});

describe("ordinary runs", () => {
  test("make a map that go_to and the explorer go on from, without the ways that are unsafe to take again", async () => {
    const space = librarySpace();
    await record(space, [launch("Library"), "Books", "Authors", back, back, "Delete all"], space.target);
    const second = await record(space, [launch("Library"), "Films", "New"], space.target);
    const titles = async () =>
      (await space.json("map", "--target", space.target)).screens.map(({ title }) => title);
    expect(await titles()).toEqual(["Library", "Books", "Authors", "Films", "New"]);

    const session = sessionIn(space, space.target);
    expect((await session.call("go_to", { screen: "Authors" })).isError).toBe(false);
    expect((await session.call("go_to", { screen: "New" })).text).toContain(
      'tap "Back", tap "Back", tap "Films", tap "New"',
    );
    const third = await session.end();
    expect((await replay(new JournalReader(third))).ok).toBe(true);
    await space.reprise("map", "Library", "--target", space.target, "-o", "learned");
    await expectSkillsToPass(space, join(space.cwd, "learned"), space.target);

    const whole = await explored(space, space.target, "Library", { fresh: false });
    expect([whole.titles.length, whole.complete]).toEqual([6, true]);
    await expectSkillsToPass(space, whole.folder, space.target);
    rmSync(dirname(second), { recursive: true });
    space.write(join(space.home, "maps.json"), "{ damaged");
    expect(await titles()).toHaveLength(6);
  });

  test("may be deleted once an exploration has seen their screens", async () => {
    const space = librarySpace();
    const first = await record(space, [launch("Library"), "Films"], space.target);
    await explored(space, space.target, "Library", { fresh: false });
    rmSync(dirname(first), { recursive: true });
    expect(await space.reprise("map", "--target", space.target, "-o", "out")).toMatchObject({ code: 0 });
    await expectSkillsToPass(space, join(space.cwd, "out"), space.target);
  });

  test("add a row that lies below the fold, and no way that depends on what was typed", async () => {
    const space = workspace();
    const filler = Array.from({ length: 40 }, (_, line) => `text: "Filler ${line}"`);
    const screens = {
      home: [
        "Home",
        null,
        'textfield: "Search" #query',
        'button: "Find" → found',
        ...filler,
        'row: "Legal" → legal',
      ],
      found: ["Results", "home"],
      legal: ["Legal", "home"],
    };
    const target = `sim:${space.write("APP.md", appOf("Finder", screens))}`;
    await record(
      space,
      [launch("Finder"), "Search", type("mugs"), "Find", back, ["scroll_to", { label: "Legal" }], "Legal"],
      target,
    );
    const session = sessionIn(space, target);
    expect((await session.call("go_to", { screen: "Results" })).isError).toBe(true);
    expect((await session.call("go_to", { screen: "Legal" })).text).toContain('Arrived at "Legal"');
    await session.end();
  });
});

test("generate_skill follows a client from start to finish, goal by goal", async () => {
  const space = librarySpace();
  const agent = await space.connect("--target", space.target, "--yolo");
  const generate = (action, args = {}) => agent.call("generate_skill", { action, ...args });
  expect(await generate("capture")).toMatchObject({
    isError: true,
    text: expect.stringContaining('action "start" first'),
  });
  const started = await generate("start", {
    app_name: "Library",
    goals: ["See the authors", "See new films"],
  });
  expect([started.text, started.image?.type]).toEqual([
    expect.stringMatching(/- "Books" at [^]*The goal is "See the authors"/),
    "image",
  ]);
  await agent.tap("Films");
  await agent.ok("press_back");
  await agent.tap("Books");
  expect((await generate("capture", { arrived_via: "Books", action_type: "tap" })).text).toContain(
    "2 screens captured",
  );
  expect((await generate("capture", { arrived_via: "shelves", action_type: "screenshot" })).text).toContain(
    "is skipped",
  );
  await agent.tap("Authors");
  const first = await generate("finish", { output_dir: "made" });
  expect(stepsIn(first.text).filter((step) => !/^(Wait|Verify)/.test(step))).toEqual([
    "Launch **Library**",
    'Tap "Books"',
    'Screenshot: "shelves"',
    'Tap "Authors"',
  ]);
  expect(first.text).toContain('The next goal is "See new films"');
  await agent.ok("reset_app", { name: "Library" });
  await agent.ok("launch_app", { name: "Library" });
  await agent.tap("Films");
  await agent.tap("New");
  expect((await generate("finish", { output_dir: "made" })).text).toContain("name: See new films");
  expect((await generate("finish")).isError).toBe(true);
  expect(skillsIn(join(space.cwd, "made"))).toHaveLength(2);
  await expectSkillsToPass(space, join(space.cwd, "made"), space.target);
});

test("generate_skill takes a client's word for a step that was done by other means", async () => {
  const space = librarySpace();
  space.write(`${space.home}/targets.json`, {
    targets: { desk: { type: "sim", apps: space.target.slice(4), state: join(space.cwd, "phone.json") } },
  });
  const session = sessionIn(space, "desk");
  await session.call("generate_skill", { action: "start", app_name: "Library" });
  await record(space, ["Books"], "desk");
  await session.call("generate_skill", { action: "capture", action_type: "tap", arrived_via: "Books" });
  await session.call("generate_skill", {
    action: "capture",
    action_type: "type",
    arrived_via: "marker-typed",
  });
  const { text } = await session.call("generate_skill", { action: "finish", output_dir: "made" });
  await session.end();
  expect(stepsIn(text).slice(0, 3)).toEqual([
    "Launch **Library**",
    'Wait for "Library" to appear',
    'Tap "Books"',
  ]);
  expect(space.filesHolding("marker-typed")).toEqual([]);
  await expectSkillsToPass(space, join(space.cwd, "made"), space.target);
});
