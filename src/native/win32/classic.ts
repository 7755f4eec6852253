import { MAX_VALUE_LENGTH, type Box } from "../../model/screen.js";
import type { Control, ControlKind, ControlState, ControlTree } from "../controls.js";
import { boxAt, textFrom, user32 } from "./api.js";
import { wholeCharacters } from "./com.js";
import type { Reading } from "./reading.js";
import {
  ask,
  childrenOf,
  classOf,
  MENU_CLASS,
  notResponding,
  pidOf,
  rectOf,
  rootOf,
  styleOf,
  threadOf,
  titleOf,
} from "./window.js";

const messages = { text: 0xd, textLength: 0xe, check: 0xf0, menu: 0x1e1 };
const listMessages = { selected: 0x187, text: 0x189, length: 0x18a, count: 0x18b, top: 0x197, rect: 0x198 };
const DROPPED = 0x157;
const styles = { password: 0x20, staticType: 0x1f, buttonType: 0xf, ownerDrawn: 0x30, hasStrings: 0x40 };
const menuFlags = { disabled: 3, checked: 8, byPosition: 0x400, separator: 0x800, submenu: 0x10 };
const BUTTON_KINDS: Record<number, ControlKind> = {
  2: "checkbox",
  3: "checkbox",
  4: "radio",
  5: "checkbox",
  6: "checkbox",
  7: "group",
  9: "radio",
};
const CHECK_STATES: ControlState[] = ["unchecked", "checked", "mixed"];
const PICTURE_STATICS = [3, 14, 15];

/** What the classic controls and menus tell without UI Automation. Undefined if the window has none. */
export function readClassic(
  window: number,
  popups: { id: number }[],
  reading: Reading,
): ControlTree | undefined {
  const found = popups.flatMap(({ id }) => {
    if (classOf(id) === MENU_CLASS) return menuOf(id, ask(id, messages.menu) ?? 0, "menu", reading);
    return classOf(id) === "ComboLBox" ? [controlOf(id, "", { reading, focus: 0 })] : [];
  });
  const root = reading.add({ kind: "window", name: titleOf(window), state: [], bounds: rectOf(window) });
  root.children = [
    ...menuOf(window, user32.GetMenu(window), "menubar", reading),
    ...controlsIn(window, { reading, focus: focusIn(window) }),
  ];
  return root.children.length > 0 ? { window: root, popups: found } : undefined;
}

interface Walk {
  reading: Reading;
  focus: number;
}

function controlsIn(parent: number, walk: Walk): Control[] {
  const controls: Control[] = [];
  for (const child of childrenOf(parent)) {
    if (!user32.IsWindowVisible(child) || !walk.reading.hasRoom()) continue;
    // By Windows' own rule, a field's label is the text that comes just before it.
    const before = controls.at(-1);
    controls.push(controlOf(child, before?.kind === "text" ? before.name : "", walk));
  }
  return controls;
}

function controlOf(window: number, label: string, walk: Walk): Control {
  const kind = kindOf(window);
  const state: ControlState[] = [];
  const value = kind === "field" || kind === "select" ? valueOf(window) : undefined;
  if (kind === "checkbox" || kind === "radio")
    state.push(CHECK_STATES[tell(window, messages.check)] ?? "mixed");
  if (kind === "select") state.push(tell(window, DROPPED) ? "expanded" : "collapsed");
  if (window === walk.focus) state.push("focused");
  if (!user32.IsWindowEnabled(window)) state.push("disabled");
  if (kind === "password" ? tell(window, messages.textLength) > 0 : kind === "field" && value)
    state.push("filled");
  const isLabelled = ["field", "password", "select", "scroll"].includes(kind);
  // The text of a control of some other class might be a password.
  const isCaptioned = /button|static/i.test(classOf(window)) && kind !== "image";
  const name = isLabelled ? label : isCaptioned ? withoutMnemonic(textOf(window)) : "";
  const control = walk.reading.add({
    kind,
    name,
    ...(value !== undefined && { value }),
    state,
    bounds: rectOf(window),
  });
  if (kind === "group") control.children = controlsIn(window, walk);
  if (kind === "scroll") control.children = itemsOf(window, control.bounds ?? rectOf(window), walk.reading);
  return control;
}

function kindOf(window: number): ControlKind {
  // Windows Forms wraps the name, as in WindowsForms10.EDIT.app.0.
  const name = classOf(window)
    .toLowerCase()
    .replace(/^windowsforms\d+\.(\w+).*/, "$1");
  const style = styleOf(window);
  if (name === "edit" || name.startsWith("richedit")) return style & styles.password ? "password" : "field";
  if (name === "button") return BUTTON_KINDS[style & styles.buttonType] ?? "button";
  if (name === "static") return PICTURE_STATICS.includes(style & styles.staticType) ? "image" : "text";
  if (name === "combobox") return "select";
  return name === "listbox" || name === "combolbox" ? "scroll" : "group";
}

function itemsOf(list: number, view: Box, reading: Reading): Control[] {
  const style = styleOf(list);
  if (style & styles.ownerDrawn && !(style & styles.hasStrings)) return [];
  const kind = classOf(list) === "ComboLBox" ? "option" : "row";
  const items: Control[] = [];
  for (let index = 0, count = tell(list, listMessages.count); index < count && reading.hasRoom(); index++) {
    // The message takes no size, and the item may grow between the two.
    const room = tell(list, listMessages.length, index) + MAX_VALUE_LENGTH;
    const name = textFrom((text) => tell(list, listMessages.text, index, text), room);
    const rect = Buffer.alloc(16);
    tell(list, listMessages.rect, index, rect);
    user32.MapWindowPoints(list, 0, rect, 2);
    const bounds = boxAt(rect);
    const offscreen = bounds.y + bounds.h / 2 < view.y || bounds.y + bounds.h / 2 > view.y + view.h;
    const state: ControlState[] = tell(list, listMessages.selected, index) > 0 ? ["selected"] : [];
    const reveal = () => ask(list, listMessages.top, index) === 0;
    items.push(reading.add({ kind, name, state, bounds, ...(offscreen && { offscreen }) }, reveal));
  }
  return items;
}

function menuOf(window: number, menu: number, kind: "menu" | "menubar", reading: Reading): Control[] {
  const items: Control[] = [];
  for (let index = 0; index < user32.GetMenuItemCount(menu) && reading.hasRoom(); index++) {
    const flags = user32.GetMenuState(menu, index, menuFlags.byPosition);
    // A submenu has the count of its items where the others have this flag.
    if (flags & menuFlags.separator && !(flags & menuFlags.submenu)) continue;
    const text = textFrom((buffer, size) =>
      user32.GetMenuStringW(menu, index, buffer, size, menuFlags.byPosition),
    );
    const rect = Buffer.alloc(16);
    if (!user32.GetMenuItemRect(window, menu, index, rect)) continue;
    const state: ControlState[] = [];
    if (flags & menuFlags.checked) state.push("checked");
    if (flags & menuFlags.disabled) state.push("disabled");
    const name = withoutMnemonic(text.replace(/\t.*/s, ""));
    items.push(reading.add({ kind: "menuitem", name, state, bounds: boxAt(rect) }));
  }
  if (items.length === 0) return [];
  const place = kind === "menu" && { bounds: rectOf(window) };
  return [{ ...reading.add({ kind, name: "", state: [], ...place }), children: items }];
}

function focusIn(window: number): number {
  const info = Buffer.alloc(72);
  info.writeUInt32LE(info.length);
  return user32.GetGUIThreadInfo(threadOf(window), info) ? Number(info.readBigInt64LE(16)) : 0;
}

/** A control that has closed meanwhile has nothing to tell. */
function tell(window: number, message: number, first = 0, second: Buffer | null = null): number {
  const answer = ask(window, message, first, second);
  if (answer === undefined && pidOf(window) !== 0) throw notResponding(rootOf(window));
  return answer ?? 0;
}

function textOf(window: number, longest = MAX_VALUE_LENGTH): string {
  return wholeCharacters(textFrom((text, size) => tell(window, messages.text, size, text), longest + 1));
}

/** The end of a long value is where typing lands, and a control gives its text only from the start. */
function valueOf(window: number): string {
  const length = Math.max(tell(window, messages.textLength), MAX_VALUE_LENGTH);
  return wholeCharacters(textOf(window, length).slice(-MAX_VALUE_LENGTH));
}

const withoutMnemonic = (text: string) => text.replace(/&(.)/g, "$1");
