import { createInterface } from "node:readline";
import { suggestion } from "../model/suggest.js";
import { quote } from "../model/text.js";
import { placesFor } from "../runtime/config/places.js";
import {
  knownLayouts,
  LAYOUT_ID_PREFIX,
  layoutMenu,
  layoutSetting,
  overridingFile,
  savedLayout,
  saveLayout,
} from "../runtime/install/layouts.js";
import { EXIT, log, print, printJson, warn } from "./io.js";

export interface ConfigureFlags {
  layout?: string;
  json?: boolean;
}

const OTHER = layoutMenu.length + 1;

export async function configure({ layout: named, json }: ConfigureFlags): Promise<number> {
  const places = placesFor(process.cwd(), process.env);
  const saved = savedLayout(places);
  const choice = named ?? (await askForLayout(saved));
  const keyboardLayout = layoutSetting(choice);
  if (keyboardLayout === undefined) {
    const lead = choice === "" ? "No layout was chosen." : `There is no layout ${quote(choice)}.`;
    const ways = named === undefined ? `a number from 1 to ${OTHER}` : `one of ${layoutMenu.join(", ")}`;
    warn(
      `${lead}${choice && suggestion(choice, knownLayouts)} Give ${ways}, or a whole macOS input ` +
        `source id, such as ${LAYOUT_ID_PREFIX}Danish. Nothing was changed.`,
    );
    return EXIT.failed;
  }
  const file = saveLayout(places, keyboardLayout);
  const overriding = overridingFile(places);
  if (overriding) warn(`in this folder, keyboardLayout in ${overriding} comes first.`);
  if (json) printJson({ keyboardLayout, file });
  else
    print(`The phone's keyboard layout is ${keyboardLayout || "US"}, in ${file}. Restart your MCP client.`);
  return EXIT.ok;
}

/** Gives the name that was chosen, or whatever else was answered. */
async function askForLayout(saved: unknown): Promise<string> {
  log(
    "Which hardware keyboard layout does the iPhone use? (Settings > General > Keyboard > Hardware Keyboard)",
  );
  for (const [index, name] of [...layoutMenu, "Other"].entries()) {
    const isCurrent = saved !== undefined && layoutSetting(name) === saved;
    log(`${String(index + 1).padStart(4)}. ${name}${isCurrent ? " (current)" : ""}`);
  }
  // Piped answers come all at once, and `question` would lose the second.
  const reader = createInterface({ input: process.stdin, crlfDelay: Infinity });
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (prompt: string) => {
    process.stderr.write(prompt);
    const line = await lines.next();
    if (line.done || !process.stdin.isTTY) log("");
    return line.done ? "" : line.value.trim();
  };
  try {
    const answer = await ask(`Choice [1-${OTHER}]: `);
    const number = /^\d+\.?$/.test(answer) ? Number(answer) : 0;
    if (number !== OTHER && answer.toLowerCase() !== "other") return layoutMenu[number - 1] ?? answer;
    const name = await ask(`Its macOS name, as it follows ${LAYOUT_ID_PREFIX} (such as Danish): `);
    return name === "" || layoutSetting(name) !== undefined ? name : LAYOUT_ID_PREFIX + name;
  } finally {
    reader.close();
  }
}
