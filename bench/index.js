// Runs every benchmark, or those named: npm run bench -- replay
import { cpus } from "node:os";

const known = [
  "agent",
  "desktop",
  "explore",
  "inspect",
  "journal",
  "mutations",
  "ocr",
  "peer",
  "remote",
  "replay",
  "scenario",
  "skills",
  "viewer",
];
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of asked.length > 0 ? asked : known) await (await import(`./${name}.js`)).default();
