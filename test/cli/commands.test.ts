import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { hasBrowser } from "../support/browser.js";
import { serveLab } from "../support/site.js";
import { noFrames, skillOf, workspace } from "../support/workspace.js";

const onSim = () => workspace({ ...noFrames, REPRISE_TARGET: "sim" });

describe("reprise call", () => {
  test("prints the MCP result, and its run is listed by how it ended", async () => {
    const space = onSim();
    expect(await space.json("call", "launch_app", '{"name": "Shop"}', "--yolo")).toEqual({
      content: [{ type: "text", text: expect.stringContaining('- "Email" at') }],
      isError: false,
    });
    expect((await space.reprise("call", "tap", '{"text": "Nope"}', "--yolo")).code).toBe(1);
    await space.reprise("call", "journal_list");
    expect((await space.json("runs")).map(({ status }) => status)).toEqual(["failed", "done"]);
  });

  test.for([
    [["call", "tap", "{x: 1}", "--yolo"], /must be one JSON object/],
    [["call", "tap", '{"x": 1, "y": 1}'], /tap is not allowed/],
    [["call", "statu"], /Did you mean "status"\?/],
    [["call", "status", "--target", "simm"], /Unknown target 'simm'. Did you mean "sim"\? Available: /],
    [["call", "status", "--target", "sim:nowhere"], /nowhere/],
    [["call", "status", "--tools", "phon"], /no toolset "phon". Did you mean "phone"\?/],
    [["replay", "last"], /There are no runs/],
    [["show", "nothing"], /No run is named "nothing"/],
    [["replya"], /Did you mean "replay"\?/],
    [["test", "nothing.md"], /There is no skill "nothing.md"/],
    [["test", "--var", "oops"], /--var takes NAME=value/],
  ])("%j is bad usage", async ([args, message]) => {
    expect(await onSim().reprise(...args)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});

describe("reprise test", () => {
  test("an unset variable fails a run before its first step, but not a dry run", async () => {
    const space = onSim();
    space.write(".reprise/skills/open.md", skillOf("Launch **${APP}**"));
    expect(await space.json("test", "--dry-run")).toMatchObject({ ok: true, skills: [{ needs: ["APP"] }] });
    expect(await space.json("test", "open")).toMatchObject({
      ok: false,
      skills: [
        { needs: ["APP"], steps: [{ status: "skipped" }], error: expect.stringContaining("open.md:7") },
      ],
    });
    expect((await space.reprise("test", "open", "--var", "APP=Shop")).stdout).toMatch(
      /^PASS A skill: 1 step/,
    );
  });

  test("a failure names the line, and the rest is skipped", async () => {
    const space = onSim();
    space.write("a.md", skillOf("Launch **Settings**", 'Tap "Generel"', "Press Home"));
    const { code, stdout, stderr } = await space.reprise("test", "a.md", "--timeout", "0.1");
    expect(code).toBe(1);
    expect(stdout).toMatch(/a\.md:8: tap "Generel": .*The nearest labels are "General"/);
    expect(stderr).toContain("skipped home");
  });

  test("a compiled file is set aside once its skill is edited", async () => {
    const space = onSim();
    await space.reprise("call", "launch_app", '{"name": "Shop"}', "--yolo");
    await space.reprise("export", "last", "-o", "a.md");
    space.write("a.md", space.read("a.md").replaceAll("\n", "\r\n"));
    expect((await space.json("test", "a.md")).skills[0]).toMatchObject({ ok: true, warnings: [] });
    space.write("a.md", `${space.read("a.md")}9. Press Home\n`);
    expect((await space.json("test", "a.md")).skills[0]).toMatchObject({
      ok: true,
      warnings: [expect.stringContaining("the skill has changed since it was compiled")],
    });
  });

  test.runIf(hasBrowser())(
    "deleting needs --confirm-destructive, checked before the first step",
    async () => {
      const site = await serveLab();
      const space = workspace({ REPRISE_TARGET: `web:${site.url}` });
      space.write("a.md", skillOf('Tap "Lookalikes"', 'Tap "Delete all"'));
      expect((await space.json("test", "a.md")).skills[0]).toMatchObject({
        error: expect.stringMatching(/a\.md:8: .*--confirm-destructive.*No step was run/),
      });
      expect((await space.reprise("test", "a.md", "--confirm-destructive")).code).toBe(0);
      await site.close();
    },
  );
});

test("the README's demo runs the main job", async () => {
  const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
  expect(readFileSync(inRepository("README.md"), "utf8")).toContain("npm run demo");
  const { stdout } = await promisify(execFile)(process.execPath, [inRepository("examples/demo.js")], {
    env: workspace().env,
  });
  expect(stdout).toMatch(/no divergence[^]*step 6, press_key "return"[^]*\$\{PASSWORD\}[^]*PASS fill-cart/);
});
