import type { ControlKind } from "../controls.js";

// The numbers are those of atspi-constants.h.

export const roles = {
  checkMenuItem: 8,
  label: 29,
  menu: 33,
  radioMenuItem: 45,
  scrollBar: 48,
  toggleButton: 62,
} as const;

export const states = {
  active: 1,
  checked: 4,
  defunct: 6,
  expandable: 9,
  expanded: 10,
  focused: 12,
  multiLine: 17,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  vertical: 29,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  checkable: 41,
} as const;

export const relations = { labelledBy: 2, popupFor: 15 } as const;

/** A role that is not here is a group. */
const rolesOfKinds: Partial<Record<ControlKind | "decoration", number[]>> = {
  window: [23, 69], // frame, window
  dialog: [2, 9, 16, 19, 22], // alert, dialog, and the colour, file and font choosers
  titlebar: [104],
  menubar: [34],
  menu: [33, 41], // menu, popup menu
  toolbar: [63],
  scroll: [49], // scroll pane
  list: [31, 55, 65, 66, 98], // list, table, tree, tree table, list box
  document: [82, 92, 93, 95, 96],
  text: [1, 29, 42, 81, 103, 116], // accelerator label, label, progress bar, caption, level bar, static
  heading: [83],
  image: [3, 26, 27], // animation, icon, image
  button: [43, 57, 129], // push button, table column header, push button menu
  toggle: [62],
  link: [88],
  row: [32, 90, 91], // list item, table row, tree item
  cell: [10, 47, 56, 58], // column header, row header, table cell, table row header
  tab: [37],
  field: [12, 52, 60, 61, 77, 79], // date editor, spin button, terminal, text, edit bar, entry
  password: [40],
  checkbox: [7],
  radio: [44],
  switch: [130],
  select: [11],
  menuitem: [8, 35, 45], // check, plain and radio
  slider: [15, 51], // dial, slider
  decoration: [48, 50, 59, 64], // scroll bar, separator, tear-off, tool tip
};

const kinds = new Map(
  Object.entries(rolesOfKinds).flatMap(([kind, numbers]) =>
    numbers.map((role) => [role, kind as keyof typeof rolesOfKinds]),
  ),
);

export function kindOfRole(role: number): ControlKind | "decoration" {
  return kinds.get(role) ?? "group";
}
