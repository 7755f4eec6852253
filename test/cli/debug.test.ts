import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { eventsIn, noFrames, skillOf, workspace } from "../support/workspace.js";

const SECRET = "marker-7Qx-secret";
const signIn = skillOf("Launch **Shop**", 'Tap "Password"', 'Type "${PASSWORD}"');

/** A workspace whose Node runs this script first. */
function preloading(script, options = {}) {
  const space = workspace({ REPRISE_TARGET: "sim", ...noFrames }, options);
  space.env.NODE_OPTIONS = `--require ${space.write("../fault.cjs", script)}`;
  return space;
}

describe("--debug", () => {
  test("tells what was read and each event, on stderr, and no secret", async () => {
    const space = workspace({ ...noFrames, REPRISE_JEV_PROXY: `http://sam:${SECRET}@127.0.0.1:1` });
    const settings = space.write(".reprise/settings.json", { waitForTimeoutSeconds: 7 });
    const skill = space.write("in.md", signIn);
    const flags = ["--target", "sim", "--var", `PASSWORD=${SECRET}`, "--json", "--debug"];
    const { stdout, stderr } = await space.reprise("test", "in.md", ...flags);
    expect(JSON.parse(stdout).ok).toBe(true);
    expect(stderr).toContain(`debug: read ${settings}\n`);
    expect(stderr).toContain(`debug: read ${skill}\n`);
    expect(stderr).toContain(`debug: setting waitForTimeoutSeconds = 7 (${settings}`);
    expect(stderr).toContain('debug: setting jevProxy = "http://127.0.0.1:1"');
    const told = [...stderr.matchAll(/^debug: run \S+ (.*)$/gm)].map(([, event]) => JSON.parse(event));
    expect(told).toEqual(eventsIn((await space.json("runs"))[0].path));
    expect(stderr).not.toContain(SECRET);
  });

  test("REPRISE_DEBUG does the same for a server, and leaves the protocol alone", async () => {
    const agent = await workspace({ ...noFrames, REPRISE_DEBUG: "1" }).connect("--target", "sim");
    await agent.look();
    await agent.close();
    expect(agent.heard.log).toContain('"tool":"describe_screen"');
    expect(agent.heard.protocolErrors).toEqual([]);
  });
});

describe("a crash", () => {
  const onPrinting = `process.stdout.write = () => { throw new TypeError("broken\\nin two"); };`;

  test("is one line, with a code that no finding has", async () => {
    expect(await preloading(onPrinting).reprise("inspect")).toMatchObject({
      code: 70,
      stderr: expect.stringMatching(
        /^reprise: stopped by an unexpected error: broken in two\. Add --debug.*\n$/,
      ),
    });
  });

  test("has its stack under --debug", async () => {
    const { code, stderr } = await preloading(onPrinting).reprise("--debug", "runs");
    expect([code, stderr]).toEqual([
      70,
      expect.stringMatching(/TypeError: broken\nin two\n +at .*fault\.cjs/),
    ]);
  });

  test("in the background gives away no secret that was typed", async () => {
    const space = preloading(`process.on("SIGUSR2", () => Promise.reject(new Error("lost ${SECRET}")));`);
    const agent = await space.connect("--yolo", "--debug");
    await agent.ok("launch_app", { name: "Shop" });
    await agent.tap("Password");
    await agent.ok("type_text", { text: SECRET });
    process.kill(agent.pid, "SIGUSR2");
    await expect
      .poll(() => agent.heard.log, { timeout: 60_000 })
      .toContain("unexpected error: lost ‹secret 1›");
    expect(agent.heard.log).not.toContain(SECRET);
  });

  test("gives away no secret of the command line, once the run is over", async () => {
    const space = preloading(`process.stdout.write = () => { throw new Error("lost ${SECRET}"); };`);
    space.write("in.md", signIn);
    const { stderr } = await space.reprise("test", "in.md", "--var", `PASSWORD=${SECRET}`, "--debug");
    expect(stderr).toContain("unexpected error: lost ‹secret›");
    expect(stderr).not.toContain(SECRET);
  });
});

test.for([
  ["18.20.4", 2],
  ["20.9.0", 2],
  ["22.0.0", 0],
])("on Node %s the command exits with %i", async ([version, code]) => {
  const script = `Object.defineProperty(process.versions, "node", { value: "${version}" });`;
  expect(await preloading(script, { bundled: false }).reprise("--version")).toMatchObject({
    code,
    stderr: code ? expect.stringMatching(`^reprise needs Node 20.19 or later, and .* is ${version}`) : "",
  });
});

test.runIf(existsSync("/proc/self"))("a folder that cannot be made is an error, not a wait", async () => {
  const space = workspace({ REPRISE_TARGET: "sim", ...noFrames });
  await space.reprise("call", "launch_app", '{"name": "Shop"}', "--yolo");
  expect(await space.reprise("export", "last", "-o", "/proc/no/x.md")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("/proc/no/x.md cannot be written"),
  });
  space.env.REPRISE_HOME = "/proc/no";
  expect((await space.reprise("call", "describe_screen")).stderr).toContain("cannot be written");
});
