import { Natives } from "../../effects/natives.js";
import { InputError, messageOf } from "../../model/errors.js";
import { nativeOptionsOf } from "../config/native.js";
import type { Environment, Places } from "../config/places.js";
import { loadSettings } from "../config/settings.js";
import { addAllowed, allowedTools, navigationTools, parseAllow, permissionsFile } from "./allow.js";
import { clientsFor, clientsNamed, type Client } from "./clients.js";
import { launchFor } from "./launch.js";
import { readReceipt, saveReceipt, type Receipt } from "./receipt.js";
import { register, type ClientOutcome } from "./register.js";

export interface InstallRequest {
  places: Places;
  env: Environment;
  names: string[];
  target?: string;
  allow?: string;
  /** Take the recommended answer to every question. */
  yes?: boolean;
  /** Absent where there is nobody to ask. */
  confirm?: (question: string) => Promise<boolean>;
  log: (line: string) => void;
}

export interface InstallReport {
  ok: boolean;
  clients: ClientOutcome[];
  /** `allowed` is every acting tool that a client may now use, and `denied` those asked for that `deny` closes. */
  permissions: { file: string; added: string[]; allowed: string[]; denied: string[]; error?: string };
  /** On a Mac. */
  library?: { path: string } | { error: string };
}

/** Bad arguments throw `InputError` before anything is written. */
export async function install(request: InstallRequest): Promise<InstallReport> {
  const { places, env, allow, log } = request;
  const launch = await launchFor(places, env, request.target);
  const asked = allow === undefined ? undefined : parseAllow(allow);
  const receipt = readReceipt(places);
  const chosen = await chooseClients(request);
  const wanted = chosen.length === 0 ? [] : (asked ?? (await offerAllowList(request)));

  const clients: ClientOutcome[] = [];
  for (const client of chosen) clients.push(await register(client, launch, receipt));
  const isRegistered = clients.some(({ status }) => status !== "failed");
  const permissions = allowTools(places, isRegistered ? wanted : [], receipt);
  try {
    saveReceipt(places, receipt);
  } catch (error) {
    log(`reprise: ${messageOf(error)} Without it, uninstall leaves the allow list as it is.`);
  }
  const needsLibrary = isRegistered && process.platform === "darwin";
  return {
    ok: !permissions.error && clients.every(({ status }) => status !== "failed"),
    clients,
    permissions,
    library: needsLibrary ? await buildLibrary(places, env, log) : undefined,
  };
}

async function chooseClients({ env, names, yes, confirm }: InstallRequest): Promise<Client[]> {
  const all = clientsFor(env);
  if (names.length > 0) return clientsNamed(names, all);
  const found = all.filter((client) => client.found);
  if (found.length === 0)
    throw new InputError(`No MCP client was found. Name yours: ${all.map(({ name }) => name).join(", ")}.`);
  if (yes || !confirm) return found;
  const chosen: Client[] = [];
  for (const client of found)
    if (await confirm(`Add reprise to ${client.title} (${client.file})?`)) chosen.push(client);
  return chosen;
}

/** Someone who has chosen tools already is not given more, unless `--allow` names them. */
async function offerAllowList({ places, yes, confirm }: InstallRequest): Promise<string[]> {
  try {
    if (allowedTools(places).length > 0) return [];
  } catch {
    // The report names the fault.
    return [];
  }
  const question =
    `An agent can only look until you allow the tools that act. Recommended: ${navigationTools.join(", ")}.\n` +
    "With them it can tap and type whatever you can, Send and Buy included. Allow these?";
  return yes || (await confirm?.(question)) ? navigationTools : [];
}

function allowTools(places: Places, wanted: string[], receipt: Receipt): InstallReport["permissions"] {
  const file = permissionsFile(places);
  try {
    // This throws for a malformed file, before anything is added to it.
    allowedTools(places);
    const added = addAllowed(places, wanted, receipt);
    const allowed = allowedTools(places);
    return { file, added, allowed, denied: wanted.filter((tool) => tool !== "*" && !allowed.includes(tool)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, added: [], allowed: [], denied: [], error: error.message };
  }
}

async function buildLibrary(places: Places, env: Environment, log: (line: string) => void) {
  try {
    return {
      path: await new Natives(nativeOptionsOf(loadSettings(places, env, log), places, env)).library(log),
    };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
