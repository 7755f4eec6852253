import type { Box, Size } from "../../../model/screen.js";
import type { Bitmap } from "../../../native/port.js";
import { bottom, right } from "../boxes.js";

export type Colour = [red: number, green: number, blue: number];

/** A picture as it is searched for shapes. */
export interface Plane extends Bitmap {
  /** Each pixel's brightness. */
  luma: Uint8Array;
  /** The pixels in a point, by which sizes are judged. */
  unit: number;
}

/** A phone's window can be zoomed, so its points say little: its layout is about this wide. */
const PHONE_WIDTH = 390;
/** More pixels than this to a point cost time and read no better. */
const FINEST_UNIT = 2.4;
/** Compression and dithering move a plain colour this far. */
const NOISE = 6;

export async function planeOf(bitmap: Bitmap, size: Size, phone: boolean): Promise<Plane> {
  const unit = phone ? Math.min(bitmap.width, bitmap.height) / PHONE_WIDTH : bitmap.width / size.w;
  const picture = unit > FINEST_UNIT ? await resize(bitmap, Math.round((bitmap.width * 2) / unit)) : bitmap;
  // Shrunk text is found by its pixels, so nothing is expected to be smaller than at one to a point.
  return { ...picture, luma: lumaOf(picture), unit: Math.max((unit * picture.width) / bitmap.width, 0.7) };
}

export async function resize({ width, height, data }: Bitmap, toWidth: number): Promise<Bitmap> {
  const { default: sharp } = await import("sharp");
  const opaque = Buffer.from(data);
  for (let index = 3; index < opaque.length; index += 4) opaque[index] = 255;
  const size = { width: Math.max(toWidth, 1), height: Math.max(Math.round((height * toWidth) / width), 1) };
  const resized = await sharp(opaque, { raw: { width, height, channels: 4, premultiplied: true } })
    .resize({ ...size, fit: "fill", kernel: "cubic" })
    .raw()
    .toBuffer();
  return { ...size, data: resized };
}

function lumaOf({ width, height, data }: Bitmap): Uint8Array {
  const luma = new Uint8Array(width * height);
  for (let pixel = 0, byte = 0; pixel < luma.length; pixel++, byte += 4) {
    luma[pixel] = (77 * (data[byte] ?? 0) + 150 * (data[byte + 1] ?? 0) + 29 * (data[byte + 2] ?? 0)) >> 8;
  }
  return luma;
}

export function isUniform({ width, height, data }: Bitmap): boolean {
  for (let byte = 0; byte < width * height * 4; byte++) {
    if ((byte & 3) !== 3 && Math.abs((data[byte] ?? 0) - (data[byte & 3] ?? 0)) > NOISE) return false;
  }
  return true;
}

/** A point beyond the picture has the index of the nearest one in it. */
function indexOf({ width, height }: Plane, x: number, y: number): number {
  const column = Math.min(Math.max(Math.floor(x), 0), width - 1);
  return Math.min(Math.max(Math.floor(y), 0), height - 1) * width + column;
}

export function lumaAt(plane: Plane, x: number, y: number): number {
  return plane.luma[indexOf(plane, x, y)] ?? 0;
}

export function colourAt(plane: Plane, x: number, y: number): Colour {
  const byte = indexOf(plane, x, y) * 4;
  return [plane.data[byte] ?? 0, plane.data[byte + 1] ?? 0, plane.data[byte + 2] ?? 0];
}

export const saturation = (colour: Colour) => Math.max(...colour) - Math.min(...colour);

export function colourDistance(one: Colour, other: Colour): number {
  return Math.max(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1]), Math.abs(one[2] - other[2]));
}

/** The brightness at points all round a box, `distance` pixels outside it, in rising order. */
export function surroundings(plane: Plane, box: Box, distance: number): Uint8Array {
  const [left, top] = [box.x - distance, box.y - distance];
  const [far, low] = [right(box) - 1 + distance, bottom(box) - 1 + distance];
  const step = Math.ceil((box.w + box.h) / 40);
  const samples: number[] = [];
  for (let x = left; x <= far; x += step) samples.push(lumaAt(plane, x, top), lumaAt(plane, x, low));
  for (let y = top + step; y < low; y += step) samples.push(lumaAt(plane, left, y), lumaAt(plane, far, y));
  return Uint8Array.from(samples).sort();
}

/** The share of a box's surroundings that is within `tolerance` of their middle brightness. */
export function plainness(plane: Plane, box: Box, distance: number, tolerance: number): number {
  const samples = surroundings(plane, box, distance);
  const middle = samples[samples.length >> 1] ?? 0;
  return samples.filter((sample) => Math.abs(sample - middle) <= tolerance).length / samples.length;
}
