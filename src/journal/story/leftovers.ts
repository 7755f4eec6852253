import { leadsAway } from "../../model/action.js";
import type { JournalEvent } from "../../model/event.js";
import { isCheck } from "../../model/step.js";
import { QUESTIONS } from "./effects.js";

/**
 * A task begins on whatever earlier work left on the screen. Where it only goes away from that, the screen is no
 * part of it, and nor is a picture of it or a prompt that lists it. Gives the number of such screens too.
 */
export function withoutLeftovers(all: JournalEvent[]): { events: JournalEvent[]; leftovers: number } {
  const targets = new Set(all.flatMap((event) => (event.type === "step" ? event.target : [])));
  let [events, leftovers] = [all, 0];
  for (const target of targets) {
    const opening = openingOf(events, target);
    if (!opening) continue;
    leftovers += opening.screens.size;
    events = [...without(events.slice(0, opening.end), target, opening), ...events.slice(opening.end)];
  }
  return { events, leftovers };
}

interface Opening {
  /** The seq of the action that leaves. */
  action: number;
  /** The index after that action's step. */
  end: number;
  screens: Set<string>;
}

function openingOf(events: JournalEvent[], target: string): Opening | undefined {
  const screens = new Set<string>();
  const looks = new Set<number>();
  let action: number | undefined;
  for (const [index, event] of events.entries()) {
    if (event.type === "step" && event.target === target) {
      if (action !== undefined) {
        screens.delete(event.after ?? "");
        return { action, end: index + 1, screens };
      }
      if (isCheck(event.step) || event.status === "failed") return undefined;
      if (event.before !== undefined) screens.add(event.before);
    } else if (action !== undefined) {
      continue;
    } else if (event.type === "request" && "target" in event.effect && event.effect.target === target) {
      if (event.effect.type !== "act") looks.add(event.seq);
      else if (leadsAway(event.effect.action)) action = event.seq;
      else return undefined;
    } else if (event.type === "result" && event.status === "ok" && event.value.type === "observe") {
      if (looks.has(event.request)) screens.add(event.value.screen);
    }
  }
  return action === undefined ? undefined : { action, end: events.length, screens };
}

function without(events: JournalEvent[], target: string, { action, screens }: Opening): JournalEvent[] {
  const dropped = new Set(
    events.flatMap((event) => {
      if (event.type === "result" && event.status === "ok" && event.value.type === "observe")
        return screens.has(event.value.screen) ? event.request : [];
      if (event.type !== "request" || event.seq > action) return [];
      const { effect } = event;
      const pictures = (effect.type === "capture" || effect.type === "sighted") && effect.target === target;
      return pictures || QUESTIONS.has(effect.type) ? event.seq : [];
    }),
  );
  const kept = (id: string | undefined) => (id !== undefined && screens.has(id) ? undefined : id);
  return events.flatMap((event): JournalEvent[] => {
    if (event.type === "result") return dropped.has(event.request) ? [] : [event];
    if (event.type === "request") {
      const { effect } = event;
      if (dropped.has(event.seq)) return [];
      if (effect.type !== "act" || effect.target !== target) return [event];
      return [{ ...event, effect: { ...effect, app: undefined, element: undefined, scope: undefined } }];
    }
    if (event.type !== "step" || event.target !== target) return [event];
    const via = event.via?.filter((id) => !screens.has(id));
    const [before, after] = [kept(event.before), kept(event.after)];
    return [{ ...event, before, after, via, element: undefined, frame: undefined }];
  });
}
