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

test("a plan's spec gives its env to every process, and holds none of its secrets", async () => {
  const space = workspace({ PASSWORD: "outer-marker" });
  const entry = { name: "a", local: "a", vars: { API_TOKEN: "own-marker" } };
  const boot = { command: "serve ${API_TOKEN} ${OTHER_TOKEN}" };
  const env = { MODE: "test", URL: "http://127.0.0.1:1/?key=${PASSWORD}" };
  space.write(
    ".mirroir/mirroir.yaml",
    JSON.stringify({ version: 1, env, plan: { must_pass: [{ ...entry, boot }] } }),
  );
  space.write(
    ".mirroir/a/SAMPLE.md",
    sampleOf({ boot: { command: "true" }, scenarios: { must_pass: ["pay.yaml"] } }),
  );
  space.write(
    ".mirroir/a/pay.yaml",
    scenarioOf([
      { spawn: { id: "seed", command: "seed" } },
      { target: { kind: "web", url: "${URL}" } },
      { tap: "Pay" },
    ]),
  );
  const flags = ["--emit", "playwright", ".mirroir/mirroir.yaml", "--var", "OTHER_TOKEN=given-marker"];
  const spec = space.read((await space.reprise("run", ...flags)).stdout.split("\n")[0]);
  expect(spec).not.toContain("-marker");
  expect(spec).toContain('["serve", env.API_TOKEN, env.OTHER_TOKEN]');
  expect(spec).toContain("page.goto(`http://127.0.0.1:1/?key=${env.PASSWORD}`)");
  expect(spec).toMatch(/start\("seed".*MODE: "test"/);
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
