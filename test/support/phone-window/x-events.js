import { modifierCodes } from "../../../dist/native/input.js";
import { virtualCodes } from "../../../dist/native/x11/key-codes.js";
import { events } from "../../../dist/native/x11/requests.js";
import { PIXELS_PER_WHEEL_CLICK, wheelButtons } from "../../../dist/native/x11/wheel.js";

const BUTTONS = [undefined, "left", "middle", "right"];
const ALT_GR = 108;
/** Where a state has each modifier. Option is both Alt and AltGr. */
const STATE_BITS = { control: 4, option: 8 | 128, shift: 1, command: 64 };

/** An X input event as the Desktop port's `InputEvent`, in the window's pixels. */
export function inputEventOf(event) {
  const [type, detail, state] = [event[0], event[1], event.readUInt16LE(28)];
  const at = { x: event.readInt16LE(24), y: event.readInt16LE(26) };

  if (type === events.keyPress || type === events.keyRelease) {
    const code = detail === ALT_GR ? modifierCodes.option : virtualCodes.get(detail);
    const down = type === events.keyPress;
    const modifier = Object.keys(modifierCodes).find((name) => modifierCodes[name] === code);
    const held = Object.keys(STATE_BITS).filter((name) =>
      name === modifier ? down : state & STATE_BITS[name],
    );
    return code === undefined ? undefined : { type: modifier ? "modifier" : "key", code, down, held };
  }
  if (type === events.motion) {
    const button = BUTTONS.find((name, number) => name && state & (128 << number));
    return button ? { type: "drag", button, at } : { type: "move", at };
  }
  if (type !== events.buttonPress && type !== events.buttonRelease) return undefined;
  if (BUTTONS[detail])
    return { type: type === events.buttonPress ? "down" : "up", button: BUTTONS[detail], at };
  const way = type === events.buttonPress && wheelButtons.get(detail);
  if (!way) return undefined;
  return { type: "scroll", at, dx: way.dx * PIXELS_PER_WHEEL_CLICK, dy: way.dy * PIXELS_PER_WHEEL_CLICK };
}
