import { onTestFinished } from "vitest";
import { createScreenReader } from "../../../src/effects/ocr/index.js";
import { Tesseract } from "../../../src/native/tesseract/index.js";
import { hasProgram } from "../../support/needs.js";
import { bitmapOf, settings } from "./samples.js";

export const { signal } = new AbortController();
export const PHONE = { size: { w: 390, h: 844 }, phone: true };
export const WINDOW = { size: { w: 480, h: 320 }, phone: false };

export async function hasTesseract(...languages) {
  const problem = await Tesseract.open(languages).then(
    (engine) => engine.close(),
    (error) => error.message,
  );
  return hasProgram(!problem, problem);
}

export function startReader(changes = {}, vision = undefined) {
  const reader = createScreenReader({ ...settings, ...changes }, vision);
  onTestFinished(() => reader.close());
  return reader;
}

/** A picture of these SVG shapes, with `scale` pixels to a point. */
export function draw(shapes, { size = WINDOW.size, paper = "#fff", scale = 1 } = {}) {
  const frame = `width="${size.w * scale}" height="${size.h * scale}" viewBox="0 0 ${size.w} ${size.h}"`;
  const body = [rect(0, 0, size.w, size.h, paper), ...shapes].join("");
  return bitmapOf(Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${frame}>${body}</svg>`));
}

export function text(
  words,
  x,
  baseline,
  { size = 16, fill = "#111", anchor = "start", bold = false, font = "Liberation Sans, Arial" } = {},
) {
  const style = `font-family="${font}" font-size="${size}" font-weight="${bold ? 700 : 400}" fill="${fill}"`;
  return `<text x="${x}" y="${baseline}" text-anchor="${anchor}" ${style}>${words}</text>`;
}

export function rect(x, y, w, h, fill, radius = 0) {
  return `<rect x="${x}" y="${y}" width="${w}" height="${h}" rx="${radius}" fill="${fill}"/>`;
}

export function stroke(path, colour = "#555", width = 2) {
  return `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round"/>`;
}

export function magnifier(x, y) {
  return stroke(`M${x} ${y + 6}a6 6 0 1 0 12 0a6 6 0 1 0-12 0M${x + 10.5} ${y + 10.5}l5 5`);
}

/** Reads shapes in a small window. */
export async function readDrawing(shapes, options = {}, changes = {}) {
  const frame = { size: options.size ?? WINDOW.size, phone: options.phone ?? false };
  return startReader(changes).read(await draw(shapes, options), frame, signal);
}

export const textsOf = (screen) =>
  screen.elements.filter(({ role }) => role !== "icon").map((one) => one.text);
export const listOf = (screen) => screen.elements.map((one) => `${one.role} ${one.text}`.trim());
