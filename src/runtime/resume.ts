import { existsSync, realpathSync } from "node:fs";
import { lockDevice } from "../effects/lock.js";
import { JournalReader } from "../journal/reader.js";
import { readSkillRun } from "../journal/skill-run.js";
import { JournalWriter } from "../journal/writer.js";
import { InputError, Refusal } from "../model/errors.js";
import { BEHAVIOUR_VERSION, type EventOf } from "../model/event.js";
import type { JobOutcome } from "../model/job.js";
import { quote } from "../model/text.js";
import { diagnoseFailure } from "../tools/diagnosis.js";
import { runScenario } from "../tools/scenario.js";
import type { Environment, Places } from "./config/places.js";
import { replayText, replayWith } from "./replay.js";
import { briefIn, pursuitIn } from "./resumption.js";
import { Session, type CallOptions } from "./session.js";
import { loadSetup } from "./setup.js";

export interface Resumable {
  session: Session;
  /** The call that the run died in. */
  call: EventOf<"call">;
  /** Serves that call to its end, and closes the run. */
  finish(options: CallOptions): Promise<JobOutcome>;
}

/** Replays a run whose process died, so that it can go on live. Throws `InputError` if it cannot. */
export async function prepareResume(
  path: string,
  places: Places,
  env: Environment,
  vars: Record<string, string>,
): Promise<Resumable> {
  const reader = new JournalReader(path);
  const release = claim(places, path);
  try {
    const { replayer: standing, ...replayed } = await replayWith(reader);
    const { id, behaviour, target, cwd = places.cwd } = reader.header;
    const refuse = (why: string) => new InputError(`Run ${id} cannot be resumed: ${why}`);
    if (behaviour !== BEHAVIOUR_VERSION) throw refuse("another version of reprise began it. Start it again.");
    if (!standing) throw refuse(`it does not replay. ${replayText(replayed)}`);
    const [call] = standing.calls.values();
    if (!call || !standing.last) throw refuse("it was in no call when it ended. Start it again.");
    if (call.tool === runScenario.name) throw refuse("a scenario's processes end with it. Run it again.");
    if (reader.statusWithoutEnd === "running")
      throw refuse(`its process, ${reader.header.pid}, is still running.`);

    const setup = loadSetup({ cwd: existsSync(cwd) ? cwd : places.cwd, env, authority: "person", target });
    const { skill, played, call: skillCall } = await readSkillRun(reader);
    const used = new Set([
      standing.loop.activeTarget,
      ...played.map(({ fact }) => fact.target),
      ...(typeof call.args.target === "string" ? [call.args.target] : []),
    ]);
    const isExploring = call.tool === "generate_skill" && call.args.action === "explore";
    // The explorer launches its app again.
    for (const name of isExploring ? [] : used) {
      const spec = setup.targets.specOf(name);
      if (spec.type === "web" && !spec.cdp)
        throw refuse(`the browser of ${quote(name)} ended with its process. Start it again.`);
    }
    const progress =
      skill && skillCall?.seq === call.seq ? { skill, facts: played.map(({ fact }) => fact) } : undefined;
    const briefed = await briefIn(reader, call);
    const pursuit = await pursuitIn(reader, call);
    const session = new Session(setup, "resume");
    const { seq, t } = standing.last;
    const finish = async (options: CallOptions) => {
      let ok = false;
      try {
        const journal = new JournalWriter(path, { id, seq, t, screens: reader.screenIds });
        const resumption = { journal, standing, progress, briefed, pursuit, vars };
        const outcome = await session.resume(resumption, options);
        // Only a run that has failed is diagnosed.
        ok = outcome.ok && call.tool !== diagnoseFailure.name;
        return outcome;
      } catch (error) {
        throw error instanceof Refusal ? new InputError(error.message) : error;
      } finally {
        await session.close(ok ? "done" : "failed");
        release();
      }
    };
    return { session, call, finish };
  } catch (error) {
    release();
    throw error instanceof Refusal ? new InputError(error.message) : error;
  }
}

function claim({ locks }: Places, path: string): () => void {
  try {
    return lockDevice(locks, realpathSync(path), "resuming it");
  } catch (error) {
    throw error instanceof Refusal ? new InputError("Another process is resuming that run.") : error;
  }
}
