// Most of a start goes to finding and compiling modules, so the command starts from a bundle of dist and its libraries.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { licencesOf } from "./build-viewer.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
/** These look for files of their own beside them. */
const UNBUNDLED = ["koffi", "playwright-core", "sharp"];

export const COMMAND_BUNDLE = join(dist, "bundle");

/** Makes a folder that bin/start.cjs can start, unless it is fresh. `main` may import from its own folder, dist and packages. */
export async function bundle(main = join(dist, "cli", "main.js"), folder = COMMAND_BUNDLE) {
  const [stamp, wanted] = [join(folder, "fingerprint"), fingerprint(main)];
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    rmSync(folder, { recursive: true, force: true });
    const { build } = await import("rolldown");
    const { output } = await build({
      input: main,
      platform: "node",
      external: UNBUNDLED,
      // jsonc-parser's `main` cannot be bundled.
      resolve: { mainFields: ["module", "main"] },
      plugins: [asUnbundled(main, folder)],
      output: {
        ...{ dir: folder, format: "cjs", strict: true, dynamicImportInCjs: false },
        ...{ entryFileNames: "main.cjs", chunkFileNames: "[name]-[hash].cjs" },
        minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },
      },
    });
    writeFileSync(
      join(folder, "LICENCES.txt"),
      `${licencesOf(output.flatMap(({ moduleIds = [] }) => moduleIds))}\n`,
    );
  }
  // Written even where it is the same, since its date says that no tsc has run since.
  writeFileSync(stamp, wanted);
  return folder;
}

/** Each module keeps its place, wherever the package is installed, and the first may go on awaiting outside a function. */
function asUnbundled(main, folder) {
  function transform(source, path) {
    if (path !== main && !path.startsWith(dist)) return undefined;
    const file = `require("node:path").join(__dirname, ${JSON.stringify(relative(folder, path).replaceAll(sep, "/"))})`;
    const places = {
      url: `require("node:url").pathToFileURL(${file}).href`,
      filename: file,
      dirname: `require("node:path").dirname(${file})`,
    };
    const code = source.replace(/import\.meta\.(url|filename|dirname)\b/g, (_, key) => places[key]);
    if (path !== main) return code;
    const { end } = this.parse(code).body.findLast(({ type }) => type === "ImportDeclaration");
    return `${code.slice(0, end)}\nvoid (async () => {${code.slice(end)}\n})();`;
  }
  return { name: "as-unbundled", transform };
}

function fingerprint(main) {
  const modulesIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith(".js"))
      .sort()
      .map((name) => join(folder, name));
  const others = [fileURLToPath(import.meta.url), join(root, "package-lock.json")].filter(existsSync);
  const hash = createHash("sha256");
  for (const path of [...modulesIn(dist), ...modulesIn(dirname(main)), ...others])
    hash.update(relative(root, path)).update(readFileSync(path));
  return hash.digest("hex").slice(0, 16);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundle();
