import { Refusal } from "../../../model/errors.js";
import type { WebSpec } from "../target.js";

export function isChromium({ engine = "chromium" }: WebSpec): boolean {
  return engine === "chromium";
}

/** Throws `Refusal` for a browser whose requests cannot be stopped before they are sent. */
export function checkFence(spec: WebSpec): void {
  if (isChromium(spec)) return;
  throw new Refusal(
    `Exploring needs Chromium: in ${spec.engine} reprise cannot keep a page on its site, or from changing things there. Set browserEngine to chromium.`,
  );
}
