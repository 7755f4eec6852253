import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const corpus = fileURLToPath(new URL("../../../shared/corpus", import.meta.url));

/** True where the corpus of other projects' files lies beside the checkout. */
export function hasCorpus() {
  if (!existsSync(corpus)) console.warn(`Skipping the corpus tests: there is no ${corpus}.`);
  return existsSync(corpus);
}

/** A missing program skips its tests for a newcomer, and fails them in CI. */
export function hasProgram(found, howToGetIt) {
  if (found) return true;
  if (process.env.CI) throw new Error(`CI must run every test. ${howToGetIt}`);
  console.warn(`Skipping tests. ${howToGetIt}`);
  return false;
}
