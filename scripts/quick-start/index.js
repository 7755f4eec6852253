// The tests start the command hundreds of times, and most of a start goes to finding and compiling its modules.
// So they start a bundle of dist, whose compiled code is kept.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const dist = fromHere("../../dist");
const cache = fromHere("../../node_modules/.cache/reprise-quick-start");
/** These look for files of their own beside them. */
const UNBUNDLED = ["koffi", "playwright-core", "sharp"];
const KEPT_MS = 3_600_000;

/** Gives the path of a script that does what `main` does now. That may import from its own folder, dist and packages. */
export async function quickStart(main) {
  const folder = join(cache, fingerprint(main));
  const command = join(folder, "start.cjs");
  if (existsSync(command)) return command;
  removeOld();
  const { build } = await import("rolldown");
  await build({
    input: main,
    platform: "node",
    external: UNBUNDLED,
    // jsonc-parser's `main` cannot be bundled.
    resolve: { mainFields: ["module", "main"] },
    plugins: [asUnbundled(main)],
    output: {
      ...{ dir: folder, format: "cjs", strict: true, dynamicImportInCjs: false },
      ...{ entryFileNames: "main.cjs", chunkFileNames: "[name]-[hash].cjs" },
    },
  });
  mkdirSync(join(folder, "compiled"), { recursive: true });
  copyFileSync(fromHere("v8-flags.cjs"), join(folder, "v8-flags.cjs"));
  copyFileSync(fromHere("start.cjs"), command);
  return command;
}

/** Each module keeps its place, and the first may go on awaiting outside a function. */
function asUnbundled(main) {
  function transform(source, path) {
    if (path !== main && !path.startsWith(dist)) return undefined;
    const places = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
    const code = source.replace(/import\.meta\.(url|filename|dirname)\b/g, (_, key) =>
      JSON.stringify(places[key]),
    );
    if (path !== main) return code;
    const { end } = this.parse(code).body.findLast(({ type }) => type === "ImportDeclaration");
    return `${code.slice(0, end)}\nvoid (async () => {${code.slice(end)}\n})();`;
  }
  return { name: "as-unbundled", transform };
}

/** A recent bundle may be in use by another run. */
function removeOld() {
  mkdirSync(cache, { recursive: true });
  for (const folder of readdirSync(cache).map((name) => join(cache, name)))
    if (Date.now() - statSync(folder).mtimeMs > KEPT_MS) rmSync(folder, { recursive: true, force: true });
}

function fingerprint(main) {
  const modulesIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith(".js"))
      .sort()
      .map((name) => join(folder, name));
  const others = ["index.js", "start.cjs", "v8-flags.cjs", "../../package-lock.json"].map(fromHere);
  const hash = createHash("sha256").update(process.version + main);
  for (const path of [...modulesIn(dist), ...modulesIn(dirname(main)), ...others])
    hash.update(path).update(readFileSync(path));
  return hash.digest("hex").slice(0, 16);
}
