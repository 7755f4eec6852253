import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../model/errors.js";
import { nativeOptionsOf } from "../config/native.js";
import type { Environment, Places } from "../config/places.js";
import { settingsSchema } from "../config/settings-schema.js";
import { permissionsFile, removeAllowed } from "./allow.js";
import { clientsFor, clientsNamed, type Client } from "./clients.js";
import { readReceipt, saveReceipt, type Receipt } from "./receipt.js";
import { registeredEntry, unregister, type ClientOutcome } from "./register.js";

/** A build's folder, such as darwin-arm64-<hash>. REPRISE_HOME may be a folder that holds other things too. */
const BUILD_FOLDER = /^\w+-\w+-[0-9a-f]{16}$/;

export interface UninstallReport {
  ok: boolean;
  clients: ClientOutcome[];
  /** The clients that still start reprise. While there are any, the allow list and the library stay. */
  remaining: string[];
  permissions: { file: string; removed: string[]; error?: string };
  libraryRemoved: boolean;
  /** The folder of journals, skills and settings, which stay. */
  kept: string;
}

export async function uninstall(places: Places, env: Environment, names: string[]): Promise<UninstallReport> {
  const current = clientsFor(env);
  const named = names.length > 0 ? clientsNamed(names, current) : current;
  const receipt = readReceipt(places);
  // CODEX_HOME and the like may have been different at the install.
  const all = current.flatMap((client) => {
    const earlier = Object.keys(receipt.entries).filter(
      (file) => receipt.entries[file]?.client === client.name,
    );
    return [...new Set([client.file, ...earlier])].map((file) => ({ ...client, file }));
  });
  const clients: ClientOutcome[] = [];
  const remaining = new Set<string>();
  for (const client of all) {
    if (named.some(({ name }) => name === client.name)) clients.push(await unregister(client, receipt));
    if (await isRegistered(client, receipt)) remaining.add(client.name);
  }

  const permissions: UninstallReport["permissions"] = { file: permissionsFile(places), removed: [] };
  try {
    if (remaining.size === 0) permissions.removed = removeAllowed(places, receipt);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    permissions.error = error.message;
  }
  saveReceipt(places, receipt);
  return {
    ok: !permissions.error && clients.every(({ status }) => status !== "failed"),
    clients,
    remaining: [...remaining],
    permissions,
    libraryRemoved: remaining.size === 0 && removeLibrary(places),
    kept: places.home,
  };
}

/** Where the file cannot be read, the receipt decides. */
function isRegistered(client: Client, receipt: Receipt): Promise<boolean> {
  return registeredEntry(client).then(Boolean, () => client.file in receipt.entries);
}

function removeLibrary(places: Places): boolean {
  const { cache } = nativeOptionsOf(settingsSchema.parse({}), { ...places, folders: [] }, {});
  const names = existsSync(cache) ? readdirSync(cache) : [];
  const builds = names.filter((name) => BUILD_FOLDER.test(name));
  const folders = builds.length === names.length ? [cache] : builds.map((name) => join(cache, name));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  return builds.length > 0;
}
