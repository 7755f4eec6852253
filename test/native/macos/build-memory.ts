import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const memoryPackage = fileURLToPath(new URL("memory", import.meta.url));

/** The shipped library's C interface and core, over a Mac that exists only in memory. */
export const memoryLibrary = `${memoryPackage}/.build/debug/libRepriseMemory.${process.platform === "darwin" ? "dylib" : "so"}`;

/** vitest runs this once, before any test. */
export function setup() {
  try {
    execFileSync("swift", ["build", "--package-path", memoryPackage, "--product", "RepriseMemory"]);
  } catch (error) {
    throw new Error(`The in-memory library did not build:\n${error.stdout ?? ""}`, { cause: error });
  }
}
