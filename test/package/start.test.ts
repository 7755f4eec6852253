import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace.js";

const starter = fileURLToPath(new URL("../../bin/start.cjs", import.meta.url));

function bundleOf(part: string) {
  const space = workspace();
  space.write("bundle/main.cjs", 'console.log(require("./part.cjs"));');
  space.write("bundle/part.cjs", part);
  const [bundle, compiled] = ["bundle", "bundle/compiled"].map((path) => join(space.cwd, path));
  const start = () =>
    execFileSync(process.execPath, ["-e", "require(process.argv[1])(process.argv[2])", starter, bundle], {
      encoding: "utf8",
      env: space.env,
    });
  return { space, start, kept: () => readdirSync(compiled).map((name) => join(compiled, name)) };
}

test("a bundle's compiled code is kept, and made again where it is damaged", () => {
  const { start, kept } = bundleOf("module.exports = 42;");
  const inodes = () => kept().map((path) => statSync(path).ino);
  expect([start(), kept().length]).toEqual(["42\n", 2]);
  const first = inodes();
  expect([start(), inodes()]).toEqual(["42\n", first]);
  // As after a power cut: one file is empty, and one has its length and only its beginning.
  const [main, part] = kept();
  const damaged = readFileSync(part).fill(0, 64);
  writeFileSync(main, "");
  writeFileSync(part, damaged);
  expect([start(), statSync(main).size > 0, readFileSync(part).equals(damaged)]).toEqual([
    "42\n",
    true,
    false,
  ]);
});

test("the code of an earlier release is not taken for a source of the same length", () => {
  const { space, start } = bundleOf("module.exports = 42;");
  start();
  space.write("bundle/part.cjs", "module.exports = 43;");
  expect(start()).toBe("43\n");
});
