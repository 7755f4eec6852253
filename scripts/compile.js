import { execSync } from "node:child_process";
import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Runs tsc only where a source is newer than its output, since it takes seconds even to find nothing to do. */
export function compileIfStale() {
  const stale = readdirSync(join(root, "src"), { recursive: true })
    .filter((name) => /(?<!\.d)\.tsx?$/.test(name))
    .map((name) => [join(root, "src", name), join(root, "dist", name.replace(/\.tsx?$/, ".js"))])
    .filter(([source, output]) => changed(source) > changed(output));
  if (stale.length === 0) return;
  execSync("npx tsc", { cwd: root, stdio: ["ignore", process.stderr, process.stderr] });
  // tsc writes nothing where only a file's date has changed.
  for (const [, output] of stale) if (existsSync(output)) utimesSync(output, new Date(), new Date());
}
