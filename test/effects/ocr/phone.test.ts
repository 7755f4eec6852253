import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { createScreenReader } from "../../../src/effects/ocr/index.js";
import { createSimTarget } from "../../../src/effects/targets/sim/index.js";
import { screenSchema } from "../../../src/model/screen.js";
import { fold } from "../../../src/model/text.js";
import { findLabel } from "../../../src/screen/find.js";
import { bitmapOf, missedLabels, settings, simulatorSamples } from "./samples.js";
import { hasTesseract, listOf, PHONE, readDrawing, rect, signal, text, textsOf } from "./support.js";

const installed = await hasTesseract();

describe.skipIf(!installed)("the simulated phone, 390 pixels wide", () => {
  const folder = mkdtempSync(join(tmpdir(), "reprise-ocr-"));
  const reader = createScreenReader(settings);
  const samples = [];
  const seen = (name) => samples.find((sample) => sample.name === name).screen;

  beforeAll(async () => {
    const target = createSimTarget({ type: "sim" }, { folder, mask: (words) => words, checkApp() {} });
    for (const sample of await simulatorSamples(target)) {
      const screen = await reader.read(await bitmapOf(sample.bytes, { width: 390 }), PHONE, signal);
      samples.push({ ...sample, screen: screenSchema.parse(screen) });
    }
  });

  afterAll(async () => {
    await reader.close();
    rmSync(folder, { recursive: true });
  });

  it("has its labels read exactly, each with a point that hits it", () => {
    const missed = samples.flatMap(({ screen, labels }) => missedLabels(screen, labels));
    const all = samples.flatMap(({ labels }) => labels);
    expect(all.length).toBeGreaterThan(400);
    expect(missed.length, JSON.stringify(missed)).toBeLessThan(all.length / 100);
  });

  it("has the titles, dialogs and switches of each app's screens found, and no others", () => {
    const facts = ({ title, dialog, elements }) => ({
      title: fold(title ?? ""),
      dialog,
      switches: elements.filter(({ role }) => role === "switch").map((one) => [one.text, one.state]),
    });
    const inApps = samples.filter(({ name }) => /^(Settings|Messages|Shop)/.test(name));
    expect(inApps.map(({ screen }) => facts(screen))).toEqual(inApps.map(({ truth }) => facts(truth)));
  });

  it("shows the status bar as such, and an icon for each app", () => {
    const list = listOf(seen("home"));
    expect(list[0]).toBe("status 9:41");
    expect(list.filter((one) => !one.startsWith("status")).join()).toBe(
      "icon,icon,icon,text Messages,text Settings,text Shop,icon,text Search",
    );
  });

  it("shows a password as dots, and no keys", () => {
    const { elements } = seen("Shop, password typed");
    expect(elements.filter(({ role }) => role === "text").map((one) => one.text)).toEqual([
      "robin@example.com",
      "••••••••",
      "Sign In",
      "Need Help?",
    ]);
    expect(elements.filter(({ box }) => box.y > 553)).toEqual([]);
  });

  it("shows what lies under a dialog as covered", () => {
    const screen = seen("Settings dialog");
    expect(findLabel(screen, { text: "About" })).toEqual({
      kind: "covered",
      by: 'the dialog "Reset network settings?"',
    });
    expect(findLabel(screen, { text: "Cancel" }).kind).toBe("found");
  });
});

describe.skipIf(!installed)("other phone screens", () => {
  const page = (fill) => [text("Recent files", 20, 200, { fill }), text("Shared with me", 20, 260, { fill })];
  const panel = (y, h, paper, fill, x = 55) => [
    rect(x, y, 390 - 2 * x, h, paper, 14),
    text("Remove file?", 195, y + 40, { anchor: "middle", bold: true, fill }),
    text("Cancel", 195, y + 100, { anchor: "middle", fill }),
  ];
  const veil = (opacity) => rect(0, 0, 390, 844, `rgba(0,0,0,${opacity})`);

  it.each([
    ["a dark alert", "#000", [...page("#fff"), veil(0.48), ...panel(350, 130, "#2a2a2a", "#fff")]],
    ["a sheet", "#fff", [...page("#000"), veil(0.3), ...panel(600, 280, "#fff", "#000", 0)]],
  ])("have %s found", async (_name, paper, shapes) => {
    const screen = await readDrawing(shapes, { ...PHONE, paper });
    expect(screen.dialog).toBe("Remove file?");
    expect(textsOf(screen)).toEqual(["Remove file?", "Cancel"]);
    expect(screen.covered.map((one) => one.text)).toEqual(["Recent files", "Shared with me"]);
  });

  it.each([
    ["pale grey", "#e4e4ea", "#000", "#fff", "#000"],
    ["dark", "#111", "#eee", "#2c2c2e", "#fff"],
    ["dark, with grey text", "#111", "#8e8e93", "#2c2c2e", "#fff"],
    ["mid grey, with white text", "#888", "#fff", "#fff", "#000"],
    ["blue", "#6aa0e8", "#000", "#fff", "#000"],
  ])("have no card on a %s page taken for a dialog", async (_name, paper, ink, card, cardInk) => {
    const clock = text("9:41", 50, 35, { fill: ink });
    const screen = await readDrawing([clock, ...page(ink), ...panel(350, 130, card, cardInk)], {
      ...PHONE,
      paper,
    });
    expect(screen.dialog).toBeUndefined();
    expect(textsOf(screen)).toContain("Recent files");
  });

  it("give a switch no state when its knob and its colour disagree", async () => {
    const row = (label, y, track, knobAt) => [
      text(label, 20, y + 21, { fill: "#fff" }),
      rect(320, y, 51, 31, track, 15.5),
      rect(knobAt, y + 2, 27, 27, "#fff", 13.5),
    ];
    const shapes = [
      ...row("Sound", 200, "#30d158", 342),
      ...row("Haptics", 250, "#39393d", 322),
      ...row("Sync", 300, "#39393d", 342),
    ];
    const { elements } = await readDrawing(shapes, { ...PHONE, paper: "#1c1c1e", scale: 2 });
    expect(elements.filter(({ role }) => role === "switch").map((one) => [one.text, one.state])).toEqual([
      ["Sound", ["checked"]],
      ["Haptics", ["unchecked"]],
      ["Sync", undefined],
    ]);
  });

  it("keep a calendar, which is no keyboard", async () => {
    const days = Array.from({ length: 28 }, (_, day) => `${day + 1}`);
    const shapes = days.map((day, index) =>
      text(day, 30 + (index % 7) * 55, 600 + Math.floor(index / 7) * 50, { size: 18, anchor: "middle" }),
    );
    expect(textsOf(await readDrawing(shapes, { ...PHONE, scale: 2 }))).toEqual(days);
  });
});
