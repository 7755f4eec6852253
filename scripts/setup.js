// Makes a fresh clone ready: installs the locked packages if they are missing or old, then builds.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { buildViewer } from "./build-viewer.js";
import { bundle } from "./bundle.js";
import { compileIfStale } from "./compile.js";

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = changed("node_modules/.package-lock.json") >= changed("package-lock.json");

if (installed && changed("node_modules/vitest")) {
  compileIfStale();
  await buildViewer();
  await bundle();
} else {
  // It builds too, through the prepare script.
  execSync("npm ci --include=dev --loglevel=error --no-audit --no-fund", {
    stdio: ["ignore", process.stderr, process.stderr],
  });
}
