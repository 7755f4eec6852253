import { describe, expect, test } from "vitest";
import { pictureOf } from "../../src/effects/bitmaps.js";
import { Recollection } from "../../src/effects/recollection.js";
import { encodeLook } from "../../src/journal/looks.js";
import { draw, hasTesseract, signal, startReader, WINDOW } from "../effects/ocr/support.js";

const text = (words, size, { x = 40, fill = "#000", anchor = "start" } = {}) =>
  `<text x="${x}" y="100" font-size="${size}" font-family="sans-serif" fill="${fill}" text-anchor="${anchor}">${words}</text>`;

/** Whether a skill that was compiled on the first picture takes the second for it. */
async function recalls(recorded, shown) {
  const bitmap = await draw(recorded);
  const screen = await startReader().read(bitmap, WINDOW, signal);
  const look = await encodeLook((await pictureOf(bitmap, WINDOW.size).encode()).bytes, screen);
  const recollection = await Recollection.of({ screens: { s1: { screen, look } } });
  return recollection.match(await draw(shown), WINDOW) !== undefined;
}

describe.runIf(await hasTesseract("eng"))("a screen known by its pixels", () => {
  test.each([
    ["Phase I", "Phase II", 17],
    ["Phase I", "Phase II", 24],
    ["Phase II", "Phase I", 34],
    ["Paying Al", "Paying All", 24],
    ["Step 8", "Step 6", 13],
    ["Total 1", "Total 11", 28],
  ])("%s is not %s at %i points", async (was, is, size) => {
    expect(await recalls([text(was, size)], [text(is, size)])).toBe(false);
  });

  test("a changed digit shows in grey text too", async () => {
    const fill = "#8a8a8e";
    expect(await recalls([text("Step 8", 15, { fill })], [text("Step 6", 15, { fill })])).toBe(false);
  });

  test.each(["Robin Vale", "happy@example.test"])("a caret after %s changes nothing", async (words) => {
    const field = text(words, 17, { x: 300, anchor: "end" });
    const caret = '<rect x="301" y="83" width="2" height="22" fill="#007aff"/>';
    expect(await recalls([field], [field, caret])).toBe(true);
  });
});
