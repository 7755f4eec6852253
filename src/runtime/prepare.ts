import { Natives } from "../effects/natives.js";
import { InputError, messageOf } from "../model/errors.js";
import type { Setup } from "./setup.js";

/** Builds the Swift library if the starting target needs it. A command would end before a build that a call began. */
export async function prepareTarget(
  { native, targets, settings }: Setup,
  log: (line: string) => void,
): Promise<void> {
  const natives = new Natives(native);
  const { type } = targets.specOf(targets.start);
  const isRead = !["sim", "web", "custom"].includes(type) || settings.screenDescriberMode === "ocr";
  if (!natives.usesSwift || !isRead) return;
  try {
    await natives.library(log);
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}
