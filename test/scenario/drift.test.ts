import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Harness } from "../../src/effects/scenario/harness.js";
import { driftOf } from "../../src/machines/scenario/drift.js";
import { noFrames, workspace } from "../support/workspace.js";
import { run, scenarioOf, THRESHOLDS, withJudge } from "./support.js";

const judging = {
  judge: {
    profile: "byte-stable",
    response_file: "answer.txt",
    pass_threshold: 0.8,
    pass_threshold_tolerance: 0.1,
  },
};

test("drift in small steps shows against the first pass, until it is accepted, which CI may not do", async () => {
  const space = workspace();
  const judge = await withJudge(space, () => "Score: 0.7.");
  space.write("s.yaml", scenarioOf([judging], { drift: { fingerprint_similarity: { min: 0 } } }));
  space.write(
    "APP.md",
    "# App\n\n```yaml\nname: x\ndrift_defaults:\n  response_levenshtein_pct: { max: 0.15 }\n```\n",
  );
  space.write(".mirroir/drift-defaults.yaml", THRESHOLDS);
  const play = async (answer, ...args) => {
    space.write("answer.txt", answer);
    return (await run(space, ...args, "--run-scenario", "s.yaml")).code;
  };
  expect([await play("aaaaaaaaaa"), await play("baaaaaaaaa"), await play("bbaaaaaaaa")]).toEqual([0, 0, 65]);
  space.env.GITHUB_ACTIONS = "true";
  expect(await play("bbaaaaaaaa", "accept")).toBe(1);
  delete space.env.GITHUB_ACTIONS;
  expect(await play("bbaaaaaaaa", "accept")).toBe(0);
  expect(existsSync(join(space.cwd, ".harness/drift-log.md"))).toBe(false);
  judge.decide = () => "0.69";
  expect(await play("cccccccccc", "accept")).toBe(1);
  expect(JSON.parse(space.read(".harness/last-green.json")).scenarios).toMatchObject({
    "A scenario": { judge_scores: { 0: 0.7 }, responses: { 0: "bbaaaaaaaa" } },
  });
});

test("the first pass records a phone's screens, and a later one is held to them", async () => {
  const space = workspace(noFrames);
  const twin = (last) =>
    space.write(
      "twin/APP.md",
      `---\napp: Notes\n---\n## Simulator Screen a\n- title: Notes\n- element row: "Shopping"\n- element row: "${last}"\n`,
    );
  space.write("drift-defaults.yaml", THRESHOLDS);
  space.write("notes.ios.yaml", scenarioOf([{ target: { kind: "ios" } }, { launch: "Notes" }]));
  const play = (...words) => run(space, ...words, "notes.ios.yaml", "--target", "sim:twin");
  twin("Recipes");
  expect((await play()).code).toBe(0);
  expect(JSON.parse(space.read("notes.ios.compiled.json"))).toMatchObject({
    version: 6,
    steps: [{ index: 1, type: "launch" }],
  });
  twin("Passwords");
  expect(await play()).toMatchObject({
    code: 65,
    scenarios: [{ findings: [{ detail: expect.stringMatching(/lost "Recipes", and gained "Passwords"/) }] }],
  });
  expect((await play("accept")).code).toBe(0);
  expect(space.read("notes.ios.compiled.json")).toContain("Passwords");
});

test("--diff-text prints its two ratios", async () => {
  const space = workspace();
  space.write("old.txt", "Pay now");
  space.write("new.txt", "Pay later");
  expect(await space.reprise("run", "--diff-text", "old.txt", "new.txt")).toMatchObject({
    code: 65,
    stdout: expect.stringMatching(/^DRIFT fingerprint=0.333 levenshtein=0.556 reason=/),
  });
  expect(
    await space.reprise("run", "--diff-text", "old.txt", "new.txt", "--levenshtein-threshold", "0.6"),
  ).toMatchObject({
    code: 0,
    stdout: "MATCH fingerprint=0.333 levenshtein=0.556\n",
  });
});

const judged = (text, score = 0.9, rest = {}) => ({
  index: 0,
  step: { type: "judge", ...rest },
  judged: { text, score },
});
const measured = (measuredMs) => ({ index: 0, step: { type: "measure", name: "load" }, measuredMs });
const scene = (frames, agent) => ({
  index: 0,
  step: { type: "scene" },
  scene: { frames, agent, cost: { inputTokens: frames * 100, outputTokens: 0 } },
});
const TEXT = "Your order of two blue widgets was placed today and will arrive at your door on Tuesday";
const baseline = {
  responses: { 0: TEXT },
  judge_scores: { 0: 0.8 },
  metrics: { load: 200 },
  scenes: { 0: { frames: 4, total_tokens: 400, model: "a" } },
};
const thresholds = {
  ...{ fingerprint_similarity: 0.85, judge_score_swing: 0.1, response_levenshtein_pct: 0.25 },
  ...{ step_latency_pct_increase: 0.1, scene_frames_pct_increase: 0.25, scene_tokens_pct_increase: 1 },
};
const drift = (outcome, rest = {}) =>
  driftOf([outcome], { origins: [], toured: {}, baseline, thresholds, ...rest });

test.each([
  [judged(`${TEXT}\n`), []],
  [judged(TEXT, 0.69), ["judge_score_swing"]],
  [judged(TEXT.replace("was", "was not")), ["negation"]],
  [judged(`${TEXT}.`, 0.8, { maxEditRatio: 0 }), ["response_levenshtein_pct"]],
  [measured(250), []],
  [measured(251), ["step_latency_pct_increase"]],
  [scene(6, "a"), ["scene_frames_pct_increase"]],
  [scene(60, "b"), []],
])("what has moved past its threshold is a finding: %j", (outcome, metrics) => {
  expect(drift(outcome).findings.map(({ metric }) => metric)).toEqual(metrics);
});

test("a secret's number is no drift, nor is a negation in a text that may be reworded", () => {
  const greeted = { ...baseline, responses: { 0: "Hello ‹secret 1›" } };
  expect(drift(judged("Hello ‹secret 2›", 0.8), { baseline: greeted }).findings).toEqual([]);
  const loose = (min) => ({ thresholds: { fingerprint_similarity: min, response_levenshtein_pct: 1 } });
  const negated = judged(TEXT.replace("was", "was not"), 0.8);
  expect(drift(negated, loose(0.1)).findings).toMatchObject([{ metric: "negation" }]);
  expect(drift(negated, loose(0)).findings).toEqual([]);
  expect(drift(judged("Your order was placed, so do not worry", 0.8), loose(0.1)).findings).toEqual([]);
});

test("only a value that has moved needs a threshold", () => {
  expect(drift(judged(TEXT, 0.8), { thresholds: {} })).toEqual({ findings: [], unruled: [] });
  expect(drift(judged(TEXT, 0.85), { thresholds: {} }).unruled).toEqual([
    expect.stringContaining("threshold for judge_score_swing"),
  ]);
});

test("a judge keeps its baseline when a step is added before it", async () => {
  const space = workspace();
  const harness = new Harness(space.cwd, space.home);
  await harness.keep(
    { name: "a", judges: ["2", "10"] },
    { ...baseline, responses: { 10: "second", 2: "first" } },
    false,
  );
  expect(harness.baselineOf({ name: "a", judges: ["3", "11"] }).responses).toEqual({
    3: "first",
    11: "second",
  });
  expect(harness.baselineOf({ name: "a", judges: ["2", "5", "10"] }).responses).toEqual({
    2: "first",
    10: "second",
  });
});
