// The tests run dist, also where they import src: Node loads it in a quarter of the time that vitest takes over src.
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import v8Flags from "./quick-start/v8-flags.cjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const [src, dist] = [join(root, "src"), join(root, "dist")];

/** The part of vitest's configuration that does so. */
export const onDist = {
  plugins: [{ name: "src-from-dist", enforce: "pre", resolveId: compiledModule }],
  test: {
    server: { deps: { external: [new RegExp(`^${dist.replace(/\W/g, "\\$&")}/`)] } },
    execArgv: v8Flags,
  },
};

function compiledModule(name, importer) {
  if (!importer || !/^\..*\.js$/.test(name)) return undefined;
  const inside = relative(src, resolve(dirname(importer), name));
  return inside.startsWith("..") ? undefined : join(dist, inside);
}
