import { ftruncateSync, readSync } from "node:fs";
import { Refusal } from "../../model/errors.js";
import type { Size } from "../../model/screen.js";
import type { Bitmap } from "../port.js";
import { localNumber } from "./dial.js";
import { getImage } from "./requests.js";
import { REPLY_BYTES, type Server } from "./server.js";
import { command, query, u16, u32, u8, unlessRejected } from "./wire.js";

const shm = { detach: 2, getImage: 4, attachFd: 6 };
const CLOSE_ON_EXEC = 1;
const Z_PIXMAP = 2;

export async function readPixels(server: Server, pixmap: number, size: Size, depth: number): Promise<Bitmap> {
  if (depth !== 24 && depth !== 32) {
    throw new Refusal(`The display has ${depth} bits of colour. Start its X server with a depth of 24.`);
  }
  const memory = Buffer.alloc(size.w * size.h * 4 + 1);
  const pixels = memory.subarray(0, -1);
  if (!(await unlessRejected(readShared(server, pixmap, size, pixels)))) {
    await readInStrips(server, pixmap, size, pixels);
  }
  // BGRX reversed is XRGB, which is RGBX from its second byte on.
  pixels.swap32();
  return { width: size.w, height: size.h, data: memory.subarray(1) };
}

/** The memory is passed as a file, because a System V id means another segment to a server outside a container. */
async function readShared(server: Server, pixmap: number, { w, h }: Size, into: Buffer): Promise<boolean> {
  const { libraries, options } = server.connection;
  const extension =
    localNumber(options.display) === undefined ? undefined : await server.extension("MIT-SHM");
  const file = (extension && libraries.createMemoryFile?.("reprise", CLOSE_ON_EXEC)) ?? -1;
  if (!extension || file < 0) return false;
  try {
    ftruncateSync(file, into.length);
    const [segment, fd] = [server.newId(), libraries.duplicate(file)];
    if (fd < 0) return false;
    await server.sendAll([
      { ...command(extension.opcode, shm.attachFd, u32(segment, 0)), fd },
      query(
        extension.opcode,
        shm.getImage,
        ...[u32(pixmap), u16(0, 0, w, h), u32(~0), u8(Z_PIXMAP, 0, 0, 0), u32(segment, 0)],
      ),
      command(extension.opcode, shm.detach, u32(segment)),
    ]);
    return readSync(file, into, 0, into.length, 0) === into.length;
  } finally {
    libraries.closeFile(file);
  }
}

async function readInStrips(server: Server, pixmap: number, { w, h }: Size, into: Buffer): Promise<void> {
  const rows = Math.max(1, Math.floor(REPLY_BYTES / (w * 4)));
  for (let y = 0; y < h; y += rows) {
    const reply = await server.send(getImage(pixmap, { x: 0, y, w, h: Math.min(rows, h - y) }));
    reply.copy(into, y * w * 4, 32);
  }
}
