import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import koffi from "koffi";
import { holdsPoint } from "../../../../dist/model/screen.js";
import { MOST_CONTROLS } from "../../../../dist/native/controls.js";
import { kernel32, oleaut32, user32 } from "../../../../dist/native/win32/api.js";
import { readClassic } from "../../../../dist/native/win32/classic.js";
import { ControlReader } from "../../../../dist/native/win32/controls.js";
import { Reading } from "../../../../dist/native/win32/reading.js";
import { listWindows } from "../../../../dist/native/win32/windows.js";
import { installFakeAutomation, node } from "./fake-automation.js";
import { centre, flat, until } from "./support.js";

const [GONE, TIMEOUT, FAILED] = [0x80040201, 0x80131505, 0x80004005];
const fake = installFakeAutomation();
const reader = new ControlReader();
const window = { id: 0, pid: process.pid };
const [FRAMED, POPUP, ON_TOP_AND_INERT] = [0x10cf0000, 0x90000000, 0x8000008];
const open = (title, style, extra = 0) =>
  user32.CreateWindowExW(extra, "STATIC", title, style, 50, 50, 300, 200, window.id, 0, 0, null);

function read(...children) {
  fake.windows.set(window.id, node("Window", "Main", { rect: [-1200, 10, -200, 610] }, children));
  return reader.read(window);
}
const line = ({ kind, name, value, state }) =>
  [kind, name, value, ...state].filter((part) => part !== undefined).join("|");
const lines = (control) => flat(control).slice(1).map(line);

before(() => {
  window.id = open("Main", FRAMED);
  const clear = oleaut32.VariantClear;
  oleaut32.VariantClear = (variant) => (fake.texts.delete(variant.readBigUInt64LE(8)), clear(variant));
});
afterEach(() => {
  reader.close();
  const kinds = ["automation", "request", "condition", "element", "array", "scrollItem"];
  assert.deepEqual(kinds.filter(fake.alive), [], "every reference is released");
  assert.deepEqual([fake.texts.size, fake.misuses], [0, []]);
  fake.fetched.length = fake.scrolled.length = 0;
});
after(() => user32.DestroyWindow(window.id));

test("reads a window in one request, with time limits, and states only where the pattern is", () => {
  const tree = read(
    node("Button", "Zoë 東京 👍", { HasKeyboardFocus: true }),
    node("Button", "", { HelpText: "Undo", IsEnabled: false }),
    node("Button", "Bold", { ToggleState: 1 }),
    node("Button", "Wi-Fi", { ToggleState: 0, ClassName: "ToggleSwitch" }),
    node("Group", "Backup", {}, [node("CheckBox", "Photos", { ToggleState: 2 })]),
    node("RadioButton", "Daily", { IsSelected: false }),
    node("TabItem", "General", { IsSelected: true }),
    node("TreeItem", "Disk", { ExpandCollapseState: 0, IsSelected: false }),
    node("TreeItem", "File", { ExpandCollapseState: 3 }),
    node("Edit", "Name", { Value: "Ada" }),
    node("Edit", "Ada", { Value: "Ada" }),
    node("Document", "Editor", { Value: "", IsReadOnly: false }, [node("ScrollBar", "Vertical")]),
    node("Document", "Page", { Value: "https://example.test/", Scroll: true }, [
      node("Text", "News", { AriaRole: "heading" }),
    ]),
    node("Slider", "Volume", { RangeValue: 0.5 }),
    node("ComboBox", "Size", { ExpandCollapseState: 0 }, [
      node("List", "", {}, [
        node("ListItem", "Small", { IsSelected: false }),
        node("ListItem", "Large", { IsSelected: true }),
      ]),
    ]),
    node("Separator", ""),
  );
  assert.deepEqual(lines(tree.window), [
    ...[
      "button|Zoë 東京 👍|focused",
      "button|Undo|disabled",
      "toggle|Bold|checked",
      "switch|Wi-Fi|unchecked",
    ],
    ...["group|Backup", "checkbox|Photos|mixed", "radio|Daily|unchecked", "tab|General|selected"],
    ...["row|Disk|collapsed", "row|File", "field|Name|Ada|filled", "field||Ada|filled", "field|Editor|"],
    ...["scroll|Page", "heading|News", "slider|Volume|0.5", "select|Size|Large|collapsed"],
  ]);
  assert.deepEqual([tree.window.kind, tree.window.bounds], ["window", { x: -1200, y: 10, w: 1000, h: 600 }]);
  assert.equal(tree.window.children[0].bounds, undefined);
  assert.deepEqual(fake.fetched, [window.id]);
  assert.deepEqual(fake.settings, {
    connectionMs: 3000,
    transactionMs: 10_000,
    scope: 7,
    filter: "condition",
  });
});

test("copies nothing of a password, even where its app gives it away", (t) => {
  const copies = t.mock.method(kernel32, "RtlMoveMemory");
  const tree = read(
    node("Edit", "Password", { IsPassword: true, Value: "hunter2" }, [node("Text", "hunter2")]),
    node("Edit", "PIN", { IsPassword: true, Value: "" }),
    node("Edit", "Key", { IsPassword: true, Value: "hunter2", valueFails: FAILED }),
  );
  assert.deepEqual(lines(tree.window), ["password|Password|filled", "password|PIN", "password|Key"]);
  const copied = copies.mock.calls.map(({ arguments: [to] }) =>
    Buffer.isBuffer(to) ? to.toString("utf16le") : "",
  );
  assert.deepEqual([copied.includes("Password"), copied.includes("hunter2")], [true, false]);
});

test("scrolls an item into view, and holds it only until the window is read again", () => {
  const hidden = { ScrollItem: true, IsOffscreen: true };
  const rows = [
    node("ListItem", "Row 40", hidden, [node("Text", "Due")]),
    node("ListItem", "Gone", { ...hidden, scrollFails: GONE }),
  ];
  const [list, row, text, gone] = flat(read(node("List", "Rows", { Scroll: true }, rows)).window).slice(1);
  assert.equal(row.offscreen, true);
  assert.deepEqual(
    [list, row, text, gone].map(({ key }) => reader.reveal(window, key)),
    [false, true, true, false],
  );
  assert.deepEqual([fake.scrolled, fake.alive("element")], [["Row 40", "Row 40"], 2]);
  read();
  assert.deepEqual([reader.reveal(window, row.key), fake.alive("element")], [false, 0]);
});

test("gives open menus and flyouts once, as pop-ups, and passes over one that has just closed", () => {
  const [menuWindow, closing] = [open("", POPUP, ON_TOP_AND_INERT), open("", POPUP, ON_TOP_AND_INERT)];
  const menu = node("Menu", "File", { rect: [60, 60, 160, 160] }, [
    node("MenuItem", "Save", { rect: [60, 60, 160, 80] }),
  ]);
  fake.windows.set(menuWindow, menu).set(closing, GONE);
  const tree = read(
    node("MenuItem", "File", { ExpandCollapseState: 1, rect: [60, 40, 90, 60] }, [menu]),
    node("Window", "Popup", { ClassName: "Popup" }, [
      node("Button", "Close", { ClassName: "LightDismissOverlay" }),
      node("Button", "Share"),
    ]),
    node("ComboBox", "Size", { ExpandCollapseState: 1, Value: "Small" }, [node("ListItem", "Large")]),
  );
  [menuWindow, closing].forEach((id) => user32.DestroyWindow(id));
  assert.deepEqual(lines(tree.window), [
    "menuitem|File|expanded",
    "select|Size|Small|expanded",
    "option|Large",
  ]);
  assert.deepEqual(tree.popups.map(lines), [["menuitem|Save"], ["button|Share"]]);
  assert.equal(fake.fetched.length, 3);
});

test("takes only a modal window within it for a dialog, and leaves out those that stand by themselves", () => {
  const finder = open("Find", FRAMED);
  const tree = read(
    node("Window", "Content", { IsModal: false }),
    node("Window", "Delete?", { IsModal: true, ClassName: "Popup" }, [node("Button", "Keep")]),
    node("Window", "Find", { IsModal: false, NativeWindowHandle: finder }, [node("Button", "Next")]),
  );
  user32.DestroyWindow(finder);
  assert.deepEqual(
    [lines(tree.window), tree.popups],
    [["group|Content", "dialog|Delete?", "button|Keep"], []],
  );
});

test("without it, reads a classic menu bar and its open menu", async () => {
  const native = (prototype) => koffi.load("user32.dll").func(prototype);
  const append = native("int AppendMenuW(intptr, uint, uintptr, str16)");
  const [bar, menu] = [native("intptr CreateMenu()")(), native("intptr CreatePopupMenu()")()];
  append(menu, 8, 1, "&Wrap\tCtrl+W");
  append(menu, 0x800, 0, null);
  append(menu, 1, 2, "Undo");
  append(bar, 0x10, menu, "&View");
  native("int SetMenu(intptr, intptr)")(window.id, bar);
  let tree;
  // The call that opens a menu returns once it has closed, and meanwhile runs timers.
  const whileOpen = koffi.register(
    () => {
      const popups = listWindows().filter(({ overlay, pid }) => overlay && pid === process.pid);
      if (popups.length > 0) tree ??= readClassic(window.id, popups, new Reading());
      native("int EndMenu()")();
    },
    koffi.pointer(koffi.proto("void", [])),
  );
  native("uintptr SetTimer(intptr, uintptr, uint, void *)")(window.id, 1, 10, whileOpen);
  const show = native("int TrackPopupMenu(intptr, uint, int, int, int, intptr, void *)");
  // A change of the focus closes a menu at once.
  await until("the menu", () => (show(menu, 0, 80, 90, 0, window.id, null), tree));
  native("int KillTimer(intptr, uintptr)")(window.id, 1);
  assert.deepEqual(lines(tree.window), ["menubar|", "menuitem|View"]);
  assert.deepEqual(tree.popups.map(lines), [["menuitem|Wrap|checked", "menuitem|Undo|disabled"]]);
  assert.ok(holdsPoint(tree.popups[0].bounds, centre(tree.popups[0].children[1].bounds)));
});

test("says where it stops: at a count, at a depth, and in a long text", () => {
  const wide = read(...Array(MOST_CONTROLS + 5).fill(node("Text", "Cell")));
  assert.deepEqual([flat(wide.window).length, wide.truncated], [MOST_CONTROLS, true]);
  const endless = node("Group", "Loop");
  endless.children.push(endless);
  assert.equal(read(endless).truncated, true);
  const long = read(node("Edit", "Log", { Value: `${"👍".repeat(5000)}z` }));
  assert.deepEqual([long.window.children[0].value, long.truncated], [`${"👍".repeat(999)}z`, undefined]);
});

test("never takes a failure for an empty window, and lets go of all that it held", () => {
  const broken = (fails) => [
    node("ListItem", "Row", { ScrollItem: true }),
    node("Group", "", {}, [node("Group", "", { fails })]),
  ];
  assert.throws(() => read(...broken(FAILED)), /could not read the window "Main" \(error 0x80004005\)/);
  assert.equal(fake.alive("element"), 0);
  fake.windows.set(window.id, TIMEOUT);
  assert.throws(() => reader.read(window), /"Main" is not responding/);
});
