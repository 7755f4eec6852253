import { describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser } from "../support/browser.js";
import { mirrored, sharedDisplay } from "../support/desktop.js";
import { hasCalculator, hasDisplayTools, openCalculator, openChromium } from "../support/display.js";
import { openPhoneWindow } from "../support/phone-window/index.js";
import { serveLab } from "../support/site.js";
import { elementIn, elementsIn, stepsIn, workspace } from "../support/workspace.js";

const SLOW = { timeout: 400_000 };

describe.runIf(hasDisplayTools())("by pixels and posted events only", () => {
  const display = sharedDisplay();

  async function exported(space, agent) {
    const run = await agent.runId();
    await agent.close();
    expect(await space.json("replay", run)).toMatchObject({ ok: true });
    expect((await space.reprise("export", run, "-o", "flow.md")).code).toBe(0);
    return stepsIn(space.read("flow.md"));
  }

  async function expectPass(space, ...flags) {
    const { skills } = await space.json("test", "flow.md", ...flags);
    expect(skills[0].steps.filter(({ status }) => status !== "passed")).toEqual([]);
    expect(skills[0]).toMatchObject({ ok: true });
    expect(skills[0].ocrReads).toBeGreaterThan(0);
  }

  test("the iphone target works a phone in a window, and its run passes as a skill", SLOW, async () => {
    const { phone, space, agent, hits } = await mirrored(display());
    expect(await agent.ok("launch_app", { name: "Settings" })).toMatch(/^Launched 'Settings' via Spotlight/);
    expect(await agent.ok("scroll_to", { label: "Legal" })).toMatch(/^Found 'Legal' after [1-9]/);
    await agent.tap("Privacy & Security");
    const { text: setting, ref } = elementsIn(await agent.look({ query: "switch" }))[0];
    expect(await agent.ok("tap", { ref })).toContain(`Changed:\n- "${setting}" at`);
    await agent.ok("press_home");
    const { x, y } = elementIn(await agent.tap("Shop"), "Email");
    await agent.ok("tap", { x, y });
    await agent.ok("type_text", { text: "sam@example.test" });
    await agent.tap("Password");
    expect(await agent.ok("type_text", { text: "correct-horse" })).toMatch(/^Typed a secret/);
    await agent.ok("press_key", { key: "return" });
    await agent.tap("Desk Lamp");
    expect(await agent.ok("press_back")).toContain('"Products"');
    await agent.tap("Enamel Mug");
    const taps = [
      "Settings",
      "Privacy & Security",
      setting,
      "Shop",
      "Email",
      "Password",
      "Desk Lamp",
      "Back",
      "Enamel Mug",
    ];
    expect(await hits()).toEqual(taps);

    expect(await exported(space, agent)).toEqual(
      expect.arrayContaining(['Scroll until "Legal" is visible', 'Tap "Email"', 'Type "${PASSWORD}"']),
    );
    expect(space.filesHolding("correct-horse")).toEqual([]);
    await phone.close();
    const fresh = await openPhoneWindow(display(), { at: { x: 500, y: 120 } });
    onTestFinished(() => fresh.close());
    await expectPass(space, "--var", "PASSWORD=battery-staple");
    expect(await fresh.screen()).toMatchObject({ app: "Shop", title: "Enamel Mug" });
  });

  test.runIf(hasBrowser())("window: works Chromium, and its run passes as a skill", SLOW, async () => {
    const site = await serveLab();
    onTestFinished(() => site.close());
    const open = async () => {
      const browser = await openChromium(display(), site.url, { title: "Lab" });
      onTestFinished(() => browser.close());
      return browser;
    };
    const first = await open();
    const space = workspace({ DISPLAY: display().name, REPRISE_TARGET: "window:Lab" });
    const agent = await space.connect("--yolo");
    await agent.tap("Long list");
    expect(await agent.ok("scroll_to", { label: "Row 40" })).toMatch(/^Found 'Row 40' after [1-9]/);
    expect(await agent.tap("Row 40")).toContain('"Opened row 40"');
    await agent.ok("press_back");
    await agent.ok("press_back");
    await agent.tap("Form");
    await agent.tap("Name");
    await agent.ok("type_text", { text: "Robin Vale" });
    await agent.ok("press_key", { key: "tab" });
    expect(await agent.ok("type_text", { text: "correct-horse" })).toMatch(/^Typed a secret/);
    await agent.ok("type_text", { text: "\t4711" });
    expect(await agent.ok("press_key", { key: "return" })).toMatch(/"Hello Robin Vale"[^]*"Code 4711"/);

    expect(await exported(space, agent)).toContain('Type "Robin Vale"');
    expect(space.filesHolding("correct-horse")).toEqual([]);
    await first.close();
    const { window } = await open();
    await expectPass(space, "--var", `${/\$\{(\w+)\}/.exec(space.read("flow.md"))[1]}=battery-staple`);
    expect((await display().window(({ id }) => id === window.id)).title).toBe("Submitted");
  });

  test.runIf(hasCalculator())("gnome-calculator gives 1234 × 56", SLOW, async () => {
    const calculator = await openCalculator(display());
    onTestFinished(() => calculator.close());
    const agent = await workspace({ DISPLAY: display().name }).connect(
      "--target",
      "window:calculator",
      "--yolo",
    );
    let keypad = "";
    await expect.poll(async () => (keypad = await agent.look()), { timeout: 60_000 }).toContain('"7" at');
    for (const key of "1234×56") {
      // The window's close button is a × too.
      const { x, y } = elementsIn(keypad).findLast(({ text }) => text === key);
      await agent.ok("tap", { x, y });
    }
    expect(await agent.tap("=")).toMatch(/- "69,?104" at/);
  });
});
