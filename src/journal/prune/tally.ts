import { constants } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeWhole } from "../files.js";

const MOST_LINES = 2000;

/** In bytes. */
export interface Tallied {
  /** What the last pruning had to leave. */
  needed: number;
  spare: number;
}

/**
 * How much room frames take, so that no run has to count them. Its first line is `needed`, and the others add up to
 * `spare`, so any number of processes can append to it. It may drift; each pruning counts afresh.
 */
export class Tally {
  private readonly path: string;

  constructor(root: string) {
    this.path = join(dirname(root), "frames.tally");
  }

  /** A tally that is lost stays so, since this frame alone would pass for the total. */
  async add(bytes: number): Promise<void> {
    await appendFile(this.path, `${bytes}\n`, { flag: constants.O_WRONLY | constants.O_APPEND }).catch(
      () => {},
    );
  }

  /** Undefined if it is lost or damaged. */
  async read(): Promise<Tallied | undefined> {
    const lines = (await readFile(this.path, "utf8").catch(() => "")).trimEnd().split("\n");
    if (lines.length < 2 || !lines.every((line) => /^\d{1,15}$/.test(line))) return undefined;
    const [needed = 0, ...others] = lines.map(Number);
    const tallied = { needed, spare: others.reduce((total, bytes) => total + bytes, 0) };
    if (lines.length > MOST_LINES) this.set(tallied);
    return tallied;
  }

  set({ needed, spare }: Tallied): void {
    try {
      writeWhole(this.path, `${needed}\n${spare}\n`);
    } catch {
      // Pruning must work on a full disk.
    }
  }
}
