import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findBrowser } from "../../src/effects/targets/web/find-browser.js";

test("a browser is not looked for in a folder of the PATH that leads from the working folder", () => {
  const folder = mkdtempSync(join(tmpdir(), "reprise-path-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const program = join(folder, "browser.exe");
  writeFileSync(program, "");
  chmodSync(program, 0o755);

  vi.stubEnv("PATH", folder);
  expect(findBrowser("browser.exe")).toBe(program);
  vi.stubEnv("PATH", relative(process.cwd(), folder));
  expect(findBrowser("browser.exe")).toBeUndefined();
});
