import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace.js";

const starter = fileURLToPath(new URL("../../bin/start.cjs", import.meta.url));

test("a bundle's compiled code is kept, and made again where it is damaged", () => {
  const space = workspace();
  space.write("bundle/main.cjs", 'console.log(require("./part.cjs"));');
  space.write("bundle/part.cjs", "module.exports = 42;");
  const [bundle, compiled] = ["bundle", "bundle/compiled"].map((path) => join(space.cwd, path));
  const start = () =>
    execFileSync(process.execPath, ["-e", "require(process.argv[1])(process.argv[2])", starter, bundle], {
      encoding: "utf8",
      env: space.env,
    });
  expect([start(), start(), readdirSync(compiled).length]).toEqual(["42\n", "42\n", 2]);
  const kept = join(compiled, readdirSync(compiled)[0]);
  writeFileSync(kept, "damaged");
  expect([start(), space.read(kept) === "damaged"]).toEqual(["42\n", false]);
});
