// Runs the checks that need Swift: `swift test`, then every *.swift.test.ts.
// With arguments it runs only vitest, and passes them on. With --build it only compiles what they need.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileIfStale } from "./compile.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const succeeds = (program, ...args) => spawnSync(program, args, { stdio: "ignore" }).status === 0;

/** What goes before a command to give it Swift, or undefined if nothing can. */
function swiftPrefix() {
  // Without the tools, macOS still has a `swift`, which opens a dialog.
  const hasTools = process.platform !== "darwin" || succeeds("xcode-select", "-p");
  if (hasTools && succeeds("swift", "--version")) return [];
  const ready = existsSync(join(process.env.SWIFT_ROOT ?? "/var/cache/swift-root", ".ready"));
  return ready && succeeds("scripts/with-swift", "true") ? ["scripts/with-swift"] : undefined;
}

const prefix = swiftPrefix();
if (!prefix) {
  const howToGetIt =
    "Install Swift 6 (on a Mac, Xcode 16 or later), or on Debian run `scripts/with-swift true` and the tests as root.";
  console.warn(`${process.env.CI ? "CI must run every test." : "Skipping the Swift tests."} ${howToGetIt}`);
  process.exit(process.env.CI ? 1 : 0);
}

function run(...command) {
  const [program, ...args] = [...prefix, ...command];
  const { status } = spawnSync(program, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

const vitestArguments = process.argv.slice(2);
const memoryPackage = ["--package-path", "test/native/macos/memory"];
if (vitestArguments[0] === "--build") {
  run("swift", "build", "--build-tests", ...memoryPackage);
  process.exit(0);
}
compileIfStale();
if (vitestArguments.length === 0) run("swift", "test", ...memoryPackage);
run(
  "node",
  "node_modules/vitest/vitest.mjs",
  "run",
  "--config",
  "vitest.swift.config.js",
  ...vitestArguments,
);
