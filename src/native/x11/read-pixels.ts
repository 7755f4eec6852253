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

/** Reads pixmaps, one at a time, through memory shared with the server where it can. */
export class PixelReader {
  /** Kept between reads, as fresh pages cost more than the copy. */
  private shared?: { segment: number; file: number; bytes: number };

  constructor(readonly server: Server) {}

  async read(pixmap: number, size: Size, depth: number): Promise<Bitmap> {
    if (depth !== 24 && depth !== 32) {
      throw new Refusal(`The display has ${depth} bits of colour. Start its X server with a depth of 24.`);
    }
    const memory = Buffer.alloc(size.w * size.h * 4 + 1);
    const pixels = memory.subarray(0, -1);
    if (!(await unlessRejected(this.readShared(pixmap, size, pixels)))) {
      await readInStrips(this.server, pixmap, size, pixels);
    }
    // BGRX reversed is XRGB, which is RGBX from its second byte on.
    pixels.swap32();
    return { width: size.w, height: size.h, data: memory.subarray(1) };
  }

  close(): void {
    if (this.shared) this.server.connection.libraries.closeFile(this.shared.file);
    this.shared = undefined;
  }

  private async readShared(pixmap: number, { w, h }: Size, into: Buffer): Promise<boolean> {
    const { server } = this;
    const isLocal = localNumber(server.connection.options.display) !== undefined;
    const opcode = isLocal ? (await server.extension("MIT-SHM"))?.opcode : undefined;
    if (opcode === undefined) return false;
    if (into.length > (this.shared?.bytes ?? 0)) await this.share(opcode, into.length);
    if (!this.shared) return false;
    const fields = [u16(0, 0, w, h), u32(~0), u8(Z_PIXMAP, 0, 0, 0), u32(this.shared.segment, 0)];
    await server.send(query(opcode, shm.getImage, u32(pixmap), ...fields));
    return readSync(this.shared.file, into, 0, into.length, 0) === into.length;
  }

  /** The memory goes as a file, because a System V id means another segment to a server outside a container. */
  private async share(opcode: number, bytes: number): Promise<void> {
    const { server } = this;
    const { libraries } = server.connection;
    if (this.shared) await unlessRejected(server.send(command(opcode, shm.detach, u32(this.shared.segment))));
    this.close();
    const file = libraries.createMemoryFile?.("reprise", CLOSE_ON_EXEC) ?? -1;
    if (file < 0) return;
    this.shared = { segment: server.newId(), file, bytes };
    ftruncateSync(file, bytes);
    const fd = libraries.duplicate(file);
    if (fd >= 0) await server.send({ ...command(opcode, shm.attachFd, u32(this.shared.segment, 0)), fd });
  }
}

async function readInStrips(server: Server, pixmap: number, { w, h }: Size, into: Buffer): Promise<void> {
  const rows = Math.max(1, Math.floor(REPLY_BYTES / (w * 4)));
  for (let y = 0; y < h; y += rows) {
    const reply = await server.send(getImage(pixmap, { x: 0, y, w, h: Math.min(rows, h - y) }));
    reply.copy(into, y * w * 4, 32);
  }
}
