import { execFile } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { promisify } from "node:util";
import type { Natives } from "../../effects/natives.js";
import { programNamed } from "../../effects/programs.js";
import { findBrowser, missingBrowserAdvice } from "../../effects/targets/web/find-browser.js";
import { messageOf } from "../../model/errors.js";
import { plural } from "../../model/text.js";
import type { Desktop } from "../../native/port.js";
import { actingTools } from "../../tools/index.js";
import type { Permissions } from "../config/permissions.js";
import type { Environment, Places } from "../config/places.js";
import { clientsFor } from "../install/clients.js";
import { registeredEntry } from "../install/register.js";
import { attempt, neededIf, passed, problem, type Check } from "./check.js";

const LEAST_NODE = { major: 20, minor: 19 };
const PROGRAM_LIMIT_MS = 10_000;

export async function outputOf(program: string, ...args: string[]): Promise<string> {
  return (
    await promisify(execFile)(programNamed(program), args, { timeout: PROGRAM_LIMIT_MS, maxBuffer: 1 << 24 })
  ).stdout;
}

export function checkNode(version = process.versions.node): Check {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major > LEAST_NODE.major || (major === LEAST_NODE.major && minor >= LEAST_NODE.minor))
    return passed("Node", `${version} at ${process.execPath}`);
  return problem(
    "Node",
    "failed",
    `${version} is too old. Install ${LEAST_NODE.major}.${LEAST_NODE.minor} or later.`,
  );
}

export function checkAllowed(permissions: Permissions): Check {
  const name = "allowed tools";
  if (permissions.fault) return problem(name, "warned", "None that acts, while a file above is malformed.");
  const allowed = actingTools.filter((tool) => permissions.refusalOf(tool) === undefined);
  if (allowed.length === actingTools.length) return passed(name, "All");
  if (allowed.length > 0) return passed(name, allowed.join(", "));
  return {
    name,
    status: "warned",
    detail: "None that acts, so an agent can look but not tap.",
    fix_hint: `${permissions.refusalOf("tap")} \`reprise install --allow recommended\` allows the usual ones.`,
  };
}

export function checkJournal({ journal }: Places): Check {
  let nearest = journal;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a folder`);
    accessSync(nearest, constants.W_OK | constants.X_OK);
    return passed("journal", nearest === journal ? journal : `${journal}, which the first run makes`);
  } catch (error) {
    const fix = "Make it writable, or set REPRISE_HOME to another folder.";
    return problem("journal", "failed", `${journal} cannot be written (${messageOf(error)}). ${fix}`);
  }
}

/** An entry goes stale when an update of Node or of reprise moves its files. */
export async function checkClients(env: Environment): Promise<Check[]> {
  const checks: Check[] = [];
  for (const client of clientsFor(env)) {
    try {
      const entry = await registeredEntry(client);
      if (!entry) continue;
      const gone = [entry.fields.command, entry.script ?? ""].find(
        (path) => isAbsolute(path) && !existsSync(path),
      );
      const stale = `${client.file} starts ${gone}, which is gone. Run \`reprise install ${client.name}\`.`;
      checks.push(
        gone ? problem(client.title, "warned", stale) : passed(client.title, `Registered in ${client.file}`),
      );
    } catch (error) {
      checks.push(problem(client.title, "warned", messageOf(error)));
    }
  }
  return checks;
}

export function checkBrowser(browserPath: string | undefined): Check {
  const found = findBrowser(browserPath);
  return found ? passed("browser", found) : problem("browser", "warned", missingBrowserAdvice(browserPath));
}

export async function describeDisplays(natives: Natives): Promise<string> {
  const displays = await (await natives.desktop()).displays();
  if (displays.length === 0) throw new Error("No display is attached. Attach or wake one.");
  return displays.map(({ x, y, w, h }) => `${w}x${h} at (${x}, ${y})`).join(", ");
}

/** Only warnings: a window can be read by OCR, and under Wayland some windows can be worked. */
export async function checkSession({ caveat, countAccessibleApps }: Desktop): Promise<Check[]> {
  const checks = caveat ? [problem("session", "warned", caveat)] : [];
  if (!countAccessibleApps) return checks;
  const describe = async () => `${plural(await countAccessibleApps(), "app")} on it`;
  return [...checks, neededIf(false, await attempt("accessibility bus", describe))];
}

export async function checkFfmpeg(): Promise<Check> {
  const check = await attempt("ffmpeg", async () => {
    const banner = await outputOf("ffmpeg", "-version");
    return /^ffmpeg version \S+/.exec(banner)?.[0] ?? "Installed";
  });
  if (check.status === "passed") return check;
  const spared = process.platform === "darwin" ? ".webp, .gif, or a window's .mov" : ".webp or .gif";
  const fix = "For .mp4, install it: apt install ffmpeg, brew install ffmpeg, or winget install ffmpeg.";
  return problem("ffmpeg", "warned", `Not found, so a recording can only be ${spared}. ${fix}`);
}
