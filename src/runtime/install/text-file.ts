import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { writeWhole } from "../../journal/files.js";
import { codeOf, InputError, messageOf } from "../../model/errors.js";

const BOM = "\ufeff";

/** Someone else's file, which is written back as it was found: encoding, byte-order mark, mode, owner and links. */
export class TextFile {
  /** Undefined if there is no such file. */
  readonly text?: string;
  private readonly encoding: "utf-8" | "utf-16le" | "utf-16be" = "utf-8";
  private readonly mark: string = "";

  constructor(readonly path: string) {
    const bytes = readBytes(path);
    if (!bytes) return;
    const lead = bytes.toString("hex", 0, 2);
    this.encoding = lead === "fffe" ? "utf-16le" : lead === "feff" ? "utf-16be" : "utf-8";
    const decoded = new TextDecoder(this.encoding, { ignoreBOM: true }).decode(bytes);
    if (!this.encode(decoded).equals(bytes)) {
      const place = placeIn(path, decoded, decoded.indexOf("\ufffd"));
      throw new InputError(`${place}: this is not UTF-8 text. Save the file as UTF-8.`);
    }
    this.mark = decoded.startsWith(BOM) ? BOM : "";
    this.text = decoded.slice(this.mark.length);
  }

  write(text: string): void {
    if (text === this.text) return;
    this.changing(() => {
      const real = behindLinks(this.path);
      const before = statSync(real, { throwIfNoEntry: false });
      // A rename would replace a read-only file without complaint.
      if (before) accessSync(real, constants.W_OK);
      writeWhole(real, this.encode(this.mark + text));
      if (!before) return;
      if (process.getuid?.() === 0) chownSync(real, before.uid, before.gid);
      chmodSync(real, before.mode);
    });
  }

  remove(): void {
    this.changing(() => rmSync(behindLinks(this.path), { force: true }));
  }

  private changing(change: () => void): void {
    try {
      change();
    } catch (error) {
      throw new InputError(`${this.path} cannot be written (${messageOf(error)}). Make it writable.`);
    }
  }

  private encode(text: string): Buffer {
    if (this.encoding === "utf-8") return Buffer.from(text);
    const bytes = Buffer.from(text, "utf16le");
    return this.encoding === "utf-16be" ? bytes.swap16() : bytes;
  }
}

function readBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Mend or remove it.`);
  }
}

/** Unlike `realpath`, it also follows a link whose file is not there yet. */
function behindLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return behindLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** As `path:line:column`. */
export function placeIn(path: string, text: string, offset: number): string {
  const lines = text.slice(0, Math.max(offset, 0)).split(/\r\n?|\n/);
  return `${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

export function lineEndingOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

export function spliced(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}
