import { dirname } from "node:path";
import { renderPicture } from "../effects/pictures.js";
import { sha256 } from "../journal/files.js";
import { FrameStore, storedFrame, type EncodedImage } from "../journal/frames.js";
import { chartsByKey } from "../journal/map/atlas.js";
import { mermaidOf, outlineOf } from "../journal/map/outline.js";
import { JournalReader } from "../journal/reader.js";
import { locateRun } from "../journal/runs.js";
import { InputError } from "../model/errors.js";
import type { JournalEvent } from "../model/event.js";
import { clip, quote } from "../model/text.js";
import { page } from "../tools/paging.js";
import type { Places } from "./config/places.js";
import { viewJournal } from "./journal-views.js";

const PAGE_BYTES = 18_000;
const ADDRESS =
  /^reprise:\/\/(runs|maps)(?:\/([\w-][\w.-]*)(?:\/(events|frames|mermaid)(?:\/(\w+\.\w+))?)?)?(?:\?(.*))?$/;

export type Content = string | { json: unknown } | EncodedImage;

/** Undefined for an address of no known form. `current` is the events file of the reader's own run. */
export async function readResource(
  uri: string,
  places: Places,
  current: string | undefined,
): Promise<Content[] | undefined> {
  const [, kind, name, part, frame, query] = ADDRESS.exec(uri) ?? [];
  if (kind === undefined || (frame !== undefined && part !== "frames")) return undefined;
  const [base = ""] = uri.split("?");
  const number = (key: string, otherwise: number) => {
    const written = new URLSearchParams(query).get(key) ?? String(otherwise);
    if (/^\d{1,15}$/.test(written)) return Number(written);
    throw new InputError(`${key} must be a whole number.`);
  };
  const paged = (text: string) => [
    page(text, number("page", 1)).replace(/Pass page: (\d+) for more\.$/, `The next is ${base}?page=$1`),
  ];
  if (kind === "maps") {
    const charts = Object.entries(await chartsByKey(places.journal)).map(([key, chart]) => ({
      id: sha256(key).slice(0, 12),
      chart,
    }));
    if (name === undefined) {
      const maps = charts.map(({ id, chart: { app, target, date, map } }) => ({
        uri: `${base}/${id}`,
        app,
        target,
        date,
        screens: map.places.length,
      }));
      return [{ json: pageFrom("maps", maps, number("from", 0), base) }];
    }
    const { chart } = charts.find(({ id }) => id === name) ?? {};
    if (!chart) throw new InputError(`There is no map ${quote(name)}. reprise://maps lists them.`);
    if (part !== undefined) return part === "mermaid" ? paged(mermaidOf(chart.map).trimEnd()) : undefined;
    const { screens, edges, app, target, date, complete } = outlineOf(chart);
    const linked = screens.map((screen) => ({
      ...screen,
      edges: edges.filter(({ from }) => from === screen.id),
    }));
    return [
      {
        json: {
          app,
          target,
          date,
          complete,
          total: screens.length,
          ...pageFrom("screens", linked, number("from", 0), base),
        },
      },
    ];
  }
  if (name === undefined) return paged((await viewJournal({ about: "runs" }, places)).text);
  // A name is never taken for a path of the working folder.
  const path = name === "current" ? current : locateRun(places.journal, name, places.journal);
  if (path === undefined)
    throw new InputError("Nothing has happened in the current run yet. reprise://runs lists the others.");
  if (part === undefined) {
    const { text, warnings } = await viewJournal({ about: "show", run: path, range: {} }, places);
    return paged([text, ...warnings].join("\n"));
  }
  if (frame !== undefined) return pictureOf(dirname(path), frame);
  return part === "mermaid"
    ? undefined
    : [{ json: await linesOf(path, part === "frames", number("from", 1), base) }];
}

/** Takes items until a reply is full. One that would not fit by itself gives way to `brief`. */
class Sheet {
  readonly items: unknown[] = [];
  private room = PAGE_BYTES;

  add(item: unknown, brief: () => unknown): boolean {
    const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value)) + 1;
    const fitting = sizeOf(item) > PAGE_BYTES ? brief() : item;
    this.room -= sizeOf(fitting);
    if (this.room >= 0) this.items.push(fitting);
    return this.room >= 0;
  }
}

function pageFrom(key: string, all: object[], from: number, base: string) {
  const sheet = new Sheet();
  const left = all.slice(from).findIndex(
    (item) =>
      !sheet.add(item, () => ({
        begins: clip(JSON.stringify(item), 4000),
        omitted: "It is too long. `reprise map --json` gives it whole.",
      })),
  );
  return { [key]: sheet.items, next: left < 0 ? undefined : `${base}?from=${from + left}` };
}

async function linesOf(path: string, onlyFrames: boolean, from: number, base: string) {
  const [journal, sheet] = [new JournalReader(path), new Sheet()];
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
    next = `${base}?from=${seq}`;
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
