// npm runs this after `npm ci`, before `npm pack`, and twice for a git URL. It makes dist as it is shipped.
// It only strips the types, which is many times quicker than the tsc of `npm run build`.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildViewer } from "./build-viewer.js";
import { bundle } from "./bundle.js";

/** Of the devDependencies. The rest serve the tests, and are most of the download. */
const BUILD_TOOLS = ["rolldown", "preact", "@dagrejs/dagre"];
const LIBRARY = "src/library/index.ts";

refuseGlobalGitInstall();
if (!BUILD_TOOLS.every((name) => existsSync(join("node_modules", name)))) installBuildTools();
// What a source that has since gone left there must not be packed.
rmSync("dist", { recursive: true, force: true });
await compile();
await buildViewer();
await bundle();

/** npm hands --global on to the install that it runs in its clone, which then overwrites the one under way. */
function refuseGlobalGitInstall() {
  const { npm_config_global: global, npm_config_location: location, _PACOTE_NO_PREPARE_: git } = process.env;
  if (!git || (global !== "true" && location !== "global")) return;
  const url = git.split("\n").at(-1);
  console.error("npm cannot build a package while it installs it globally from git. Pack it first:");
  console.error(`  npm install -g "./$(npm pack --silent ${url})"`);
  process.exit(1);
}

/** At the versions of the lock file, through a package.json that names no others. */
function installBuildTools() {
  const { name, dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const tools = Object.fromEntries(BUILD_TOOLS.map((tool) => [tool, devDependencies[tool]]));
  const cwd = resolve(".build/tools");
  mkdirSync(cwd, { recursive: true });
  writeFileSync(
    join(cwd, "package.json"),
    JSON.stringify({ name, dependencies: { ...dependencies, ...tools } }),
  );
  copyFileSync("package-lock.json", join(cwd, "package-lock.json"));
  // The flags of the npm that runs this script reach that one too.
  const flags = "--prefix . --no-global --no-dry-run --no-package-lock-only --include=optional";
  execSync(`npm install ${flags} --ignore-scripts --no-audit --no-fund --loglevel=error`, {
    cwd,
    stdio: ["ignore", process.stderr, process.stderr],
  });
  rmSync("node_modules", { recursive: true, force: true });
  renameSync(join(cwd, "node_modules"), "node_modules");
  rmSync(cwd, { recursive: true });
}

/** All of the JavaScript, and only those declarations that the library's lead to. */
async function compile() {
  const { transformSync } = await import("rolldown/utils");
  const { jsxImportSource } = JSON.parse(readFileSync("tsconfig.json", "utf8")).compilerOptions;
  const transform = (source, typescript = {}) => {
    const result = transformSync(source, readFileSync(source, "utf8"), {
      jsx: { importSource: jsxImportSource },
      typescript: { onlyRemoveTypeImports: true, ...typescript },
    });
    if (result.errors.length > 0) throw new AggregateError(result.errors, `${source} cannot be compiled.`);
    return result;
  };
  for (const path of readdirSync("src", { recursive: true }).filter((name) => /(?<!\.d)\.tsx?$/.test(name)))
    write(join("src", path), ".js", transform(join("src", path)).code);

  const declared = new Set([join(LIBRARY)]);
  for (const source of declared) {
    const { declaration } = transform(source, { declaration: {} });
    write(source, ".d.ts", declaration);
    for (const [, stem] of declaration.matchAll(/ from "(\..*)\.js"/g))
      declared.add(join(dirname(source), `${stem}.ts`));
  }
}

function write(source, extension, text) {
  const path = source.replace(/^src/, "dist").replace(/\.tsx?$/, extension);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
