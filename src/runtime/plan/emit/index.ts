import type { Setup } from "../../setup.js";
import { emitTreeOf } from "./place.js";
import { emitFlows, type Emission } from "./write.js";

export type { Emission };

/** Writes flows as scenarios, and says what it did. */
export type Emitter = (emission: Emission) => string;

/** Throws `InputError` if there is no place for them. */
export function emitterFor(outputDir: string | undefined, setup: Setup): Emitter {
  const tree = emitTreeOf(outputDir, setup);
  return (emission) => emitFlows(emission, tree, setup);
}
