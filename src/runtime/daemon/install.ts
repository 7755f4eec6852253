import { execFile } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { Natives } from "../../effects/natives.js";
import { programNamed } from "../../effects/programs.js";
import { writeWhole } from "../../journal/files.js";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { readJsonFile } from "../config/json-file.js";
import { nativeOptionsOf } from "../config/native.js";
import { settingsSchema } from "../config/settings-schema.js";
import { keptToken } from "../config/token-file.js";
import { lastingScript } from "../install/launch.js";
import { userHomeOf } from "../config/places.js";
import { launchd } from "./launchd.js";
import { scheduledTask } from "./scheduled-task.js";
import type { Line, Order, Service, Wish } from "./service.js";
import { daemonSetup, type DaemonRequest, type DaemonSetup } from "./setup.js";
import { standingOf, type Standing } from "./status.js";
import { systemd } from "./systemd.js";

const ORDER_MS = 30_000;
const START_MS = 15_000;
const POLL_MS = 200;
/** launchd turns an order down while the job that it replaces is still ending. */
const SECOND_TRY_MS = 500;

/** What `status` must know of a daemon that was installed with flags. */
const receiptSchema = z.object({ port: z.int(), folder: z.string(), node: z.string() });

export interface DaemonReport extends Standing {
  /** The file that starts it at login. */
  service?: { kind: string; file: string; node?: string };
  port: number;
  folder: string;
  notes: string[];
}

/** Starts the daemon now and at each login, and says how it stands then. */
export async function installDaemon(
  request: DaemonRequest & { elevated?: boolean },
  log: (line: string) => void,
  service = serviceOf(process.platform),
): Promise<DaemonReport> {
  const setup = daemonSetup(request);
  const { places, settings, env, port, folder } = setup;
  if (port === 0) throw new InputError("--port: a caller must know the daemon's port. Name one.");
  const wish = wishOf(setup, lastingScript("reprise daemon install"), request.elevated);
  const odd = wish.line.find((text) => /\p{Cc}/u.test(text));
  if (odd !== undefined)
    throw new InputError(`${quote(odd, 1000)} holds a control character. Use another folder.`);
  const [file, contents] = [service.fileOf(wish), service.contentsOf(wish)];
  keptToken(setup.tokenFile);
  const natives = new Natives(nativeOptionsOf(settings, places, env));
  const wasInstalled = existsSync(file);
  try {
    // Or the first caller would wait for the build.
    if (natives.usesSwift) await natives.library(log);
    writeWhole(file, contents, 0o644);
    await give(service.start(wish, file), service, setup);
  } catch (error) {
    if (!wasInstalled && existsSync(file)) rmSync(file);
    throw new InputError(messageOf(error));
  }
  writeWhole(receiptOf(setup), `${JSON.stringify({ port, folder, node: process.execPath }, null, 2)}\n`);
  const deadline = performance.now() + START_MS;
  while ((await standingOf(setup)).state === "stopped" && performance.now() < deadline) await sleep(POLL_MS);
  const report = await daemonStatus(request, service);
  const { atLogin } = service;
  if (atLogin && (await failureOf(atLogin.line, setup))) report.notes.push(atLogin.otherwise);
  return report;
}

/** Returns the file that it removed, if there was one. The token and the log stay. */
export async function uninstallDaemon(request: DaemonRequest, service = serviceOf(process.platform)) {
  const setup = daemonSetup(request);
  const wish = wishOf(setup);
  const file = service.fileOf(wish);
  if (!existsSync(file)) return undefined;
  await give(service.stop(wish), service, setup);
  for (const path of [file, receiptOf(setup)]) rmSync(path, { force: true });
  return file;
}

export async function daemonStatus(
  request: DaemonRequest,
  service = serviceOf(process.platform),
): Promise<DaemonReport> {
  const receipt = readJsonFile(receiptOf(daemonSetup(request)), receiptSchema);
  const setup = daemonSetup({
    ...request,
    port: request.port ?? receipt?.port,
    folder: request.folder ?? receipt?.folder,
  });
  const { port, folder } = setup;
  const wish = wishOf(setup);
  const file = service.fileOf(wish);
  const notes = [
    port !== settingsSchema.shape.sshDaemonPort.parse(undefined) &&
      `Its callers must set sshDaemonPort to ${port}.`,
    folder !== join(wish.user, ".reprise", "daemon") && `Its callers must set sshDaemonFolder to ${folder}.`,
    receipt && !existsSync(receipt.node) && `${receipt.node} is gone. Run \`reprise daemon install\` again.`,
  ];
  return {
    ...(await standingOf(setup)),
    service: existsSync(file) ? { kind: service.kind, file, node: receipt?.node } : undefined,
    ...{ port, folder, notes: notes.filter((note) => typeof note === "string") },
  };
}

function serviceOf(platform: NodeJS.Platform): Service {
  return platform === "darwin" ? launchd : platform === "win32" ? scheduledTask : systemd;
}

function receiptOf({ places }: DaemonSetup): string {
  return join(places.home, "daemon.json");
}

/** What the variables of this moment say is written out, since a login has others. */
function wishOf({ places: { home }, env, port, folder }: DaemonSetup, script = "", elevated = false): Wish {
  const flags = ["--service", "--port", String(port), "--folder", folder, "--home", home];
  return {
    line: [process.execPath, script, "daemon", ...flags],
    env,
    user: userHomeOf(env),
    home,
    elevated,
  };
}

async function give(orders: Order[], { fix }: Service, setup: DaemonSetup): Promise<void> {
  for (const { line, optional } of orders) {
    if (!(await failureOf(line, setup)) || optional) continue;
    await sleep(SECOND_TRY_MS);
    const failure = await failureOf(line, setup);
    if (failure) throw new InputError(`\`${line.slice(0, 3).join(" ")}\` failed (${failure}). ${fix}`);
  }
}

function failureOf([program, ...args]: Line, { env }: DaemonSetup): Promise<string | undefined> {
  return new Promise((resolve) =>
    execFile(
      programNamed(program, env),
      args,
      { env, timeout: ORDER_MS, windowsHide: true },
      (error, _stdout, stderr) => {
        if (codeOf(error) === "ENOENT") resolve(`there is no ${program}`);
        else resolve(error ? quote(stderr.trim() || `exit code ${error.code}`) : undefined);
      },
    ),
  );
}
