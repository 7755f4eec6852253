import { InputError } from "../model/errors.js";
import { clip, plural } from "../model/text.js";
import { fitting } from "./screen-text.js";

const LONGEST_LINE = 2500;

/** One page of a long answer, cut between lines. */
export function page(text: string, number: number): string {
  const lines = text.split("\n").map((line) => clip(line, LONGEST_LINE));
  let [pages, wanted] = [0, undefined as string[] | undefined];
  for (let from = 0; from < lines.length;) {
    const taken = fitting(lines.slice(from, from + 1000));
    from += taken.length;
    if (++pages === number) wanted = taken;
  }
  if (!wanted) throw new InputError(`There is no page ${number}: the answer has ${plural(pages, "page")}.`);
  if (pages === 1) return wanted.join("\n");
  return [
    ...wanted,
    `Page ${number} of ${pages}.${number < pages ? ` Pass page: ${number + 1} for more.` : ""}`,
  ].join("\n");
}
