import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { codeOf, InputError, messageOf } from "../../../model/errors.js";
import { decodeText, fold } from "../../../model/text.js";
import { parseSimApp, type SimApp } from "../../../skills/app-md/index.js";

const BUNDLED_APPS = fileURLToPath(new URL("../../../../patterns/apps", import.meta.url));

/** Reads the apps in an APP.md or under a folder, in the order of their names. Throws `InputError`. */
export function installApps(source = BUNDLED_APPS): SimApp[] {
  const path = resolve(source);
  const isFolder = reading(path, () => statSync(path).isDirectory());
  const described = (isFolder ? findAppFiles(path, new Set()) : [path]).flatMap(
    (file) => parseSimApp(decodeText(reading(file, () => readFileSync(file))), file) ?? [],
  );
  if (described.length === 0) {
    const fault = isFolder
      ? `No APP.md under ${path} describes a screen`
      : `${path}:1: It describes no screen`;
    throw new InputError(`${fault}. Add a section like "## Simulator Screen main"; see docs/simulator.md.`);
  }

  // One app may come in several languages. The phone has no locale, so the file without one wins.
  const apps = new Map<string, SimApp>();
  for (const app of described) {
    const rival = apps.get(fold(app.name));
    if (!rival || (rival.locale && !app.locale)) apps.set(fold(app.name), app);
  }
  return [...apps].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, app]) => app);
}

function findAppFiles(folder: string, visited: Set<string>): string[] {
  const real = realpathSync(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  return reading(folder, () => readdirSync(folder, { withFileTypes: true }))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      if (entry.name === "node_modules" || entry.name === ".git") return [];
      const path = join(folder, entry.name);
      const found = entry.isSymbolicLink()
        ? reading(path, () => statSync(path, { throwIfNoEntry: false }))
        : entry;
      if (found?.isDirectory()) return findAppFiles(path, visited);
      return found && entry.name.toLowerCase() === "app.md" ? [path] : [];
    });
}

function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const reason = codeOf(error) === "ENOENT" ? "it does not exist" : messageOf(error);
    throw new InputError(`Cannot read ${path}: ${reason}. Name an APP.md, or a folder that holds some.`);
  }
}
