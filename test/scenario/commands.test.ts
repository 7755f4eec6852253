import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace.js";
import { sampleOf, scenarioOf } from "./support.js";

test("--emit playwright writes a spec and a config for each of a sample's web scenarios, and prints their paths", async () => {
  const space = workspace();
  space.write(
    "my shop/SAMPLE.md",
    sampleOf({ boot: { command: "true" }, scenarios: { must_pass: ["pay now.yaml", "api.yaml"] } }),
  );
  space.write(
    "my shop/pay now.yaml",
    scenarioOf([{ target: { kind: "web", url: "http://127.0.0.1:1/" } }, { tap: "${BUTTON}" }]),
  );
  space.write("my shop/api.yaml", scenarioOf([{ report: "pass" }]));
  const { code, stdout, stderr } = await space.reprise(
    "run",
    "--emit",
    "playwright",
    "my shop",
    "--var",
    "BUTTON=Pay",
  );
  const files = ["pay-now.spec.ts", "playwright.config.ts"].map((name) =>
    join(space.cwd, "target/playwright/my-shop/pay-now", name),
  );
  expect([code, stdout.trim().split("\n"), files.map(existsSync)]).toEqual([0, files, [true, true]]);
  expect(space.read(files[0])).toContain('"Pay"');
  expect(stderr).toContain("api.yaml has no web block");
});

test("import maestro writes a scenario that validates, and nothing where an app has no name", async () => {
  const space = workspace();
  space.write("flow.yaml", "appId: com.example.shop\n---\n- launchApp\n- tapOn: Cart\n");
  const importing = (...flags) =>
    space.reprise("run", "import", "maestro", "flow.yaml", "-o", "out", ...flags);
  expect([(await importing()).code, existsSync(join(space.cwd, "out"))]).toEqual([1, false]);
  const { code, stdout } = await importing("--app", "com.example.shop=Shop");
  expect(code).toBe(0);
  expect(await space.json("run", "--validate", stdout.trim())).toMatchObject({
    scenarios: [{ steps: 4, blocks: ["ios"] }],
  });
});
