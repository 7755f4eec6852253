import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { labApp, workspace } from "../support/workspace.js";

const at = (path) => new URL(path, import.meta.url);

function watched() {
  const space = workspace({ NODE_OPTIONS: `--import ${at("offline.js").href}` });
  space.write("attempts.txt", "");
  return space;
}

test("a run on sim with no model opens no connection, and offers no way to run a scenario", async () => {
  const space = watched();
  const agent = await space.connect("--target", `sim:${labApp}`, "--yolo");
  await agent.ok("launch_app", { name: "Lab" });
  await agent.tap("Detail");
  expect(await agent.ok("describe_screen")).toContain("Detail body");
  const path = space.write("a.yaml", "version: 1\nname: a\nsteps:\n  - spawn: { id: a, command: 'true' }\n");
  const asked = { name: "a", path, confirm_destructive: false, accept: false };
  expect(await agent.call("run_scenario", asked).catch(({ message }) => ({ text: message }))).toMatchObject({
    text: expect.stringMatching(/no tool|not a tool|unknown tool/i),
  });
  await agent.refused("run_skill", { name: path });
  await agent.close();
  expect(space.read("attempts.txt")).toBe("");
});

test.for([["serve", "--http", "0", "--target", "sim"], ["view"], ["daemon"]])(
  "%s listens on loopback alone",
  async (args) => {
    const space = watched();
    await space.reprise(...args);
    expect(space.read("attempts.txt").match(/^listen .*/gm)).toEqual(["listen 127.0.0.1"]);
  },
);

test("each claim of docs/security.md names tests that exist", () => {
  const page = readFileSync(at("../../docs/security.md"), "utf8");
  const cells = [...page.matchAll(/^\| (?!Claim |-).*\| (.+?) *\|$/gm)].map(([, last]) => last);
  expect(cells.length).toBeGreaterThan(30);
  const missing = cells
    .flatMap((cell) => cell.split("<br>"))
    .filter((named) => {
      const [, stem, words] = /^`(\S+)` (.+)$/.exec(named) ?? [];
      const file = ["test", "cases"].map((kind) => at(`../${stem}.${kind}.ts`)).find(existsSync);
      const titles = file && readFileSync(file, "utf8").match(/(?<=(?:test|it|describe|\))\(\s*)".*?",/g);
      return !titles?.some((title) => title.includes(words));
    });
  expect(missing).toEqual([]);
});
