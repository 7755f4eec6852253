import { messageOf } from "../../../../model/errors.js";
import { SIZE } from "../layout/geometry.js";
import type { Layer, Scene } from "../layout/scene.js";
import { drawSystemBars } from "../layout/status-bar.js";
import { textWidth } from "./measure.js";
import { clipped, write } from "./svg.js";

const PIXELS_PER_POINT = 2;
const FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const GRADIENTS = `
  <linearGradient id="gloss" x2="0" y2="1">
    <stop stop-color="#fff" stop-opacity="0.22"/><stop offset="1" stop-color="#fff" stop-opacity="0"/>
  </linearGradient>
  <linearGradient id="wallpaper" x2="0.35" y2="1">
    <stop stop-color="#14306e"/><stop offset="0.55" stop-color="#4b3a9b"/><stop offset="1" stop-color="#b4548f"/>
  </linearGradient>`;

let fontScale: Promise<number> | undefined;

/** The scene as a PNG. */
export async function drawScene(scene: Scene): Promise<Buffer> {
  const content = drawLayers(scene.layers) + drawSystemBars(scene.app !== undefined);
  const image = await rasterise(content, await (fontScale ??= measureFontScale()));
  return image.removeAlpha().png({ compressionLevel: 3 }).toBuffer();
}

export function drawLayers(layers: Layer[]): string {
  return layers
    .map(({ parts, clip }) => {
      const content = parts.map((part) => part.draw?.() ?? "").join("");
      return clip ? clipped(clip, 0, content) : content;
    })
    .join("");
}

/** A machine without a Helvetica-like font draws with a wider one, which must shrink to stay in its boxes. */
async function measureFontScale(): Promise<number> {
  const [sample, font] = ["Settings and Messages, 2048", { size: 20 }];
  const image = await rasterise(write(sample, 0, 20, font), 1, font.size * 2);
  const { info } = await image.trim().raw().toBuffer({ resolveWithObject: true });
  const scale = (textWidth(sample, font) * PIXELS_PER_POINT) / info.width;
  return scale > 0.75 && scale < 0.98 ? scale : 1;
}

async function rasterise(content: string, scale: number, height: number = SIZE.h) {
  const { default: sharp } = await import("sharp").catch((error: unknown) => {
    throw new Error(`Cannot draw the screen, as sharp did not load: ${messageOf(error)}. Reinstall reprise.`);
  });
  const size = `width="${SIZE.w * PIXELS_PER_POINT}" height="${height * PIXELS_PER_POINT}"`;
  const root = `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${SIZE.w} ${height}" font-family="${FONTS}" font-size="${scale}">`;
  return sharp(Buffer.from(`${root}<defs>${GRADIENTS}</defs>${content}</svg>`));
}
