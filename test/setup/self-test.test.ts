import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { hasBrowser } from "../support/browser.js";
import { hasDisplayTools, startDisplay, until } from "../support/display.js";
import { openPhoneWindow } from "../support/phone-window/index.js";
import { byName, machine, namesWith } from "./support.js";

const ONLY_ON_A_MAC = ["permissions", "icon model", "menu", "trackpad", "tree", "press", "video"];

describe.runIf(hasDisplayTools() && hasBrowser())("on X11", () => {
  let display, phone;
  beforeAll(async () => {
    display = await startDisplay();
    // The user's own window, right where the self-test's opens.
    phone = await openPhoneWindow(display, { at: { x: 200, y: 60 } });
  });
  afterAll(() => display?.close());

  it("the self-test passes all that X11 has, and presses nothing in the user's window", async () => {
    const space = machine({ DISPLAY: display.name });
    const { checks } = await space.json("doctor", "--self-test");
    expect(checks.filter(({ status }) => status === "failed")).toEqual([]);
    expect(namesWith("warned", checks)).toEqual(ONLY_ON_A_MAC);
    expect(checks).toHaveLength(24);
    expect((await phone.received()).filter(({ type }) => type !== "move")).toEqual([]);
    await display.window(({ id, focused }) => id === phone.window.id && focused);
    expect(readdirSync(space.env.TMPDIR).filter((name) => name.startsWith("reprise"))).toEqual([]);
  });

  it("without a window of its own it posts nothing, and it spares a clipboard that it could not give back", async () => {
    const space = machine({ DISPLAY: display.name, REPRISE_BROWSER_PATH: "/no/browser" });
    display.run("xclip", ["-quiet", "-selection", "clipboard", space.write("copied", "mine")]);
    const clipboard = () => display.output("xclip", ["-o", "-selection", "clipboard"]).catch(() => "");
    await until("the copy", clipboard);
    const received = await phone.received();
    const { checks } = await space.json("doctor", "--self-test");
    expect(namesWith("passed", checks)).toEqual([
      "displays",
      "windows",
      "app",
      "capture area",
      "OCR",
      "keyboard layouts",
    ]);
    expect(
      checks.filter(({ status, detail }) => status !== "passed" && !detail.startsWith("Not tried")),
    ).toEqual([]);
    expect([await phone.received(), await clipboard()]).toEqual([received, "mine"]);
  });

  it("doctor passes the default target", async () => {
    const { checks, summary } = await machine({ DISPLAY: display.name }).json("doctor");
    expect(summary.failed).toBe(0);
    expect(byName(checks)).toMatchObject({
      target: { detail: "desktop" },
      "target capture": { status: "passed", detail: "1280x1024 pixels" },
    });
  });
});

it.runIf(process.platform === "linux")("the self-test fails where there is no display", async () => {
  const { code, stdout } = await machine().reprise("doctor", "--self-test");
  expect([code, stdout]).toEqual([1, expect.stringContaining("[FAIL] desktop: There is no display.")]);
});
