import { existsSync, mkdtempSync, readdirSync, readlinkSync, renameSync, rmSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { liesUnder } from "../../effects/reach.js";
import { isDeviceName, makeFolder } from "../../journal/files.js";
import { InputError, messageOf } from "../../model/errors.js";
import { tryJson } from "../../model/json.js";
import { quote } from "../../model/text.js";
import { readFenced } from "../../skills/plan/fence.js";
import { isPlainName, USER } from "../../skills/plan/reference.js";
import { packSchema, packSourceSchema, type PackSource } from "../../skills/plan/schemas.js";
import { readTextFile } from "../config/model-access.js";
import type { Environment } from "../config/places.js";
import { checksumOf } from "./checksum.js";
import { checkOut, publicAddress } from "./git.js";
import { isFolder, userTreeOf, writeTreeFile } from "./tree.js";

const RECEIPT = ".source.json";

export interface InstalledPack {
  name: string;
  version: string;
  folder: string;
  commit: string;
  isNew: boolean;
}

interface InstallOptions {
  ref?: string;
  env: Environment;
  /** Where a relative path starts. */
  cwd?: string;
  /** Any other pack is refused. */
  only?: { name: string; version: string };
}

/** Where an installed pack came from, if it was we who installed it. */
export function sourceOf(packFolder: string): PackSource | undefined {
  return packSourceSchema.safeParse(tryJson(readTextFile(join(packFolder, RECEIPT)) ?? "")).data;
}

function strayLinkIn(folder: string, top: string): string | undefined {
  for (const item of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, item.name);
    if (
      item.isSymbolicLink() &&
      (isAbsolute(readlinkSync(path)) || !existsSync(path) || !liesUnder(path, [top]))
    )
      return relative(top, path);
    const deeper = item.isDirectory() ? strayLinkIn(path, top) : undefined;
    if (deeper !== undefined) return deeper;
  }
  return undefined;
}

function readPack(stage: string, url: string): { name: string; version: string } {
  const stray = strayLinkIn(stage, stage);
  if (stray !== undefined)
    throw new InputError(
      `${url}: The link ${quote(stray)} leads to nothing inside the pack. Commit the file itself.`,
    );
  const text = readTextFile(join(stage, "INDEX.md"));
  if (text === undefined || !isFolder(join(stage, "archetypes")))
    throw new InputError(`${url} is not a pack. Commit an INDEX.md and a folder archetypes at its top.`);
  const { value, placeOf } = readFenced(text, packSchema, { file: `${url}/INDEX.md`, mayLackVersion: true });
  if (!isPlainName(value.name) || isDeviceName(value.name) || value.name.toLowerCase() === USER)
    throw new InputError(
      `${placeOf(["name"])}: A pack cannot be called ${quote(value.name)}. Use letters, digits and hyphens, and not "${USER}".`,
    );
  return { name: value.name, version: value.pack_version };
}

/** False if the folder is there already, as when another process was faster. */
function moveIn(stage: string, folder: string): boolean {
  makeFolder(dirname(folder));
  try {
    renameSync(stage, folder);
    return true;
  } catch (error) {
    if (existsSync(folder)) return false;
    throw error;
  }
}

/** Installs a pack from a git URL or a repository's path, whole or not at all. */
export async function installPack(
  repo: string,
  { ref, env, cwd = ".", only }: InstallOptions,
): Promise<InstalledPack> {
  const packs = join(userTreeOf(env), "skills");
  const address = repo !== "" && existsSync(resolve(cwd, repo)) ? resolve(cwd, repo) : repo;
  const url = publicAddress(address);
  let staging: string | undefined;
  try {
    makeFolder(packs);
    staging = mkdtempSync(join(packs, ".staging-"));
    // A link that climbs out cannot come back in by a name that is not known beforehand.
    const stage = mkdtempSync(join(staging, "pack-"));
    const { commit, tag } = await checkOut(address, ref, stage, env);
    for (const name of [".git", RECEIPT]) rmSync(join(stage, name), { recursive: true, force: true });
    const { name, version } = readPack(stage, url);
    if (only && (only.name !== name || only.version !== version))
      throw new InputError(
        `${url} holds ${name} ${version} there, not ${only.name} ${only.version}. Remove the pin.`,
      );
    writeTreeFile(join(stage, RECEIPT), `${JSON.stringify({ url, tag, commit }, null, 2)}\n`);
    const folder = join(packs, name, version);
    const isNew = moveIn(stage, folder);
    const earlier = sourceOf(folder)?.commit;
    const contentOf = (pack: string) =>
      isFolder(join(pack, "archetypes")) && checksumOf(join(pack, "archetypes"));
    if (earlier === undefined ? contentOf(folder) !== contentOf(stage) : earlier !== commit)
      throw new InputError(
        `${name} ${version} is installed from another commit${earlier ? ` (${earlier.slice(0, 12)})` : ""} than ${commit.slice(0, 12)}. Raise pack_version in its INDEX.md, or remove ${folder}.`,
      );
    return { name, version, folder, commit, isNew };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `The pack cannot be put in ${packs} (${messageOf(error)}). Make that folder writable.`,
    );
  } finally {
    if (staging !== undefined) rmSync(staging, { recursive: true, force: true });
  }
}
