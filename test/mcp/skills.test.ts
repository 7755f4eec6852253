import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { corpus, hasCorpus } from "../support/needs.js";
import { skillOf, workspace } from "../support/workspace.js";

const connect = (space) => space.connect("--target", "sim", "--yolo");
const described = (name, text, ...steps) =>
  skillOf(...steps).replace("name: A skill\n---", `name: ${name}\napp: Shop\n---\n\n${text}`);

describe("skills, to a client", () => {
  test("are listed once each: local over global, Markdown over YAML, and no other file", async () => {
    const space = workspace();
    const agent = await connect(space);
    expect(await agent.ok("list_skills")).toBe("No skills found.");
    space.write(".reprise/skills/a/one.md", described("One", "Local one.", "Press Home"));
    space.write(join(space.home, "skills/a/one.md"), described("Other", "Global one.", "Press Home"));
    space.write(join(space.home, "skills/old/one.yaml"), "name: One\napp: Shop\nsteps: [home]");
    space.write(join(space.user, ".mirroir-mcp/skills/b/two.yml"), "description: Two.\nsteps: [home]");
    space.write(".reprise/skills/c/two.md", skillOf("tapp: A"));
    space.write(".reprise/skills/README.md", skillOf("Press Home"));
    space.write(".reprise/skills/notes.md", "# Notes");
    space.write(join(space.home, "skills-index.json"), "{damaged");
    expect((await agent.ok("list_skills")).split("\n")).toEqual([
      "- a/one: Local one.  [local]",
      "- b/two: Two.  [global]",
      expect.stringMatching(/^- c\/two: It cannot be read\. .*two\.md:7: /),
    ]);
    expect(await agent.ok("get_skill", { name: "one" })).toContain("Local one.");
    expect(await agent.ok("get_skill", { name: "one.yaml" })).toContain("steps: [home]");
    expect(await agent.refused("get_skill", { name: "two" })).toContain("b/two, c/two");
    space.write(".reprise/skills/a/one.md", described("One", "Edited.", "Press Home"));
    expect(await agent.ok("list_skills")).toContain("a/one: Edited.");
  });

  test("come with variables filled and secrets withheld, as a tool and as a prompt", async () => {
    const space = workspace({ EMAIL: "a@b.test", API_TOKEN: "MARKER-1", WORD: "MARKER-2" });
    const typing = [
      'Type "${EMAIL} ${ITEM} ${API_TOKEN} ${PIN:-MARKER-3}"',
      'Tap "Password"',
      'Type "MARKER-4"',
      'Type "${WORD}"',
    ];
    space.write(".reprise/skills/buy.md", described("Buy", "Buys a thing.", ...typing));
    const { client, ok } = await connect(space);
    const text = await ok("get_skill", { name: "buy" });
    expect(text).toContain('Type "a@b.test ${ITEM} ${API_TOKEN} ${PIN}"');
    expect(text).toMatch(/\n\n\[Not compiled — run_skill plays it/);
    expect((await client.listPrompts()).prompts).toEqual([
      {
        ...{ name: "buy", description: "Buys a thing." },
        arguments: [
          { name: "EMAIL", required: false },
          { name: "ITEM", required: true },
          { name: "WORD", required: false },
        ],
      },
    ]);
    const prompt = (await client.getPrompt({ name: "buy", arguments: { ITEM: "Mug" } })).messages[0].content
      .text;
    expect(prompt).toMatch(/run_skill with \{"name":"buy","vars":\{"ITEM":"Mug"\}\}[^]*a@b\.test Mug/);
    expect(text + prompt).not.toContain("MARKER");
  });

  test("in prose are refused, until their steps are recorded and saved", async () => {
    const space = workspace({ PAGE: "General" });
    space.write(".reprise/skills/about.md", skillOf("Launch **Settings**", "Go to ${PAGE} somehow"));
    const agent = await connect(space);
    expect(await agent.refused("run_skill", { name: "about" })).toMatch(
      /about\.md:8: this step fits no known phrase/,
    );
    expect(await agent.look()).toContain('This is "Home Screen"');
    const tapped = { step_index: 1, type: "tap", label: "General", tap_x: 5, tap_y: 5 };
    expect(await agent.ok("record_step", tapped)).toBe("Recorded step 1: tap 'General' (tap)");
    expect(await agent.refused("save_compiled", { skill_name: "about" })).toContain("Step 0 is not recorded");
    await agent.ok("record_step", { step_index: 0, type: "launch", label: "Settings" });
    expect(await agent.ok("save_compiled", { skill_name: "about" })).toMatch(
      /Steps: 2 total, 1 compiled, 1 passthrough, 0 AI-only$/,
    );
    expect(JSON.parse(space.read(".reprise/skills/about.compiled.json")).steps[1].label).toBe("${PAGE}");
    expect(await agent.ok("get_skill", { name: "about" })).toMatch(/\[Compiled: fresh\]$/);
    expect(await agent.ok("run_skill", { name: "about" })).toContain('"Software Update"');
    space.write(".reprise/skills/about.md", skillOf("Go elsewhere"));
    expect(await agent.ok("get_skill", { name: "about" })).toMatch(
      /\[Compiled: stale — the skill has changed/,
    );
  });

  test.runIf(hasCorpus())("are found in a clone of mirroir-skills", async () => {
    const space = workspace();
    cpSync(join(corpus, "mirroir-skills"), join(space.user, ".mirroir-mcp/skills"), { recursive: true });
    const agent = await connect(space);
    const lines = (await agent.ok("list_skills")).split("\n");
    expect(
      lines.filter((line) => !/^- skills\/.*\[global\]$/.test(line) || line.includes("cannot be read")),
    ).toEqual([]);
    for (const name of ["apps/settings/check-about", "check-about"])
      expect(await agent.ok("get_skill", { name })).toContain("## Steps");
    expect(await agent.ok("run_skill", { name: "check-about" })).toContain("passed");
  });
});
