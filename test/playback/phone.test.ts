import { describe, expect, test } from "vitest";
import { sharedDisplay } from "../support/desktop.js";
import { hasDisplayTools } from "../support/display.js";
import { openPhoneWindow } from "../support/phone-window/index.js";
import { skillOf, workspace } from "../support/workspace.js";

const SLOW = { timeout: 400_000 };

describe.runIf(hasDisplayTools())("a compiled skill on a phone in a window", () => {
  const display = sharedDisplay();

  /** Runs the command with an empty home, on a phone that has just started. */
  async function onFreshMachine(command, files) {
    const space = workspace({ DISPLAY: display().name, REPRISE_TARGET: "iphone" });
    for (const [path, text] of Object.entries(files)) space.write(path, text);
    const phone = await openPhoneWindow(display());
    try {
      const [report] = (await space.json(command, "skill.md")).skills;
      const hits = (await phone.log()).flatMap(({ kind, hit }) => (kind === "tap" ? [hit] : []));
      return { space, report, hits, screen: await phone.screen() };
    } finally {
      await phone.close();
    }
  }

  test("launches by Spotlight, taps and types with no OCR read", SLOW, async () => {
    const skill = skillOf(
      "Launch **Shop**",
      'Tap "Email"',
      'Type "sam@example.test"',
      'Verify "Sign In" is visible',
      "Press Home",
      "Launch **Settings**",
      'Tap "General"',
      'Verify "Keyboard" is visible',
    );
    const live = await onFreshMachine("compile", { "skill.md": skill });
    expect(live.report).toMatchObject({ ok: true });
    expect(live.report.ocrReads).toBeGreaterThan(0);

    const compiled = live.space.read("skill.compiled.json");
    const played = await onFreshMachine("test", { "skill.md": skill, "skill.compiled.json": compiled });
    expect(played.report.steps.filter(({ status }) => status !== "passed")).toEqual([]);
    expect(played.report).toMatchObject({ ok: true, ocrReads: 0, warnings: [] });
    expect(played.hits).toEqual(["Shop", "Email", "Settings", "General"]);
    expect(played.screen.title).toBe("General");
  });
});
