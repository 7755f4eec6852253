import { lstatSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checksumOf } from "../../src/runtime/plan/checksum.js";
import { suiteOfFile } from "../../src/runtime/scenarios/suites.js";
import { junitSuites, sampleResult, totalsText } from "../../src/runtime/scenarios/summary.js";
import { junit } from "../../src/runtime/testing/formats.js";
import { planOf, writeArchetype } from "../plan/support.js";
import { noFrames, workspace } from "../support/workspace.js";
import { outcomes, run, saying, scenarioOf, THRESHOLDS, withJudge, writeSample } from "./support.js";

const screenOf = (app, text) =>
  `---\napp: ${app}\n---\n## Simulator Screen a\n- title: ${app}\n- element text: "${text}"\n`;

test("a composed flow reads its archetype's files and leaves them as they are, and mirroir's baseline holds", async () => {
  const space = workspace(noFrames);
  await withJudge(space);
  const [seen, expected] = ["seen", "expected"].map((name) => `\${MIRROIR_SAMPLE_DIR}/${name}.txt`);
  const judge = { profile: "byte-stable", pass_threshold: 0.5, response_file: seen };
  const hello = scenarioOf([
    { target: { kind: "ios" } },
    { launch: "Chat" },
    {
      cross_surface: {
        response_files: [seen, expected],
        min_similarity: 1,
        captures: [{ surface: "ios", to: seen }],
      },
    },
    { judge: { ...judge, drift_baseline_file: "${MIRROIR_SAMPLE_DIR}/answer.txt" } },
    { judge },
  ]);
  writeArchetype(space, ".mirroir/chat", undefined, { hello });
  space.write(".mirroir/chat/expected.txt", "Chat Good morning");
  space.write(".mirroir/chat/answer.txt", "Chat Good night\n");
  space.write(".mirroir/mirroir.yaml", planOf('name: app, archetypes: [./chat], boot: { command: "true" }'));
  space.write(".mirroir/drift-defaults.yaml", THRESHOLDS);
  space.write(".harness/last-green.json", {
    version: 1,
    scenarios: {
      "A scenario": { judge_scores: { 4: 0.6 }, responses: { 4: "Chat Good morning" }, metrics: {} },
    },
  });
  space.write("twin/APP.md", screenOf("Chat", "Good morning"));
  const checksum = checksumOf(join(space.cwd, ".mirroir/chat"));

  const { code, scenarios } = await run(space, "--target", "sim:twin");
  expect([code, scenarios[0].findings.map(({ metric, detail }) => `${metric} ${detail}`)]).toEqual([
    65,
    [
      saying(/^fingerprint_similarity step 3: "Chat Good night" is now/),
      saying(/^response_levenshtein_pct step 3/),
      saying(/^judge_score_swing step 4: the score was 0.6/),
    ],
  ]);
  expect((await run(space, "accept", "--target", "sim:twin")).code).toBe(0);
  expect(space.read(".harness/files/app/answer.txt")).toBe("Chat Good morning");
  expect(checksumOf(join(space.cwd, ".mirroir/chat"))).toBe(checksum);
  expect((await run(space, "--locked", "--target", "sim:twin")).code).toBe(0);
});

test.skipIf(process.platform === "win32")(
  "a capture is of the window before it, and a linked report stays a link",
  async () => {
    const space = workspace(noFrames);
    const targets = {};
    for (const app of ["Mail", "Notes"])
      targets[app] = { type: "sim", apps: space.write(`${app}/APP.md`, screenOf(app, `In ${app}`)) };
    space.write(join(space.home, "targets.json"), { targets });
    symlinkSync(space.write("elsewhere.json", ""), join(space.cwd, "mirroir-run-report.json"));
    const open = (app) => [{ target: { kind: "macos", app } }, { launch: app }];
    const response_files = ["seen.txt", space.write("mail.txt", "In Mail")];
    const capture = { response_files, min_similarity: 1, captures: [{ surface: "macos", to: "seen.txt" }] };
    const { why } = await outcomes(space, {
      between: [...open("Mail"), { cross_surface: capture }, ...open("Notes")],
    });
    expect(why).toEqual({ between: "pass" });
    expect(lstatSync(join(space.cwd, "mirroir-run-report.json")).isSymbolicLink()).toBe(true);
    expect(JSON.parse(space.read("elsewhere.json")).totals.passed).toBe(1);
  },
);

test("two entries that play one sample with other variables each have a baseline", async () => {
  const space = workspace();
  await withJudge(space);
  const judge = { profile: "byte-stable", pass_threshold: 0.5, response_text: "${GREETING}" };
  writeSample(space, ".mirroir/shop", { greet: [{ judge }] });
  const entry = (name, greeting) => `name: ${name}, local: shop, vars: { GREETING: ${greeting} }`;
  space.write(".mirroir/mirroir.yaml", planOf(entry("en", "Hello"), entry("fr", "Bonjour")));
  expect((await run(space)).code).toBe(0);
  expect(JSON.parse(space.read(".harness/last-green.json")).scenarios).toMatchObject({
    greet: { responses: { 0: "Hello" } },
    "greet (shop as fr)": { responses: { 0: "Bonjour" } },
  });
});

test("a scenario that counts on its sample's boot is valid, and says how to run it", () => {
  const space = workspace();
  writeSample(space, "shop", { up: [{ assert_log: { id: "session", pattern: "up" } }] }, { boot_once: true });
  const read = (onlyChecks) =>
    suiteOfFile("shop/up.yaml", { cwd: space.cwd, env: {}, vars: {} }, onlyChecks).entries[0];
  expect(read(true)).toMatchObject({ error: undefined, scenario: { name: "up" } });
  expect(read(false).error).toContain(`run it with --sample ${join(space.cwd, "shop")}`);
});

test("a sample that could not run is counted, and named in JUnit, as a sample", () => {
  const samples = [sampleResult("shop", [], "Its pack is not installed.")];
  expect(totalsText(samples)).toBe("No scenario was played; 1 sample could not run");
  expect(junit(junitSuites(samples, undefined))).toContain('<testcase name="sample" classname="shop"');
});
