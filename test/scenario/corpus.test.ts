import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { TourFile, touredSteps } from "../../src/effects/scenario/tour-file.js";
import { parseScenario } from "../../src/skills/scenario/parse.js";
import { hasBrowser } from "../support/browser.js";
import { hasAll } from "../support/display.js";
import { modelServer } from "../support/model-servers/index.js";
import { corpus, hasCorpus } from "../support/needs.js";
import { noFrames, workspace } from "../support/workspace.js";
import { freePort, run, withJudge } from "./support.js";

const root = join(corpus, "mirroir-run");
const WEB = "samples/web-fixture";

const page = (body) => `<!doctype html><meta charset="utf-8"><h1 data-test="page-title">A page</h1>${body}`;
const revealing = (id, text) => `onclick="document.getElementById('${id}').textContent = ${text}"`;
const summary = (text) =>
  page(
    `<button data-test="place-order" ${revealing("s", `'${text}'`)}>Buy</button><p id="s" data-test="order-summary"></p>`,
  );
const panel = (text) => page(`<div data-test="parity-panel">${text}</div>`);

/** The corpus has no pages, so these are ours, with the names that its scenarios ask for. */
function withCorpus(variables = {}) {
  const space = workspace({ ...noFrames, ...variables });
  cpSync(root, space.cwd, { recursive: true });
  const pages = {
    login: page(
      `<input id="e" data-test="email"><input type="password" data-test="password">
       <button data-test="sign-in" ${revealing("w", "'Welcome, ' + e.value")}>Enter</button><p id="w" data-test="welcome"></p>`,
    ),
    // The phone's capture, less the two words of its navigation bar.
    parity: panel(space.read(`${WEB}/baselines/parity.ios.txt`).split(" ").slice(2).join(" ")),
    summary: summary("Your order is placed, and comes to 38 dollars."),
    "console-error": page(`<p data-test="status">Dashboard ready</p><script>null.widgets</script>`),
  };
  for (const [name, html] of Object.entries(pages)) space.write(`${WEB}/public/${name}.html`, html);
  return space;
}

/** Its files name fixed ports, which something else on this machine may have. */
async function withFreePorts(space) {
  const files = [
    `${WEB}/SAMPLE.md`,
    ...readdirSync(join(space.cwd, WEB, "scenarios")).map((name) => `${WEB}/scenarios/${name}`),
  ];
  const port = await freePort();
  for (const file of files) space.write(file, space.read(file).replace(/1890[234]/g, port));
  return space;
}

describe.runIf(hasCorpus())("the corpus", () => {
  describe.runIf(hasBrowser() && hasAll(["python3"], "python3"))("on the web", () => {
    test("its sample passes; reworded, the parity gate fails even after accept, and the summary drifts", async () => {
      const space = await withFreePorts(withCorpus());
      await withJudge(space);
      const sample = (...args) =>
        run(space, ...args, "--sample", WEB, "--skills", "fixtures/emitted/.mirroir");
      const first = await sample("--scenarios", "all");
      expect(first.scenarios.map(({ verdict, error }) => error ?? verdict)).toEqual(["pass", "pass", "pass"]);
      expect(first.scenarios[1].steps.find(({ type }) => type === "cross_surface").message).toContain(
        "0.875",
      );
      expect(first.code).toBe(0);
      expect(space.filesHolding("correct-horse").map((path) => basename(path))).toEqual(["login.yaml"]);

      space.write(`${WEB}/public/summary.html`, summary("We have it! 38 dollars will leave your account."));
      expect((await sample("--scenarios", "nice-to-pass")).code).toBe(65);

      space.write(`${WEB}/public/parity.html`, panel("Parcel 4182 is on its way"));
      expect((await sample("accept", "--shard", "2/2")).code).toBe(0);
      const { code, scenarios } = await sample("--shard", "2/2");
      expect([code, scenarios[0].error]).toEqual([
        1,
        expect.stringMatching(/similarity of 0\.0\d\d, under 0.5/),
      ]);
      expect(existsSync(join(space.cwd, ".harness/drift-log.md"))).toBe(false);
    });

    test("a page that throws fails though its assertions hold, and a wrong selector fails by name", async () => {
      const space = await withFreePorts(withCorpus());
      const threw = await run(space, "--run-scenario", `${WEB}/scenarios/console-error.yaml`);
      expect([threw.code, threw.scenarios[0].error]).toEqual([1, expect.stringContaining("TypeError")]);
      expect(threw.scenarios[0].steps.filter(({ type }) => type === "assert_visible")).toMatchObject([
        { status: "passed" },
        { status: "passed" },
      ]);

      const { code, scenarios } = await run(space, "--run-scenario", `${WEB}/scenarios/wrong-selector.yaml`);
      expect([code, scenarios[0].error]).toEqual([1, expect.stringMatching(/place-ordre.*place-order/s)]);
      expect(readdirSync(join(space.cwd, "target/playwright/wrong-selector/test-results")).join()).toMatch(
        /run.html,test-failed-1.png,video.web/,
      );
    });
  });

  test("two captures that were made before are compared by the formula", async () => {
    const { code, scenarios } = await run(
      withCorpus(),
      "--run-scenario",
      "samples/mega-sample/scenarios/cross-surface.yaml",
    );
    expect([code, scenarios[0].steps[0].message]).toEqual([0, expect.stringContaining("0.818")]);
  });

  test("an ios block is refused by name with no phone, and passes on a twin", async () => {
    const space = withCorpus();
    const refused = await run(space, "--sample", "samples/ios-fixture");
    if (process.platform !== "darwin")
      expect([refused.code, refused.summary.samples[0].error]).toEqual([
        1,
        expect.stringContaining("ios block"),
      ]);
    const rows = ["Airplane Mode", "Wi-Fi", "Bluetooth", "General", "Accessibility"].map(
      (row) => `- element row: "${row}"\n`,
    );
    space.write(
      "twin/APP.md",
      `---\napp: Settings\n---\n## Simulator Screen list\n- title: Settings\n${rows.join("")}- element row: "Privacy & Security"\n`,
    );
    expect((await run(space, "--sample", "samples/ios-fixture", "--target", "sim:twin")).code).toBe(0);
    expect(space.read("samples/ios-fixture/baselines/settings-list.ios.txt")).toContain("Wi-Fi");
  });

  test("a scene reaches its goal on the third frame, runs out of budget with 66, or is refused untouched", async () => {
    const server = await modelServer({ decide: () => ({ control: "move" }) });
    onTestFinished(() => server.close());
    const space = withCorpus({ ...server.env, REPRISE_AGENT: "claude-sonnet-5-5" });
    const frame = (id, next) =>
      `## Simulator Screen ${id}\n- title: Frame\n- element placeholder: 200x303\n- element button: "MOVE" → ${next}\n`;
    space.write(
      "twin/APP.md",
      `---\napp: Scene Frames\n---\n${frame("a", "b")}${frame("b", "c")}${frame("c", "d")}## Simulator Screen d\n- title: GOAL\n`,
    );
    const play = (name) =>
      run(space, "--run-scenario", `samples/game-scene/scenarios/${name}.yaml`, "--target", "sim:twin");
    const reached = await play("reach");
    expect(reached.scenarios[0].steps.at(-1), reached.scenarios[0].error).toMatchObject({
      scene: { verdict: "pass", frames: 3 },
    });
    expect(reached.code).toBe(0);

    const file = "samples/game-scene/scenarios/reach.yaml";
    space.write(file, space.read(file).replace("max_frames: 6", "max_frames: 1"));
    const spent = await play("reach");
    expect([spent.code, spent.summary.samples[0].verdict]).toEqual([66, "fail"]);

    const forbidden = await play("forbidden");
    expect(forbidden).toMatchObject({
      code: 1,
      scenarios: [{ error: expect.stringContaining("two fingers"), steps: [] }],
    });
    const typo = await space.reprise("run", "--validate", "samples/game-scene/scenarios/budget-typo.yaml");
    expect(typo).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("steps.2.scene.budget.max_touches"),
    });
  });

  test("what mirroir emitted is one ios block each, and its compiled screens are those of its scenario", () => {
    const read = (path) => parseScenario(readFileSync(path, "utf8"), path, () => undefined);
    const emitted = readdirSync(join(root, "fixtures/emitted"), { recursive: true }).filter((path) =>
      path.endsWith(".ios.yaml"),
    );
    expect(
      emitted.map((path) => read(join(root, "fixtures/emitted", path)).blocks.map(({ surface }) => surface)),
    ).toEqual(Array(4).fill(["ios"]));

    const path = join(root, "fixtures/compiled/world-clock.ios.yaml");
    const tourOn = (device) => new TourFile(path, readFileSync(path, "utf8"), device).read();
    expect(tourOn("iphone")).toMatchObject({ isStale: false, size: { w: 410, h: 898 } });
    expect(tourOn("iphone").screens[touredSteps(read(path))[2]].structuralTexts).toContain("Cupertino");
    expect(tourOn("sim")).toBeUndefined();
  });
});
