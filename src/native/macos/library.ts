import type { KoffiFunc, LibraryHandle } from "koffi";
import { z } from "zod";
import { messageOf, Refusal } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";

/** Must equal `Library.abiVersion` in the Swift package. */
const abiVersion = 1;

export interface Request {
  op: string;
  [argument: string]: unknown;
}

export interface Answer<Value> {
  value: Value;
  payload: Buffer;
}

/** The library's C functions. A call throws `Refusal` or `Error` as the library says. */
export interface Library {
  call<Value>(request: Request, schema: z.ZodType<Value>, payload?: Buffer): Promise<Answer<Value>>;
  /** Blocks the event loop: for what macOS allows only on the main thread, and for exit handlers. */
  callNow<Value>(request: Request, schema: z.ZodType<Value>, payload?: Buffer): Answer<Value>;
  cancel(ticket: number): void;
  release(): void;
}

type Block = unknown;
type CallFunction = KoffiFunc<
  (json: Buffer, jsonLength: number, payload: Buffer, payloadLength: number) => Block
>;

/** Kept for good: koffi unloads a library whose handle is collected, which Swift's runtime does not survive. */
const loaded = new Map<string, LibraryHandle>();

const rebuild = "Delete it, and reprise builds it again.";
const noPayload = Buffer.alloc(0);
const replySchema = z.union([
  z.object({ refusal: z.string() }),
  z.object({ failure: z.string() }),
  z.object({ value: z.unknown() }),
]);

/** `entry` names the function that takes the calls. */
export async function loadLibrary(path: string, entry = "reprise_call"): Promise<Library> {
  const { default: koffi } = await import("koffi");
  const { call, free, cancel, release } = bind(koffi, path, entry);

  /** Copies the block out, since it is freed at once. */
  function unpack(block: Block): { json: string; payload: Buffer } {
    const bytes = (offset: number, length: number): Buffer => {
      if (length === 0) return noPayload;
      const copy = koffi.decode(block, offset, "uint8_t", length) as Uint8Array;
      return Buffer.from(copy.buffer, copy.byteOffset, copy.byteLength);
    };
    try {
      const header = bytes(0, 8);
      const jsonLength = header.readUInt32LE(0);
      return {
        json: bytes(8, jsonLength).toString(),
        payload: bytes(8 + jsonLength, header.readUInt32LE(4)),
      };
    } finally {
      free(block);
    }
  }

  function answer<Value>(block: Block, { op }: Request, schema: z.ZodType<Value>): Answer<Value> {
    const { json, payload } = unpack(block);
    const reply = replySchema.parse(JSON.parse(json));
    if ("refusal" in reply) throw new Refusal(reply.refusal);
    if ("failure" in reply) throw new Error(reply.failure);
    const value = schema.safeParse(reply.value);
    if (value.success) return { value: value.data, payload };
    throw new Error(`${path} gave a wrong answer to ${op} (${firstIssue(value.error)}). ${rebuild}`);
  }

  return {
    async call(request, schema, payload = noPayload) {
      const json = Buffer.from(JSON.stringify(request));
      const block = await new Promise<Block>((resolve, reject) => {
        call.async(json, json.length, payload, payload.length, (error: Error | null, result) =>
          error ? reject(error) : resolve(result),
        );
      });
      return answer(block, request, schema);
    },
    callNow(request, schema, payload = noPayload) {
      const json = Buffer.from(JSON.stringify(request));
      return answer(call(json, json.length, payload, payload.length), request, schema);
    },
    cancel,
    release,
  };
}

function bind(koffi: (typeof import("koffi"))["default"], path: string, entry: string) {
  let version: number;
  try {
    const library = loaded.get(path) ?? koffi.load(path);
    loaded.set(path, library);
    // Nothing else is looked up first: another version may have other functions.
    version = (library.func("int32_t reprise_abi_version()") as () => number)();
    if (version === abiVersion) {
      return {
        call: library.func(`void *${entry}(const void *, uint32_t, const void *, uint32_t)`) as CallFunction,
        free: library.func("void reprise_free(void *)") as (block: Block) => void,
        cancel: library.func("void reprise_cancel(uint32_t)") as (ticket: number) => void,
        release: library.func("void reprise_release()") as () => void,
      };
    }
  } catch (error) {
    throw new Refusal(`The macOS library ${path} could not be loaded: ${messageOf(error)}. ${rebuild}`);
  }
  throw new Refusal(
    `The macOS library ${path} has interface version ${version}, and this reprise needs ${abiVersion}. ${rebuild}`,
  );
}
