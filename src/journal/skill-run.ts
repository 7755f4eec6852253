import type { LoadedSkill } from "../model/effect.js";
import type { EventOf } from "../model/event.js";
import type { JournalReader } from "./reader.js";

export interface PlayedFact {
  fact: EventOf<"step">;
  ms: number;
}

/** The last skill that a run played. */
export interface SkillRun {
  call?: EventOf<"call">;
  skill?: LoadedSkill;
  played: PlayedFact[];
  done?: EventOf<"done">;
  ms: number;
  ocrReads: number;
}

export async function readSkillRun(journal: JournalReader): Promise<SkillRun> {
  let run: SkillRun = { played: [], ms: 0, ocrReads: 0 };
  let last = 0;
  await journal.read((event) => {
    if (event.type === "call" && event.tool === "run_skill" && (!run.call || run.done)) {
      [run, last] = [{ call: event, played: [], ms: 0, ocrReads: 0 }, event.t];
    }
    if (!run.call || run.done) return;
    run.ms = event.t - run.call.t;
    if (event.type === "result" && event.status === "ok") {
      if (event.value.type === "skill") [run.skill, last] = [event.value.skill, event.t];
      if (event.value.type === "observe") run.ocrReads += event.value.ocr?.reads ?? 0;
    } else if (event.type === "step" && event.call === run.call.seq) {
      run.played.push({ fact: event, ms: event.t - last });
      last = event.t;
    } else if (event.type === "done" && event.call === run.call.seq) {
      run.done = event;
    }
  });
  return run;
}
