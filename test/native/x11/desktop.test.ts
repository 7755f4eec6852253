import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openX11Desktop, PIXELS_PER_WHEEL_CLICK } from "../../../src/native/x11/index.js";
import {
  hasCalculator,
  hasDisplayTools,
  openCalculator,
  startDisplay,
  until,
} from "../../support/display.js";
import { bringToFront, click, never, stroke, text } from "./helpers.js";

describe.runIf(hasDisplayTools())("the X11 desktop", () => {
  let display, desktop;

  const open = () => openX11Desktop({ display: display.name, patienceMs: 30_000 });
  const paste = (form) => display.output("xclip", ["-selection", "clipboard", "-out", "-target", form]);

  /** As the user would, in another program. */
  async function copy(content, form) {
    const file = join(display.home, "copied");
    writeFileSync(file, content);
    display.run("xclip", ["-quiet", "-selection", "clipboard", "-target", form, file]);
    await until("the copy", async () => (await paste(form).catch(() => "")) === content);
  }

  beforeAll(async () => {
    display = await startDisplay();
    desktop = await open();
  });

  afterAll(async () => {
    await desktop?.close();
    await display?.close();
  });

  test("lists monitors, the primary first", async () => {
    await display.output("xrandr", ["--setmonitor", "left", "600/150x1024/250+0+0", "screen"]);
    await display.output("xrandr", ["--setmonitor", "*right", "680/170x1024/250+600+0", "none"]);
    expect(await desktop.displays()).toEqual([
      { x: 600, y: 0, w: 680, h: 1024 },
      { x: 0, y: 0, w: 600, h: 1024 },
    ]);
  });

  test("has one seat however the display is written", async () => {
    const same = await openX11Desktop({ display: `${display.name}.0` });
    onTestFinished(same.close);
    expect(same.seat).toBe(desktop.seat);
  });

  test("lends the clipboard, and puts back a large thing that is not text", async () => {
    const picture = randomBytes(1_500_000).toString("hex");
    await copy(picture, "image/png");
    expect(await desktop.clipboardText()).toBeUndefined();
    const restore = await desktop.lendClipboard("Zoë 👍");
    expect(await paste("UTF8_STRING")).toBe("Zoë 👍");
    await restore();
    expect((await paste("image/png")) === picture).toBe(true);
  });

  test("keeps what the user has copied since", async () => {
    await copy("first", "UTF8_STRING");
    const restore = await desktop.lendClipboard("lent");
    await copy("später", "UTF8_STRING");
    await restore();
    expect(await desktop.clipboardText()).toBe("später");
  });

  test("hears the input of others, and not its own", async () => {
    const user = await open();
    onTestFinished(user.close);
    const heard = [];
    const at = { x: 30, y: 40 };
    const stop = await desktop.listen((input) => heard.push(input));
    await desktop.post([...click({ x: 1, y: 1 }), text("Own")], undefined, never);
    await user.post([...click(at), ...stroke(0x00, "shift")], undefined, never);
    await until("input to arrive before listening ends", () => heard.length === 3);
    await user.post([{ type: "scroll", at, dx: 0, dy: -120 }, ...stroke(0x24)], undefined, never);
    await stop();
    await user.post(click(at), undefined, never);

    expect(heard).toMatchObject([
      { type: "down", button: "left", at },
      { type: "up", button: "left", at },
      { type: "key", text: "A", code: 0x00, modifiers: ["shift"] },
      { type: "scroll", at, dx: 0, dy: -PIXELS_PER_WHEEL_CLICK },
      { type: "key", text: "", code: 0x24, modifiers: [] },
    ]);
    const times = heard.map(({ ms }) => ms);
    expect(times).toEqual(times.toSorted((one, other) => one - other));
    expect(times.at(-1)).toBeLessThan(120_000);
  });

  test.runIf(hasCalculator())("types into a GTK 4 app, with a character that the layout lacks", async () => {
    const { window } = await openCalculator(display);
    await bringToFront(desktop, window);
    await desktop.post([text("1234×56\n")], window, never);
    await until("the product", async () => {
      await desktop.post([...stroke(0x00, "control"), ...stroke(0x08, "control")], window, never);
      return /^69,?104$/.test(await desktop.clipboardText());
    });
    expect((await desktop.clipboardText()).replace(",", "")).toBe("69104");
  });
});
