#!/usr/bin/env node
// An old Node must get as far as the message, so this has no top-level await, no `?.` and no `node:` import.
import { existsSync, readFileSync, statSync } from "fs";
import { createRequire } from "module";
import { fileURLToPath } from "url";

const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const least = engines.node.replace(">=", "");
const rankOf = (version) => version.split(".", 2).reduce((major, minor) => major * 1000 + Number(minor));
const main = new URL("../dist/cli/main.js", import.meta.url);

const isDebugged =
  process.argv.includes("--debug") || /^\s*(1|true|yes|on)\s*$/i.test(process.env.REPRISE_DEBUG || "");

function changed(path) {
  const url = new URL(path, import.meta.url);
  return existsSync(url) ? statSync(url).mtimeMs : -1;
}

/** The bundle starts in a third of the time. The modules give better stack traces, and are newer after a bare tsc. */
async function load() {
  if (isDebugged || changed("../dist/bundle/fingerprint") <= changed("../dist/.tsbuildinfo"))
    return import(main.href);
  return createRequire(import.meta.url)("./start.cjs")(
    fileURLToPath(new URL("../dist/bundle", import.meta.url)),
  );
}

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
  load().catch((error) => {
    const why = isDebugged ? error.stack : error.message.split("\n")[0];
    stop(70, `reprise cannot be loaded, so install it again: ${why}`);
  });
}
