import { existsSync } from "node:fs";
import { join } from "node:path";
import { sha256, writeWhole } from "../../journal/files.js";
import type { FrameStore } from "../../journal/frames.js";
import { HIERARCHIES } from "../../journal/moments.js";
import type { EffectOf, EffectValue } from "../../model/effect.js";
import { holdsSecret, PART_OF_SECRET, soundsSecret } from "../../model/secret.js";
import type { Hierarchy, Part } from "../../model/snapshot.js";
import { clip } from "../../model/text.js";
import { documentOf } from "../../screen/inspect/assemble.js";
import type { Device } from "../device.js";
import type { GatewayOptions } from "../gateway-types.js";
import type { Vault } from "../vault.js";

/** Targets read more than this, so that no secret is cut in two before it is masked. */
const LONGEST_TEXT = 500;

/** Stores the target's hierarchy, if it has one, and its picture. The journal gets only their names. */
export function readHierarchy(
  effect: EffectOf<"hierarchy">,
  device: Device,
  { journal, vault, policy, saveFrames, readsByOcr, frames }: GatewayOptions & { frames: FrameStore },
  signal: AbortSignal,
): Promise<EffectValue> {
  const { target, screen, spec } = device;
  if (screen?.app !== undefined) policy.checkApp(screen.app);
  return device.alone(signal, async () => {
    const read = readsByOcr ? undefined : await target.hierarchy?.(signal);
    const picture = saveFrames || effect.picture ? await (await target.capture(signal)).encode() : undefined;
    const value = { type: "hierarchy", frame: picture && frames.put(picture) } as const;
    if (!read) return value;
    // Its name and time are the journal's, so that a page which has not changed is stored once.
    const from = {
      ...screen,
      id: "unnamed",
      capturedAt: new Date(0).toISOString(),
      target: effect.target,
      phone: spec.type === "iphone",
    };
    const text = JSON.stringify(documentOf(masked(read, vault), from));
    const file = `${sha256(text).slice(0, 24)}.json`;
    const path = join(journal.folder, HIERARCHIES, file);
    if (!existsSync(path)) writeWhole(path, text);
    return { ...value, file };
  });
}

function masked(hierarchy: Hierarchy, vault: Vault): Hierarchy {
  const mask = (text: string | undefined) => text && clip(vault.mask(text), LONGEST_TEXT);
  const maskAll = (texts: string[] | undefined) => texts?.map((text) => mask(text) ?? "");
  /** The parts whose text, with their children's, spells a secret. */
  const spelling = new Set<number | undefined>();
  const parts = hierarchy.parts.map(({ run, ...part }, index): Part => {
    const { names = [], label = "", value, parent } = part;
    const isSpelt = run !== undefined && vault.mask(run) !== run;
    if (isSpelt || (spelling.has(parent) && part.layout?.display === "inline")) spelling.add(index);
    const text = mask(part.text);
    const isPiece = text && (spelling.has(index) || spelling.has(parent)) && !holdsSecret(text);
    // A password that its page has revealed is in an ordinary field.
    const isPassword = part.role === "password" || [label, ...names].some(soundsSecret);
    return {
      ...part,
      ...{ names: maskAll(names), classes: maskAll(part.classes), page: mask(part.page), label: mask(label) },
      text: isPiece ? PART_OF_SECRET : text,
      value: value && !isPassword ? mask(vault.maskTyped(value)) : undefined,
    };
  });
  return { ...hierarchy, parts, notes: maskAll(hierarchy.notes) ?? [] };
}
