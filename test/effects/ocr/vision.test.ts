import { describe, expect, it, vi } from "vitest";
import { draw, listOf, magnifier, rect, signal, startReader, stroke, text, WINDOW } from "./support.js";

/** Stands in for the system's OCR and detector. It answers with these texts and boxes, given in points. */
function visionSeeing(texts, icons = []) {
  const sightings = (seen, { width }) =>
    seen.map(([words, ...box], index) => {
      const [x, y, w, h] = box.map((length) => (length * width) / WINDOW.size.w);
      return { text: words, confidence: 0.9 - index / 100, box: { x, y, w, h } };
    });
  return {
    readText: vi.fn(async (bitmap) => sightings(texts, bitmap)),
    detect: vi.fn(async (bitmap) => sightings(icons, bitmap)),
  };
}

const read = async (shapes, vision, changes = {}, scale = 1) =>
  startReader(changes, vision).read(await draw(shapes, { scale }), WINDOW, signal);

describe("the system's OCR", () => {
  it.each([
    [1, 600],
    [3, 1440],
  ])(
    "gets a picture at scale %i as %i pixels wide, and its boxes come back in points",
    async (scale, width) => {
      const vision = visionSeeing([["Réglages", 98, 84, 72, 22]]);
      const changes = { languages: ["fr-FR"], fast: true, correction: false };
      const { elements } = await read([text("Réglages", 100, 100)], vision, changes, scale);
      expect(vision.readText.mock.calls.map(([bitmap, options]) => [bitmap.width, options])).toEqual([
        [width, changes],
      ]);
      expect(elements).toMatchObject([{ text: "Réglages", role: "text" }]);
      const { x, y, w, h } = elements[0].box;
      expect(Math.hypot(x + w / 2 - 134, y + h / 2 - 96)).toBeLessThan(3);
    },
  );

  it("has arrows, icons, carets and dots taken out of its lines, and buttons parted", async () => {
    const screen = await read(
      [
        ...[stroke("M21 16l-9 9 9 9", "#07f", 2.6), text("Back", 28, 31, { fill: "#07f" })],
        ...[magnifier(20, 67), text("Search", 43, 80, { fill: "#555" })],
        ...[text("Edit", 20, 130), text("Cut", 62, 130), text("Copy link", 101, 130)],
        ...[text("name", 60, 180, { anchor: "end" }), rect(61, 164, 2, 22, "#07f")],
        ...[0, 1, 2, 3, 4].map((dot) => rect(20 + dot * 11, 220, 8, 8, "#000", 4)),
      ],
      visionSeeing([
        ["<Back", 10, 14, 56, 22],
        ["Q Search", 18, 65, 78, 20],
        ["Edit Cut Copy link", 19, 116, 150, 19],
        ["name|", 19, 165, 45, 20],
        [".....", 19, 217, 54, 14],
      ]),
    );
    expect(listOf(screen)).toEqual([
      "icon <",
      "text Back",
      "icon",
      "text Search",
      "text Edit",
      "text Cut",
      "text Copy link",
      "text name",
      "text •••••",
    ]);
  });

  it("keeps a word whole that the shapes would part", async () => {
    const shapes = [text('Sun<tspan fill="#e00" dx="6">flower</tspan>', 20, 40)];
    expect(listOf(await read(shapes, visionSeeing([["Sunflower", 19, 26, 80, 18]])))).toEqual([
      "text Sunflower",
    ]);
  });

  it("fails the read and the health check when it fails, and is asked again", async () => {
    const vision = visionSeeing([["Hello", 19, 26, 40, 18]]);
    const failure = new Error("Vision could not start.");
    vision.readText.mockRejectedValueOnce(failure).mockRejectedValueOnce(failure);
    const [reader, bitmap] = [startReader({}, vision), await draw([text("Hello", 20, 40)])];
    await expect(reader.read(bitmap, WINDOW, signal)).rejects.toThrow("Vision could not start.");
    expect(await reader.checkHealth()).toEqual([{ name: "ocr", level: "fail", detail: failure.message }]);
    expect(listOf(await reader.read(bitmap, WINDOW, signal))).toEqual(["text Hello"]);
  });
});

describe("an icon model", () => {
  const shapes = [magnifier(20, 20), text("Inbox", 100, 34), rect(200, 15, 28, 28, "#f80", 6)];
  const seeing = () =>
    visionSeeing(
      [["Inbox", 99, 20, 42, 17]],
      [
        ["search", 18, 18, 20, 20],
        ["zoom", 19, 19, 20, 20],
        ["button", 90, 14, 60, 28],
        ["star", 300, 18, 20, 20],
      ],
    );

  it.each([
    ["auto", ["icon search", "text Inbox", "icon", "icon star"]],
    ["both", ["icon search", "text Inbox", "icon", "icon star"]],
    ["yolo", ["icon search", "text Inbox", "icon star"]],
    ["vision", ["icon", "text Inbox", "icon"]],
  ])("is merged without duplicates for the backend %s", async (backend, expected) => {
    const vision = seeing();
    const screen = await read(
      shapes,
      vision,
      { backend, yoloModel: "icons.mlmodelc", yoloConfidence: 0.4 },
      3,
    );
    expect(listOf(screen)).toEqual(expected);
    expect(vision.detect.mock.calls.map((call) => call.slice(1))).toEqual(
      backend === "vision" ? [] : [["icons.mlmodelc", 0.4]],
    );
  });

  it("is an error when it is insisted on and cannot run", async () => {
    await expect(read(shapes, seeing(), { backend: "yolo" })).rejects.toThrow(/needs a CoreML model/);
    await expect(read(shapes, undefined, { backend: "yolo", yoloModel: "m" })).rejects.toThrow(/only macOS/);
    const health = (backend) => startReader({ backend }, seeing()).checkHealth();
    expect(await health("yolo")).toMatchObject([{ level: "ok" }, { name: "icon model", level: "fail" }]);
    expect(await health("both")).toMatchObject([{ level: "ok" }, { name: "icon model", level: "warn" }]);
  });

  it("is named when it fails", async () => {
    const vision = seeing();
    vision.detect.mockRejectedValue(new Error("It cannot be loaded."));
    await expect(read(shapes, vision, { yoloModel: "gone.mlmodelc" })).rejects.toThrow(
      /gone.mlmodelc does not exist/,
    );
  });
});
