import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readSnapshot } from "../../src/effects/inspect/files.js";
import { filesUnder } from "../../src/effects/skills/files.js";
import { readSkill } from "../../src/effects/skills/read.js";
import { sha256 } from "../../src/journal/files.js";
import { JournalReader } from "../../src/journal/reader.js";
import { show, showText } from "../../src/journal/show.js";
import { InputError } from "../../src/model/errors.js";
import * as limits from "../../src/model/limits.js";
import { Permissions } from "../../src/runtime/config/permissions.js";
import { placesFor } from "../../src/runtime/config/places.js";
import { loadSettings } from "../../src/runtime/config/settings.js";
import { TargetCatalog } from "../../src/runtime/config/targets.js";
import { audit } from "../../src/screen/inspect/audit/index.js";
import { appNamesIn } from "../../src/skills/app-md/guide.js";
import { parseSkill, writeSkill } from "../../src/skills/formats.js";
import { readObstacles } from "../../src/skills/obstacles.js";
import { fill } from "../../src/skills/variables.js";
import { liftSecrets } from "../../src/skills/written-secrets.js";
import { button, label, snapshotOf, view } from "../inspect/views.js";
import { isSoak } from "../support/soak.js";
import { skillOf, workspace } from "../support/workspace.js";
import { mutatedJson, mutatedText } from "./mutations.js";
import { readers, textAt } from "./readers.js";

const runs = (numRuns) => (isSoak ? { numRuns: numRuns * 20 } : { numRuns, seed: 10 });
const patience = isSoak ? { timeout: 1_800_000 } : {};
const read = (file, text) => readers[file].read(text, file);

/** Each input is read, or refused by a message that has `place`. Both must happen, or the inputs test little. */
async function fuzz(inputs, numRuns, place, reading) {
  const seen = new Set();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await reading(input);
      seen.add("read");
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      expect(error.message).toMatch(place);
      seen.add("refused");
    }
  });
  await fc.assert(property, runs(numRuns));
  expect(Object.keys(Object.prototype)).toEqual([]);
  return [...seen].sort();
}

const BOTH = ["read", "refused"];

describe("a damaged file is read, or refused with its place", patience, () => {
  test.for(Object.keys(readers))("%s", async (file) => {
    const { seeds } = readers[file];
    for (const seed of seeds) read(file, seed);
    const place = new RegExp(`^${file}(:[1-9]\\d*: |: It has no command)`);
    const seen = await fuzz(mutatedText(seeds), 150, place, (text) => read(file, text));
    // A data file has nothing that could be wrong.
    expect(seen).toEqual(file === "data.md" ? ["read"] : BOTH);
  });

  test.for(["skill.md", "skill.yaml"])("what %s comes to is written and read back the same", async (file) => {
    const seen = await fuzz(mutatedText(readers[file].seeds), 100, /^skill\./, (text) => {
      const skill = read(file, text);
      const fitsYaml = !Object.keys(skill.extra).some((key) => /^steps$/i.test(key));
      for (const copy of fitsYaml ? ["copy.md", "copy.yaml"] : ["copy.md"])
        expect(parseSkill(writeSkill(skill, copy), copy).steps).toEqual(skill.steps);
    });
    expect(seen).toEqual(BOTH);
  });

  test("a snapshot, which is then audited", async () => {
    const space = workspace();
    const panel = view("Panel", [0, 500, 390, 300], { fill: "#ffffff" }, button("buy", [16, 16, 358, 50]));
    const inputs = mutatedJson([snapshotOf([panel, label("Total", [16, 100, 200, 20])])]);
    let count = 0;
    const seen = await fuzz(inputs, 200, /^SNAPSHOT_DECODE_FAILED: .*snapshot\d+\.json/, (text) =>
      audit(readSnapshot(space.write(`snapshot${count++}.json`, text), space.cwd)),
    );
    expect(seen).toEqual(BOTH);
  });

  test("a journal, which is then shown", async () => {
    const space = workspace();
    const lines = textAt("journal/runs/shop-sim.jsonl").split("\n").slice(0, 40);
    const inputs = fc
      .nat(lines.length - 1)
      .chain((at) => mutatedJson([JSON.parse(lines[at])]).map((line) => [at, line.replaceAll("\n", "")]));
    const seen = await fuzz(inputs, 150, /events\.jsonl:\d+: /, async ([at, line]) => {
      const path = space.write("events.jsonl", `${lines.with(at, line).join("\n")}\n`);
      showText(await show(new JournalReader(path), {}));
    });
    expect(seen).toEqual(BOTH);
  });

  test("a compiled file is used, or passed over with a warning", async () => {
    const space = workspace();
    const text = skillOf("Open the cart");
    const path = space.write("cart.md", text);
    const source = { sha256: sha256(text), compiledAt: "2026-01-01", run: "r" };
    const steps = [{ index: 0, type: "tap", label: "Cart" }];
    const device = { target: "sim", windowWidth: 390, windowHeight: 844, orientation: "portrait" };
    const ours = {
      reprise: 1,
      source,
      device,
      steps,
      expansions: [{ index: 0, steps: ['Tap "Cart"'] }],
      screens: {},
    };
    const scroll = {
      index: 1,
      type: "scroll_to",
      label: "Pay",
      hints: { scrollDirection: "down", scrollCount: 9 },
    };
    const seen = await fuzz(
      mutatedJson([ours, { version: 6, source, steps: [...steps, scroll] }]),
      150,
      /cart\.compiled\.json is not used/,
      (json) => {
        space.write("cart.compiled.json", json);
        let file;
        expect(() => (file = readSkill(path, true))).not.toThrow();
        if (file.staleness) throw new InputError(file.warnings[0]);
      },
    );
    expect(seen).toEqual(BOTH);
  });

  const settingsOf = (places, env) => loadSettings(places, env, () => {});
  test.for([
    ["settings.json", { browserWidth: 800, saveFrames: false, urlSchemes: ["http"] }, settingsOf],
    [
      "targets.json",
      {
        default_target: "a",
        targets: { a: { type: "web", url: "http://a.test" }, b: { type: "sim", apps: "." } },
      },
      (places, env) => new TargetCatalog(places, env, settingsOf(places, env), undefined),
    ],
    [
      "permissions.json",
      { allow: ["*"], deny: ["shake"], blockedApps: ["Bank"], perApp: { Mail: { deny: ["tap"] } } },
      (places, env) => {
        const rules = new Permissions(places, env, "yolo", []);
        const refusal = rules.refusalOf("launch_app", "constructor");
        if (!rules.fault) return;
        expect(refusal).toBe(rules.fault);
        throw new InputError(refusal);
      },
    ],
  ])("%s", async ([file, seed, load]) => {
    const { cwd, env, home, write } = workspace();
    const seen = await fuzz(mutatedJson([seed]), 100, file, (text) => {
      write(join(home, file), text);
      load(placesFor(cwd, env), env);
    });
    expect(seen).toEqual(BOTH);
  });
});

const yamlFiles = Object.keys(readers).filter((file) => file.endsWith(".yaml"));

/** YAML in each place where it may stand, with the number of lines before it. */
const withYaml = (yaml) => [
  ...yamlFiles.map((file) => [file, yaml, 0]),
  ["skill.md", `---\n${yaml}\n---\n## Steps\n1. Press Home`, 1],
  ["SAMPLE.md", `\`\`\`yaml\n${yaml}\n\`\`\``, 1],
];
const linesOf = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

describe("past a limit, a file is refused", () => {
  test.for(Object.keys(readers))("%s that is too large", (file) => {
    expect(() => read(file, "a".repeat(limits.LONGEST_TEXT + 1))).toThrow(`${file}:1: `);
    expect(() => read(file, "# a\n".repeat(limits.LONGEST_TEXT))).toThrow(/over 2000000 characters/);
    expect(() => read(file, "\n".repeat(limits.MOST_LINES + 1))).toThrow(/:100001: .t has over 100000 lines/);
  });

  const tooDeep = /nested over 100 deep/;
  const bomb = (first, width) =>
    `a0: &a0 ${first}\n${linesOf(40, (at) => `a${at + 1}: &a${at + 1} [${Array(width).fill(`*a${at}`)}]`)}`;
  test.for([
    ["brackets", `a: ${"[".repeat(9000)}`, 1, tooDeep],
    ["dashes", `${"- ".repeat(4000)}a`, 1, tooDeep],
    ["indents", linesOf(300, (at) => `${" ".repeat(at)}a:`), 102, tooDeep],
    [
      "a chain of aliases",
      `a: &a ${"[".repeat(60)}${"]".repeat(60)}\nb: ${"[".repeat(60)}*a${"]".repeat(60)}`,
      2,
      tooDeep,
    ],
    ["an alias bomb", bomb("[]", 9), 7, /aliases written out/],
    ["a bomb of long texts", bomb("x".repeat(9000), 2), 8, /aliases written out/],
    ["a bomb of merges", bomb("{}", 9).replace(/\[(.*)\]/g, "{ <<: [$1] }"), 7, /aliases written out/],
    ["an alias in itself", "a: b\nc: &c [*c]", 2, /alias holds itself/],
    ["an alias of nothing", "a: b\nc: *hunter2", 2, /^(?!.*hunter2).*must be in quotes/],
    ["a long key", `a: b\n? ${"k".repeat(1025)}\n: c`, 2, /key has over 1024 characters/],
    ["a long key by an alias", `a: &a ${"k".repeat(1025)}\n*a : c`, 2, /key has over 1024 characters/],
    ["many faults", `a: b\nc: "${"\\q".repeat(4000)}"\nd: @`, 2, /bad dq escape/],
    ["a key twice", "a: b\nc: d\na: e", 3, /duplicate key/],
    ["a second document", "a: b\n... \nc: d", undefined, /multiple docs|not a Maestro flow/],
  ])("YAML with %s", ([, yaml, line, why]) => {
    for (const [file, text, before] of withYaml(yaml)) {
      expect(() => read(file, text), file).toThrow(why);
      expect(() => read(file, text)).toThrow(line ? `${file}:${line + before}: ` : `${file}:`);
    }
  });

  test("YAML with too many parts, or variables", () => {
    const parts = `[${"a,".repeat(limits.MOST_YAML_PARTS / 2)}]`;
    expect(() => read("plan.yaml", parts)).toThrow(/plan.yaml:1: It has over 200000 keys/);
    const uses = `version: 1\nname: ${"${A}".repeat(limits.MOST_PLACEHOLDERS + 1)}`;
    expect(() => read("scenario.yaml", uses)).toThrow(/scenario.yaml:2: name: It uses variables over 10000/);
  });

  test("a step whose value nests or has aliases", () => {
    for (const value of ["[".repeat(9000), "{ text: &a A, near: *a }"])
      expect(() => read("skill.md", skillOf(`tap: ${value}`))).toThrow(/skill.md:\d+: The value of tap/);
  });

  test("blocks within one line, and a long skill with tabs", () => {
    const quoted = (inner) => `condition: { if_visible: a, then: [${JSON.stringify(inner)}] }`;
    const nested = Array.from({ length: limits.DEEPEST_BLOCK + 1 }).reduce(quoted, "home");
    for (const step of [nested, `${'condition: visible "a" -> '.repeat(20_000)}home`])
      expect(() => read("skill.md", `## Steps\n1. ${step}`)).toThrow("skill.md:2: Blocks nest 10 deep");
    expect(() => read("skill.md", `## Steps${"\n\t1. home".repeat(limits.MOST_TABBED_LINES)}`)).toThrow(
      /skill.md:2: .* Indent with spaces/,
    );
  });

  test("one huge line, however it is wrapped", () => {
    const tooLong = /:\d+: .his has over 10000 characters/;
    for (const file of Object.keys(readers).filter((name) => /(?<!skill)\.md$/.test(name)))
      expect(() => read(file, `\n${"a".repeat(limits.LONGEST_LINE + 1)}`), file).toThrow(tooLong);
    const wrapped = `\n    ${"word ".repeat(200)}`.repeat(11);
    expect(() => read("skill.md", `## Steps\n1. Find${wrapped}`)).toThrow(tooLong);
    expect(() => readObstacles(`## Obstacles\n- Find${wrapped}`, "skill.md")).toThrow(tooLong);
    expect(() => read("APP.md", `## Tips\n- Find${wrapped}`)).toThrow(tooLong);
    expect(appNamesIn(`---\napp: Shop\n---\n${"a".repeat(limits.LONGEST_TEXT)}`, "APP.md")).toEqual(["Shop"]);
  });

  test("JSON that nests without end, a huge file and a pipe", () => {
    const { cwd, env, home, write } = workspace();
    const load = () => loadSettings(placesFor(cwd, env), env, () => {});
    const path = write(join(home, "settings.json"), "[".repeat(100_000));
    expect(load).toThrow(/settings\.json:1:\d+: this is not valid JSON/);
    expect(() => readSnapshot(path, home)).toThrow(/^SNAPSHOT_\w+: .*settings\.json/);
    truncateSync(path, limits.LARGEST_FILE_MB * 2 ** 20 + 1);
    expect(load).toThrow(/settings\.json cannot be read \(it is larger than 64 MB\)/);
    mkdirSync(join(cwd, ".reprise"));
    execFileSync("mkfifo", [join(cwd, ".reprise/settings.json")]);
    expect(load).toThrow(/settings\.json cannot be read \(it is not a file\)/);
  });
});

test("a journal with one endless line is refused", async () => {
  const path = workspace().write("events.jsonl", `${textAt("journal/runs/shop-sim.jsonl").split("\n")[0]}\n`);
  truncateSync(path, 2 ** 30);
  await expect(show(new JournalReader(path), {})).rejects.toThrow(/events\.jsonl:2: this line is over 32 MB/);
});

describe("within the limits", () => {
  test("an anchor is used a thousand times, and blank lines mean nothing", () => {
    const uses = `steps:\n  - &go { tap: Go }\n${"  - *go\n".repeat(1000)}`;
    expect(read("skill.yaml", uses).steps).toEqual(Array(1001).fill({ type: "tap", aim: { text: "Go" } }));
    const blanks = "\n".repeat(limits.MOST_LINES - 2);
    expect(read("skill.md", `## Steps\n${blanks}1. Press Home\n`).lines).toEqual([limits.MOST_LINES]);
    expect(read("skill.yaml", `steps:\n${blanks}  - home\n`).lines).toEqual([limits.MOST_LINES]);
  });

  test("a key that every object inherits is a key like any other", () => {
    expect(() => read("skill.md", skillOf("long_press: { text: A, constructor: 1 }"))).toThrow(/constructor/);
    expect(() => read("skill.md", skillOf("constructor: A"))).toThrow(/not a verb/);
    expect(read("skill.yaml", "Constructor: a\nsteps: [home]").extra).toEqual({ Constructor: "a" });
  });

  test("a block's line that is wrong and wrapped is refused with its place", () => {
    expect(() => read("skill.md", '## Steps\n1. Repeat while "A" is visible:\n   tap it')).toThrow(
      "skill.md:2: A Repeat needs",
    );
  });

  test("a scenario's many faults are counted, and only the listed ones get a guess", () => {
    const keys = linesOf(30, (at) => `tag${at}: a`);
    const faultsOf = (text) => expect(() => read("scenario.yaml", text));
    faultsOf(`version: 1\nname: a\nsteps: []\n${keys}`).toThrow(/tag0: unknown key. Did you[^]*are 10 more/);
    const { warnings } = read("scenario.yaml", `version: "1.2"\nname: a\nsteps: []\n${keys}`);
    expect([warnings.length, warnings.filter((text) => /Did you|Known here/.test(text)).length]).toEqual([
      30, 20,
    ]);
  });

  // At this length, an expression that began again at each repeat would take minutes.
  test("a step of any length is read, whatever it repeats", () => {
    const long = (piece) => piece.repeat(400_000 / piece.length);
    const typesIn = (step) => {
      const text = `## Steps\n1. ${step}`;
      expect(readObstacles(text, "skill.md")).toEqual([]);
      return read("skill.md", text)
        .steps.map(({ type }) => type)
        .join();
    };
    for (const step of [
      `Tap "${long('" near "')}!`,
      `Drag "${long('" to "')}!`,
      `Measure (a): tap "${long('" and wait for "')}!`,
    ])
      expect(typesIn(step)).toBe("prose");
    expect(typesIn(`Type "${long("” in ")}”`)).toBe("type");
    expect(typesIn(`tap: "a" index:${long(" ")}1`)).toBe("tap");
    expect(typesIn(`condition: visible "a" -> type: "${long(" #")}"`)).toBe("condition,type");
  });

  test("an empty step is not left to a model", () => {
    expect(() => read("skill.md", "## Steps\n1. ")).toThrow("skill.md:2: This step is empty");
    expect(() => read("skill.yaml", "steps:\n  - home\n  -")).toThrow("skill.yaml:3: This step is empty");
  });

  test("a folder that links to itself is searched once", () => {
    const { cwd, write } = workspace();
    write("skills/a.md", "");
    for (let link = 0; link < 9; link++) symlinkSync(".", join(cwd, "skills", `again${link}`));
    expect(filesUnder(cwd)).toEqual(["skills/a.md"]);
  });

  // An expression that tried every way to divide one of these would take from minutes to for ever.
  test("a line that invites backtracking is read, or refused for what it is", () => {
    const [blanks, digits] = [" ".repeat(9000), "1".repeat(2000)];
    const scene = (control) => `${readers["scene.md"].seeds[0].replace(/^controls.*\n/m, "")}- ${control}`;
    const app = (...lines) => `---\napp: A\n---\n## Simulator Screen main\n${lines.join("\n")}`;
    expect(() => read("skill.md", `## Steps${blanks}x`)).toThrow(/no "## Steps" heading/);
    expect(() => read("skill.md", `## Steps\n<!--${blanks}x`)).toThrow(/:2: This is not a step/);
    expect(() => read("scene.md", scene("- ".repeat(4500)))).toThrow(/needs a name/);
    expect(() => read("scene.md", scene(`a: drag at ${digits},${digits} by ${digits}!`))).toThrow(
      /not a control/,
    );
    expect(read("APP.md", app(`- element row: "a"${blanks}x`))[1].screens.size).toBe(1);
    expect(
      read("APP.md", app("## Structure", `tabs: A ${"(".repeat(4000)}${blanks.slice(5000)}x)`, "B"))[0].guide
        .tabs,
    ).toEqual(["A B"]);
    expect(read("flow.yaml", `- inputText: '\${${'"'.repeat(200)}'`).unsupported).toEqual([]);
    expect(liftSecrets("@".repeat(9000), []).secrets).toEqual({});
    const open = "${A:-".repeat(300_000);
    expect(fill(open, () => "a") === open).toBe(true);
  });
});
