import { quote } from "../../model/text.js";
import {
  checkVersion,
  findEntry,
  Problems,
  readDocument,
  textOf,
  type Entry,
  type Section,
} from "./document.js";
import { readIcon } from "./options.js";
import { readChoice, readId, unquote } from "./phrase.js";
import { readDialog, readObstacle, readScreen } from "./sections.js";
import type { SimApp, SimElement, SimScreen } from "./sim-app.js";

/**
 * Reads the app that an APP.md describes for the simulator, or undefined if it describes none.
 * Throws `InputError`, naming `file`, the line and the fix.
 */
export function parseSimApp(text: string, file: string): SimApp | undefined {
  const { frontMatter, sections } = readDocument(text, file);
  const problems: Problems = new Problems(file);
  const settings = sections.filter(({ heading }) => /^simulator$/i.test(heading)).flatMap((s) => s.entries);
  const screenSections = sectionsOf("Screen", sections, problems);
  if (screenSections.size === 0 && !findEntry(settings, "root")) return undefined;

  const identity = readIdentity(frontMatter, problems);
  const screens = new Map(
    [...screenSections].map(([id, section]) => [id, readScreen(id, section, problems)]),
  );
  shareTabs(screenSections, screens, problems);
  const dialogs = new Map(
    [...sectionsOf("Dialog", sections, problems)].map(([id, section]) => [id, readDialog(section, problems)]),
  );
  const obstacles = [...sectionsOf("Obstacle", sections, problems)]
    .map(([id, section]) => readObstacle(id, section, problems))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

  // Many screens may share one list of tabs.
  const lists = new Set([...screens.values()].flatMap((screen) => [screen.elements, screen.tabs ?? []]));
  const elements = [
    ...[...lists].flat(),
    ...[...dialogs.values(), ...obstacles].flatMap((dialog) => dialog.buttons),
  ];
  const variables = collectVariables(elements);
  for (const { line, to, accessory, when, requires } of elements) {
    const lost = [to, accessory?.to].find((id) => id !== undefined && !screens.has(id) && !dialogs.has(id));
    if (lost) problems.warn(line, `There is no screen or dialog ${quote(lost)}, so this leads nowhere.`);
    const unset = [...when, ...requires.map((it) => it.condition)].find(({ id }) => !variables.has(id));
    if (unset) problems.warn(line, `Nothing sets ${quote(unset.id)}, so it is always empty.`);
  }

  const tabStyle = findEntry(settings, "tab_bar_style");
  return {
    ...identity,
    root: readRoot(settings, screens, problems),
    tabStyle: tabStyle ? readChoice(tabStyle, ["labels", "icons"], problems) : "labels",
    screens,
    dialogs,
    obstacles,
    variables,
    warnings: problems.warnings,
  };
}

function sectionsOf(kind: string, sections: Section[], problems: Problems): Map<string, Section> {
  const pattern = new RegExp(String.raw`^simulator\s+${kind}(?:[:\s]+(.*))?$`, "i");
  const found = new Map<string, Section>();
  for (const section of sections) {
    const match = pattern.exec(section.heading);
    if (!match) continue;
    const id = unquote(match[1] ?? "");
    if (!id)
      problems.fail(section.line, `This heading has no id. Write it like "## Simulator ${kind} main".`);
    const earlier = found.get(id);
    if (earlier)
      problems.warn(section.line, `This replaces the section of the same id on line ${earlier.line}.`);
    found.set(id, section);
  }
  return found;
}

function readIdentity(frontMatter: Entry[], problems: Problems) {
  const read = (key: string) => textOf(frontMatter, key);
  const name = read("app");
  if (name === undefined) {
    problems.fail(
      1,
      'The app has no name. Start the file with the three lines "---", "app: Name" and "---".',
    );
  }
  checkVersion(frontMatter, problems);
  const twinOf = read("twin_of");
  const [initial = ""] = name;
  return {
    name,
    spotlightName: read("spotlight_name") ?? name,
    locale: read("locale"),
    twin: twinOf === undefined ? undefined : { of: twinOf, date: read("explored") ?? "an unknown date" },
    icon: readIcon(read("icon") ?? initial.toUpperCase()),
  };
}

function readRoot(settings: Entry[], screens: Map<string, SimScreen>, problems: Problems): string {
  const entry = findEntry(settings, "root");
  const root = readId(entry?.value) ?? [...screens.keys()].sort()[0] ?? "main";
  if (screens.has(root)) return root;
  return problems.fail(
    entry?.line ?? 1,
    `The root ${quote(root)} is not a screen. Add "## Simulator Screen ${root}", or name a screen that exists.`,
  );
}

function shareTabs(
  sections: Map<string, Section>,
  screens: Map<string, SimScreen>,
  problems: Problems,
): void {
  for (const screen of screens.values()) {
    const entry = findEntry(sections.get(screen.id)?.entries ?? [], "tabs_from");
    if (!entry) continue;
    screen.tabs =
      screens.get(readId(entry.value) ?? "")?.tabs ??
      problems.fail(entry.line, `${quote(entry.value)} has no tabs to share. Name a screen that lists them.`);
  }
}

function collectVariables(elements: SimElement[]): Map<string, string> {
  const variables = new Map<string, string>();
  for (const { kind, id, value, changes } of elements) {
    if (["textfield", "password", "switch", "slider", "list", "composer"].includes(kind)) {
      variables.set(id, variables.get(id) || (value ?? ""));
    }
    for (const change of changes) variables.set(change.id, variables.get(change.id) ?? "");
  }
  return variables;
}
