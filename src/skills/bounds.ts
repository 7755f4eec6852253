import { InputError } from "../model/errors.js";
import { DEEPEST_BLOCK, LONGEST_LINE, LONGEST_TEXT, MOST_LINES } from "../model/limits.js";

export type Fail = (line: number, message: string) => InputError;

export function failureIn(file: string): Fail {
  return (line, message) => new InputError(`${file}:${line}: ${message}`);
}

/** What `read` gives. An `InputError` of its own gets this line. */
export function atLine<Value>(line: number, fail: Fail, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? fail(line, error.message) : error;
  }
}

export const TOO_LONG = `This has over ${LONGEST_LINE} characters. Divide it.`;
export const BLOCKS_TOO_DEEP = `Blocks nest ${DEEPEST_BLOCK} deep at most.`;

/** Refuses a text that is too large to be read. */
export function checkSize(text: string, fail: Fail): void {
  if (text.length > LONGEST_TEXT) throw fail(1, `It has over ${LONGEST_TEXT} characters. Divide it.`);
  if (text.split("\n", MOST_LINES + 2).length > MOST_LINES + 1)
    throw fail(MOST_LINES + 1, `It has over ${MOST_LINES} lines. Divide it.`);
}

/** The lines of a text that is within the limits. */
export function rowsOf(text: string, fail: Fail): string[] {
  checkSize(text, fail);
  const rows = text.split("\n");
  const long = rows.findIndex((row) => row.length > LONGEST_LINE);
  if (long >= 0) throw fail(long + 1, TOO_LONG);
  return rows;
}
