#!/usr/bin/env node
import { existsSync } from "node:fs";

const main = new URL("../dist/cli/main.js", import.meta.url);
if (existsSync(main)) {
  await import(main.href);
} else {
  process.stderr.write("reprise has not been built. Run `npm ci` in its folder.\n");
  process.exitCode = 2;
}
