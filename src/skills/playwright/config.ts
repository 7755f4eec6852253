import type { Browser } from "../../model/scenario.js";
import { jsonLine } from "../write-verb.js";
import { STEP_MS } from "./page-steps.js";

export const CONFIG_FILE = "playwright.config.ts";

export interface Configuration {
  browsers: Browser[];
  limitMs: number;
  /** The system's own. If it was asked for by its path, it is used even where Playwright has one. */
  chromium?: { path: string; isChosen: boolean };
}

const profiles: Record<Browser, string> = {
  chromium: "Desktop Chrome",
  firefox: "Desktop Firefox",
  webkit: "Desktop Safari",
};

/** A config for the specs in its folder, which runs also where Playwright has downloaded nothing. */
export function writeConfig({ browsers, limitMs, chromium }: Configuration): string {
  const projects = browsers.map((name) => {
    const program = name === "chromium" ? ", launchOptions: { executablePath }" : "";
    return `    { name: "${name}", use: { ...devices["${profiles[name]}"]${program} } },`;
  });
  const candidates = [
    "process.env.REPRISE_BROWSER_PATH",
    ...(chromium?.isChosen ? [jsonLine(chromium.path)] : []),
  ];
  if (chromium && !chromium.isChosen)
    candidates.push(`(existsSync(ownChromium) ? undefined : [${jsonLine(chromium.path)}].find(existsSync))`);
  return `import { existsSync, readdirSync } from "node:fs";
import { chromium, defineConfig, devices } from "@playwright/test";

// Where \`playwright install\` has not been run, the system's Chromium stands in, and there is no ffmpeg for videos.
const ownChromium = chromium.executablePath();
const downloads = ownChromium.replace(/[\\\\/]chromium-\\d+[\\\\/].*/, "");
const hasFfmpeg = existsSync(downloads) && readdirSync(downloads).some((name) => name.startsWith("ffmpeg-"));
${browsers.includes("chromium") ? `const executablePath =\n  ${candidates.join(" ||\n  ")};\n` : ""}
export default defineConfig({
  testMatch: "*.spec.ts",
  outputDir: "test-results",
  timeout: ${limitMs},
  expect: { timeout: ${STEP_MS} },
  retries: 0,
  // The browsers take turns, since each starts the same servers on the same ports.
  workers: 1,
  reporter: [
    ["list"],
    ["json", { outputFile: "playwright-report.json" }],
    ["html", { outputFolder: "report-html", open: "never" }],
  ],
  use: {
    actionTimeout: ${STEP_MS},
    navigationTimeout: ${STEP_MS},
    screenshot: "only-on-failure",
    trace: "retain-on-failure",
    video: hasFfmpeg ? "retain-on-failure" : "off",
  },
  projects: [
${projects.join("\n")}
  ],
});
`;
}
