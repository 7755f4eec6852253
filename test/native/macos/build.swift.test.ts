import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { Refusal } from "../../../src/model/errors.js";
import { builtLibrary, ensureLibrary } from "../../../src/native/macos/build.js";
import { openMacDesktop } from "../../../src/native/macos/index.js";
import { scratchFolder } from "./scratch.js";
import { plainBitmap } from "./support.js";

const source = fileURLToPath(new URL("../../../src", import.meta.url));
const onMac = process.platform === "darwin";
const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();

afterEach(() => vi.unstubAllEnvs());

/** Puts a script in the place of `swift`. In it, `$3` is the package's folder and `product` writes the library. */
function standInForSwift(script: string): void {
  const folder = scratchFolder();
  const product = `product() { mkdir -p "$1/.build/release"; cd "$1/.build/release"; echo whole | tee libRepriseMac.so >libRepriseMac.dylib; }`;
  writeFileSync(join(folder, "swift"), `#!/bin/sh\n${product}\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
}

/** build.ts in another copy of the package, whose Swift a test may change. */
async function anotherInstall() {
  const copy = scratchFolder();
  for (const path of [
    "model/errors.ts",
    "native/macos/build.ts",
    "native/swift/Package.swift",
    "native/swift/Sources",
  ]) {
    cpSync(join(source, path), join(copy, "src", path), { recursive: true });
  }
  const build = await import(join(copy, "src/native/macos/build.ts"));
  return { ...build, swiftFile: join(copy, "src/native/swift/Sources/RepriseCore/Problem.swift") };
}

test("the shipped library builds once, outside the package, and loads", async () => {
  const cache = join(scratchFolder(), "a new folder");
  const before = filesIn(join(source, "native/swift"));
  const log = vi.fn();
  expect(builtLibrary(cache)).toBeUndefined();
  const library = await ensureLibrary({ cache, log });
  expect([builtLibrary(cache), await ensureLibrary({ cache, log })]).toEqual([library, library]);
  expect(log).toHaveBeenCalledTimes(2);
  expect(filesIn(dirname(library))).toEqual([basename(library)]);
  expect(filesIn(join(source, "native/swift"))).toEqual(before);
  expect(readFileSync(library).includes("reprise_control")).toBe(false);

  if (!onMac) return expect(openMacDesktop({ library })).rejects.toThrow("works only on macOS");
  // These need no grant and touch nothing.
  const desktop = await openMacDesktop({ library });
  expect(await desktop.permissions(false)).toHaveProperty("accessibility");
  expect(await desktop.app("com.example.absent")).toBeUndefined();
  expect((await desktop.keyboardLayout("US"))?.get("é")).toEqual([
    { code: 0x0e, modifiers: ["option"] },
    { code: 0x0e, modifiers: [] },
  ]);
  const settings = { languages: ["en-US"], fast: false, correction: false };
  expect(await desktop.vision.readText(plainBitmap(400, 400), settings)).toEqual([]);
  await desktop.close();
});

test("two builds that overlap both end with the one whole library", async () => {
  const [cache, started] = [scratchFolder(), scratchFolder()];
  standInForSwift(
    `touch "${started}/$$"; until [ $(ls "${started}" | wc -l) -eq 2 ]; do sleep 0.05; done; product "$3"`,
  );
  const [first, second] = await Promise.all([ensureLibrary({ cache }), ensureLibrary({ cache })]);
  expect(first).toBe(second);
  expect(readFileSync(first, "utf8")).toBe("whole\n");
  expect(filesIn(dirname(first))).toEqual([basename(first)]);
});

test("the same sources share a build, and an update makes another", async () => {
  const cache = scratchFolder();
  standInForSwift('product "$3"');
  const library = await ensureLibrary({ cache });
  const other = await anotherInstall();
  expect(other.builtLibrary(cache)).toBe(library);
  appendFileSync(other.swiftFile, "\n");
  expect(other.builtLibrary(cache)).toBeUndefined();
  expect(await other.ensureLibrary({ cache })).not.toBe(library);
});

test("a failed build gives its first error and its log, and is tried again", async () => {
  const cache = scratchFolder();
  standInForSwift("echo Compiling; echo 'A.swift:1:1: error: no such module' >&2; exit 1");
  const error = await ensureLibrary({ cache }).catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  const log = /\(error: no such module\)\. The whole log is in (.*build\.log)\./.exec(error.message)?.[1];
  expect(readFileSync(log, "utf8")).toContain("Compiling");
  expect(builtLibrary(cache)).toBeUndefined();
  standInForSwift('product "$3"');
  expect(await ensureLibrary({ cache })).toBe(builtLibrary(cache));
});

test("a build clears away the folder of one that was killed long ago", async () => {
  const cache = scratchFolder();
  standInForSwift('product "$3"');
  const library = await ensureLibrary({ cache });
  const [old, recent] = ["work-old", "work-recent"].map((name) => join(dirname(library), name));
  for (const folder of [old, recent]) mkdirSync(folder);
  utimesSync(old, 0, 0);
  rmSync(library);
  await ensureLibrary({ cache });
  expect(filesIn(dirname(library))).toEqual([basename(library), "work-recent"]);
});

test("without the tools it says how to get them", async () => {
  const cache = scratchFolder();
  vi.stubEnv("PATH", cache);
  await expect(ensureLibrary({ cache })).rejects.toThrow("xcode-select --install");
});

test("a cache that cannot be made is named", async () => {
  const cache = join(scratchFolder(), "file");
  writeFileSync(cache, "");
  await expect(ensureLibrary({ cache })).rejects.toThrow(`cannot be built in ${cache}`);
  await expect(ensureLibrary({ cache: "/proc/reprise" })).rejects.toThrow("cannot be built in /proc/reprise");
});

test("an abort ends the build and leaves nothing", async () => {
  const [cache, started] = [scratchFolder(), scratchFolder()];
  standInForSwift(`touch "${started}/$$"; exec sleep 1000`);
  const controller = new AbortController();
  const building = ensureLibrary({ cache, signal: controller.signal });
  const pid = Number(await vi.waitUntil(() => filesIn(started)[0], { timeout: 60_000 }));
  controller.abort();
  await expect(building).rejects.toThrow("aborted");
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  expect(filesIn(cache)).toHaveLength(1);
});

test("a library of another version, or no library at all, is refused with the fix", async () => {
  const library = join(scratchFolder(), "old.so");
  await expect(openMacDesktop({ library })).rejects.toThrow(/could not be loaded.*builds it again/s);
  const code = "int reprise_abi_version(void) { return 99; }";
  execFileSync("cc", ["-shared", "-x", "c", "-o", library, "-"], { input: code });
  await expect(openMacDesktop({ library })).rejects.toThrow(
    /version 99, and this reprise needs 1.*builds it again/,
  );
});
