#!/usr/bin/env node
// An old Node must get as far as the message, so this has no top-level await, no `?.` and no `node:` import.
import { existsSync, readFileSync } from "fs";

const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const least = engines.node.replace(">=", "");
const rankOf = (version) => version.split(".", 2).reduce((major, minor) => major * 1000 + Number(minor));
const main = new URL("../dist/cli/main.js", import.meta.url);

function stop(code, message) {
  process.stderr.write(`${message}\n`);
  process.exitCode = code;
}

if (rankOf(process.versions.node) < rankOf(least)) {
  const found = `${process.execPath} is ${process.versions.node}`;
  stop(2, `reprise needs Node ${least} or later, and ${found}. Get a newer one from https://nodejs.org.`);
} else if (!existsSync(main)) {
  stop(2, "reprise has not been built. Run `npm ci` in its folder.");
} else {
  import(main.href).catch((error) => {
    const wantsStack = process.argv.includes("--debug") || process.env.REPRISE_DEBUG;
    const why = wantsStack ? error.stack : error.message.split("\n")[0];
    stop(70, `reprise cannot be loaded, so install it again: ${why}`);
  });
}
