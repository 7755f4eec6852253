import { InputError } from "../model/errors.js";
import type { JobOutcome } from "../model/job.js";
import type { CallOptions, Session } from "../runtime/session.js";
import type { Tool } from "../tools/tool.js";
import { onInterrupt } from "./io.js";

/** Makes a run of one call, and has it concluded: also after Ctrl-C, so that what was found so far is written out. */
export function soleCall(
  session: Session,
  call: [tool: Tool, args: unknown, options: CallOptions],
  conclude: (path: string, outcome: JobOutcome) => Promise<number>,
): Promise<number> {
  const work = session.call(...call).then(async ({ outcome, text }) => {
    await session.close(outcome?.ok ? "done" : "failed");
    if (!outcome || !session.journalPath) throw new InputError(text);
    return conclude(session.journalPath, outcome);
  });
  onInterrupt(async () => void (await Promise.allSettled([session.close(), work])));
  return work;
}
