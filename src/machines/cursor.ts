import { endsOf } from "../model/blocks.js";
import type { Step } from "../model/step.js";

/** Where playback stands in a flat list of steps with blocks. */
export interface Cursor {
  at: number;
  /** The blocks that it is inside, innermost last, each with the passes that it has begun. */
  open: { index: number; passes: number }[];
}

/** The cursor after the step under it has ended. `holds` is what a block's test came to. */
export function advance(steps: Step[], { at, open }: Cursor, holds: boolean | undefined): Cursor {
  const step = steps[at];
  if (step?.type !== "condition" && step?.type !== "repeat") return leaving(steps, { at: at + 1, open });
  const passes = open.find(({ index }) => index === at)?.passes ?? 0;
  const outer = open.filter(({ index }) => index !== at);
  if (!holds) return leaving(steps, { at: endsOf(step, at).first, open: outer });
  return leaving(steps, { at: at + 1, open: [...outer, { index: at, passes: passes + 1 }] });
}

/** At the end of a block's steps, goes past its Otherwise, or back to its test. */
function leaving(steps: Step[], cursor: Cursor): Cursor {
  const block = cursor.open.at(-1);
  const step = block && steps[block.index];
  if (!block || !step) return cursor;
  const { first, whole } = endsOf(step, block.index);
  if (cursor.at < first) return cursor;
  if (step.type === "repeat" && block.passes < step.max) return { at: block.index, open: cursor.open };
  return leaving(steps, { at: whole, open: cursor.open.slice(0, -1) });
}
