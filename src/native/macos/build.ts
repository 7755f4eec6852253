import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, mkdtemp, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { codeOf, messageOf, Refusal } from "../../model/errors.js";

/** The same place from src and from dist. */
const packageFolder = fileURLToPath(new URL("../../../src/native/swift", import.meta.url));
const onMac = process.platform === "darwin";
const fileName = `libRepriseMac.${onMac ? "dylib" : "so"}`;
const abandonedAfterMs = 60 * 60 * 1000;
const noTools =
  "reprise builds its macOS library with Apple's command line tools, which are missing. " +
  "Run `xcode-select --install`, then try again.";

type Sources = [path: string, content: Buffer][];

export interface BuildOptions {
  /** A folder for builds, which is made if need be. */
  cache: string;
  log?: (line: string) => void;
  signal?: AbortSignal;
}

/** The library for these sources, if it has been built. */
export function builtLibrary(cache: string): string | undefined {
  const library = libraryPath(cache, readSources());
  return existsSync(library) ? library : undefined;
}

/**
 * Returns the library's path, and first builds it if these sources have not been built. Each build has a
 * folder of its own and ends in a rename, so two at once need no lock and nobody loads half a file.
 */
export async function ensureLibrary({ cache, log, signal }: BuildOptions): Promise<string> {
  const sources = readSources();
  const library = libraryPath(cache, sources);
  if (existsSync(library)) return library;
  // Without the tools, macOS still has a `swift`, which opens a dialog.
  if (onMac && (await run("/usr/bin/xcode-select", ["-p"], "ignore", signal)) !== 0)
    throw new Refusal(noTools);

  log?.("Building the macOS library. This happens once for each version, and takes about a minute.");
  const work = await makeWorkFolder(dirname(library));
  try {
    await rename(await build(sources, work, join(dirname(library), "build.log"), signal), library);
  } finally {
    await remove(work);
  }
  log?.(`Built ${library}`);
  return library;
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

function readSources(): Sources {
  const files = readdirSync(join(packageFolder, "Sources"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".swift"))
    .map((path) => join("Sources", path));
  return ["Package.swift", ...files.sort()].map((path) => [path, readFileSync(join(packageFolder, path))]);
}

function libraryPath(cache: string, sources: Sources): string {
  const hash = createHash("sha256");
  for (const [path, content] of sources) hash.update(`${path}\0${content.length}\0`).update(content);
  return resolve(cache, `${process.platform}-${process.arch}-${hash.digest("hex").slice(0, 16)}`, fileName);
}

/** With its parents. Node's own `recursive` can try for ever, and this layer may not import the journal's helper. */
async function makeFolder(path: string): Promise<void> {
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) await makeFolder(parent);
  await mkdir(path, 0o700).catch((error: unknown) => {
    if (codeOf(error) !== "EEXIST") throw error;
  });
}

async function makeWorkFolder(parent: string): Promise<string> {
  try {
    await makeFolder(parent);
    // A process that is killed while it builds leaves its folder behind.
    for (const name of await readdir(parent)) {
      const made = statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (name.startsWith("work-") && Date.now() - made > abandonedAfterMs) await remove(join(parent, name));
    }
    return await mkdtemp(join(parent, "work-"));
  } catch (error) {
    throw new Refusal(
      `The macOS library cannot be built in ${parent}: ${messageOf(error)}. Make it writable.`,
    );
  }
}

/** Builds a copy, since SwiftPM writes beside the sources and the package's folder may be read-only. */
async function build(sources: Sources, work: string, logPath: string, signal?: AbortSignal): Promise<string> {
  for (const [path, content] of sources) {
    await makeFolder(dirname(join(work, path)));
    await writeFile(join(work, path), content);
  }
  const args = ["build", "--package-path", work, "--configuration", "release", "--product", "RepriseMac"];
  // The library must suit this Node, even under Rosetta. SwiftPM's sandbox cannot start inside a client's own.
  if (onMac) args.push("--arch", process.arch === "x64" ? "x86_64" : process.arch, "--disable-sandbox");

  const ownLog = join(work, "build.log");
  const output = await open(ownLog, "w");
  const status = await run("swift", args, output.fd, signal).finally(() => output.close());
  const product = join(work, ".build", "release", fileName);
  if (status === 0 && existsSync(product)) return product;
  const firstError =
    /error: .*/.exec(await readFile(ownLog, "utf8"))?.[0] ?? `status ${status}, and no library`;
  await rename(ownLog, logPath);
  throw new Refusal(
    `The macOS library did not build (${firstError}). The whole log is in ${logPath}. ` +
      "It needs macOS 15 and the command line tools of Xcode 16 or later: update them in Software Update.",
  );
}

/** Returns the exit status once the program has ended. An abort ends the compilers that it started too. */
async function run(program: string, args: string[], output: number | "ignore", signal?: AbortSignal) {
  signal?.throwIfAborted();
  const child = spawn(program, args, { stdio: ["ignore", output, output] });
  // On an interrupt SwiftPM ends its own children, which are in other process groups.
  const interrupt = () => child.kill("SIGINT");
  signal?.addEventListener("abort", interrupt);
  process.once("exit", interrupt);
  try {
    const status = await new Promise<number | null>((done, fail) => child.on("exit", done).on("error", fail));
    signal?.throwIfAborted();
    return status;
  } catch (error) {
    throw codeOf(error) === "ENOENT" ? new Refusal(noTools) : error;
  } finally {
    signal?.removeEventListener("abort", interrupt);
    process.off("exit", interrupt);
  }
}
