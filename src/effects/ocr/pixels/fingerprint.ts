import { endianness } from "node:os";
import type { Bitmap } from "../../../native/port.js";

const COLOUR_BITS = endianness() === "LE" ? 0x00ffffff : ~0xff;

/** A 64-bit hash of a picture's colours, in a few milliseconds. The fourth byte of a pixel is left out. */
export function fingerprint({ width, height, data }: Bitmap): string {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  const pixels = new Int32Array(aligned.buffer, aligned.byteOffset, width * height);
  let one = 1;
  let other = 2;
  for (let index = 0; index < pixels.length; index++) {
    const colour = (pixels[index] ?? 0) & COLOUR_BITS;
    one = Math.imul(((one << 13) | (one >>> 19)) ^ colour, 0x9e3779b1);
    other = Math.imul(((other << 17) | (other >>> 15)) + colour, 0x85ebca6b);
  }
  return `${width}x${height}:${one}:${other}`;
}
