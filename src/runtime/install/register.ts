import { InputError } from "../../model/errors.js";
import type { Client } from "./clients.js";
import { isEmptyTable, isTable, type Document } from "./document.js";
import { entryFor, ownEntry, variablesFor, type Launch, type OwnEntry } from "./entry.js";
import { JsonDocument } from "./json-document.js";
import type { Receipt } from "./receipt.js";
import { TextFile } from "./text-file.js";

const SERVER = "reprise";

export interface ClientOutcome {
  client: string;
  title: string;
  file: string;
  status: "added" | "updated" | "unchanged" | "removed" | "absent" | "failed";
  error?: string;
}

async function open({ file: path, section }: Client) {
  const file = new TextFile(path);
  const Format = path.endsWith(".toml") ? (await import("./toml-document.js")).TomlDocument : JsonDocument;
  const document: Document = new Format(path, file.text);
  const servers = document.get([section]) ?? undefined;
  if (servers !== undefined && !isTable(servers))
    throw new InputError(`${path}: ${section} must hold servers by their names. Mend it.`);
  return { file, document, servers, written: servers?.[SERVER] };
}

/** Throws `InputError` if the client's file cannot be read. */
export async function registeredEntry(client: Client): Promise<OwnEntry | undefined> {
  return ownEntry((await open(client)).written);
}

export function register(client: Client, launch: Launch, receipt: Receipt): Promise<ClientOutcome> {
  return outcomeOf(client, async () => {
    const { file, document, servers, written } = await open(client);
    const old = ownEntry(written);
    if (written !== undefined && !old) {
      throw new InputError(
        `${client.file}: ${client.section}.${SERVER} does not start reprise in a way that install knows. Rename or remove that entry.`,
      );
    }
    const earlier = receipt.entries[client.file];
    document.set([client.section, SERVER], entryFor(client, launch, old, earlier?.env));
    file.write(document.text);
    receipt.entries[client.file] = {
      client: client.name,
      made: file.text === undefined ? "file" : servers ? earlier?.made : "section",
      env: { ...earlier?.env, ...variablesFor(client, launch) },
    };
    return document.text === file.text ? "unchanged" : old ? "updated" : "added";
  });
}

export function unregister(client: Client, receipt: Receipt): Promise<ClientOutcome> {
  return outcomeOf(client, async () => {
    const { file, document, written } = await open(client);
    const isOurs = ownEntry(written) !== undefined;
    if (isOurs) {
      const made = receipt.entries[client.file]?.made;
      document.remove([client.section, SERVER]);
      if (made && isEmptyTable(document.get([client.section]))) document.remove([client.section]);
      if (made === "file" && /^\s*(\{\s*\}\s*)?$/.test(document.text)) file.remove();
      else file.write(document.text);
    }
    delete receipt.entries[client.file];
    return isOurs ? "removed" : "absent";
  });
}

/** One client's bad file does not hold up the others. */
async function outcomeOf(
  { name: client, title, file }: Client,
  work: () => Promise<ClientOutcome["status"]>,
): Promise<ClientOutcome> {
  try {
    return { client, title, file, status: await work() };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { client, title, file, status: "failed", error: error.message };
  }
}
