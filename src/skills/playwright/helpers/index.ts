import { pageHelpers } from "./page.js";
import { runnerHelpers } from "./runner.js";
import { webHelpers } from "./web.js";

const helpers = { ...webHelpers, ...pageHelpers, ...runnerHelpers };

export type Helper = keyof typeof helpers;

const names = Object.keys(helpers) as Helper[];
const modules = {
  "node:child_process": ["spawn", "spawnSync", "type ChildProcess"],
  "node:events": ["once"],
  "node:fs": ["appendFileSync", "mkdirSync", "readFileSync", "writeFileSync"],
  "node:net": ["connect"],
  "node:os": ["constants"],
  "node:path": ["dirname", "resolve"],
  "node:timers/promises": ["setTimeout as sleep"],
  "node:util": ["stripVTControlCharacters"],
  "@playwright/test": ["expect", "test", "type Dialog", "type Locator", "type Page", "type Request"],
};

function uses(source: string, imported: string): boolean {
  const name = imported.split(" ").at(-1) ?? "";
  return new RegExp(imported.startsWith("type ") ? `[: ]${name}\\b` : `(?<![.\\w])${name}(\\(|\\.\\w)`).test(
    source,
  );
}

/** The source of these helpers and of those that they call, and the imports that they and the test need. */
export function supportFor(wanted: Iterable<Helper>, test: string): { imports: string[]; sources: string[] } {
  const all = new Set(wanted);
  for (const helper of all) for (const name of names) if (uses(helpers[helper], name)) all.add(name);
  const sources = names.filter((name) => all.has(name)).map((name) => helpers[name].trim());
  const imports = Object.entries(modules).flatMap(([module, members]) => {
    const source = [...sources, module.startsWith("node:") ? "" : test].join("\n");
    const needed = members.filter((member) => uses(source, member));
    return needed.length > 0 ? `import { ${needed.join(", ")} } from "${module}";` : [];
  });
  return { imports, sources };
}
