import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { usLayout } from "../../../../src/effects/targets/window/us-layout.js";
import { bounds, line, recorded } from "./support.js";

const at = { x: 100, y: 200 };
const lines = async (action, options = undefined) => (await recorded(options).events(action)).map(line);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).flat();
const swipe = (dy, durationMs) => ({
  kind: "swipe",
  from: { x: 200, y: 600 },
  to: { x: 200, y: 600 + dy },
  durationMs,
});
const scrolls = async (action) => (await recorded().events(action)).filter(({ type }) => type === "scroll");

describe("the pointer", () => {
  test("a tap, on a display left of the first", async () => {
    expect(await recorded().events({ kind: "tap", at })).toEqual([
      { type: "cursor", action: "take" },
      { type: "down", button: "left", at: { x: -1100, y: 250 }, clicks: 1 },
      { type: "wait", ms: 50 },
      { type: "up", button: "left", at: { x: -1100, y: 250 }, clicks: 1 },
      { type: "cursor", action: "give" },
    ]);
  });

  test("a tap heeds its setting and its cursor mode, and stays inside the window", async () => {
    const { events } = recorded({ settings: { clickHoldUs: 80_000 } });
    const posted = await events({ kind: "tap", at: { x: 410, y: 898 } }, "preserving");
    expect(posted.slice(1, 3).map(line)).toEqual(["down 409,897", "80 ms"]);
    expect(posted.at(-1)).toEqual({ type: "warp", at: { x: 5, y: 6 } });
  });

  test("a long press and a double tap", async () => {
    const [down, up] = ["down 100,200", "up 100,200"];
    expect(await lines({ kind: "long_press", at, durationMs: 700 })).toEqual([
      "take",
      down,
      "700 ms",
      up,
      "give",
    ]);
    expect(await lines({ kind: "double_tap", at })).toEqual([
      ...["take", down, "50 ms", up, "50 ms"],
      ...[`${down} second`, "50 ms", `${up} second`, "give"],
    ]);
  });

  test.for([
    [400, 25],
    [100, 10],
  ])("a drag of %i ms has %i frames", async ([durationMs, frames]) => {
    expect(await lines({ kind: "drag", from: at, to: { x: 350, y: 200 }, durationMs })).toEqual([
      ...["take", "down 100,200"],
      ...times(frames, (n) => [`drag ${100 + (250 * n) / frames},200`, `${durationMs / frames} ms`]),
      ...["up 350,200", "give"],
    ]);
  });

  test("a held touch is a drag split across calls", async () => {
    const { events } = recorded();
    const touch = async (phase, point) =>
      (await events({ kind: "touch", phase, at: point })).map(line).slice(1, -1);
    expect(await touch("begin", at)).toEqual(["down 100,200"]);
    expect(await touch("move", { x: 100, y: 300 })).toEqual(
      times(10, (n) => [`drag 100,${200 + n * 10}`, "10 ms"]),
    );
    expect(await touch("end")).toEqual(["up 100,300"]);
  });
});

describe("the trackpad", () => {
  test("a slow swipe shares three times its length equally, with no momentum", async () => {
    expect(await lines(swipe(-40, 160))).toEqual([
      ...["warp 200,580", "take", "100 ms", "move 200,580", "50 ms"],
      ...["scroll 0,0 phase 128 momentum 0", "100 ms"],
      ...times(10, (n) => [`scroll 0,-12 phase ${n === 1 ? 1 : 2} momentum 0`, "16 ms"]),
      ...["scroll 0,0 phase 4 momentum 0", "16 ms", "give"],
    ]);
    expect((await scrolls(swipe(-40, 160)))[1]).toEqual({
      ...{ type: "scroll", at: { x: bounds.x + 200, y: bounds.y + 580 }, dx: 0, dy: -12 },
      fields: { 88: 1, 96: -12, 97: 0, 99: 1, 123: 0 },
    });
  });

  test("a flick speeds up, lifts, coasts and ends its momentum", async () => {
    const events = await scrolls(swipe(-100, 80));
    // The weights are 1 to 5, then 5 × 0.94^k: 93.03 in all, for 300 pixels.
    expect(events.slice(0, 9).map(line)).toEqual([
      "scroll 0,0 phase 128 momentum 0",
      ...[-3, -7, -9, -13, -16].map((dy, index) => `scroll 0,${dy} phase ${index ? 2 : 1} momentum 0`),
      "scroll 0,0 phase 4 momentum 0",
      ...["scroll 0,-16 phase 0 momentum 1", "scroll 0,-14 phase 0 momentum 2"],
    ]);
    expect(events.slice(-2).map(line)).toEqual([
      "scroll 0,-1 phase 0 momentum 2",
      "scroll 0,0 phase 0 momentum 3",
    ]);
    expect(events.some(({ clearFlags, doubles }) => clearFlags || doubles)).toBe(false);
  });

  test("a paging flick sets a real trackpad's fields", async () => {
    const events = await scrolls(swipe(-400, 80));
    expect(events[5]).toMatchObject({
      dy: -64,
      clearFlags: true,
      fields: { 45: 1, 137: 1, 87: 4294968000, 169: "now", 173: 0, 11: -6, 12: 0, 93: -411206, 94: 0 },
      doubles: { 176: 64 / 10.2, 175: 0, 178: 112, 177: 0 },
    });
    expect(events[7]).toMatchObject({ fields: { 173: 1 }, doubles: { 178: 112 * 0.94 } });
    expect(events.filter(({ dy }) => dy >= -10 && dy <= -5).map(({ fields }) => fields[11])).toContain(-1);
  });

  test("any swipe adds up exactly, in whole pixels that all go the finger's way", async () => {
    const point = fc.record({ x: fc.nat(409), y: fc.nat(897) });
    const addsUp = fc.asyncProperty(
      point,
      point,
      fc.integer({ min: 1, max: 3000 }),
      async (from, to, durationMs) => {
        const events = await scrolls({ kind: "swipe", from, to, durationMs });
        for (const [axis, total] of [
          ["dx", 3 * (to.x - from.x)],
          ["dy", 3 * (to.y - from.y)],
        ]) {
          const deltas = events.map((event) => event[axis]);
          expect(deltas.reduce((sum, delta) => sum + delta)).toBe(total);
          expect(deltas.every((delta) => Number.isInteger(delta) && delta * total >= 0)).toBe(true);
        }
      },
    );
    await fc.assert(addsUp, { seed: 3 });
  });

  test("a scroll has no momentum", async () => {
    const events = await scrolls({ kind: "scroll", direction: "up", toward: "" });
    expect(new Set(events.map(({ fields }) => fields[123]))).toEqual(new Set([0]));
  });

  test.for([
    [{ kind: "pinch", scale: 1024 }, 8, 1, 0x3f800000],
    [{ kind: "rotate", degrees: -20 }, 5, -2, 0xc0000000],
  ])("%j is gesture events, each after a container", async ([action, kind, delta, bits]) => {
    const events = await recorded().events({ ...action, at, durationMs: 100 });
    const where = { x: -1100, y: 250 };
    const container = { type: "gesture", at: where, fields: { 45: 1, 87: 4294968000 } };
    const frame = (phase, value, pattern) => [
      container,
      {
        ...container,
        fields: { ...container.fields, 110: kind, 132: phase, 115: pattern, 117: pattern, 164: pattern },
        doubles: Object.fromEntries([113, 114, 116, 118].map((number) => [number, expect.closeTo(value)])),
      },
    ];
    expect(events.slice(1, -1)).toEqual([
      { type: "move", at: where, fields: { 87: 4294968000 } },
      { type: "wait", ms: 50 },
      ...frame(1, 0, 0),
      ...times(10, () => [...frame(2, delta, bits), { type: "wait", ms: 10 }]),
      ...frame(4, 0, 0),
    ]);
  });
});

describe("the keyboard", () => {
  test("modifiers go down as keys of their own, in order, and come up in reverse", async () => {
    const action = { kind: "key", key: "l", modifiers: ["command", "shift", "control", "option"] };
    const all = "control,option,shift,command";
    expect((await lines(action)).join(" | ").split(" | 8 ms | ")).toEqual([
      ...["modifier 3b down [control]", "modifier 3a down [control,option]"],
      ...["modifier 38 down [control,option,shift]", `modifier 37 down [${all}]`],
      ...[`key 25 down [${all}]`, `key 25 up [${all}]`],
      ...["modifier 37 up [control,option,shift]", "modifier 38 up [control,option]"],
      ...["modifier 3a up [control]", "modifier 3b up []"],
    ]);
  });

  test("an accent is a dead key, a pause and its letter", async () => {
    expect(await lines({ kind: "type", text: "ae\u0302" })).toEqual([
      ...["key 0 down []", "8 ms", "key 0 up []", "15 ms"],
      ...["modifier 3a down [option]", "8 ms", "key 22 down [option]", "8 ms", "key 22 up [option]", "8 ms"],
      ...["modifier 3a up []", "30 ms", "key e down []", "8 ms", "key e up []"],
    ]);
  });

  test("the US layout has every printable ASCII character at its code", () => {
    const codes = {
      a: 0x00,
      b: 0x0b,
      6: 0x16,
      "=": 0x18,
      p: 0x23,
      l: 0x25,
      "\\": 0x2a,
      ".": 0x2f,
      "`": 0x32,
    };
    for (const [key, code] of Object.entries(codes))
      expect(usLayout.get(key)).toEqual([{ code, modifiers: [] }]);
    const [plain, shifted] = ["`1234567890-=[]\\;',./az", '~!@#$%^&*()_+{}|:"<>?AZ'];
    for (const [index, key] of [...shifted].entries())
      expect(usLayout.get(key)).toEqual([{ code: usLayout.get(plain[index])[0].code, modifiers: ["shift"] }]);
    for (let code = 32; code < 127; code++) expect(usLayout.has(String.fromCharCode(code))).toBe(true);
    expect(usLayout.get("ç")).toEqual([{ code: 0x08, modifiers: ["option"] }]);
  });

  test("held keys repeat beside a drag, and are released in reverse", async () => {
    const drag = { from: at, to: { x: 200, y: 200 }, button: "right" };
    const events = await lines({ kind: "hold_keys", keys: ["w", "shift", "a"], durationMs: 100, drag });
    const repeats = ["key d repeat [shift]", "key 0 repeat [shift]"];
    expect(events).toEqual([
      ...[
        "take",
        "modifier 38 down [shift]",
        "8 ms",
        "key d down [shift]",
        "key 0 down [shift]",
        "right down 100,200",
      ],
      ...times(10, (n) => ["10 ms", ...(n === 5 ? repeats : []), `right drag ${100 + n * 10},200`]),
      ...["right up 200,200", "key 0 up [shift]", "key d up [shift]", "8 ms", "modifier 38 up []", "give"],
    ]);
  });

  test.for([
    ["shake", "key 6 down [control,command]"],
    ["home", "key 12 down [command]"],
    ["app_switcher", "key 13 down [command]"],
    ["spotlight", "key 14 down [command]"],
  ])("with no menu item, %s is its shortcut", async ([kind, key]) => {
    expect(await lines({ kind })).toContain(key);
  });

  test("on X11 a window's command is Control", async () => {
    const options = { spec: { type: "window", name: "mirr" }, desktop: { system: "x11" } };
    expect(await lines({ kind: "key", key: "a", modifiers: ["command"] }, options)).toContain(
      "key 0 down [control]",
    );
  });
});
