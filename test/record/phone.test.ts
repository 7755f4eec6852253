import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { touchPoint } from "../../src/model/screen.js";
import { sharedDisplay } from "../support/desktop.js";
import { hasDisplayTools } from "../support/display.js";
import { openPhoneWindow } from "../support/phone-window/index.js";
import { labApp, workspace } from "../support/workspace.js";
import { actionsOf, expectReplayAndPass, personAt, startRecording } from "./support.js";

const PASSWORD = "correct-horse";

describe.runIf(hasDisplayTools())("recording a phone in a window", () => {
  const display = sharedDisplay();

  async function openLab(options = {}) {
    const phone = await openPhoneWindow(display(), { apps: labApp, ...options });
    onTestFinished(() => phone.close());
    await phone.act({ kind: "launch", name: "Lab" });
    async function placeOf(label) {
      await phone.drawn();
      const { x, y } = touchPoint((await phone.screen()).elements.findLast(({ text }) => text === label));
      const bounds = await phone.bounds();
      return { x: bounds.x + x, y: bounds.y + y };
    }
    await phone.drawn();
    return { phone, placeOf };
  }

  const spaceFor = () => workspace({ DISPLAY: display().name, REPRISE_TARGET: "iphone" });

  test("a form becomes a skill that passes, without its password or what went to another app", async () => {
    const other = await openLab({ at: { x: 700, y: 60 }, title: "Other", appId: "test.other" });
    const { phone, placeOf } = await openLab();
    const [space, person] = [spaceFor(), await personAt(display())];
    const recording = await startRecording(space, "--json");
    await person.click(await placeOf("Form"));
    await person.click(await other.placeOf("Detail"));
    await person.type("elsewhere");
    await person.click(await placeOf("Name"));
    await person.type("Adx");
    await person.press("delete");
    await person.type("a Byron");
    await person.click(await placeOf("Password"));
    await person.type(PASSWORD);
    await person.click(await placeOf("Submit"));
    const { code, stdout, stderr } = await recording.stop();

    expect(code).toBe(0);
    const { run, variables } = JSON.parse(stdout);
    expect(await actionsOf(space, run)).toEqual([
      "tap Form: passed",
      "tap Name: passed",
      "type Ada Byron: passed",
      "tap Password: passed",
      "type ‹secret 1›: passed",
      "tap Submit: passed",
    ]);
    expect(variables).toEqual(["PASSWORD"]);
    expect(stdout + stderr).not.toContain(PASSWORD);
    expect([PASSWORD, "elsewhere"].flatMap(space.filesHolding)).toEqual([]);

    await Promise.all([phone.close(), other.phone.close()]);
    const fresh = await openLab();
    const flags = ["--var", "PASSWORD=other-secret", "--confirm-destructive"];
    await expectReplayAndPass(space, run, "recorded-skill.md", ...flags);
    expect((await fresh.phone.screen()).elements.map(({ text }) => text)).toContain("Hello Ada Byron");
  });

  test("without OCR a tap keeps its point, and closing the window saves", async () => {
    const { phone, placeOf } = await openLab();
    const [space, person] = [spaceFor(), await personAt(display())];
    const recording = await startRecording(space, "--no-ocr", "-o", "-");
    const [at, bounds] = [await placeOf("Detail"), await phone.bounds()];
    await person.click(at);
    await recording.says("1. tap");
    await phone.close();
    const { code, stdout } = await recording.ended;
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`^1\\. tap.*${at.x - bounds.x}, ?${at.y - bounds.y}`, "im"));
    expect(existsSync(join(space.cwd, "recorded-skill.md"))).toBe(false);
  });

  test("with no input there is no file", async () => {
    await openLab();
    const space = spaceFor();
    const { code, stderr } = await (await startRecording(space, "--no-ocr")).stop("SIGTERM");
    expect([code, stderr]).toEqual([0, expect.stringContaining("no skill was written")]);
    expect(existsSync(join(space.cwd, "recorded-skill.md"))).toBe(false);
  });
});
