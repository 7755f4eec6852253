// vitest runs this once, before any test.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statfsSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildViewer } from "./build-viewer.js";
import { compileIfStale } from "./compile.js";
import { quickStart } from "./quick-start/index.js";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const MEMORY = "/dev/shm";
const ROOM_BYTES = 4 * 2 ** 30;

export async function setup(project) {
  compileIfStale();
  await buildViewer();
  project.provide("quickCommand", await quickStart());
  project.provide(
    "quickPhoneWindow",
    await quickStart(fromHere("../test/support/phone-window/main.js"), "phone-window"),
  );
  // No test leaves this machine, and Node reads these at each start.
  delete process.env.NODE_EXTRA_CA_CERTS;
  if (process.platform !== "linux") return undefined;

  const folder = mkdtempSync(join(hasRoomInMemory() ? MEMORY : tmpdir(), "rp-"));
  process.env.TMPDIR = folder;
  const { findBrowser } = await import("../dist/effects/targets/web/find-browser.js");
  const [browser, shell] = [findBrowser(), findBrowser("chromium-headless-shell")];
  if (browser) {
    // reprise finds lean-browser on PATH, as it would any other.
    process.env.PATH = leanBrowserIn(join(folder, "whole"), { browser }) + delimiter + process.env.PATH;
    if (shell) project.provide("shellFolder", leanBrowserIn(join(folder, "shell"), { browser, shell }));
  }
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** There, no journal or browser profile waits for a disk. A container's is often small, and runs no scripts. */
function hasRoomInMemory() {
  const mount = readFileSync("/proc/mounts", "utf8").match(new RegExp(` ${MEMORY} .*`, "g"));
  if (!mount || /noexec/.test(mount.at(-1))) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return bavail * bsize >= ROOM_BYTES;
}

function leanBrowserIn(folder, programs) {
  mkdirSync(folder);
  symlinkSync(fromHere("lean-browser"), join(folder, "chromium"));
  for (const [name, path] of Object.entries(programs)) symlinkSync(resolve(path), join(folder, name));
  return folder;
}
