import type { Box, Screen, ScreenElement, Size } from "../../../model/screen.js";
import { quote } from "../../../model/text.js";
import type { Sighting } from "../../../native/port.js";
import { bottom, gapX, gapY, grow, middleY, onOneRow, right, shareIn } from "../boxes.js";
import type { Plane } from "../pixels/plane.js";
import type { Switch } from "../shapes/switches.js";
import type { Sheet } from "../text/source.js";
import { findPanel } from "./dialog.js";
import { addDetections, findIcons } from "./icons.js";
import { findTitle, makeStatus, statusBottom } from "./phone.js";

export interface Sightings {
  texts: Sighting[];
  /** A model's icons. */
  detections: Sighting[];
  /** Whether icons are also found by their shapes. */
  plainIcons: boolean;
}

/** Gives roles to what was seen, and puts it in points and in reading order. */
export function composeScreen({ plane, shapes }: Sheet, seen: Sightings, size: Size, phone: boolean): Screen {
  const { dotRows, switches, keyboardTop } = shapes;
  const shows = ({ box }: Sighting) => middleY(box) < (keyboardTop ?? Infinity);
  const texts = [
    ...seen.texts
      .filter(shows)
      .filter(({ box }) =>
        [...dotRows, ...switches].every((shape) => shareIn(grow(shape, box.h / 2), box) < 0.7),
      ),
    ...dotRows.map((row) => ({ text: "•".repeat(row.blobs.length), box: row })),
  ].map(({ text, box }): ScreenElement => ({ text, role: "text", box }));
  const toggles = switches.map((toggle) => switchElement(toggle, texts));
  const shaped = findIcons(plane, shapes, [...texts, ...toggles]);
  const icons = shaped.filter(({ role }) => seen.plainIcons || role !== "icon");
  const elements = inReadingOrder(
    addDetections([...texts, ...icons, ...toggles], seen.detections.filter(shows)),
  );

  const barTop = phone ? statusBottom(plane, elements) : 0;
  for (const element of elements) if (middleY(element.box) < barTop) makeStatus(plane, element);
  const dialog = dialogOf(plane, elements, findPanel(plane, phone, keyboardTop));
  const title = phone ? findTitle(plane, dialog?.under ?? elements, barTop) : undefined;
  for (const heading of [title, dialog?.heading]) if (heading) heading.role = "heading";

  const place = (element: ScreenElement) => ({
    ...element,
    box: inPoints(element.box, size.w / plane.width, size),
  });
  const visible = ({ box }: ScreenElement) => box.w > 0 && box.h > 0;
  return {
    ...(title && { title: title.text }),
    size,
    elements: elements
      .filter((element) => !dialog?.under.includes(element))
      .map(place)
      .filter(visible),
    ...(dialog && {
      dialog: dialog.title,
      covered: dialog.under
        .map(place)
        .filter(visible)
        .map((element) => ({ ...element, by: `the dialog ${quote(dialog.title)}` })),
    }),
    source: "ocr",
  };
}

function switchElement(toggle: Switch, texts: ScreenElement[]): ScreenElement {
  const beside = texts.filter(({ box }) => right(box) <= toggle.x && gapY(box, toggle) < 0);
  const nearest = beside.reduce<Box | undefined>(
    (best, { box }) => (best && right(best) >= right(box) ? best : box),
    undefined,
  );
  // Of a label and the note under it, the label is the upper.
  const [label] = beside
    .filter(({ box }) => nearest && gapX(box, nearest) <= 0)
    .sort((one, other) => one.box.y - other.box.y);
  const element: ScreenElement = { text: label?.text ?? "", role: "switch", box: toggle };
  return toggle.on === undefined ? element : { ...element, state: [toggle.on ? "checked" : "unchecked"] };
}

function dialogOf({ unit }: Plane, elements: ScreenElement[], panel: Box | undefined) {
  if (!panel) return undefined;
  const isText = ({ role, text }: ScreenElement) => role === "text" && text.length > 1;
  const under = elements.filter(({ role, box }) => role !== "status" && shareIn(panel, box) < 0.75);
  const [heading, ...rest] = elements.filter((element) => isText(element) && !under.includes(element));
  // A dialog says something and offers an answer, and there is something under it.
  if (!heading || rest.length === 0 || !under.some(isText)) return undefined;
  // A title that fills its line may go on in the next, unless it ends a sentence.
  const [next] = rest;
  const wraps =
    next &&
    heading.box.w > panel.w * 0.6 &&
    !/[.?!？。]$/.test(heading.text) &&
    /\?$/.test(next.text) &&
    gapY(heading.box, next.box) < 11 * unit;
  return { heading, title: wraps ? `${heading.text} ${next.text}` : heading.text, under };
}

function inReadingOrder(elements: ScreenElement[]): ScreenElement[] {
  const rows: ScreenElement[][] = [];
  for (const element of elements.toSorted((one, other) => middleY(one.box) - middleY(other.box))) {
    const row = rows.at(-1);
    if (row?.every(({ box }) => onOneRow(box, element.box))) row.push(element);
    else rows.push([element]);
  }
  return rows.flatMap((row) => row.sort((one, other) => one.box.x - other.box.x));
}

function inPoints(box: Box, factor: number, size: Size): Box {
  const [x, y] = [Math.max(Math.floor(box.x * factor), 0), Math.max(Math.floor(box.y * factor), 0)];
  const far = Math.min(Math.ceil(right(box) * factor), Math.floor(size.w));
  return { x, y, w: far - x, h: Math.min(Math.ceil(bottom(box) * factor), Math.floor(size.h)) - y };
}
