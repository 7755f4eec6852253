import { dirname } from "node:path";
import { renderPicture } from "../../effects/pictures.js";
import { FrameStore, storedFrame } from "../../journal/frames.js";
import { JournalReader } from "../../journal/reader.js";
import { locateRun } from "../../journal/runs.js";
import { InputError } from "../../model/errors.js";
import type { JournalEvent } from "../../model/event.js";
import { quote } from "../../model/text.js";
import type { Places } from "../config/places.js";
import { viewJournal } from "../journal-views.js";
import { Sheet, type Paging } from "./pages.js";
import type { Address, Content } from "./resource.js";

export async function readRuns(
  { name, part, frame, paging }: Address,
  places: Places,
  current: string | undefined,
): Promise<Content[] | undefined> {
  if (name === undefined) return [paging.of((await viewJournal({ about: "runs" }, places)).text)];
  // A name is never taken for a path of the working folder.
  const path = name === "current" ? current : locateRun(places.journal, name, places.journal);
  if (path === undefined)
    throw new InputError("Nothing has happened in the current run yet. reprise://runs lists the others.");
  if (part === undefined) {
    const { text, warnings } = await viewJournal({ about: "show", run: path, range: {} }, places);
    return [paging.of([text, ...warnings].join("\n"))];
  }
  if (frame !== undefined) return pictureOf(dirname(path), frame);
  return part === "mermaid" ? undefined : [{ json: await linesOf(path, part === "frames", paging) }];
}

async function linesOf(path: string, onlyFrames: boolean, paging: Paging) {
  const [journal, sheet, from] = [new JournalReader(path), new Sheet(), paging.from(1)];
  const frames = new FrameStore(dirname(path));
  let next: string | undefined;
  const frameIn = (event: JournalEvent) => {
    if ((event.type !== "frame" && event.type !== "step") || event.frame === undefined) return undefined;
    const screen = event.type === "frame" ? event.screen : (event.after ?? event.before);
    const title = screen !== undefined && journal.holds(screen) ? journal.screen(screen).title : undefined;
    return {
      seq: event.seq,
      screen,
      title,
      ...(frames.has(event.frame)
        ? { uri: `reprise://runs/${journal.header.id}/frames/${event.frame}` }
        : { pruned: true }),
    };
  };
  await journal.read((event) => {
    const { seq, t, type } = event;
    const item = seq < from ? undefined : onlyFrames ? frameIn(event) : event;
    if (
      !item ||
      sheet.add(item, () => ({ seq, t, type, omitted: `It is too long. It is whole in ${path}.` }))
    )
      return true;
    next = paging.addressFrom(seq);
    return false;
  });
  const warnings = journal.warnings.size > 0 ? [...journal.warnings] : undefined;
  return { run: journal.header.id, [onlyFrames ? "frames" : "events"]: sheet.items, next, warnings };
}

async function pictureOf(folder: string, frame: string): Promise<Content[]> {
  const stored = storedFrame(folder, frame);
  if (!stored)
    throw new InputError(
      `That run has no frame ${quote(frame)}, or it was pruned. Its frames resource lists them.`,
    );
  const { default: sharp } = await import("sharp");
  const { width, height } = await sharp(stored.bytes).metadata();
  const { bytes, format, pixels } = await renderPicture(
    { size: { w: width, h: height }, encode: () => Promise.resolve(stored) },
    {},
  );
  const shrunk = `The frame has ${width}x${height} pixels, and is shrunk here by the factor ${Number((width / pixels.w).toFixed(3))}.`;
  return [{ bytes, format }, ...(pixels.w < width ? [shrunk] : [])];
}
