// Bundles the viewer's page from what tsc has put in dist. The server and `view -o` put these files inside the page.
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const folder = fromRoot("dist/viewer/bundle");
const styles = readdirSync(fromRoot("src/viewer/client/styles"))
  .sort()
  .map((name) => fromRoot(`src/viewer/client/styles/${name}`));
const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Does nothing where the bundle is newer than all that it is made from. */
export async function buildViewer() {
  const inputs = [
    ...styles,
    ...["dist/.tsbuildinfo", "package-lock.json", "scripts/build-viewer.js"].map(fromRoot),
  ];
  if (inputs.every((input) => changed(input) < changed(join(folder, "style.css")))) return;
  mkdirSync(folder, { recursive: true });
  for (const name of ["served.js", "exported.js"]) write(name, await script(name));
  write("style.css", styles.map((path) => readFileSync(path, "utf8").replace(/\s+/g, " ")).join(""));
}

async function script(name) {
  const { build } = await import("rolldown");
  const { output } = await build({
    input: fromRoot(`dist/viewer/client/${name}`),
    platform: "browser",
    write: false,
    // What the page imports must not need Node.
    onLog: (level, log, handle) => handle(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
    output: { format: "iife", minify: true, comments: false },
  });
  const [{ code, moduleIds }] = output;
  // Inside a script element these would end it or keep its end from counting, and HTML has no NUL and no CR.
  const escaped = (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `${licencesOf(moduleIds)}\n${code}`.replace(/<(?=\/script|!--)|[\0\r]/gi, escaped);
}

/** A bundle is a copy of these packages, so it carries their notices. */
export function licencesOf(modules) {
  const packages = new Set(
    modules.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []),
  );
  const notices = [...packages].sort().map((path) => {
    const { name, license } = JSON.parse(readFileSync(join(path, "package.json"), "utf8"));
    const file = readdirSync(path).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}: ${file ? readFileSync(join(path, file), "utf8") : license}`.replace(/\s+/g, " ");
  });
  return notices.map((notice) => `// ${notice}`).join("\n");
}

/** A viewer that is running may be reading it. */
function write(name, text) {
  const draft = join(folder, `${name}.${process.pid}`);
  writeFileSync(draft, text);
  renameSync(draft, join(folder, name));
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) await buildViewer();
