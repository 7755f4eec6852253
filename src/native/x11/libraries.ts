import { promisify } from "node:util";
import type { KoffiFunc, LibraryHandle } from "koffi";
import { messageOf, Refusal } from "../../model/errors.js";
import type { Request } from "./wire.js";

type Koffi = typeof import("koffi").default;
type Pointer = bigint;
type Out = [Pointer | null];

const CHECKED_AND_RAW = 3;
const PACKET_BYTES = 32;

export type Libraries = ReturnType<typeof bind>;

let loaded: Libraries | undefined;

export async function loadLibraries(): Promise<Libraries> {
  try {
    const { default: koffi } = await import("koffi");
    return (loaded ??= bind(koffi));
  } catch (error) {
    throw new Refusal(
      `Cannot load libxcb, which X11 needs: ${messageOf(error)}. Install it (apt install libxcb1, or dnf install libxcb).`,
    );
  }
}

/** libxcb connects, authorises and matches replies. Requests are encoded here, so its extension libraries are not needed. */
function bind(koffi: Koffi) {
  const xcb = koffi.load("libxcb.so.1");
  const process = koffi.load(null);
  const func = <Signature extends (...args: never[]) => unknown>(library: LibraryHandle, prototype: string) =>
    library.func(prototype) as KoffiFunc<Signature>;
  const ofConnection = <Result>(result: string, name: string) =>
    func<(link: Pointer) => Result>(xcb, `${result} xcb_${name}(void *)`);

  const connect = func<(name: string, screen: [number]) => Pointer>(
    xcb,
    "void *xcb_connect(const char *, _Out_ int *)",
  );
  const getSetup = ofConnection<Pointer>("void *", "get_setup");
  const pollEvent = ofConnection<Pointer | null>("void *", "poll_for_event");
  const pollQueuedEvent = ofConnection<Pointer | null>("void *", "poll_for_queued_event");
  const pollReply = func<(link: Pointer, sequence: number, reply: Out, error: Out) => number>(
    xcb,
    "int xcb_poll_for_reply(void *, unsigned int, _Out_ void **, _Out_ void **)",
  );
  const sendFd = func<(link: Pointer, fd: number) => void>(xcb, "void xcb_send_fd(void *, int)");
  const sendRequest = func<(link: Pointer, flags: number, vector: Buffer, about: Buffer) => number>(
    xcb,
    "unsigned int xcb_send_request(void *, int, void *, void *)",
  );
  const free = func<(memory: Pointer) => void>(process, "void free(void *)");
  const memcpy = func<(to: Buffer, from: Pointer, length: number) => void>(
    process,
    "void memcpy(void *, void *, size_t)",
  );
  const iovec = koffi.struct({ base: "uintptr_t", length: "size_t" });
  const about = koffi.struct({ count: "size_t", extension: "void *", opcode: "uint8_t", isVoid: "uint8_t" });
  // libxcb writes to the two entries before the vector that it is given.
  const vector = Buffer.alloc(3 * koffi.sizeof(iovec)).subarray(2 * koffi.sizeof(iovec));
  const description = Buffer.alloc(koffi.sizeof(about));

  function copy(memory: Pointer, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    memcpy(bytes, memory, length);
    return bytes;
  }

  function takePacket(memory: Pointer, isReply: boolean): Buffer {
    const head = copy(memory, PACKET_BYTES);
    const packet = isReply ? copy(memory, PACKET_BYTES + 4 * head.readUInt32LE(4)) : head;
    free(memory);
    return packet;
  }

  function optional<Signature extends (...args: never[]) => unknown>(file: string | null, prototype: string) {
    try {
      return func<Signature>(koffi.load(file), prototype);
    } catch {
      return undefined;
    }
  }

  return {
    /** Runs on another thread, because it waits for the server. */
    async connect(display: string) {
      const screen: [number] = [0];
      return { link: await promisify(connect.async)(display, screen), screen: screen[0] };
    },
    disconnect: ofConnection<void>("void", "disconnect"),
    flush: ofConnection<number>("int", "flush"),
    hasError: ofConnection<number>("int", "connection_has_error"),
    socketOf: ofConnection<number>("int", "get_file_descriptor"),
    setupOf: (link: Pointer) => copy(getSetup(link), 8 + 4 * copy(getSetup(link), 8).readUInt16LE(6)),

    /** Returns the request's sequence number. */
    write(link: Pointer, { bytes, hasReply, fd }: Request): number {
      if (fd !== undefined) sendFd(link, fd);
      koffi.encode(vector, iovec, { base: koffi.address(bytes), length: bytes.length });
      koffi.encode(description, about, { count: 1, extension: null, opcode: 0, isVoid: hasReply ? 0 : 1 });
      return sendRequest(link, CHECKED_AND_RAW, vector, description);
    },

    /** Undefined while the server has not got that far. */
    takeAnswer(link: Pointer, sequence: number): { reply?: Buffer; error?: Buffer } | undefined {
      const [reply, error]: [Out, Out] = [[null], [null]];
      if (!pollReply(link, sequence, reply, error)) return undefined;
      if (error[0]) return { error: takePacket(error[0], false) };
      return reply[0] ? { reply: takePacket(reply[0], true) } : {};
    },

    takeEvent(link: Pointer, readSocket: boolean): Buffer | undefined {
      const event = readSocket ? pollEvent(link) : pollQueuedEvent(link);
      return event ? takePacket(event, false) : undefined;
    },

    createMemoryFile: optional<(name: string, flags: number) => number>(
      null,
      "int memfd_create(const char *, unsigned int)",
    ),
    duplicate: func<(fd: number) => number>(process, "int dup(int)"),
    closeFile: func<(fd: number) => number>(process, "int close(int)"),
    codePointOfKeysym: optional<(keysym: number) => number>(
      "libxkbcommon.so.0",
      "uint32_t xkb_keysym_to_utf32(uint32_t)",
    ),
  };
}
