import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { scratchFolder } from "./scratch.js";
import { memoryLibrary } from "./support.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const swiftPackage = join(here, "../../../src/native/swift");
const appleSources = join(swiftPackage, "Sources/RepriseMac");

function swiftFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".swift"))
    .map((path) => join(folder, path));
}

// On a Mac, build.swift.test.ts compiles this code against the frameworks themselves.
describe.skipIf(process.platform === "darwin")("against the declarations in apple/", () => {
  const moduleCache = mkdtempSync(join(tmpdir(), "reprise-test-"));
  afterAll(() => rmSync(moduleCache, { recursive: true }));

  /** It goes as far as SIL, where the compiler finds missing returns and overlapping access. */
  function compile(sources: string) {
    const { status, stderr } = spawnSync(
      "swiftc",
      [
        ...["-emit-sil", "-wmo", "-o", "/dev/null", "-parse-as-library", "-swift-version", "5"],
        ...["-warnings-as-errors", "-module-name", "RepriseMac", "-module-cache-path", moduleCache],
        ...["-I", join(here, "apple"), "-I", join(dirname(memoryLibrary), "Modules"), ...swiftFiles(sources)],
      ],
      { encoding: "utf8" },
    );
    return { status, stderr };
  }

  test("the Apple-only code compiles", () => {
    expect(compile(appleSources)).toEqual({ status: 0, stderr: "" });
  });

  test.each([
    ["MacInput.swift", "wheel1: dy", "wheel1: Double(dy)", "cannot convert value of type 'Double'"],
    ["MacElement.swift", "action.rawValue as CFString", "action.rawValue", "'String'"],
    ["MacCapture.swift", "desktopIndependentWindow:", "window:", "argument label"],
    ["MacTrackpad.swift", "func trackpad()", "func touchpad()", "does not conform to protocol 'Platform'"],
  ])("a mistake in %s is caught", (file, right, wrong, complaint) => {
    const copy = scratchFolder();
    cpSync(appleSources, copy, { recursive: true });
    const path = join(copy, "Apple", file);
    writeFileSync(path, readFileSync(path, "utf8").replace(right, wrong));
    expect(compile(copy)).toEqual({ status: 1, stderr: expect.stringContaining(complaint) });
  });
});

// Versions of swift-format differ, so only the one that CI has on Linux is the judge.
test.skipIf(process.platform === "darwin")("the Swift is formatted", () => {
  const files = [swiftPackage + "/Sources", here + "memory/Sources", here + "memory/Tests"].flatMap(
    swiftFiles,
  );
  const options = ["--strict", "--parallel", "--configuration", join(swiftPackage, ".swift-format")];
  const { status, stderr } = spawnSync("swift", ["format", "lint", ...options, ...files], {
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

test("nothing in the library prints, traps on purpose or waits for the main queue", () => {
  const forbidden = /\b(print|debugPrint|dump|puts|fatalError)\(|DispatchQueue\.main|@MainActor|\btry!|\bas!/;
  const files = swiftFiles(join(swiftPackage, "Sources"));
  expect(files.filter((file) => forbidden.test(readFileSync(file, "utf8")))).toEqual([]);
});
