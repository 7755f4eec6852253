import { describe, expect, it } from "vitest";
import { touchPoint } from "../../../src/model/screen.js";
import { dataNames } from "../../../src/native/tesseract/languages.js";
import { hasTesseract, listOf, magnifier, readDrawing, rect, stroke, text, textsOf } from "./support.js";

describe.skipIf(!(await hasTesseract()))("text", () => {
  it.each([
    ["#fff", "#111", "#9a9aa0"],
    ["#000", "#fff", "#5c5c62"],
  ])("reads plain, grey, small and reversed text on %s", async (paper, ink, grey) => {
    const screen = await readDrawing(
      [
        text("Your orders", 20, 50, { size: 30, bold: true, fill: ink }),
        text("you@example.com", 20, 90, { fill: grey }),
        text("Updated 6 minutes ago", 20, 120, { size: 11, fill: grey }),
        rect(20, 150, 120, 36, "#0a7aff", 8),
        text("Continue", 80, 174, { fill: "#fff", anchor: "middle" }),
        rect(146, 150, 120, 36, "#e33", 18),
        text("Delete", 206, 174, { fill: "#fff", anchor: "middle" }),
      ],
      { paper },
    );
    expect(listOf(screen)).toEqual(
      ["Your orders", "you@example.com", "Updated 6 minutes ago", "Continue", "Delete"].map(
        (one) => `text ${one}`,
      ),
    );
    expect(screen.source).toBe("ocr");
  });

  it("keeps a label from its value, short buttons from each other and a link from its sentence", async () => {
    const screen = await readDrawing([
      text("Model Name", 20, 40),
      text("iPhone 15", 460, 40, { anchor: "end", fill: "#888" }),
      ...[text("Edit", 20, 100), text("Cut", 62, 100), text("Copy", 101, 100)],
      text('New here? <tspan fill="#06e">Create an account</tspan>', 20, 160),
    ]);
    expect(textsOf(screen)).toEqual([
      "Model Name",
      "iPhone 15",
      "Edit",
      "Cut",
      "Copy",
      "New here?",
      "Create an account",
    ]);
  });

  it("does not take short words for icons", async () => {
    const lines = [
      "A new name",
      "By me",
      "Up now",
      "Plan B",
      "Terms &amp; Conditions",
      "I agree",
      "Go to page 2",
    ];
    const screen = await readDrawing(
      lines.map((line, row) => text(line, 20, 30 + row * 40)),
      { scale: 2 },
    );
    expect(listOf(screen)).toEqual(lines.map((line) => `text ${line.replace("&amp;", "&")}`));
  });

  it.each([1, 2, 3])("gives tight boxes in whole points at %i pixels to a point", async (scale) => {
    const { elements } = await readDrawing([text("HELLO", 240, 200, { size: 20, anchor: "middle" })], {
      scale,
    });
    expect(elements).toHaveLength(1);
    const { x, y } = touchPoint(elements[0]);
    expect(Math.hypot(x - 240, y - 193)).toBeLessThan(2.5);
    expect(elements[0].box.h).toBeLessThanOrEqual(17);
    expect(Object.values(elements[0].box).every(Number.isInteger)).toBe(true);
  });

  it("reads the lone digits and signs of a keypad, and leaves the cross that closes it an icon", async () => {
    const keys = [..."789÷456×123−0%=+"];
    const screen = await readDrawing([
      stroke("M450 12l8 8M458 12l-8 8"),
      text("69104", 20, 60, { size: 20, bold: true }),
      ...keys.flatMap((key, index) => {
        const [x, y] = [20 + (index % 4) * 68, 90 + Math.floor(index / 4) * 48];
        return [
          rect(x, y, 64, 44, "#ddd", 6),
          text(key, x + 32, y + 27, { size: 15, anchor: "middle", font: "DejaVu Sans" }),
        ];
      }),
    ]);
    expect(listOf(screen)).toEqual(["icon", "text 69104", ...keys.map((key) => `text ${key}`)]);
  });

  it("finds icons, chevrons and the back arrow apart from their labels", async () => {
    const screen = await readDrawing([
      ...[stroke("M21 16l-9 9 9 9", "#07f", 2.6), text("Back", 28, 31, { fill: "#07f" })],
      ...[magnifier(20, 67), text("Search", 43, 80, { fill: "#555" })],
      ...[rect(20, 110, 29, 29, "#f80", 7), stroke("M28 125h13l-5-6", "#fff"), text("Unread", 60, 130)],
      ...[text("7", 440, 130, { anchor: "end", fill: "#888" }), stroke("M450 118l6 6-6 6", "#aaa")],
    ]);
    expect(listOf(screen)).toEqual([
      "icon <",
      "text Back",
      "icon",
      "text Search",
      "icon",
      "text Unread",
      "text 7",
      "icon >",
    ]);
  });

  it("does not take the holes in letters for a password", async () => {
    const lines = ["about a good book", "zoom, oodles, 10000"];
    const shapes = lines.map((line, row) => text(line, 20, 50 + row * 50, { size: 18, fill: "#999" }));
    expect(textsOf(await readDrawing(shapes, { paper: "#000", scale: 2 }))).toEqual(lines);
  });

  it.each([1, 2])("leaves out a caret, before a placeholder and after a text (scale %i)", async (scale) => {
    const labels = [text("Email", 20, 40, { fill: "#999" }), text("mail", 47, 100, { anchor: "end" })];
    const carets = [rect(19, 24, 2, 22, "#07f"), rect(47, 85, 1, 19, "#000"), rect(20, 150, 1, 19, "#000")];
    const plain = await readDrawing(labels, { scale });
    expect(textsOf(plain)).toEqual(["Email", "mail"]);
    expect(await readDrawing([...labels, ...carets], { scale })).toEqual(plain);
  });

  it.for([
    [
      ["fr-FR", "de-DE"],
      ["Données cellulaires", "Écran d'accueil", "Größe ändern", "Übersicht"],
      "Liberation Sans",
    ],
    [
      ["zh-Hans", "en-US"],
      ["无线局域网", "隐私与安全性", "关于本机", "iPhone 15"],
      "WenQuanYi Micro Hei, PingFang SC",
    ],
  ])("reads %j", async ([languages, lines, font], { skip }) => {
    skip(!(await hasTesseract(...languages)));
    const shapes = lines.map((line, row) => text(line, 20, 40 + row * 44, { size: 17, font }));
    const screen = await readDrawing(shapes, { scale: 2 }, { languages });
    expect(textsOf(screen).map((one) => one.replace("’", "'"))).toEqual(lines);
  });
});

describe("language tags", () => {
  it("become the names of Tesseract's data", () => {
    const tags = ["en-US", "en-GB", "fr", "zh-Hans", "zh-TW", "zh-Hans-HK", "pt_BR", "jpn_vert"];
    expect(dataNames(tags)).toEqual(["eng", "fra", "chi_sim", "chi_tra", "por", "jpn_vert"]);
    expect(dataNames([])).toEqual(["eng"]);
  });

  it.each(["xx-XX", "../eng", "eng+fra", ""])("refuse %j", (tag) => {
    expect(() => dataNames([tag])).toThrow(/is not known/);
  });
});
