import { placeholder, type Lookup } from "../variables.js";

export interface Use {
  name: string;
  /** Absent where it is not set and has no fallback. */
  value?: string;
}

interface Found {
  written: string;
  /** What stands for it while the file is parsed. */
  word: string;
  name?: string;
  fallback?: string;
}

/** As in a shell, a fallback also stands in for a variable that is empty. */
export function valueOf(name: string, fallback: string | undefined, lookup: Lookup): string | undefined {
  const value = lookup(name);
  return value || (fallback ?? value);
}

/**
 * `{ port: ${PORT} }` is not YAML until it is filled in, and a value with a quote in it would break the file
 * if that came first. So each placeholder is a plain word while the file is parsed.
 */
export class Placeholders {
  readonly hidden: string;
  private readonly found: Omit<Found, "word">[] = [];
  private readonly mark: string;

  constructor(source: string) {
    const taken = new Set(source.match(/placeholder\d+x/g));
    let number = 0;
    while (taken.has(`placeholder${number}x`)) number++;
    this.mark = `placeholder${number}x`;
    this.hidden = source.replace(placeholder, (written, name?: string, fallback?: string) =>
      written.includes("\n") ? written : `${this.mark}${this.found.push({ written, name, fallback }) - 1}_`,
    );
  }

  /** Replaces each placeholder of a parsed text. */
  rewrite(text: string, by: (found: Found) => string): string {
    return text.replace(new RegExp(`${this.mark}(\\d+)_`, "g"), (word, index: string) =>
      by({ written: word, ...this.found[Number(index)], word }),
    );
  }

  /** In one pass, so that a value is never read for variables itself. */
  fill(text: string, lookup: Lookup | undefined, onUse: (use: Use) => void): string {
    return this.rewrite(text, ({ written, name, fallback }) => {
      if (!lookup) return written;
      if (name === undefined) return "$";
      const value = valueOf(name, fallback, lookup);
      onUse({ name, value });
      return value ?? written;
    });
  }
}
