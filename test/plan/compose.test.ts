import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { readSample } from "../../src/runtime/plan/index.js";
import { composeFlow } from "../../src/skills/plan/compose-text.js";
import { Scope } from "../../src/skills/plan/scope.js";
import { liesInRange } from "../../src/skills/plan/versions.js";
import { readDocument } from "../../src/skills/scenario/document.js";
import { workspace } from "../support/workspace.js";
import { firstEntry, flow, load, planOf, writeArchetype } from "./support.js";

const BUILT = ".mirroir/.build/app";
const entryWith = (more) => `name: app, archetypes: [./chat], ${more}`;

function composing(more, manifest = undefined, flows = undefined, rest = "") {
  const space = workspace();
  writeArchetype(space, ".mirroir/chat", manifest, flows);
  space.write(".mirroir/mirroir.yaml", planOf(entryWith(more)) + rest);
  return space;
}

test("a variable comes from vars, boot.env, the plan, the archetype, the environment or its fallback", async () => {
  const ones = (names, value) => [...names].map((name) => `${name}: ${value}`).join(", ");
  const defaults = [..."ABCD"].map((name) => `{ name: ${name}, default: 4 }`).join(", ");
  const space = composing(
    `vars: { A: 1 }, boot: { command: "up \${D}", cwd: web, env: { ${ones("AB", 2)} } }`,
    `requires: { vars: [${defaults}, { name: MAY }], env: [{ name: MODE, default: test }, { name: B, default: 9 }] }`,
    { hello: flow("remember: ${A}${B}${C}${D}${E}${F:-6}${MAY} ${UNSET} # ${A}") },
    `env: { ${ones("ABC", 3)} }`,
  );
  const { sample } = await firstEntry(space, { env: { A: "5", D: "5", E: "5" } });
  expect(space.read(`${BUILT}/scenarios/hello.yaml`)).toBe(flow('remember: "123456 ${UNSET}" # ${A}'));
  const env = { A: "2", B: "2", C: "3", MODE: "test" };
  expect(sample.boot).toEqual({
    command: "up 4",
    cwd: join(space.cwd, "web"),
    env,
    once: true,
    readyTimeoutSeconds: 60,
  });
  expect(readSample(sample.folder, { env: {}, set: "must_pass" }).boot).toEqual(sample.boot);
  expect((await firstEntry(space, { vars: { A: "${B}" } })).sample.scenarios[0].text).toContain(
    '"${$}{B}234',
  );
});

test("no secret reaches .build, by its name or inside another variable", async () => {
  const space = composing(
    'vars: { URL: "http://u:${DB_PASSWORD}@db" }, boot: { command: "up ${URL} ${PIN:-marker-3}", env: { API_TOKEN: marker-2 } }',
    undefined,
    { hello: flow("remember: ${URL} ${API_TOKEN} ${MIRROIR_SAMPLE_DIR}") },
  );
  space.write(".mirroir/chat/APP.md", "- password: ${DB_PASSWORD}\n- url: ${URL}\n- home: ${WHERE:-here}\n");
  const { sample } = await firstEntry(space, { env: { DB_PASSWORD: "marker-1" } });
  expect(space.filesHolding("marker-")).toEqual([join(space.cwd, ".mirroir/mirroir.yaml")]);
  expect(space.read(`${BUILT}/APP.md`)).toContain("- home: here");
  expect(sample.vars).toMatchObject({
    URL: "http://u:marker-1@db",
    API_TOKEN: "marker-2",
    MIRROIR_SAMPLE_DIR: sample.sourceFolder,
  });
  expect(sample.secrets.toSorted()).toEqual(["marker-1", "marker-2", "marker-3"]);
});

test("any value arrives exactly, is not read again, and moves no line", () => {
  const source = [
    ...[
      "version: 1",
      "plain: ${V} # note",
      "map: { a: ${V}, b: 'it''s ${V}",
      '  folded\', c: "${$}{V}$${V}" }',
    ],
    ...[
      "block: |",
      "  one ${V}",
      "  two ${PASSWORD:-x}",
      "",
      "list:",
      "  - &it >-",
      "    ${V}",
      "  - *it",
      "last: end",
      "",
    ],
  ].join("\n");
  const part = fc.constantFrom(
    "${V}",
    "${",
    "{",
    "$",
    '"',
    "\\",
    "\n",
    " #",
    ": ",
    "placeholder0_",
    "e\u0301",
    "東",
    "\u2028",
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 5 }), (parts) => {
      const lookup = (name) => ({ V: parts.join(""), PASSWORD: "p" })[name];
      const composed = composeFlow(source, new Scope([], lookup, ""));
      const [was, is] = [source, composed].map((text) =>
        readDocument(text, z.unknown(), { file: "f", lookup }),
      );
      expect([is.value, is.lineOf(["last"])]).toEqual([was.value, 13]);
      expect(composed).toContain("# note");
    }),
    { seed: 9, numRuns: 60 },
  );
});

test.each([
  [
    "boot: { command: up }",
    "requires: { vars: [{ name: URL, required: true, description: its address }] }",
    /:4: .*needs URL \(its address\)/,
  ],
  [
    'vars: { URL: "${HOST}" }, boot: { command: up }',
    "requires: { vars: [{ name: URL, required: true }] }",
    /needs URL. Set HOST/,
  ],
  ['vars: { DIR: "${TOP}/x" }, boot: { command: up, cwd: "${DIR}" }', "name: c", /boot.cwd: TOP is not set/],
  ["flows: [helo], boot: { command: up }", "name: c", /flows.0: .*no flow "helo". Did you mean "hello"/],
  ["flows: [../archetype], boot: { command: up }", "name: c", /has no flow/],
  ["skip: false", "name: c", /no boot.command/],
  ["boot: { command: up }", "require: {}", /archetype.md:5: require: unknown key/],
])("an entry with %s fails alone, and is not composed", async (more, manifest, fault) => {
  const space = composing(more, manifest);
  expect((await firstEntry(space)).error).toMatch(fault);
  expect(existsSync(join(space.cwd, BUILT))).toBe(false);
});

test("compatible_with warns of a version that is known not to fit, and of nothing else", async () => {
  const space = composing(
    "boot: { command: up }",
    'compatible_with: ["shop >=2, <4", "any browser", { reprise: ">=0.0.1" }]',
  );
  const warnings = async (SHOP_VERSION) =>
    (await firstEntry(space, { env: { SHOP_VERSION } })).sample.warnings;
  expect([await warnings(undefined), await warnings("3.9.1")]).toEqual([[], []]);
  expect(await warnings("4.0")).toEqual([
    expect.stringMatching(/:5: .*shop >=2, <4, and SHOP_VERSION is 4.0/),
  ]);
  const ranges = ["^2.1", "^2.4", "~2.1", "2.x", "> 2.3", "<= 2.3", "soon"];
  expect(ranges.map((range) => liesInRange("2.3.1", range))).toEqual([
    true,
    false,
    false,
    true,
    false,
    true,
    undefined,
  ]);
});

test("a build is kept while it is right, and never used when it is not", async () => {
  const space = composing("boot: { command: up }", undefined, {
    hello: flow("remember: ${WHO:-a}"),
    bye: flow("report: pass"),
  });
  const file = join(space.cwd, BUILT, "scenarios/hello.yaml");
  expect((await firstEntry(space, { writes: false })).sample.scenarios).toHaveLength(2);
  expect([BUILT, ".mirroir/mirroir.lock"].some((path) => existsSync(join(space.cwd, path)))).toBe(false);
  expect((await firstEntry(space, { compose: "never" })).error).toMatch(/has not been composed/);
  const { sample } = await firstEntry(space);
  const { ino } = statSync(file);
  expect((await firstEntry(space, { compose: "never" })).sample).toEqual(sample);
  await load(space);
  expect(statSync(file).ino).toBe(ino);
  await load(space, { compose: "force" });
  expect(statSync(file).ino).not.toBe(ino);
  expect((await firstEntry(space, { compose: "never", env: { WHO: "b" } })).error).toMatch(
    /hello.yaml is not what/,
  );
  await load(space, { env: { WHO: "b" } });
  expect([space.read(file), sample.scenarios[1].text]).toEqual([
    flow('remember: "b"'),
    flow('remember: "a"'),
  ]);
  space.write(file, "version: 1\nna");
  space.write(".mirroir/mirroir.yaml", planOf(entryWith("flows: [hello], boot: { command: up }")));
  await load(space);
  expect([space.read(file), existsSync(join(file, "../bye.yaml"))]).toEqual([flow('remember: "a"'), false]);
});

test("each entry has a folder of its own inside .build, whatever its name", async () => {
  const space = composing("boot: { command: up }");
  const names = ["../..", "App", "app", "con"];
  space.write(
    ".mirroir/mirroir.yaml",
    planOf(...names.map((name) => `name: ${name}, archetypes: [./chat], boot: { command: up }`)),
  );
  const folders = (await load(space)).entries.map(({ sample }) => sample.folder.toLowerCase());
  expect(new Set(folders).size).toBe(4);
  for (const folder of folders) expect(folder).toMatch(/\.build.\w[\w-]+$/);
});
