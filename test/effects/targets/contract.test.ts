import { describe, expect, onTestFinished, test } from "vitest";
import { openTarget } from "../../../src/effects/targets/open.js";
import { Refusal } from "../../../src/model/errors.js";
import { holdsPoint, screenSchema, touchPoint } from "../../../src/model/screen.js";
import { quickBrowser } from "../../support/browser.js";
import { onEachTarget } from "../../support/lab.js";
import { labApp, workspace } from "../../support/workspace.js";

const never = new AbortController().signal;

onEachTarget("the target port", (lab) => {
  function open(checkApp = () => {}) {
    const web = { type: "web", url: lab.target().slice("web:".length), size: { w: 800, h: 600 }, scale: 2 };
    const spec = lab.kind === "sim" ? { type: "sim", apps: labApp } : { ...web, browserPath: quickBrowser() };
    const target = openTarget(spec, { folder: workspace().cwd, mask: (text) => text, checkApp });
    onTestFinished(() => target.close());
    const look = async () => screenSchema.parse(await target.observe(5000, never));
    const act = (action) => target.act(action, never);
    const find = async (text) => (await look()).elements.findLast((element) => element.text === text);
    const tap = async (text) => act({ kind: "tap", at: touchPoint(await find(text)) });
    return { target, look, act, find, tap };
  }
  async function inLab(...taps) {
    const device = open();
    await device.act({ kind: "launch", name: "Lab" });
    for (const text of taps) await device.tap(text);
    return device;
  }
  const texts = (screen) => screen.elements.map(({ text }) => text);

  test("a screen is valid, inside the window, in whole points, and the same when read again", async () => {
    const { target, look } = await inLab("Long list");
    const screen = await look();
    expect(screen).toMatchObject({ title: "Long list", app: expect.any(String), more: ["below"] });
    expect(target.status()).toMatchObject({ state: "connected", size: screen.size });
    for (const element of screen.elements) {
      expect(Object.values(element.box).every(Number.isInteger)).toBe(true);
      expect(holdsPoint(element.box, touchPoint(element))).toBe(true);
      expect(holdsPoint({ x: 0, y: 0, ...screen.size }, touchPoint(element))).toBe(true);
    }
    expect(await look()).toEqual(screen);
  });

  test("taps and back move between screens, and twins name their rows", async () => {
    const { look, act, tap } = await inLab("Documents");
    expect((await look()).elements.filter(({ text }) => text === "Open").map(({ parent }) => parent)).toEqual(
      ["Budget", "Roadmap", "Minutes"],
    );
    await tap("Open");
    expect(texts(await look())).toContain("Opened Minutes");
    await act({ kind: "back" });
    expect((await look()).title).toBe("Documents");
  });

  test("swipes and scrolls follow the finger", async () => {
    const { look, act, find } = await inLab("Long list");
    const { y } = (await find("Row 8")).box;
    await act({ kind: "swipe", from: { x: 100, y: 400 }, to: { x: 100, y: 280 }, durationMs: 100 });
    expect((await find("Row 8")).box.y).toBe(y - 120);
    for (let scrolls = 0; scrolls < 6; scrolls++)
      await act({ kind: "scroll", direction: "up", toward: "Row 50" });
    expect(texts(await look())).toContain("Row 50");
    expect(texts(await look())).not.toContain("Row 1");
    expect((await look()).more).toContain("above");
  });

  test("typing needs a focused field, and a password is reported and never read", async () => {
    const { look, act, find, tap } = await inLab("Form");
    await look();
    await expect(act({ kind: "type", text: "x" })).rejects.toThrow(Refusal);
    await tap("Name");
    expect((await act({ kind: "type", text: "Zoë 東京!" })).secure).toBeFalsy();
    await act({ kind: "key", key: "delete", modifiers: [] });
    expect(await find("Name")).toMatchObject({ role: "field", value: "Zoë 東京", state: ["focused"] });
    await tap("Password");
    expect(await act({ kind: "type", text: "swordfish" })).toEqual({ secure: true });
    expect(await find("Password")).toMatchObject({
      role: "password",
      state: expect.arrayContaining(["filled"]),
    });
    expect(JSON.stringify(await look())).not.toContain("swordfish");
  });

  test("a control's state is read", async () => {
    const { find, tap } = await inLab("Form");
    expect((await find("Remember me")).state).toContain("unchecked");
    await tap("Remember me");
    expect((await find("Remember me")).state).toContain("checked");
  });

  test("a dialog covers what is behind it, and a tap there does not get through", async () => {
    const { look, act, find, tap } = await inLab("Dialog");
    const behind = await find("Behind");
    await tap("Ask");
    const screen = await look();
    expect(screen.dialog).toBe("Are you sure?");
    expect(texts(screen)).not.toContain("Behind");
    expect(screen.covered).toContainEqual(
      expect.objectContaining({ text: "Behind", by: 'the dialog "Are you sure?"' }),
    );
    await act({ kind: "tap", at: touchPoint(behind) });
    expect((await look()).title).toBe("Dialog");
  });

  test("a reset app starts again", async () => {
    const { look, act } = await inLab("Detail");
    await act({ kind: "reset", name: "Lab" });
    await act({ kind: "launch", name: "Lab" });
    expect((await look()).title).toBe("Lab");
  });

  test("a picture shows the whole window at the device's density", async () => {
    const { target, look } = await inLab();
    const { size } = await look();
    const picture = await target.capture(never);
    const { default: sharp } = await import("sharp");
    const image = sharp((await picture.encode()).bytes);
    expect(picture.size).toEqual(size);
    expect(await image.metadata()).toMatchObject({ width: size.w * 2, height: size.h * 2 });
    expect((await image.stats()).channels[0].stdev).toBeGreaterThan(1);
  });

  describe("refusals", () => {
    test("an aborted signal stops an action before it happens", async () => {
      const { target, look, find } = await inLab();
      const tap = { kind: "tap", at: touchPoint(await find("Detail")) };
      await expect(target.act(tap, AbortSignal.abort())).rejects.toThrow();
      await expect(target.observe(0, AbortSignal.abort())).rejects.toThrow();
      expect((await look()).title).toBe("Lab");
    });

    test("a blocked app is not opened", async () => {
      const { act } = open(() => {
        throw new Refusal("blocked");
      });
      await expect(act({ kind: "launch", name: "Lab" })).rejects.toThrow("blocked");
    });

    test("an action that the status does not list is refused", async () => {
      const { target, act } = await inLab();
      const home = act({ kind: "home" });
      if (target.status().actions.includes("home")) await expect(home).resolves.toBeDefined();
      else await expect(home).rejects.toThrow(Refusal);
    });
  });
});
