import type { Patterns } from "../../model/pattern.js";
import { fold } from "../../model/text.js";
import { bulletsOf, readDocument, sectionNamed } from "../app-md/document.js";
import { unquote } from "../app-md/phrase.js";

export type PatternData = Omit<Patterns, "elements" | "recipes" | "rejected">;

/** The files that lie among element patterns and are none. */
export const DATA_FILES = ["vision-indicators.md", "text-cleanup.md", "system-phrases.md"];

/** What a data file says. A section that it lacks is left out, so that the next file's counts. */
export function readPatternData(text: string, file: string): Partial<PatternData> {
  const document = readDocument(text, file);
  const list = (heading: string) => {
    const section = sectionNamed(document, heading);
    return section && bulletsOf(section).flatMap((bullet) => unquote(bullet.text) || []);
  };
  const indicators = sectionNamed(document, "Indicators")?.entries.map(
    ({ key, value }) => [key, unquote(value)] as const,
  );
  const data: Partial<PatternData> = {
    indicators: indicators && Object.fromEntries(indicators),
    stripPrefixes: list("Strip Prefixes"),
    excludedLabels: list("Exclude Labels"),
    separators: list("Segment Separators"),
    lockScreen: list("Lock Screen")?.map(fold),
  };
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined));
}
