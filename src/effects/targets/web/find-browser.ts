import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { pathFolders } from "../../programs.js";

const programNames = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

/** The browser's program. A `path` that leads nowhere finds nothing, never some other browser. */
export function findBrowser(path?: string): string | undefined {
  if (path) return (basename(path) === path ? onPath(path) : [path]).find(isProgram);
  return [...programNames.flatMap(onPath), ...usualPlaces()].find(isProgram);
}

/** The Chromium with no windows, which starts sooner. Playwright Test uses it too where it shows none. */
export function findHeadlessShell(): string | undefined {
  return ["chromium-headless-shell", "chrome-headless-shell"].flatMap(onPath).find(isProgram);
}

/** A Firefox as Mozilla or a distribution ships it. */
export function findFirefox(path?: string): string | undefined {
  if (path) return findBrowser(path);
  const places = [
    ...macFolders().map((folder) => join(folder, "Firefox.app", "Contents", "MacOS", "firefox")),
    ...windowsFolders().map((folder) => join(folder, "Mozilla Firefox", "firefox.exe")),
  ];
  return [...["firefox", "firefox-esr"].flatMap(onPath), ...places].find(isProgram);
}

export function missingBrowserAdvice(path?: string): string {
  const problem = path ? `There is no browser at ${path}.` : "No Chromium or Chrome was found.";
  return (
    `${problem} Install one (apt install chromium, brew install --cask google-chrome, or ` +
    "winget install Google.Chrome), or set browserPath (REPRISE_BROWSER_PATH) to its program."
  );
}

function onPath(name: string): string[] {
  const file = process.platform === "win32" && !/\.exe$/i.test(name) ? `${name}.exe` : name;
  return pathFolders().map((folder) => join(folder, file));
}

function macFolders(): string[] {
  return process.platform === "darwin" ? ["/Applications", join(homedir(), "Applications")] : [];
}

function windowsFolders(): string[] {
  const names = process.platform === "win32" ? ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"] : [];
  return names.flatMap((name) => process.env[name] ?? []);
}

function usualPlaces(): string[] {
  if (process.platform === "darwin") {
    return macFolders().flatMap((folder) =>
      ["Google Chrome", "Chromium"].map((name) => join(folder, `${name}.app`, "Contents", "MacOS", name)),
    );
  }
  // Edge is a Chromium, and comes with Windows.
  const browsers = {
    "Google\\Chrome": "chrome.exe",
    Chromium: "chrome.exe",
    "Microsoft\\Edge": "msedge.exe",
  };
  return Object.entries(browsers).flatMap(([folder, file]) =>
    windowsFolders().map((root) => join(root, folder, "Application", file)),
  );
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
