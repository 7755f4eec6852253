import { describe, expect, it } from "vitest";
import { Refusal } from "../../../../src/model/errors.js";
import { MAX_VALUE_LENGTH, touchPoint } from "../../../../src/model/screen.js";
import { openApp, openLab } from "./support.js";

describe("typing", () => {
  it("is refused while no field has the focus", async () => {
    await expect((await openLab("Form")).type("x")).rejects.toThrow(Refusal);
  });

  it("delivers any text exactly, and never reads it as a template", async () => {
    const phone = await openLab("Form", "Name");
    expect(await phone.type("Zoë 東京 👍 {code}")).toEqual({});
    expect(await phone.find("Name")).toMatchObject({
      role: "field",
      value: "Zoë 東京 👍 {code}",
      state: ["focused"],
    });
    await phone.tap("Submit");
    expect(await phone.texts()).toContain("Hello Zoë 東京 👍 {code}");
  });

  it("moves on at a tab, and reports what went into a password field", async () => {
    const phone = await openLab("Form", "Name");
    expect(await phone.type("Ada\thunter2\t42")).toEqual({ secure: true });
    expect(await phone.find("Password")).toEqual({
      text: "Password",
      role: "password",
      state: ["filled"],
      box: expect.anything(),
    });
    expect(await phone.key("x")).toEqual({});
    await phone.key("tab", "shift");
    expect(await phone.key("x")).toEqual({ secure: true });
    expect(await phone.key("return")).toEqual({});
    expect((await phone.find("Code")).value).toBe("42x");
  });

  it("refuses text of which a part would be lost", async () => {
    const phone = await openLab("Form", "Name");
    await expect(phone.type("one\ntwo")).rejects.toThrow(Refusal);
    expect(await phone.find("Name")).toMatchObject({ value: "", state: ["focused"] });
  });

  it("erases a whole character, and replaces a selection", async () => {
    const phone = await openLab("Form", "Name");
    await phone.type("a👩‍👩‍👧");
    await phone.key("delete");
    expect((await phone.find("Name")).value).toBe("a");
    await phone.key("a", "command");
    await phone.type("b");
    await phone.key("c", "shift");
    expect((await phone.find("Name")).value).toBe("bC");
  });

  it("reports the end of a very long value", async () => {
    const phone = await openLab("Form", "Name");
    await phone.type(`${"a".repeat(5000)}z`);
    expect((await phone.find("Name")).value).toBe(`${"a".repeat(MAX_VALUE_LENGTH - 1)}z`);
  });
});

describe("the keyboard", () => {
  const tallForm = ["- element textfield: Top #top", "- element placeholder: 100x400"];

  it("covers what is under it and takes the taps meant for that", async () => {
    const phone = await openApp(...tallForm, "- element button: Save → saved\n## Simulator Screen saved");
    const save = await phone.find("Save");
    await phone.tap("Top");
    expect((await phone.look()).covered).toEqual([{ ...save, by: "the keyboard" }]);
    await phone.act({ kind: "tap", at: touchPoint(save) });
    expect(await phone.title()).toBe("main");
    await phone.scroll("up");
    await phone.tap("Save");
    expect(await phone.title()).toBe("saved");
  });

  it("leaves the focused field in view", async () => {
    const phone = await openApp(...tallForm, "- element textfield: Low #low");
    await phone.tap("Low");
    expect(await phone.find("Low")).toMatchObject({ state: ["focused"], box: { h: 48 } });
  });

  it("types the key that is tapped", async () => {
    const phone = await openLab("Form", "Name");
    await phone.act({ kind: "tap", at: { x: 20, y: 580 } });
    expect((await phone.find("Name")).value).toBe("q");
  });

  it.each([
    ["Return", (phone) => phone.type("\n")],
    ["Escape", (phone) => phone.key("escape")],
    ["a tap elsewhere", (phone) => phone.act({ kind: "tap", at: { x: 195, y: 500 } })],
  ])("goes away at %s", async (_, dismiss) => {
    const phone = await openLab("Form", "Name");
    await dismiss(phone);
    expect((await phone.find("Name")).state).toBeUndefined();
  });
});
