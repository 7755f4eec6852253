import { MAX_VALUE_LENGTH, type Box, type State } from "../../../../model/screen.js";
import { cutToFit, tailToFit, textWidth } from "../draw/measure.js";
import { circle, colours, rect, write } from "../draw/svg.js";
import { middleY } from "./geometry.js";
import type { Intent, Part } from "./scene.js";

export interface FieldLook {
  label: string;
  text: string;
  focused: boolean;
  secure?: boolean;
  /** The room left of the text. */
  inset: number;
}

const FONT = { size: 17 };
const DOT_PITCH = 12;

/** A line of editable text with its caret. The caller draws the frame. */
export function fieldPart(box: Box, look: FieldLook, intent: Intent): Part {
  const { label, text, focused, secure } = look;
  const state: State[] = [];
  if (focused) state.push("focused");
  if (secure && text !== "") state.push("filled");
  return {
    box,
    intent,
    element: {
      text: label,
      role: secure ? "password" : "field",
      value: secure ? undefined : text.slice(-MAX_VALUE_LENGTH),
      state: state.length > 0 ? state : undefined,
    },
    draw: () => drawContents(box, look),
  };
}

function drawContents(box: Box, { label, text, focused, secure, inset }: FieldLook): string {
  const [x, y, room] = [box.x + inset, middleY(box), box.w - inset - 14];
  const caretAt = (width: number) =>
    focused ? rect({ x: x + width, y: y - 11, w: 2, h: 22 }, colours.blue, 1) : "";
  if (text === "")
    return write(cutToFit(label, FONT, room), x, y, { ...FONT, colour: colours.hint }) + caretAt(-3);
  if (secure) {
    const count = Math.min(text.length, Math.floor(room / DOT_PITCH));
    const dots = Array.from({ length: count }, (_, dot) =>
      circle(x + 4 + dot * DOT_PITCH, y, 4, colours.ink),
    );
    return dots.join("") + caretAt(count * DOT_PITCH);
  }
  const shown = focused ? tailToFit(text, FONT, room) : cutToFit(text, FONT, room);
  return write(shown, x, y, FONT) + caretAt(textWidth(shown, FONT) + 2);
}
