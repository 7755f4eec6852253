import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import sharp from "sharp";
import { expect, test } from "vitest";
import { isPortOpen } from "../../src/effects/scenario/ports.js";
import { hasBrowser } from "../support/browser.js";
import { asLines, eventsIn, workspace } from "../support/workspace.js";
import { eventsPathOf, freePort, run, THRESHOLDS, withJudge } from "./support.js";

const bakery = fileURLToPath(new URL("../../examples/bakery", import.meta.url));
const JUDGE = "  - judge: { profile: byte-stable, response_selector: receipt, pass_threshold: 0.6 }\n";

test.runIf(hasBrowser())(
  "a scenario across a server, its page and the phone passes, fails and drifts, and each run replays",
  async () => {
    const port = await freePort();
    const space = workspace({ BAKERY_PORT: String(port) });
    const judge = await withJudge(space);
    cpSync(bakery, join(space.cwd, "bakery"), { recursive: true });
    space.write("package.json", { type: "module" });
    space.write("drift-defaults.yaml", THRESHOLDS);
    space.write("bakery/scenarios/order.yaml", space.read("bakery/scenarios/order.yaml") + JUDGE);
    const page = space.read("bakery/index.html");
    const play = async (html) => {
      space.write("bakery/index.html", html);
      const { code, scenarios } = await run(
        space,
        "--sample",
        "bakery",
        "--target",
        "sim:bakery",
        "--junit",
        "junit.xml",
      );
      return { code, ...scenarios[0] };
    };

    const passed = await play(page);
    expect(passed, passed.error).toMatchObject({ code: 0, verdict: "pass" });
    expect(space.read("target/receipt.ios.txt")).toContain("Your rye loaf will be ready");
    expect(judge.requests[0].body.messages.at(-1).content).toContain("Your rye loaf will be ready");
    const baseline = space.read(".harness/last-green.json");

    const threw = await play(
      `${page}<script>document.forms[0].addEventListener("submit", () => null.oven)</script>`,
    );
    expect(threw).toMatchObject({
      code: 1,
      verdict: "fail",
      error: expect.stringMatching(/TypeError.*oven/),
    });
    expect(threw.files.map((file) => basename(file))).toEqual(
      expect.arrayContaining(
        ["test-failed-1.png", "test-failed-2.png", "video.webm", "run.html", "session.log"].filter(
          (name) => name !== "video.webm" || process.env.CI,
        ),
      ),
    );
    const results = join(space.cwd, "target/playwright/bakery/order/test-results");
    expect(await sharp(join(results, "test-failed-1.png")).metadata()).toMatchObject({
      width: 1280,
      height: 720,
    });
    expect(space.read("junit.xml")).toMatch(/<failure message="[^"]*oven/);

    const drifted = await play(
      page.replace("will be ready at the counter by noon", "is waiting by the counter, so come at noon"),
    );
    expect(drifted, drifted.error).toMatchObject({ code: 65, verdict: "drift" });
    expect(drifted.findings.map(({ metric }) => metric)).toEqual([
      "fingerprint_similarity",
      "response_levenshtein_pct",
    ]);
    expect(space.read(".harness/drift-log.md")).toMatch(
      /\| response_levenshtein_pct \| 0\.\d{3} \| 0\.250 \|/,
    );
    expect(space.read(".harness/last-green.json")).toBe(baseline);
    expect(existsSync(join(results, "test-failed-1.png"))).toBe(false);

    expect(await isPortOpen(port)).toBe(false);
    await judge.close();
    for (const folder of ["bakery", ".harness", "target", "drift-defaults.yaml"])
      rmSync(join(space.cwd, folder), { recursive: true });
    for (const scenario of [passed, threw, drifted]) {
      const alone = space.write(
        `${scenario.verdict}.jsonl`,
        asLines(eventsIn(eventsPathOf(space, scenario))),
      );
      expect(await space.json("replay", alone)).toMatchObject({ ok: true });
    }

    // The verdict is worked out again, and not read back.
    const events = eventsIn(eventsPathOf(space, drifted));
    Object.assign(events.find(({ value }) => value?.staging).value.staging.thresholds, {
      fingerprint_similarity: 0,
      response_levenshtein_pct: 1,
    });
    const { divergence } = await space.json("replay", space.write("lenient.jsonl", asLines(events)));
    expect([divergence.expected.task.kind, divergence.actual.task.kind]).toEqual(["log_drift", "keep"]);
  },
);
