import { touchPoint, type Point, type Screen, type ScreenElement } from "../../model/screen.js";
import { content } from "../../screen/changes.js";
import { elementAt } from "../../screen/find.js";

/** How far a control reaches beyond its text, in points. */
const PADDING = 10;
/** Right of this share of a phone's width, a row keeps switches and buttons that OCR may have missed. */
const ROW_BODY = 0.75;
/** A row's label begins left of this share of the width. */
const ROW_LEAD = 0.25;

/**
 * OCR knows only where a control's text is, and people click all of the control. Gives the point
 * on the label that a click beside it meant, so that the step has that label, or else the click's own.
 */
export function meantPoint(screen: Screen, at: Point, phone: boolean): Point {
  if (screen.source !== "ocr") return at;
  const hit = elementAt(screen, at);
  if (hit) {
    const caption = phone && hit.role === "icon" && !hit.text ? captionOf(hit, screen) : undefined;
    return caption ? touchPoint(caption) : at;
  }
  const line = content(screen).filter(({ box }) => at.y >= box.y - PADDING && at.y < box.y + box.h + PADDING);
  const near = line.filter(({ box }) => at.x >= box.x - PADDING && at.x < box.x + box.w + PADDING);
  const [label, ...others] = near.length > 0 || !phone ? near : rowLabels(line, at, screen);
  return label?.text && others.length === 0 ? touchPoint(label) : at;
}

/** A phone's row spans its width. With anything else near its label, the line may be a bar of buttons. */
function rowLabels(line: ScreenElement[], at: Point, { size }: Screen): ScreenElement[] {
  if (at.x >= size.w * ROW_BODY) return [];
  const body = line.filter(
    ({ box, text }) => box.x < size.w * ROW_BODY && (text !== "" || box.x > size.w * ROW_LEAD),
  );
  const isRow = body.every(
    ({ box, role }) => box.x < size.w * ROW_LEAD && role !== "button" && role !== "icon",
  );
  return isRow ? body : [];
}

/** An app's or a tab's name stands centred under its icon, and takes the same tap. */
function captionOf(icon: ScreenElement, screen: Screen): ScreenElement | undefined {
  const foot = icon.box.y + icon.box.h;
  return content(screen).find(
    (label) =>
      label.text !== "" &&
      Math.abs(label.box.y - foot) <= PADDING * 1.5 &&
      Math.abs(touchPoint(label).x - touchPoint(icon).x) <= PADDING / 2,
  );
}
