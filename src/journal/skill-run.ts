import type { LoadedSkill } from "../model/effect.js";
import type { EventOf } from "../model/event.js";
import type { JournalReader } from "./reader.js";

export interface PlayedFact {
  fact: EventOf<"step">;
  ms: number;
  /** Of a step that was handed to a model: the seqs between which its parts lie, and how that ended. */
  parts?: { from: number; to: number; pursued?: EventOf<"pursued"> };
}

/** The last skill or scenario that a run played. */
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
  let [last, lastSeq] = [0, 0];
  let parts: Omit<NonNullable<PlayedFact["parts"]>, "to"> | undefined;
  await journal.read((event) => {
    if (event.type === "call" && /^run_(skill|scenario)$/.test(event.tool) && (!run.call || run.done)) {
      [run, last, lastSeq, parts] = [
        { call: event, played: [], ms: 0, ocrReads: 0 },
        event.t,
        event.seq,
        undefined,
      ];
    }
    if (!run.call || run.done) return;
    run.ms = event.t - run.call.t;
    if (event.type === "result" && event.status === "ok") {
      if ("skill" in event.value) [run.skill, last] = [event.value.skill, event.t];
      if (event.value.type === "observe") run.ocrReads += event.value.ocr?.reads ?? 0;
    } else if (event.type === "handed") {
      parts = { from: lastSeq };
    } else if (event.type === "pursued" && parts) {
      parts.pursued = event;
    } else if (event.type === "step" && event.call === run.call.seq) {
      if (parts && event.step.type !== "prose" && event.step.type !== "scene") return;
      run.played.push({ fact: event, ms: event.t - last, parts: parts && { ...parts, to: event.seq } });
      [last, lastSeq, parts] = [event.t, event.seq, undefined];
    } else if (event.type === "done" && event.call === run.call.seq) {
      run.done = event;
    }
  });
  return run;
}
