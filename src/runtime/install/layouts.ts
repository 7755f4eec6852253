import { join } from "node:path";
import { z } from "zod";
import { readJsonFile } from "../config/json-file.js";
import type { Places } from "../config/places.js";
import { JsonDocument } from "./json-document.js";
import { TextFile } from "./text-file.js";

export const layoutMenu = [
  ...["US", "Canadian-CSA", "French-PC", "German", "Spanish-ISO", "British", "Italian"],
  ...["Swiss French", "Swiss German", "Portuguese"],
];

const otherLayouts = [
  ...[
    "ABC",
    "ABC-AZERTY",
    "ABC-QWERTZ",
    "Australian",
    "Austrian",
    "Belgian",
    "Brazilian",
    "Canadian",
    "Colemak",
  ],
  ...[
    "Czech",
    "Dvorak",
    "French",
    "Hungarian",
    "Irish",
    "Italian-Pro",
    "LatinAmerican",
    "Norwegian",
    "Polish",
  ],
  ...["PolishPro", "Russian", "Slovak", "Spanish", "Swedish", "Swedish-Pro", "USInternational-PC"],
];

export const knownLayouts = [...layoutMenu, ...otherLayouts];
export const LAYOUT_ID_PREFIX = "com.apple.keylayout.";

/**
 * The value of `keyboardLayout` for a name: the end of its macOS input source id, and empty for US.
 * A name that we do not know counts only as a whole id, so that a slip of the finger is not saved.
 */
export function layoutSetting(written: string): string | undefined {
  const bare = (name: string) => name.toLowerCase().replace(/[\s._-]/g, "");
  const name = written.trim().replace(LAYOUT_ID_PREFIX, "");
  const known = knownLayouts.find((layout) => bare(layout) === bare(name));
  if (known) return known === "US" ? "" : known.replace(" ", "");
  return /^[\w-]+(\.[\w-]+){2,}$/.test(written.trim()) ? name : undefined;
}

const settingsIn = (folder: string) =>
  readJsonFile(
    join(folder, "settings.json"),
    z.record(z.string(), z.unknown(), "it must hold one JSON object"),
  );

/** The user's own choice so far. Throws `InputError` if the file is malformed. */
export function savedLayout({ home }: Places): unknown {
  return settingsIn(home)?.keyboardLayout;
}

/** Returns the file's path. */
export function saveLayout({ home }: Places, layout: string): string {
  const file = new TextFile(join(home, "settings.json"));
  const document = new JsonDocument(file.path, file.text);
  document.set(["keyboardLayout"], layout);
  file.write(document.text);
  return file.path;
}

/** The project's settings file, if it names a layout, which then beats the user's. */
export function overridingFile({ folders }: Places): string | undefined {
  const project = folders.find((folder) => folder.project && !folder.legacy);
  try {
    return project && typeof settingsIn(project.path)?.keyboardLayout === "string"
      ? join(project.path, "settings.json")
      : undefined;
  } catch {
    // That file's faults are for `doctor` to report.
    return undefined;
  }
}
