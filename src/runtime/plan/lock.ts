import { join } from "node:path";
import { stringify } from "yaml";
import { InputError } from "../../model/errors.js";
import { sameJson } from "../../model/json.js";
import type { Reference } from "../../skills/plan/reference.js";
import { lockSchema, type Pin } from "../../skills/plan/schemas.js";
import { meets } from "../../skills/plan/versions.js";
import { faultsIn, readDocument } from "../../skills/scenario/document.js";
import { readTextFile } from "../config/model-access.js";
import { version } from "../version.js";
import { findArchetype, type Archetype } from "./archetype.js";
import type { Surroundings } from "./entry-boot.js";
import { writeTreeFile } from "./tree.js";

/** What `work` gives, or the fault in its input. */
export async function orFault<Result>(work: () => Result | Promise<Result>): Promise<Result | InputError> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function readLock(file: string) {
  const text = readTextFile(file);
  if (text === undefined) return undefined;
  const { value, lineOf } = readDocument(text, lockSchema, { file, mayLackVersion: true });
  return value.archetypes.map((pin, at) => ({ pin, place: `${file}:${lineOf(["archetypes", at])}` }));
}

function holds({ resolved }: Pin, { pack, wanted }: Reference): boolean {
  return pack === undefined || meets(resolved.version ?? "", wanted);
}

function lockText(pins: Pin[]): string {
  const archetypes = pins.toSorted((one, other) =>
    Buffer.compare(Buffer.from(one.ref), Buffer.from(other.ref)),
  );
  const header = { version: 1, generated_at: new Date().toISOString(), generated_by: `reprise ${version}` };
  return stringify({ ...header, archetypes }, { lineWidth: 0 });
}

/** Finds each archetype by its pin, then checks the lock or brings it up to date. `needed` are those that will run. */
export async function settleLock(references: Reference[], needed: Set<string>, around: Surroundings) {
  const file = join(around.tree, "mirroir.lock");
  const isStrict = around.lock === "locked" || around.lock === "frozen";
  const read = await orFault(() => readLock(file));
  // To write it anew would lose its pins without a word.
  if (read instanceof InputError && around.lock !== "rewrite")
    throw new InputError(`${read.message}\nMend the lock, or remove it to pin what is installed now.`);
  const locked = read instanceof InputError ? undefined : read;
  const distinct = [...new Map(references.map((reference) => [reference.written, reference])).values()];
  const heldOf = (reference: Reference) =>
    locked?.find(({ pin }) => pin.ref === reference.written && holds(pin, reference));
  const stale = locked
    ? [
        ...distinct
          .filter((one) => !heldOf(one))
          .map(({ written }) => `${file}: It has no pin that fits ${written}.`),
        ...locked
          .filter(({ pin }) => !distinct.some(({ written }) => written === pin.ref))
          .map(({ pin, place }) => `${place}: It pins ${pin.ref}, which the plan does not name.`),
      ]
    : [`${file} is missing.`];
  if (isStrict && stale.length > 0)
    throw faultsIn([...stale, `Run once without --${around.lock}, and commit the lock.`]);

  const archetypes = new Map<string, Archetype | InputError>();
  const [pins, remarks]: [Pin[], string[]] = [[], []];
  for (const reference of distinct) {
    const held = heldOf(reference);
    const writes = around.writes && needed.has(reference.written);
    const found = await orFault(() => findArchetype(reference, held?.pin, { ...around, writes }));
    archetypes.set(reference.written, found);
    const fresh = found instanceof InputError ? undefined : found.pin;
    const isChanged = held && fresh && held.pin.resolved.checksum !== fresh.resolved.checksum;
    const isAccepted = isChanged && around.lock === "rewrite";
    if (isChanged && !isAccepted)
      remarks.push(
        `${held.place}: The checksum of ${reference.written} has changed since it was pinned. If its files were meant to change, run \`reprise run accept\` and commit the lock.`,
      );
    const pin = isAccepted ? fresh : (held?.pin ?? fresh);
    if (pin) pins.push(pin);
    // No entry will report it, and --locked would go on asking for a run that pins nothing.
    else if (found instanceof InputError && !needed.has(reference.written))
      remarks.push(`${found.message} Until then it has no pin, and --locked fails.`);
  }
  if (isStrict && remarks.length > 0) throw faultsIn(remarks);
  const isCurrent =
    locked?.length === pins.length && pins.every((pin) => locked.some((held) => sameJson(held.pin, pin)));
  const writing =
    around.writes && !isStrict && !isCurrent && (await orFault(() => writeTreeFile(file, lockText(pins))));
  return { archetypes, warnings: [...remarks, ...(writing instanceof InputError ? [writing.message] : [])] };
}
