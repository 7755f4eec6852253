import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, resolve, win32 } from "node:path";
import { visit } from "jsonc-parser";
import { codeOf, messageOf } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import { isObject, tryJson } from "../../model/json.js";
import { LARGEST_SNAPSHOT_MB } from "../../model/limits.js";
import { SNAPSHOT_FORMAT, SnapshotError, snapshotSchema, UnsoundSnapshot } from "../../model/snapshot.js";
import { decodeText, quote } from "../../model/text.js";
import { treeOf, type Snapshot, type Tree } from "../../screen/inspect/snapshot.js";
import { liesUnder } from "../reach.js";

const TREES_IN_MEMORY = 4;

const trees = new Map<string, { stamp: string; read: Tree | SnapshotError }>();

/** Differs whenever the file has been written or replaced. */
export function stampOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`;
  } catch (error) {
    return codeOf(error) === "ENOTDIR" ? undefined : messageOf(error);
  }
}

/** A snapshot file, parsed anew only if it has changed. Throws `SnapshotError`. */
export function readTree(file: string): Tree {
  const stamp = stampOf(file) ?? "";
  const known = trees.get(file);
  const read = known?.stamp === stamp ? known.read : tryParse(file);
  trees.delete(file);
  trees.set(file, { stamp, read });
  if (trees.size > TREES_IN_MEMORY) trees.delete(trees.keys().next().value ?? "");
  if (read instanceof SnapshotError) throw read;
  return read;
}

function tryParse(file: string): Tree | SnapshotError {
  try {
    return parse(file);
  } catch (error) {
    if (error instanceof UnsoundSnapshot) return refusal(file, error.reason);
    if (error instanceof SnapshotError) return error;
    return new SnapshotError("SNAPSHOT_READ_FAILED", `${file} cannot be read (${messageOf(error)}).`);
  }
}

function refusal(file: string, reason: string): UnsoundSnapshot {
  return new UnsoundSnapshot(`${file} is refused: ${reason}. Take the snapshot again.`);
}

function parse(file: string): Tree {
  const stats = statSync(file);
  // Reading a pipe would never end.
  if (!stats.isFile() || stats.size > LARGEST_SNAPSHOT_MB * 2 ** 20)
    throw new Error("it is no file of a snapshot's size");
  const text = decodeText(readFileSync(file));
  const damaged = (place: string, how: string) =>
    new SnapshotError("SNAPSHOT_DECODE_FAILED", `${place} is corrupt or half-written: ${how}.`);
  const json = tryJson(text);
  if (json === undefined) throw damaged(`${file}:${lineOfFault(text)}`, "it is not whole JSON");
  const format = isObject(json) ? json.schema_version : undefined;
  if (typeof format === "string" && format !== SNAPSHOT_FORMAT)
    throw new UnsoundSnapshot(
      `its schema_version is ${quote(format, 60)}, and this release reads ${SNAPSHOT_FORMAT}`,
    );
  const parsed = snapshotSchema.safeParse(json);
  if (!parsed.success) throw damaged(file, firstIssue(parsed.error));
  return treeOf(parsed.data);
}

function lineOfFault(text: string): number {
  let line: number | undefined;
  visit(text, { onError: (_code, _offset, _length, at) => (line ??= at + 1) }, { disallowComments: true });
  return line ?? 1;
}

/** One of Lookin's snapshots. Neither it nor its picture may lie outside `root`, by a path or by a link. */
export function readSnapshot(file: string, root: string): Snapshot {
  if (!liesUnder(file, [root])) throw refusal(file, `it is a link that leaves the folder ${root}`);
  const tree = readTree(file);
  const { snapshot_id: id, captured_at: capturedAt, screenshot } = tree.document;
  const folder = dirname(file);
  if (/[/\\]/.test(id))
    throw refusal(file, `its snapshot_id ${quote(id, 80)} is a path, which could leave the folder`);
  if (!screenshot) return { ...tree, id, capturedAt, folder, file };
  const path = screenshot.relative_path;
  const picture = resolve(folder, path);
  const leaves = isAbsolute(path) || win32.isAbsolute(path) || path.split(/[/\\]/).includes("..");
  if (leaves || path.includes("\0") || !liesUnder(picture, [root]))
    throw refusal(file, `the path of its screenshot, ${quote(path, 80)}, leaves the folder`);
  const isThere = existsSync(picture) && statSync(picture).isFile();
  return { ...tree, id, capturedAt, folder, file, screenshot: isThere ? picture : undefined };
}
