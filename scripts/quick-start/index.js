// The tests start the command hundreds of times, so they start its bundle under flags that suit a short life.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "../bundle.js";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const cache = fromHere("../../node_modules/.cache/reprise-quick-start");

/** Gives the path of a script that does what `main` does now; with none, what the command does. */
export async function quickStart(main, name) {
  const folder = await (main ? bundle(main, join(cache, name)) : bundle());
  const script = join(cache, `${basename(folder)}.cjs`);
  mkdirSync(cache, { recursive: true });
  writeFileSync(script, `require(${JSON.stringify(fromHere("start.cjs"))})(${JSON.stringify(folder)});\n`);
  return script;
}
