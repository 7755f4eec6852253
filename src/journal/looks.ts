import type { Box, Screen, Size } from "../model/screen.js";

/** A cell of a look is this many points each way. */
export const CELL = 2;
/** In a recorded look, this marks a cell that is not compared. */
export const MASKED = 255;

/** In cells. */
const BADGE = { least: 4, most: 15, widest: 2.5, margin: 2, leastFill: 0.45 };

/** A screen in small grey cells, by which it can be known again without being read. */
export interface Look {
  width: number;
  height: number;
  grey: Uint8Array;
}

interface Pixels {
  width: number;
  height: number;
  /** Four bytes a pixel. */
  data: Uint8Array;
}

/** The look of a window's pixels, and its red badges, in cells. */
export function lookOf({ width: across, height: down, data }: Pixels, size: Size): Look & { badges: Box[] } {
  const [width, height] = [Math.ceil(size.w / CELL), Math.ceil(size.h / CELL)];
  const pixelsPerCell = (across / size.w) * CELL;
  const edge = (cell: number, most: number) => Math.min(Math.round(cell * pixelsPerCell), most);
  const columns = Array.from({ length: width + 1 }, (_, x) => edge(x, across));
  const [grey, red] = [new Uint8Array(width * height), new Uint8Array(width * height)];
  for (let y = 0; y < height; y++) {
    const [top, bottom] = [edge(y, down), edge(y + 1, down)];
    for (let x = 0; x < width; x++) {
      const [left, right] = [columns[x] ?? 0, columns[x + 1] ?? 0];
      let r = 0,
        g = 0,
        b = 0;
      for (let row = top; row < bottom; row++) {
        for (let at = (row * across + left) * 4, end = (row * across + right) * 4; at < end; at += 4) {
          r += data[at] ?? 0;
          g += data[at + 1] ?? 0;
          b += data[at + 2] ?? 0;
        }
      }
      const count = Math.max((bottom - top) * (right - left), 1);
      grey[y * width + x] = Math.min((r * 0.299 + g * 0.587 + b * 0.114) / count, MASKED - 1);
      red[y * width + x] = Number(r > count * 200 && g < count * 110 && b < count * 110);
    }
  }
  return { width, height, grey, badges: badgesIn(red, width) };
}

/** Solid red discs and pills. Red letters are too thin to count. */
function badgesIn(red: Uint8Array, width: number): Box[] {
  const badges: Box[] = [];
  for (let start = red.indexOf(1); start >= 0; start = red.indexOf(1, start)) {
    const cells = [start];
    red[start] = 0;
    let [left, right, bottom] = [width, 0, 0];
    for (const cell of cells) {
      [left, right] = [Math.min(left, cell % width), Math.max(right, cell % width)];
      bottom = Math.max(bottom, Math.floor(cell / width));
      for (const next of [cell - 1, cell + 1, cell - width, cell + width]) {
        if (red[next] === 1) cells.push(next);
        if (red[next] === 1) red[next] = 0;
      }
    }
    const top = Math.floor(start / width);
    const [w, h] = [right - left + 1, bottom - top + 1];
    const { least, most, widest, margin, leastFill } = BADGE;
    if (h >= least && h <= most && w >= h * 0.7 && w <= h * widest && cells.length >= w * h * leastFill)
      badges.push({ x: left - margin, y: top - margin, w: w + margin * 2, h: h + margin * 2 });
  }
  return badges;
}

/** The badges that may be passed over: those that have no word of the screen at their middle. */
export function harmless(badges: Box[], { elements }: Screen): Box[] {
  const words = elements.filter(({ text }) => /\p{L}{2}/u.test(text));
  return badges.filter(({ x, y, w, h }) => {
    const [across, down] = [(x + w / 2) * CELL, (y + h / 2) * CELL];
    return !words.some(
      ({ box }) => across >= box.x && across < box.x + box.w && down >= box.y && down < box.y + box.h,
    );
  });
}

export function mask({ width, height, grey }: Look, boxes: Box[]): void {
  for (const { x, y, w, h } of boxes) {
    for (let row = Math.max(y, 0); row < Math.min(y + h, height); row++)
      grey.fill(MASKED, row * width + Math.max(x, 0), row * width + Math.min(x + w, width));
  }
}

/** A frame's look as a compiled file keeps it. */
export async function encodeLook(frame: Buffer, screen: Screen): Promise<string> {
  const { default: sharp } = await import("sharp");
  const { data, info } = await sharp(frame).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const look = lookOf({ ...info, data }, screen.size);
  mask(look, harmless(look.badges, screen));
  const image = sharp(look.grey, { raw: { width: look.width, height: look.height, channels: 1 } });
  return (await image.toColourspace("b-w").png({ compressionLevel: 9 }).toBuffer()).toString("base64");
}

export async function decodeLook(text: string): Promise<Look> {
  const { default: sharp } = await import("sharp");
  const image = sharp(Buffer.from(text, "base64")).extractChannel(0);
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, grey: data };
}
