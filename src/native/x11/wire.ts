import type { Box } from "../../model/screen.js";

/** One request of the X protocol, as bytes. */
export interface Request {
  bytes: Buffer;
  hasReply: boolean;
  /** A file descriptor that travels with it, and is closed once sent. */
  fd?: number;
}

export function u8(...values: number[]): Buffer {
  return Buffer.from(values);
}

/** Negative values wrap, so this and `u32` write signed fields too. */
export function u16(...values: number[]): Buffer {
  return Buffer.from(Uint16Array.from(values).buffer);
}

export function u32(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

export function padded(length: number): number {
  return Math.ceil(length / 4) * 4;
}

/** A request without a reply. For an extension, `detail` is its minor opcode. */
export function command(opcode: number, detail: number, ...fields: Buffer[]): Request {
  const length = padded(fields.reduce((sum, field) => sum + field.length, 4));
  return { bytes: Buffer.concat([u8(opcode, detail), u16(length / 4), ...fields], length), hasReply: false };
}

export function query(opcode: number, detail: number, ...fields: Buffer[]): Request {
  return { ...command(opcode, detail, ...fields), hasReply: true };
}

export function wordsOf(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(index * 4));
}

export function boxAt(bytes: Buffer, offset: number): Box {
  return {
    x: bytes.readInt16LE(offset),
    y: bytes.readInt16LE(offset + 2),
    w: bytes.readUInt16LE(offset + 4),
    h: bytes.readUInt16LE(offset + 6),
  };
}

/** The top bit only says that a client sent the event. */
export function eventType(event: Buffer): number {
  return event.readUInt8(0) & 0x7f;
}

/** The server's answer to a request that it could not do, most often because a window has closed. */
export class XError extends Error {
  override name = "XError";

  constructor(packet: Buffer) {
    const request = `${packet.readUInt8(10)}.${packet.readUInt16LE(8)}`;
    super(
      `The X server gave error ${packet.readUInt8(1)} for request ${request}. A window may have closed; look again.`,
    );
  }
}

/** Undefined where the server says no. A lost connection still throws. */
export async function unlessRejected<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof XError) return undefined;
    throw error;
  }
}
