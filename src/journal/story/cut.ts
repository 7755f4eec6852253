import { DIAGNOSIS } from "../../model/ask.js";
import type { Effect } from "../../model/effect.js";
import { InputError } from "../../model/errors.js";
import type { EventOf, JournalEvent, Range } from "../../model/event.js";
import { groupBy } from "../../model/groups.js";
import { findTask } from "../timeline.js";
import { QUESTIONS } from "./effects.js";
import { withoutLeftovers } from "./leftovers.js";
import type { Span } from "./rows.js";
import type { Story } from "./story.js";

/** These tell of their own moment alone. Any other may recount what came before, or list what is to come. */
const MOMENTARY = new Set<Effect["type"]>(["observe", "act", "capture", "clock", "connect", "models"]);
/** These bring what other runs have learned. */
const LEARNED = new Set<Effect["type"]>(["brief", "advice"]);

/** The events of some steps, without the header, the screens and their frames. */
export interface Cut {
  events: JournalEvent[];
  isWhole: boolean;
  task?: number;
  firstTask: number;
  /** What lay among those steps, and was left out because it tells of others. */
  withheld: { prompts: number; leftovers: number };
}

export function cutOut(story: Story, range: Range): Cut {
  const { from = 0, to = Infinity } = range;
  if (from > to) throw new InputError(`The range is empty: from (${from}) lies after to (${to}).`);
  const task = range.task === undefined ? undefined : findTask(story.tasks, range.task, story.journal);
  const all = story.spans;
  const chosen = all.filter(({ row }) => row.seq >= from && row.seq <= to && (task ?? row.task) === row.task);
  const eventsAt = (first: number, last: number) =>
    story.journal.eventsAt(first, last).filter(({ type }) => !["start", "screen", "frame"].includes(type));
  const withheld = { prompts: 0, leftovers: 0 };
  if (Object.values(range).every((bound) => bound === undefined))
    return { events: eventsAt(0, story.eventCount - 1), isWhole: true, firstTask: 1, withheld };
  if (chosen.length === 0)
    throw new InputError(
      `Run ${story.journal.header.id} has no steps in that range. \`reprise show\` lists their seqs.`,
    );

  const inside = new Set(chosen);
  const divided = new Set(all.flatMap((span) => (inside.has(span) ? [] : (span.call ?? []))));
  const byCall = groupBy(chosen, (span) => span.call ?? span);
  const asked = (events: JournalEvent[]) =>
    events.filter((event) => event.type === "request" && QUESTIONS.has(event.effect.type)).length;
  const own = [...byCall.values()].flatMap((spans) => {
    const events = spans.flatMap(({ first, last }) => eventsAt(first, last));
    withheld.prompts += asked(events);
    return callOf(spans, events, divided);
  });
  const { events, leftovers } = withoutLeftovers(own);
  return {
    events,
    isWhole: false,
    task,
    firstTask: chosen[0]?.row.task ?? 1,
    withheld: { prompts: withheld.prompts - asked(events), leftovers },
  };
}

/** One call's rows as a whole call, without the events of others that came meanwhile. */
function callOf(spans: Span[], events: JournalEvent[], divided: Set<Span["call"]>): JournalEvent[] {
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return [];
  const { call } = first;
  const { seq, t, type: tool, label } = first.row;
  if (!call) {
    // It was turned away, or cancelled in the queue.
    return events.flatMap((event): JournalEvent[] =>
      event.type === "done"
        ? [
            { seq, t, type: "call", tool, args: { label } },
            { ...event, call: seq },
          ]
        : [event],
    );
  }
  const isDivided = divided.has(call);
  const own = ownEvents(call, events, isDivided).map((event) =>
    "call" in event ? { ...event, call: seq } : event,
  );
  const { end, status } = last.row;
  const goesOn = status !== "unfinished" && !own.some(({ type }) => type === "done");
  const closing = { seq: end, t: last.row.t + last.row.ms, type: "done", call: seq, ok: true } as const;
  return [{ ...call, seq, t, args: isDivided ? {} : call.args }, ...own, ...(goesOn ? [closing] : [])];
}

/** A call is divided where it has steps outside the range. What is not named here is left out. */
function ownEvents(call: EventOf<"call">, events: JournalEvent[], isDivided: boolean): JournalEvent[] {
  const requests = new Set<number>();
  // A call that goes on from an app's map repeats that map.
  const isMapOwn = !isDivided && call.args.fresh !== false && call.tool !== "go_to";
  return events.flatMap((event): JournalEvent[] => {
    switch (event.type) {
      case "request": {
        const { effect } = event;
        const recounts = isDivided || (effect.type === "ask" && effect.ask.purpose === DIAGNOSIS);
        if (LEARNED.has(effect.type) || (recounts && !MOMENTARY.has(effect.type))) return [];
        requests.add(event.seq);
        return [effect.type === "observe" ? { ...event, effect: { ...effect, until: undefined } } : event];
      }
      case "result":
        return requests.has(event.request) ? [event] : [];
      case "step":
        // A guard names what the step before it took away.
        return [{ ...event, step: { ...event.step, guard: undefined } }];
      case "place":
      case "way":
      case "explored":
        return isMapOwn ? [event] : [];
      case "pursued":
        return isDivided ? [] : [event];
      case "handed":
      case "cancel":
      case "done":
        return event.call === call.seq ? [event] : [];
      default:
        return [];
    }
  });
}
