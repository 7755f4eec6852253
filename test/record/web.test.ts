import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { modifierCodes, namedKeyCodes } from "../../src/native/input.js";
import { hasBrowser } from "../support/browser.js";
import { sharedDisplay } from "../support/desktop.js";
import { hasDisplayTools } from "../support/display.js";
import { ownHostOnly, serve } from "../support/site.js";
import { workspace } from "../support/workspace.js";
import { actionsOf, expectReplayAndPass, personAt, startRecording } from "./support.js";

const PASSWORD = "correct-horse";
const PAGE = { w: 600, h: 500 };
const [KEY_L, KEY_W] = [0x25, 0x0d];

function chord(modifier, code) {
  const hold = (down) => ({
    type: "modifier",
    code: modifierCodes[modifier],
    down,
    held: down ? [modifier] : [],
  });
  return [
    hold(true),
    ...[true, false].map((down) => ({ type: "key", code, down, held: [modifier] })),
    hold(false),
  ];
}

describe.runIf(hasDisplayTools() && hasBrowser())("recording a browser", () => {
  const display = sharedDisplay();

  async function begin(...flags) {
    const site = await serve(fileURLToPath(new URL(".", import.meta.url)), { headers: ownHostOnly });
    onTestFinished(site.close);
    const url = `${site.url}page.html`;
    const space = workspace({
      ...{ DISPLAY: display().name, REPRISE_TARGET: `web:${url}` },
      ...{ REPRISE_BROWSER_WIDTH: `${PAGE.w}`, REPRISE_BROWSER_HEIGHT: `${PAGE.h}` },
    });
    const person = await personAt(display());
    const recording = await startRecording(space, "--json", ...flags);
    const titled = (title) => display().window((window) => window.title.startsWith(title));
    const { bounds } = await titled("Join");
    // The page lies at the foot of the window, under the browser's own bars.
    const row = (number) => ({ x: bounds.x + 100, y: bounds.y + bounds.h - PAGE.h + number * 50 + 25 });
    return { url, space, person, recording, row, titled };
  }

  test("clicks, keys, a select, a dialog and the wheel become a skill that passes", async () => {
    const { space, person, recording, row, titled } = await begin("-o", "join.md");
    await person.click(row(0));
    await person.click(row(1));
    await person.type("Adx");
    await person.press("delete");
    await person.type("a");
    await person.press("tab");
    await person.type(PASSWORD);
    await person.click(row(3));
    await person.click(row(4.6));
    await person.click(row(4));
    await recording.says('"Ask"');
    await person.press("return");
    await person.scroll(row(6), -960);
    await recording.says("swipe");
    await person.click(row(5));
    await titled("Joined");
    const { code, stdout, stderr } = await recording.stop();

    expect(code).toBe(0);
    const { run, variables } = JSON.parse(stdout);
    expect(await actionsOf(space, run)).toEqual(
      [
        ...["tap Begin", "tap Name", "type Ada", "press_key tab", "type ‹secret 1›", "tap Size", "tap Large"],
        ...["tap Ask", "tap OK", "swipe up", "tap Finish"],
      ].map((action) => `${action}: passed`),
    );
    expect(variables).toEqual(["PASSWORD"]);
    expect(stdout + stderr).not.toContain(PASSWORD);
    expect(space.filesHolding(PASSWORD)).toEqual([]);
    expect(space.read("join.md")).toContain("Welcome Ada Large");
    await expectReplayAndPass(space, run, "join.md", "--var", "PASSWORD=other-secret");
  });

  test("the address bar and Back are steps, and closing the browser saves", async () => {
    const { url, space, person, recording, titled } = await begin();
    await person.post(...chord("control", KEY_L));
    await person.type(`${url}?done=there`);
    await person.press("return");
    await recording.says("1. open_url");
    await titled("Joined");
    await person.post(...chord("option", namedKeyCodes.left));
    await recording.says("2. back");
    await titled("Join ");
    await person.post(...chord("control", KEY_W));
    const { code, stdout } = await recording.ended;
    expect(code).toBe(0);
    expect(await actionsOf(space, JSON.parse(stdout).run)).toEqual([
      `open_url ${url}?done=there: passed`,
      "back : passed",
    ]);
    expect(space.read("recorded-skill.md")).toContain(`${url}?done=there`);
  });
});
