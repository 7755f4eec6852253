import { availableParallelism } from "node:os";
import { dataNames, missingDataAdvice } from "./languages.js";
import { openLibrary, type Handle, type Library } from "./library.js";

/** One line of dark text on white, a byte a pixel. */
export interface Strip {
  width: number;
  height: number;
  grey: Uint8Array;
}

export interface Word {
  text: string;
  /** From 0 to 1. */
  confidence: number;
}

/** Node has four worker threads, and files need one of them. */
const MOST_ENGINES = 3;
const WORD_LEVEL = "5";

/** The system's libtesseract, reading lines side by side on worker threads. */
export class Tesseract {
  private readonly waiting: ((engine: Handle) => void)[] = [];
  private closing?: Promise<void>;

  private constructor(
    private readonly library: Library,
    readonly languages: string[],
    private readonly idle: Handle[],
    readonly engines = idle.length,
  ) {}

  /** Throws, saying what to install, if the library or a language's data is missing. */
  static async open(tags: string[]): Promise<Tesseract> {
    const languages = dataNames(tags);
    const library = await openLibrary();
    const handles: Handle[] = [];
    try {
      while (handles.length < Math.min(availableParallelism(), MOST_ENGINES)) {
        const handle = library.create();
        handles.push(handle);
        const loaded = await library.load(handle, languages);
        const missing = languages.filter((name) => !loaded.includes(name));
        if (missing.length > 0) throw new Error(missingDataAdvice(missing));
      }
    } catch (error) {
      for (const handle of handles) library.destroy(handle);
      throw error;
    }
    return new Tesseract(library, languages, handles);
  }

  get version(): string {
    return this.library.version;
  }

  async readLine({ grey, width, height }: Strip): Promise<Word[]> {
    if (this.closing) throw new Error("Text cannot be read, because the reader is closed.");
    const engine = await this.borrow();
    try {
      const table = await this.library.readTsv(engine, grey, width, height);
      if (table === null) throw new Error("Tesseract failed to read a line. Run `reprise doctor`.");
      return wordsOf(table);
    } finally {
      const next = this.waiting.shift();
      if (next) next(engine);
      else this.idle.push(engine);
    }
  }

  /** Waits for the lines in hand, since an engine cannot be freed while it reads. */
  close(): Promise<void> {
    const destroy = async () => this.library.destroy(await this.borrow());
    this.closing ??= Promise.all(Array.from({ length: this.engines }, destroy)).then(() => undefined);
    return this.closing;
  }

  private borrow(): Promise<Handle> {
    const engine = this.idle.pop();
    return engine ? Promise.resolve(engine) : new Promise((resolve) => this.waiting.push(resolve));
  }
}

function wordsOf(table: string): Word[] {
  return table
    .split("\n")
    .map((row) => row.split("\t"))
    .filter(([level]) => level === WORD_LEVEL)
    .map((cells) => ({ text: (cells[11] ?? "").trim(), confidence: Number(cells[10]) / 100 }))
    .filter(({ text }) => text !== "");
}
