import { LONGEST_LINE } from "../../model/limits.js";
import { BULLET, bulletsOf, sectionNamed, type AppDocument, type Section } from "./document.js";
import { unquote } from "./phrase.js";

const TAB_HEADING = /^(?!simulator\b)(.*?\S)\s+tab(?:\s*\(.*)?$/i;

export function tabSections({ sections }: AppDocument): Section[] {
  return sections.filter(({ heading }) => TAB_HEADING.test(heading));
}

/** The tabs' names, from the first place that gives any. */
export function readTabs(document: AppDocument): string[] {
  const sources = [
    bulletsOf(sectionNamed(document, "Tabs")).map(({ text }) => text),
    inlineTabs(sectionNamed(document, "Structure")?.lines.map(({ text }) => text) ?? []),
    tabSections(document).map(({ heading }) => heading.replace(TAB_HEADING, "$1")),
  ];
  return sources.map(tabNames).find(({ length }) => length > 0) ?? [];
}

export function tabNames(written: string[]): string[] {
  return written.flatMap((name) => unquote(name.replace(/\(.*$/, "").trim().replace(/\.$/, "")) || []);
}

/** The list after "tabs:", to the end of its sentence. */
function inlineTabs(lines: string[]): string[] {
  const start = lines.findIndex((line) => /\btabs\s*:/i.test(line));
  let list = lines[start]?.replace(/^.*?\btabs\s*:/i, "");
  if (list === undefined) return [];
  for (const next of lines.slice(start + 1)) {
    const isOpen = list.lastIndexOf("(") > list.lastIndexOf(")") || /(^|,|\band)$/.test(list.trimEnd());
    // Without a comma at the break, a line goes on with the list if it starts with the end of a name.
    const goesOn = isOpen || /^(\(|and\s|\S*(\s\S+)?([,.]|\sand\s|$))/.test(next);
    if (next === "" || BULLET.test(next) || !goesOn || list.length > LONGEST_LINE) break;
    list += ` ${next}`;
  }
  const [sentence = ""] = list.replace(/(?<!\s)\s*\([^)]*\)/g, "").split(/\.(?:\s|$)/);
  return sentence.replace(/(?:,\s*|\s)and\s(?!.*,)/, ",").split(",");
}
