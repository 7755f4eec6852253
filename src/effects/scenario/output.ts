import type { Readable } from "node:stream";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

/** Enough for a tail. */
const KEPT_END = 64 * 1024;
/** A process that never stops writing must not hold up a check. */
const MOST_TURNS = 20;
/** A title or a link, a colour or a move of the cursor, and the short ones. None reaches over a line's end. */
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b(?:\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\[[0-?]*[ -/]*[@-~]|[ -/]*[0-~])/g;

/** Without terminal escapes, and with Unix's line ends. The lines stay as many. */
export function plainText(text: string): string {
  return text.replace(ESCAPES, "").replace(/\r{1,2}(?=\n|$)/g, "");
}

function firstLines(text: string, most: number): string {
  return text.slice(0, text.lastIndexOf("\n", most) + 1);
}

/** From a line's start, since half of a secret would not be masked. */
function lastLines(text: string): string {
  return text.length > KEPT_END ? text.slice(text.lastIndexOf("\n", text.length - KEPT_END) + 1) : text;
}

/** What a process has printed, in memory. Its streams meet in whole lines, so that neither tears a line of the other. */
export class Output {
  /** In characters, kept or not. */
  size = 0;
  stdout = "";
  private lines = "";
  private end = "";
  private trimmedTo = 0;
  private readonly sources: { stream: Readable; unfinished: string }[] = [];

  constructor(private readonly limit: number) {}

  /** More came than is kept. */
  get isCut(): boolean {
    return this.size > this.limit;
  }

  get isClosed(): boolean {
    return this.sources.every(({ stream }) => stream.destroyed);
  }

  get log(): string {
    return this.lines + (this.isCut ? "" : this.unfinished);
  }

  /** The last of the log, also past the limit. */
  get latest(): string {
    return lastLines(this.end + this.unfinished);
  }

  private get unfinished(): string {
    return this.sources.flatMap(({ unfinished }) => unfinished || []).join("\n");
  }

  follow(stream: Readable, { isStdout, inLog }: { isStdout: boolean; inLog: boolean }): void {
    const source = { stream, unfinished: "" };
    this.sources.push(source);
    stream.setEncoding("utf8").on("error", () => {});
    stream.on("data", (text: string) => {
      const wasCut = this.isCut;
      this.size += text.length;
      if (isStdout && !this.isCut) this.stdout += text;
      if (!inLog) return;
      const cut = text.lastIndexOf("\n") + 1;
      const whole = cut > 0 ? source.unfinished + text.slice(0, cut) : "";
      source.unfinished = cut > 0 ? text.slice(cut) : source.unfinished + text;
      if (!wasCut) this.lines += this.isCut ? firstLines(whole, this.limit - this.lines.length) : whole;
      if (this.isCut) source.unfinished = source.unfinished.slice(0, KEPT_END);
      this.end += whole;
      if (this.end.length < this.trimmedTo + KEPT_END) return;
      this.end = lastLines(this.end);
      this.trimmedTo = this.end.length;
    });
  }

  /** Lets what is already in the pipes arrive. */
  async settle(): Promise<void> {
    for (let turn = 0, seen = -1; turn < MOST_TURNS && seen < this.size && !this.isClosed; turn++) {
      seen = this.size;
      // Windows reads pipes on other threads.
      await sleep(process.platform === "win32" ? 20 : 1);
      await nextTurn();
    }
  }

  close(): void {
    for (const { stream } of this.sources) stream.destroy();
  }
}
