import { appendFileSync, renameSync, statSync } from "node:fs";
import { startDaemon, type Daemon } from "../../effects/daemon/index.js";
import { toolsFor } from "../../effects/daemon/input-tools.js";
import { Natives } from "../../effects/natives.js";
import { PRIVATE_FILE } from "../../journal/files.js";
import { messageOf } from "../../model/errors.js";
import { actingTools } from "../../tools/index.js";
import { nativeOptionsOf } from "../config/native.js";
import { Permissions } from "../config/permissions.js";
import { keptToken } from "../config/token-file.js";
import { version } from "../version.js";
import type { DaemonSetup } from "./setup.js";

const MOST_LOG_BYTES = 1 << 20;

/** Lines go to daemon.log, and to `echo`. They never hold a token, typed text or a picture. */
export async function runDaemon(setup: DaemonSetup, echo: (line: string) => void): Promise<Daemon> {
  const { places, env, settings, port, tokenFile, logFile } = setup;
  const token = keptToken(tokenFile);
  const log = (line: string) => {
    echo(line);
    appendLine(logFile, `${new Date().toISOString()} ${line}`);
  };
  const native = nativeOptionsOf(settings, places, env);
  // Holding the token is what allows a caller; a deny still holds.
  const rules = new Permissions(places, env, "person", []);
  const daemon = await startDaemon({
    ...{ port, token, version, rules, log, locks: places.locks, iconModel: native.ocr.yoloModel },
    tools: [...new Set([...actingTools, ...Object.values(toolsFor).flat()])],
    phoneAppId: settings.mirroringBundleID,
    openNatives: () => new Natives(native),
  }).catch((error: unknown) => {
    appendLine(logFile, `${new Date().toISOString()} ${messageOf(error)}`);
    throw error;
  });
  log(`reprise ${version} listens on 127.0.0.1:${daemon.port}. Its token is in ${tokenFile}.`);
  if (rules.fault) log(rules.fault);
  return daemon;
}

function appendLine(path: string, line: string): void {
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MOST_LOG_BYTES)
      renameSync(path, `${path}.old`);
    appendFileSync(path, `${line}\n`, { mode: PRIVATE_FILE });
  } catch {
    // A full disk is no reason to stop serving.
  }
}
