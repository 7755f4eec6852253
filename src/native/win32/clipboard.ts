import { randomBytes } from "node:crypto";
import { Refusal } from "../../model/errors.js";
import { bytesAt, gdi32, kernel32, user32 } from "./api.js";

/** What the clipboard holds, by the number of each format. */
type Contents = [format: number, data: Uint8Array][];

export interface Loan {
  mark: Uint8Array;
  before: Contents;
}

const formats = { text: 13, enhancedMetafile: 14 };
/** Handles that are not memory. Windows makes a bitmap, a palette and an old metafile anew from the others. */
const HANDLE_FORMATS = new Set([2, 3, 9, 0x80, 0x82, 0x83, 0x8e]);
const MESSAGE_ONLY = -3;
const MOVEABLE = 2;
const OPEN_TRIES = 100;
const OPEN_GAP_MS = 20;

const named = (name: string) => user32.RegisterClipboardFormatW(name);
const markFormat = () => named("reprise loan");
/** Keeps what is put on the clipboard out of its history and off the user's other devices. */
const unrecorded = (): Contents[number] => [
  named("ExcludeClipboardContentFromMonitorProcessing"),
  Buffer.alloc(4),
];

export function clipboardText(): string | undefined {
  return withClipboard(() => read(formats.text)?.toString("utf16le").split("\0")[0]);
}

export function lendClipboard(text: string): Loan {
  return withClipboard(() => {
    const loan = { mark: randomBytes(16), before: copyContents() };
    // The format ends its lines so, and a classic text box takes nothing else for a line break.
    const lent = Buffer.from(`${text.replace(/\r?\n/g, "\r\n")}\0`, "utf16le");
    if (write([[formats.text, lent], [markFormat(), loan.mark], unrecorded()])) return loan;
    write(loan.before);
    throw new Refusal("The clipboard did not take the text. Type it instead.");
  });
}

export function returnClipboard({ mark, before }: Loan): void {
  withClipboard(() => {
    if (!read(markFormat())?.subarray(0, mark.length).equals(mark)) return;
    if (!write(before)) throw new Error("Not all that the clipboard held could be put back. Copy it again.");
  });
}

/** The owner is a window that lasts only this long: other apps would wait for it to answer their messages. */
function withClipboard<Result>(work: () => Result): Result {
  const owner = user32.CreateWindowExW(0, "STATIC", "", 0, 0, 0, 0, 0, MESSAGE_ONLY, 0, 0, null);
  try {
    for (let tries = 1; !user32.OpenClipboard(owner); tries++) {
      if (tries === OPEN_TRIES)
        throw new Refusal("Another app keeps the clipboard open. Try again, or end that app.");
      kernel32.Sleep(OPEN_GAP_MS);
    }
    try {
      return work();
    } finally {
      user32.CloseClipboard();
    }
  } finally {
    user32.DestroyWindow(owner);
  }
}

function copyContents(): Contents {
  // These two point at an object of the app that copied, which it lets go of with the clipboard.
  const live = [named("DataObject"), named("Ole Private Data")];
  const contents: Contents = [];
  for (let format = 0; (format = user32.EnumClipboardFormats(format));) {
    const isPrivate = format >= 0x200 && format < 0x400;
    const data = HANDLE_FORMATS.has(format) || isPrivate || live.includes(format) ? undefined : read(format);
    if (data) contents.push([format, data]);
  }
  return contents;
}

function read(format: number): Buffer | undefined {
  const handle = user32.GetClipboardData(format);
  if (!handle) return undefined;
  if (format === formats.enhancedMetafile) {
    const bytes = Buffer.alloc(gdi32.GetEnhMetaFileBits(handle, 0, null));
    return gdi32.GetEnhMetaFileBits(handle, bytes.length, bytes) ? bytes : undefined;
  }
  const address = kernel32.GlobalLock(handle);
  if (!address) return undefined;
  const bytes = bytesAt(address, kernel32.GlobalSize(handle));
  kernel32.GlobalUnlock(handle);
  return bytes;
}

/** Returns whether every format was taken. */
function write(contents: Contents): boolean {
  user32.EmptyClipboard();
  return contents.map(([format, data]) => put(format, Buffer.from(data))).every(Boolean);
}

function put(format: number, data: Buffer): boolean {
  if (format === formats.enhancedMetafile)
    return user32.SetClipboardData(format, gdi32.SetEnhMetaFileBits(data.length, data)) !== 0;
  const handle = kernel32.GlobalAlloc(MOVEABLE, Math.max(data.length, 1));
  if (!handle) return false;
  kernel32.RtlMoveMemory(BigInt(kernel32.GlobalLock(handle)), data, data.length);
  kernel32.GlobalUnlock(handle);
  if (user32.SetClipboardData(format, handle)) return true;
  kernel32.GlobalFree(handle);
  return false;
}
