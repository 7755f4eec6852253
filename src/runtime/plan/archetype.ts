import { join, resolve } from "node:path";
import { InputError, messageOf } from "../../model/errors.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import { readFenced } from "../../skills/plan/fence.js";
import { USER, type Reference } from "../../skills/plan/reference.js";
import { archetypeSchema, type Pin } from "../../skills/plan/schemas.js";
import { highestFirst, meets, partsOf } from "../../skills/plan/versions.js";
import { readTextFile } from "../config/model-access.js";
import { placesFor } from "../config/places.js";
import { checksumOf } from "./checksum.js";
import type { Surroundings } from "./entry-boot.js";
import { installPack, sourceOf } from "./pack.js";
import { isFolder, namesIn, userTreeOf } from "./tree.js";

export type Archetype = Awaited<ReturnType<typeof findArchetype>>;

interface Copy {
  folder: string;
  version?: string;
  packFolder?: string;
}

/** Highest first, and of two alike ours first. */
function versionsOf({ pack = USER, name }: Reference, { root, env }: Surroundings) {
  return [placesFor(root, env).home, userTreeOf(env)]
    .map((home) => (pack === USER ? join(home, "archetypes", name) : join(home, "skills", pack)))
    .flatMap((holder) =>
      namesIn(holder)
        .filter((version) => partsOf(version) && isFolder(join(holder, version)))
        .map((version) => {
          const top = join(holder, version);
          return pack === USER
            ? { version, folder: top }
            : { version, folder: join(top, "archetypes", name), packFolder: top };
        }),
    )
    .sort((one, other) => highestFirst(one.version, other.version));
}

function highest(reference: Reference, around: Surroundings): Copy {
  const { place, written, pack, name, wanted } = reference;
  const installed = versionsOf(reference, around);
  const fitting = installed.filter(({ version }) => meets(version, wanted));
  const found = fitting.find(({ folder }) => isFolder(folder));
  if (found) return found;
  const { packFolder } = fitting[0] ?? {};
  if (packFolder !== undefined)
    throw new InputError(
      `${place}: ${packFolder} has no archetype ${quote(name)}.${suggestion(name, namesIn(join(packFolder, "archetypes"))) || " Its INDEX.md lists those that it has."}`,
    );
  const others = installed.length > 0 ? ` (only ${installed.map(({ version }) => version).join(", ")})` : "";
  const fix =
    pack === USER
      ? `Put it in ${join(userTreeOf(around.env), "archetypes", name, "<version>")}.`
      : "Install its pack with `reprise run pack install <git URL>`.";
  throw new InputError(`${place}: ${written} is not installed${others}. ${fix}`);
}

async function pinned(reference: Reference, version: string, pin: Pin, around: Surroundings): Promise<Copy> {
  const find = () => versionsOf(reference, around).find((copy) => highestFirst(copy.version, version) === 0);
  const { pack = USER, place, written } = reference;
  const { url, tag, commit } = pin.resolved.source ?? {};
  const lack = `${place}: mirroir.lock pins ${written} to ${version}, which is not installed`;
  if (!find() && url && pack !== USER && around.writes && around.lock !== "frozen") {
    const wanted = { ref: commit ?? tag, env: around.env, cwd: around.root, only: { name: pack, version } };
    await installPack(url, wanted).catch((error: unknown) => {
      throw new InputError(`${lack} and cannot be fetched. ${messageOf(error)}`);
    });
  }
  const found = find();
  if (found) return found;
  const how = url
    ? ` with \`reprise run pack install ${url}${(tag ?? commit) ? ` --ref ${tag ?? commit}` : ""}\``
    : "";
  throw new InputError(`${lack}. Install it${how}, or remove its pin to take a version that is.`);
}

/** `pin` is one that meets the reference. */
export async function findArchetype(reference: Reference, pin: Pin | undefined, around: Surroundings) {
  const { pack, name, place, written } = reference;
  const { folder, version, packFolder }: Copy =
    pack === undefined
      ? { folder: resolve(around.tree, name) }
      : pin?.resolved.version === undefined
        ? highest(reference, around)
        : await pinned(reference, pin.resolved.version, pin, around);
  const file = join(folder, "archetype.md");
  const text = readTextFile(file);
  if (text === undefined)
    throw new InputError(
      `${place}: There is no ${file}. Name the folder that holds an archetype's archetype.md.`,
    );
  const manifest = readFenced(text, archetypeSchema, { file, mayLackVersion: true });
  const resolved: Pin["resolved"] = {
    kind: pack === undefined ? "project_local" : pack === USER ? "user" : "pack",
    pack: packFolder && pack,
    name: pack === undefined ? (manifest.value.name ?? name) : name,
    version: version ?? manifest.value.archetype_version,
    source: packFolder === undefined ? undefined : (sourceOf(packFolder) ?? pin?.resolved.source),
    checksum: checksumOf(folder),
  };
  return { folder, manifest, pin: { ref: written, resolved } };
}
