import { createCipheriv, createDecipheriv } from "node:crypto";
import type { Duplex } from "node:stream";
import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import { z } from "zod";
import { messageOf } from "../../model/errors.js";
import { isObject, tryJson } from "../../model/json.js";

const CIPHER = "aes-256-gcm";
const TAG_BYTES = 16;
/** Whether the JSON is compressed, and its length. */
const LEAD_BYTES = 5;
const COMPRESSED_FROM = 1024;
const EMPTY = Buffer.alloc(0);

const BEAT_MS = 3000;
/** Counted, not timed, so that a process that was itself stopped does not give up on the other. */
const MOST_SILENT_BEATS = 6;

/** A request has `op`. Its reply has the same `id`, and `error` if it failed. `heard` is input for a listener. */
const messageSchema = z.object({
  id: z.int(),
  op: z.string().optional(),
  /** JSON, but for a Buffer under `bytes`. */
  load: z.unknown().optional(),
  error: z.string().optional(),
  refused: z.boolean().optional(),
  heard: z.unknown().optional(),
});

export type Message = z.infer<typeof messageSchema>;

export interface Keys {
  sending: Buffer;
  receiving: Buffer;
}

export interface ChannelOptions {
  keys: Keys;
  /** The longest message that it takes just now. A longer one ends it. */
  limit: () => number;
  onMessage: (message: Message) => void;
  /** Called once. */
  onEnd: (why: string) => void;
  beatMs?: number;
}

/**
 * Messages over a stream, sealed with keys of this connection alone, so that whoever passes a handshake
 * along can neither read nor add to what follows. It ends when the other side falls silent.
 */
export class Channel {
  private chunks: Buffer[] = [];
  private size = 0;
  private needed?: number;
  private sent = 0n;
  private received = 0n;
  private silentBeats = 0;
  private readonly beat: NodeJS.Timeout;
  private hasEnded = false;

  constructor(
    private readonly stream: Duplex,
    private readonly options: ChannelOptions,
  ) {
    const closed = () => this.end("the connection closed");
    stream.on("data", (chunk: Buffer) => this.take(chunk));
    stream.on("end", closed).on("close", closed).on("error", closed);
    this.beat = setInterval(() => {
      if (++this.silentBeats > MOST_SILENT_BEATS) this.end("the other side stopped answering");
      else this.write(EMPTY);
    }, options.beatMs ?? BEAT_MS).unref();
  }

  get isOpen(): boolean {
    return !this.hasEnded && this.stream.writable;
  }

  /** Returns false, having sent nothing, if the message is longer than `limit`. */
  send(message: Message, limit = Infinity): boolean {
    const { load } = message;
    const bytes = isObject(load) && Buffer.isBuffer(load.bytes) ? load.bytes : undefined;
    const json = Buffer.from(
      JSON.stringify(bytes ? { ...message, load: { ...(load ?? {}), bytes: true } } : message),
    );
    if (LEAD_BYTES + json.length + (bytes?.length ?? 0) + TAG_BYTES > limit) return false;
    const isLong = json.length >= COMPRESSED_FROM;
    const head = isLong ? deflateRawSync(json, { level: constants.Z_BEST_SPEED }) : json;
    const lead = Buffer.from([Number(isLong), 0, 0, 0, 0]);
    lead.writeUInt32BE(head.length, 1);
    this.write(Buffer.concat([lead, head, bytes ?? EMPTY]));
    return true;
  }

  end(why: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearInterval(this.beat);
    this.options.onEnd(why);
  }

  private write(plain: Buffer): void {
    if (!this.isOpen) return;
    const cipher = createCipheriv(CIPHER, this.options.keys.sending, nonceOf(this.sent++));
    const length = Buffer.alloc(4);
    length.writeUInt32BE(plain.length + TAG_BYTES);
    this.stream.write(Buffer.concat([length, cipher.update(plain), cipher.final(), cipher.getAuthTag()]));
  }

  private take(chunk: Buffer): void {
    if (this.hasEnded) return;
    this.silentBeats = 0;
    this.chunks.push(chunk);
    this.size += chunk.length;
    try {
      while (!this.hasEnded && this.size >= (this.needed ?? 4)) {
        if (this.needed === undefined) {
          this.needed = this.next(4).readUInt32BE();
          if (this.needed > this.options.limit()) throw new Error("it is too long");
        } else {
          const plain = this.unseal(this.next(this.needed));
          this.needed = undefined;
          if (plain.length > 0) this.options.onMessage(this.parse(plain));
        }
      }
    } catch (error) {
      this.end(
        `a message could not be read: ${error instanceof z.ZodError ? "it is malformed" : messageOf(error)}`,
      );
    }
  }

  private next(count: number): Buffer {
    const all = this.chunks.length === 1 ? (this.chunks[0] ?? EMPTY) : Buffer.concat(this.chunks);
    this.size -= count;
    this.chunks = this.size > 0 ? [all.subarray(count)] : [];
    return all.subarray(0, count);
  }

  private unseal(frame: Buffer): Buffer {
    const { receiving } = this.options.keys;
    try {
      const cipher = createDecipheriv(CIPHER, receiving, nonceOf(this.received++), {
        authTagLength: TAG_BYTES,
      });
      cipher.setAuthTag(frame.subarray(-TAG_BYTES));
      const plain = cipher.update(frame.subarray(0, -TAG_BYTES));
      cipher.final();
      return plain;
    } catch {
      throw new Error("it is not sealed with the token");
    }
  }

  private parse(plain: Buffer): Message {
    const end = LEAD_BYTES + plain.readUInt32BE(1);
    const head = plain.subarray(LEAD_BYTES, end);
    const json = plain[0] ? inflateRawSync(head, { maxOutputLength: this.options.limit() }) : head;
    // The parser's own message would quote what may be typed text.
    const message = messageSchema.parse(tryJson(json.toString()));
    if (isObject(message.load) && message.load.bytes === true) message.load.bytes = plain.subarray(end);
    return message;
  }
}

function nonceOf(count: bigint): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeBigUInt64BE(count, 4);
  return nonce;
}
