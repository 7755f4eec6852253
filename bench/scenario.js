// One scenario as whole commands: `reprise run`, against `playwright test` on the spec that reprise emits for it.
// Both boot the server, use the same Chromium and make the same checks.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { findBrowser, findHeadlessShell } from "../dist/effects/targets/web/find-browser.js";
import { emitPlaywright } from "../dist/runtime/scenarios/emit.js";
import { median, report, timed } from "./report.js";
import { inFolder, inRepository } from "./servers.js";

const ROUNDS = 7;
const PLAIN_CONFIG = `import config from "./playwright.config";
export default { ...config, use: { ...config.use, trace: "off", video: "off" } };
`;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Playwright records only with an ffmpeg among its downloads, so the system's is put there. */
function lendFfmpeg(downloads) {
  const ffmpeg = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "ffmpeg"))
    .find(existsSync);
  const name = { linux: "ffmpeg-linux", darwin: "ffmpeg-mac" }[process.platform];
  if (!ffmpeg || !name) return false;
  const { browsers } = JSON.parse(
    readFileSync(inRepository("node_modules/playwright-core/browsers.json"), "utf8"),
  );
  const folder = join(downloads, `ffmpeg-${browsers.find((each) => each.name === "ffmpeg").revision}`);
  mkdirSync(folder, { recursive: true });
  symlinkSync(ffmpeg, join(folder, name));
  return true;
}

async function compare(cwd, browserPath) {
  cpSync(inRepository("bench/shop"), cwd, { recursive: true });
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  const env = {
    ...{
      PATH: process.env.PATH,
      HOME: cwd,
      PORT: String(await freePort()),
      REPRISE_BROWSER_PATH: browserPath,
    },
    ...{ MIRROIR_PLAYWRIGHT_HOME: inRepository(""), PLAYWRIGHT_BROWSERS_PATH: join(cwd, "downloads") },
  };
  const hasVideo = lendFfmpeg(env.PLAYWRIGHT_BROWSERS_PATH);
  const { config } = emitPlaywright("order.yaml", {
    cwd,
    folder: "emitted",
    lookup: (name) => env[name],
    env,
    browserPath,
  });
  const plain = join(dirname(config), "plain.config.ts");
  writeFileSync(plain, PLAIN_CONFIG);
  const playwright = [inRepository("node_modules/@playwright/test/cli.js"), "test", "--config"];
  const commands = [
    [inRepository("bin/reprise.js"), "run", "--run-scenario", "order.yaml"],
    [...playwright, config],
    [...playwright, plain],
  ];
  const samples = commands.map(() => []);
  // The first round fills the caches of both, and does not count. A command that fails throws.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const turn of commands.keys()) {
      const which = (turn + round) % commands.length;
      const { ms } = await timed(() => promisify(execFile)(process.execPath, commands[which], { cwd, env }));
      if (round > 0) samples[which].push(ms);
    }
  }
  return { hasVideo, medians: samples.map(median) };
}

export default async function scenario() {
  const browsers = {
    "Headless shell": findHeadlessShell(),
    "Whole Chromium": findBrowser(process.env.REPRISE_BROWSER_PATH),
  };
  const rows = [];
  for (const [browser, path] of Object.entries(browsers).filter(([, found]) => found)) {
    const { hasVideo, medians } = await inFolder((folder) => compare(folder, path));
    const [ours, emitted, plain] = medians;
    const row = (how, theirs, goal) => ({
      cells: [`${browser}, ${how}`, `${Math.round(ours)} ms`, `${Math.round(theirs)} ms`],
      ratio: ours / theirs,
      goal,
    });
    rows.push(
      row(`as emitted: ${hasVideo ? "trace and video" : "trace, and no ffmpeg for video"}`, emitted, {
        most: 0.5,
      }),
      row("no trace, no video", plain),
    );
  }
  report(
    `A scenario with a server, four pages, an API and a log: whole commands, median of ${ROUNDS}`,
    ["", "reprise run", "playwright test"],
    rows,
  );
}
