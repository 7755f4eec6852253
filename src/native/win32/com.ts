import koffi, { type TypeObject } from "koffi";
import { bytesAt, ole32, oleaut32 } from "./api.js";

type Argument = number | bigint | Buffer;

const RELEASE = 2;
const IN_PROCESS = 1;
const VARIANT_BYTES = 24;
const tags = { int: 3, double: 5, text: 8, bool: 11 };
/** Every argument is a pointer or a whole number, and each of those takes one register. */
const prototypes = new Map<string, TypeObject>();

export class ComError extends Error {
  readonly result: number;

  constructor(result: number) {
    super(`error 0x${(result >>> 0).toString(16)}`);
    this.result = result >>> 0;
  }
}

export function guid(text: string): Buffer {
  const bytes = Buffer.alloc(16);
  ole32.CLSIDFromString(`{${text}}`, bytes);
  return bytes;
}

/** One reference to a COM object. A method is named by its slot in the object's table. */
export class Com {
  private constructor(readonly address: bigint) {}

  /** Undefined if there is no such class. */
  static create(classId: string, interfaceId: string): Com | undefined {
    // A thread with no windows of its own must be in the multithreaded apartment.
    ole32.CoInitializeEx(null, 0);
    const out = Buffer.alloc(8);
    const result = ole32.CoCreateInstance(guid(classId), null, IN_PROCESS, guid(interfaceId), out);
    return result < 0 ? undefined : Com.at(out);
  }

  private static at(out: Buffer): Com | undefined {
    const address = out.readBigUInt64LE();
    return address ? new Com(address) : undefined;
  }

  /** Throws `ComError` if the method fails. */
  call(slot: number, ...args: Argument[]): void {
    const result = this.invoke(slot, args);
    if (result < 0) throw new ComError(result);
  }

  /** What a method writes through its last argument. */
  bytes(length: number, slot: number, ...args: Argument[]): Buffer {
    const out = Buffer.alloc(length);
    this.call(slot, ...args, out);
    return out;
  }

  /** The caller must release it. */
  object(slot: number, ...args: Argument[]): Com | undefined {
    return Com.at(this.bytes(8, slot, ...args));
  }

  /**
   * A VARIANT's number, truth or text. Of a text it keeps so many characters, from the end if `kept` is negative.
   * With 0, a text is only said to be there or not.
   */
  variant(slot: number, id: number, kept: number): string | number | boolean | undefined {
    const variant = this.bytes(VARIANT_BYTES, slot, id);
    try {
      const tag = variant.readUInt16LE();
      if (tag === tags.int) return variant.readInt32LE(8);
      if (tag === tags.double) return variant.readDoubleLE(8);
      if (tag === tags.bool) return variant.readInt16LE(8) !== 0;
      if (tag !== tags.text) return undefined;
      const address = variant.readBigUInt64LE(8);
      const length = oleaut32.SysStringLen(address);
      if (kept === 0) return length > 0;
      const count = Math.min(length, Math.abs(kept));
      const start = address + BigInt(kept < 0 ? (length - count) * 2 : 0);
      return wholeCharacters(bytesAt(start, count * 2).toString("utf16le"));
    } finally {
      oleaut32.VariantClear(variant);
    }
  }

  release(): void {
    this.invoke(RELEASE, []);
  }

  private invoke(slot: number, args: Argument[]): number {
    const types = args.map((value) => (typeof value === "number" ? "intptr" : "void *"));
    const prototype = prototypes.get(types.join()) ?? koffi.proto("int", ["void *", ...types]);
    prototypes.set(types.join(), prototype);
    const method: unknown = koffi.decode(koffi.decode(this.address, "void *"), slot * 8, "void *");
    return koffi.call(method, prototype, this.address, ...args) as number;
  }
}

/** Releases the object once `work` is done with it. */
export function using<Result>(object: Com | undefined, work: (object: Com) => Result): Result | undefined {
  try {
    return object && work(object);
  } finally {
    object?.release();
  }
}

/** A cut may have parted the halves of a character. */
export const wholeCharacters = (text: string) => text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
