import { statSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { inLab, onEachTarget } from "../support/lab.js";
import { skillOf, stepsIn, workspace } from "../support/workspace.js";

// Characters that an address and JSON each write in their own way, around a core that neither changes.
const CORE = "Zq7xK2mV";
const marker = (name) => `${CORE} ${name}&"é`;

function expectNoLeak(space, ...outputs) {
  expect(space.filesHolding(CORE)).toEqual([]);
  expect(outputs.join("\n")).not.toContain(CORE);
}

onEachTarget("secrets stay secret", (lab) => {
  test("in a password field or with secret: true, live and as a skill", async () => {
    const space = workspace();
    const agent = await inLab(space, lab, "Form", "Name");
    await agent.ok("type_text", { text: "Robin" });
    await agent.tap("Password");
    expect(await agent.ok("type_text", { text: marker("password") })).toContain("Typed a secret");
    await agent.tap("Code");
    expect(await agent.ok("type_text", { text: marker("code"), secret: true })).toContain(
      'value="‹secret 2›"',
    );
    expect(await agent.tap("Submit")).toContain('"Code ‹secret 2›"');
    await agent.look();
    await agent.refused("tap", { text: `Missing ${marker("code")}` });
    await agent.ok("journal_export", { output: "form.md" });
    await agent.ok("journal_show");
    await agent.close();
    expect(stepsIn(space.read("form.md")).filter((step) => step.startsWith("Type"))).toEqual([
      'Type "Robin"',
      'Type "${PASSWORD}"',
      'Type "${CODE_SECRET}"',
    ]);
    expect(await space.json("replay", "last")).toMatchObject({ ok: true });

    space.env.CODE_SECRET = marker("other code");
    const tested = await space.reprise(
      "test",
      "form.md",
      "--target",
      lab.target(),
      "--var",
      `PASSWORD=${marker("other")}`,
      "--json",
    );
    expect(tested.code).toBe(0);
    expect(await space.json("replay", "last")).toMatchObject({ ok: true });
    expectNoLeak(space, agent.heard.replies, agent.heard.log, tested.stdout, tested.stderr);
    expect(space.filesHolding("Robin").length).toBeGreaterThan(0);
  });

  test("through a batch, a skill's plain variable, a refused call or a Tab into the field", async () => {
    const space = workspace();
    space.write(".reprise/skills/sign-in.md", skillOf('Tap "Password"', 'Type "${WORD}"'));
    const agent = await inLab(space, lab, "Form");
    await agent.refused("type_text", { text: marker("unfocused") });
    await agent.refused("type_text", { txet: marker("misspelt") });
    await agent.refused("run_steps", { steps: [`Tpye "${marker("bad phrase")}"`] });
    await agent.ok("run_steps", { steps: ['Tap "Password"', `Type "${marker("batch")}"`] });
    await agent.ok("run_skill", { name: "sign-in", vars: { WORD: marker("variable") } });
    await agent.tap("Name");
    await agent.ok("type_text", { text: `robin\t${marker("tab")}` });
    await agent.ok("press_key", { key: "§" });
    await agent.close();
    expectNoLeak(space, agent.heard.replies, agent.heard.log);
    expect(space.filesHolding("§").filter((path) => path.endsWith(".jsonl"))).toEqual([]);
  });

  test("when a field is left holding only the beginning of one", async () => {
    const space = workspace();
    const agent = await inLab(space, lab, "Form", "Code");
    await agent.ok("type_text", { text: `${CORE}99`, secret: true });
    expect(await agent.ok("press_key", { key: "delete" })).toContain('value="‹part of a secret›"');
    await agent.close();
    expectNoLeak(space, agent.heard.replies);
  });

  test("in an address", async () => {
    const space = workspace();
    const agent = await inLab(space, lab);
    const base = lab.kind === "web" ? lab.target().slice("web:".length) : "https://example.test/";
    expect(await agent.ok("open_url", { url: `${base}?token=${CORE}&page=2` })).toContain(
      "?token=‹secret 1›&page=2",
    );
    await agent.close();
    expectNoLeak(space, agent.heard.replies);
  });
});

test.skipIf(process.platform === "win32")("a run's files are private to the user", async () => {
  const space = workspace();
  const { stdout } = await space.reprise("call", "screenshot");
  const [{ path }] = await space.json("runs");
  const frame = /^Image: (.*)$/m.exec(stdout)[1];
  const modes = [space.home, dirname(path), path, frame].map((file) => statSync(file).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600, 0o600]);
});
