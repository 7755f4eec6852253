import { createWindowTarget } from "../../../../src/effects/targets/window/index.js";
import { timingOf } from "../../../../src/runtime/config/native.js";
import { settingsSchema } from "../../../../src/runtime/config/settings-schema.js";

export const never = new AbortController().signal;
export const bounds = { x: -1200, y: 50, w: 410, h: 898 };

/** The iphone target, or another, on a desktop that only writes down what reaches the port. */
export function recorded({
  spec = { type: "iphone", appId: "phone", layout: "" },
  settings = {},
  desktop: overrides = {},
  host = {},
} = {}) {
  const posts = [];
  const window = {
    id: 7,
    pid: 42,
    title: "iPhone Mirroring",
    app: "iPhone Mirroring",
    bounds,
    onScreen: true,
    focused: true,
  };
  const desktop = {
    system: "macos",
    app: async () => ({ pid: 42, active: true, hidden: false, mainWindow: { ...window, minimised: false } }),
    windows: async () => [window],
    tree: async () => undefined,
    capture: async () => ({ width: 410, height: 898, data: Buffer.alloc(410 * 898 * 4) }),
    post: async (events) => void posts.push(events),
    pointer: async () => ({ x: 5, y: 6 }),
    trackpad: async () => 4294968000,
    keyboardLayout: async () => undefined,
    pressMenu: async () => false,
    ...overrides,
  };
  const natives = {
    desktop: async () => desktop,
    read: async () => ({ size: bounds, elements: [], source: "ocr" }),
  };
  const timing = timingOf(settingsSchema.parse({ frameSettlePollUs: 1000, ...settings }));
  const target = createWindowTarget({ timing, ...spec }, { natives, checkApp: () => {}, ...host });
  return {
    target,
    posts,
    async events(action, cursor = undefined) {
      await target.act(action, never, cursor);
      return posts.splice(0).flat();
    },
  };
}

/** An event as one short line. */
export function line(event) {
  const at = event.at ? ` ${Math.round(event.at.x - bounds.x)},${Math.round(event.at.y - bounds.y)}` : "";
  switch (event.type) {
    case "wait":
      return `${Number(event.ms.toFixed(2))} ms`;
    case "cursor":
      return event.action;
    case "key":
    case "modifier":
      return `${event.type} ${event.code.toString(16)} ${event.repeat ? "repeat" : event.down ? "down" : "up"} [${event.held}]`;
    case "scroll":
      return `scroll ${event.dx},${event.dy} phase ${event.fields[99]} momentum ${event.fields[123]}`;
    default:
      return `${event.button === "right" ? "right " : ""}${event.type}${at}${event.clicks === 2 ? " second" : ""}`;
  }
}
