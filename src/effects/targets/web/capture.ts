import type { ScreenElement, Size } from "../../../model/screen.js";
import { escapeXml } from "../../../model/text.js";
import type { Picture, WebSpec, WholePicture } from "../target.js";
import { isStale } from "./frame.js";
import { LINE_HEIGHT, type DialogLayout } from "./native-dialog.js";
import type { Tab } from "./tab.js";
import type { Tabs } from "./tabs.js";
import { GAVE_UP, ignore, within } from "./waiting.js";

const QUALITY = 80;
const MAX_TRIES = 5;
const FIRST_PAINT_WAIT_MS = 300;

export async function capture(tabs: Tabs, spec: WebSpec, signal: AbortSignal): Promise<Picture> {
  for (let tries = 1; ; tries++) {
    const tab = tabs.front;
    const { dialog } = tabs;
    if (dialog) {
      const [layout, behind] = [dialog.layout(), tab.lastPicture];
      return { size: dialog.size, encode: () => draw(dialogShapes(layout), dialog.size, spec.scale, behind) };
    }
    const { documents } = tab;
    const grab = tab.driver.jpeg(QUALITY);
    try {
      const shot = await tabs.answer(unlessUnpainted(grab, tab), signal, () => tab.documents !== documents);
      if (shot === GAVE_UP) continue;
      const size = tab.size ?? spec.size;
      if (!shot) return { size, encode: () => draw("", size, spec.scale) };
      const bytes = (tab.lastPicture = shot);
      return { size, encode: () => Promise.resolve({ bytes, format: "jpeg" }) };
    } catch (error) {
      const isPassing = isStale(error) || /Unable to capture/.test(String(error));
      if (!isPassing || tries >= MAX_TRIES) throw error;
      await tabs.changes.pause({ signal, limitMs: 100, until: () => tab.documents !== documents });
    }
  }
}

export async function captureWhole(tabs: Tabs, spec: WebSpec, signal: AbortSignal): Promise<WholePicture> {
  const tab = tabs.front;
  // Hiding the caret would change the page.
  const shot = tab.page.screenshot({ fullPage: true, caret: "initial", timeout: 0 });
  const png = await tabs.changes.wait(shot, { signal, until: () => !!tabs.dialog });
  if (png === GAVE_UP) throw new Error("A dialog opened before the page could be pictured.");
  // Playwright has put its own scale back.
  tab.driver.setScale?.(spec.scale);
  const pixels = { w: png.readUInt32BE(16), h: png.readUInt32BE(20) };
  return {
    png,
    pixels,
    size: { w: Math.round(pixels.w / spec.scale), h: Math.round(pixels.h / spec.scale) },
  };
}

/** A page that is still waiting for its styles or its body is blank, and gives no picture. */
async function unlessUnpainted<T>(grab: Promise<T>, tab: Tab): Promise<T | undefined> {
  const early = await within(FIRST_PAINT_WAIT_MS, grab);
  if (early !== GAVE_UP) return early;
  const isBlank = tab.top.call("awaitsFirstPaint").catch(ignore);
  return Promise.race([grab, isBlank.then((blank) => (blank ? undefined : grab))]);
}

/** A page under a native dialog draws nothing, so the dialog is painted over its last picture. */
function dialogShapes({ panel, lines, elements }: DialogLayout): string {
  return `<rect width="100%" height="100%" opacity="0.4"/>
    <rect x="${panel.x}" y="${panel.y}" width="${panel.w}" height="${panel.h}" rx="8" fill="#fff"/>
    ${elements.map((element) => drawElement(element, lines)).join("")}`;
}

async function draw(shapes: string, size: Size, scale: number, behind?: Buffer) {
  const { default: sharp } = await import("sharp");
  const [width, height] = [Math.round(size.w * scale), Math.round(size.h * scale)];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"
    viewBox="0 0 ${size.w} ${size.h}" font-family="sans-serif" font-size="14">${shapes}</svg>`;
  const page = behind
    ? sharp(behind).resize(width, height, { fit: "fill" })
    : sharp({ create: { width, height, channels: 3, background: "#fff" } });
  const bytes = await page
    .composite([{ input: Buffer.from(svg) }])
    .jpeg({ quality: QUALITY })
    .toBuffer();
  return { bytes, format: "jpeg" as const };
}

function drawElement({ role, text, box, value = "", state }: ScreenElement, lines: string[]): string {
  const label = (words: string, x: number, y: number, anchor = "start") =>
    `<text x="${x}" y="${y}" text-anchor="${anchor}">${escapeXml(words.replace(/\p{Cc}/gu, " "))}</text>`;
  if (role === "text")
    return lines.map((line, index) => label(line, box.x, box.y + 15 + index * LINE_HEIGHT)).join("");
  const fill = role === "button" ? "#e8eefc" : "#fff";
  const frame = `<rect x="${box.x}" y="${box.y}" width="${box.w}" height="${box.h}" rx="4" fill="${fill}" stroke="#767676"/>`;
  const baseline = box.y + box.h / 2 + 5;
  if (role === "button") return frame + label(text, box.x + box.w / 2, baseline, "middle");
  const entry = state?.includes("filled") ? "••••••" : [...value].slice(-Math.floor(box.w / 9)).join("");
  return frame + label(entry, box.x + 8, baseline);
}
