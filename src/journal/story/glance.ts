import { stepText } from "../../model/describe.js";
import type { JournalReader } from "../reader.js";
import { isAction, TimelineBuilder } from "../timeline.js";
import type { Shot } from "./story.js";

/** A picture comes a while after its screen, or never. */
const EVENTS_READ = { least: 80, most: 600 };
const STEPS_NAMED = 4;

/** Enough to tell a run from the others in a list. */
export interface Glance {
  /** Its mark, skill, goal or app, or else its first steps. */
  about: string;
  /** The screen that its first action led to, or else the first that it saw. */
  shot?: Shot;
}

/** Reads only the beginning of the run. */
export async function glanceAt(journal: JournalReader): Promise<Glance> {
  const [actions, others]: [string[], string[]] = [[], []];
  let name: string | undefined;
  let seen: string | undefined;
  let ledTo: string | undefined;
  const timeline = new TimelineBuilder((entry) => {
    if (entry.type === "mark" && actions.length === 0) name ??= entry.label;
    (isAction(entry) ? actions : others).push(stepText(entry.type, entry.label));
    seen ??= entry.fact?.before;
    if (entry.type !== "reset_app") ledTo ??= entry.fact?.after;
  });
  await journal.read((event) => {
    timeline.take(event);
    // What is loaded before any action is what the whole run is for.
    if (actions.length === 0 && event.type === "request" && event.effect.type === "advice")
      name ??= event.effect.goal;
    if (actions.length === 0 && event.type === "result" && event.status === "ok") {
      if ("skill" in event.value) name ??= event.value.skill.name;
      if (event.value.type === "brief") name ??= event.value.brief.app;
    }
    return event.seq < (journal.frames.has(ledTo ?? "") ? EVENTS_READ.least : EVENTS_READ.most);
  });
  const steps = actions.length > 0 ? actions : others;
  const id = ledTo ?? seen;
  const more = steps.length > STEPS_NAMED ? ", …" : "";
  return {
    about: name ?? steps.slice(0, STEPS_NAMED).join(", ") + more,
    shot: id === undefined ? undefined : { screen: journal.screen(id), frame: journal.frames.get(id) },
  };
}
