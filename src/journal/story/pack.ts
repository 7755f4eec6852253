import { InputError } from "../../model/errors.js";
import type { JournalEvent, Range, RunStatus } from "../../model/event.js";
import { plural } from "../../model/text.js";
import { EVENTS_FILE } from "../files.js";
import type { FollowedJournal } from "../followed.js";
import { cutOut, type Cut } from "./cut.js";
import { QUESTIONS } from "./effects.js";
import { exposingFrames, linesOf } from "./exposure.js";
import { framesTakenIn } from "./own-frames.js";
import { recordingOf, type Parcel } from "./parcel.js";
import { Redactor } from "./redactor.js";
import { rewritten, type Rewriter } from "./rewrite.js";
import { Story } from "./story.js";

export interface PackOptions extends Range {
  frames?: boolean;
  redact?: string[];
}

export interface Packed {
  parcel: Parcel;
  counts: Record<
    | "steps"
    | "screens"
    | "frames"
    | "prompts"
    | "redactions"
    | "framesRedacted"
    | "framesOutside"
    | "framesPruned",
    number
  >;
}

/** A run or a part of it, with no more than was asked for. */
export async function pack(story: Story<FollowedJournal>, options: PackOptions): Promise<Packed> {
  const { frames: withFrames = true, redact = [], task, from, to } = options;
  if (redact.some((text) => text.trim() === ""))
    throw new InputError("--redact was given no text. If it comes from a variable, that may be unset.");
  const { journal } = story;
  const cut = cutOut(story, { task, from, to });
  const ids = screensIn(cut.events).filter((id) => journal.holds(id));
  const plain = new Redactor(redact);
  const pieces =
    redact.length > 0 ? ids.flatMap((id) => plain.piecesAcross(linesOf(journal.screen(id)))) : [];
  const redactor = new Redactor([...new Set([...redact, ...pieces])]);

  const captures = cut.events.flatMap((event) =>
    event.type === "result" && event.status === "ok" && event.value.type === "capture"
      ? event.value.picture.frame
      : [],
  );
  const ownFrames = cut.isWhole
    ? journal.frames
    : framesTakenIn(cut.events, journal.eventsAt(0, story.eventCount - 1));
  const taken = withFrames
    ? [...new Set([...ids.flatMap((id) => ownFrames.get(id) ?? []), ...captures])]
    : [];
  const exposing = redact.length > 0 ? exposingFrames(cut.events, journal, redactor) : new Set();
  const shown = taken.filter((name) => !exposing.has(name));

  // Names that are hashes would let a guess at what was left out be checked.
  const screenNames = new Map(ids.map((id, index) => [id, `s${index + 1}`]));
  const frameNames = new Map(shown.map((name, index) => [name, `f${index + 1}`]));
  const named = targetsNamedIn(cut.events);
  let redactions = 0;
  const rewriter: Rewriter = {
    text(text) {
      const redacted = redactor.redact(text);
      redactions += Number(redacted !== text);
      return redacted;
    },
    screen: (id) => screenNames.get(id) ?? (/^[0-9a-f]{16}$/.test(id) ? "" : rewriter.text(id)),
    frame: (name) => frameNames.get(name) ?? "",
    // The address that a target was opened on belongs to the run's beginning.
    target: (name) => rewriter.text(cut.isWhole || named.has(name) ? name : name.replace(/:.*/s, "")),
  };
  const pictures = [...frameNames].flatMap(([name, short]) => {
    const image = journal.frame(name);
    return image
      ? [[short, `data:image/${image.format};base64,${image.bytes.toString("base64")}`] as const]
      : [];
  });
  const { id, startedAt, command } = journal.header;
  const [target = journal.header.target] = cut.isWhole
    ? []
    : cut.events.flatMap((event) => (event.type === "step" ? event.target : []));
  const parcel: Parcel = {
    header: rewritten({ id, startedAt, command, target }, rewriter),
    status: cut.isWhole ? story.status : statusOf(cut.events),
    events: rewritten(cut.events, rewriter),
    screens: Object.fromEntries(
      [...screenNames].map(([own, short]) => [short, rewritten(journal.screen(own), rewriter)]),
    ),
    frames: Object.fromEntries(
      [...screenNames].flatMap(([own, short]) => {
        const frame = frameNames.get(ownFrames.get(own) ?? "");
        return frame ? [[short, frame]] : [];
      }),
    ),
    pictures: Object.fromEntries(pictures),
    warnings: cut.isWhole
      ? [...journal.warnings].map((text) => rewriter.text(text.replace(journal.path, EVENTS_FILE)))
      : [],
    firstTask: cut.firstTask,
    contents: [],
  };

  // What it says of itself is read from what it holds.
  const packed = new Story(recordingOf(parcel));
  await packed.catchUp();
  const counts = {
    steps: packed.spans.length,
    screens: ids.length,
    frames: pictures.length,
    prompts: cut.events.filter((event) => event.type === "request" && QUESTIONS.has(event.effect.type))
      .length,
    redactions,
    framesRedacted: taken.length - shown.length,
    framesPruned: journal.prunedAmong(shown).length,
    framesOutside: withFrames ? ids.filter((id) => journal.frames.has(id) && !ownFrames.has(id)).length : 0,
  };
  return { parcel: { ...parcel, contents: contentsOf(parcel, cut, counts, options) }, counts };
}

function screensIn(events: JournalEvent[]): string[] {
  const ids = events.flatMap((event) => {
    if (event.type === "step")
      return [event.before, ...(event.via ?? []), event.after].flatMap((id) => id ?? []);
    if (event.type === "place") return event.place.views.map(({ screen }) => screen);
    return event.type === "result" && event.status === "ok" && event.value.type === "observe"
      ? event.value.screen
      : [];
  });
  return [...new Set(ids)];
}

function targetsNamedIn(events: JournalEvent[]): Set<unknown> {
  return new Set(
    events.map((event) =>
      event.type === "call"
        ? event.args.target
        : event.type === "step" && event.step.type === "target" && event.step.name,
    ),
  );
}

function statusOf(events: JournalEvent[]): RunStatus {
  const count = (type: string) => events.filter((event) => event.type === type).length;
  if (count("call") > count("done")) return "interrupted";
  return events.some((event) => event.type === "done" && !event.ok) ? "failed" : "done";
}

function contentsOf({ header }: Parcel, cut: Cut, counts: Packed["counts"], options: PackOptions): string[] {
  const { frames = true, redact = [] } = options;
  const { prompts, leftovers } = cut.withheld;
  const seqs = `seq ${cut.events[0]?.seq} to ${cut.events.at(-1)?.seq}`;
  const part = cut.isWhole ? "all" : cut.task === undefined ? seqs : `task ${cut.task} (${seqs})`;
  const held = `${plural(counts.steps, "step")}, ${plural(counts.screens, "screen")}, ${plural(counts.frames, "frame")}`;
  return [
    `This file includes ${part} of run ${header.id}: ${held} and ${plural(counts.prompts, "model prompt")}, with the text that was typed and the addresses that were shown.`,
    !cut.isWhole && "It holds nothing from the rest of the run.",
    leftovers > 0 && `Left out: ${plural(leftovers, "screen")} that earlier work had left showing.`,
    counts.framesOutside > 0 &&
      `Left out: ${plural(counts.framesOutside, "frame")} taken in the rest of the run. Such a screen is drawn from its elements.`,
    counts.framesPruned > 0 &&
      `Pruned before this file was made: ${plural(counts.framesPruned, "frame")}. Such a screen is drawn from its elements.`,
    prompts > 0 && `Left out: ${plural(prompts, "model prompt")} that may tell of other steps.`,
    !frames && "Frames are left out; screens are drawn from their elements.",
    redact.length > 0 &&
      `Redacted: ${plural(redact.length, "text")}, in ${plural(counts.redactions, "place")}.`,
    counts.framesRedacted > 0 &&
      `Left out: ${plural(counts.framesRedacted, "frame")} that may show redacted text.`,
    counts.frames > 0 &&
      (redact.length > 0
        ? "The other frames are not scrubbed, and may show text that was never read. --no-frames leaves out all."
        : "Frames are pictures, and are not scrubbed. --no-frames leaves them out."),
  ].filter((line) => line !== false);
}
