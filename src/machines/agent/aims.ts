import { pointText } from "../../model/describe.js";
import type { ScreenElement } from "../../model/screen.js";
import type { Aim } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { isLabelledSecret } from "../../screen/fields.js";
import { elementAt, findLabel } from "../../screen/find.js";
import { refName } from "../../screen/refs.js";
import { viewIn, type Move, type Pursuit } from "./pursuit.js";

export interface Aimed {
  aim: Aim;
  /** Absent where the step machine is to say why the label finds nothing. */
  element?: ScreenElement;
  name: string;
}

/** What a ref, a label or a pixel of the picture means on the screen that the model was shown, or why nothing. */
export function aimAt(on: string, pursuit: Pursuit): Aimed | string {
  const { screen, refs } = viewIn(pursuit);
  const ref = /^(e\d+)(?:$|\s)/.exec(on)?.[1];
  if (ref !== undefined) {
    const element = screen.elements[refs.findIndex((number) => refName(number) === ref)];
    return element ? { aim: { ref }, element, name: nameOf(element) } : `${ref} is not on this screen.`;
  }
  const text = on.replace(/^"(.*)"$/, "$1");
  const finding = findLabel(screen, { text });
  if (finding.kind === "found")
    return { aim: { text }, element: finding.element, name: nameOf(finding.element) };
  const [, x, y] = /^\(?(\d+(?:\.\d+)?) ?, ?(\d+(?:\.\d+)?)\)?$/.exec(on) ?? [];
  if (x === undefined) return text ? { aim: { text }, name: quote(text, 60) } : "Name an element in on.";
  const { picture } = pursuit;
  if (!picture) return "A point needs a picture: look first, or give a ref.";
  const { region, pixels } = picture;
  if (Number(x) > pixels.w || Number(y) > pixels.h) return "That pixel is outside the picture.";
  const at = {
    x: Math.round(region.x + (Number(x) * region.w) / pixels.w),
    y: Math.round(region.y + (Number(y) * region.h) / pixels.h),
  };
  return { aim: { at }, element: elementAt(screen, at), name: pointText({ x: Number(x), y: Number(y) }) };
}

function nameOf({ text, role, parent }: ScreenElement): string {
  const name = text ? quote(text, 60) : role;
  return parent === undefined || text.includes(parent) ? name : `${name} in ${quote(parent, 40)}`;
}

const codeField = /\b(verification|security|access|one[ -]time|\d-digit) code\b/i;

/**
 * Whether a model may have a secret typed there. A prompt in a field's value does not count, as it does for the
 * gateway's masking, since a value is content that anyone may have written.
 */
export function mayTakeSecret(field: ScreenElement | undefined): boolean {
  return field !== undefined && (isLabelledSecret(field) || codeField.test(field.text));
}

export function unusable(what: string, why: string): Move {
  return { kind: "unusable", what, why };
}
