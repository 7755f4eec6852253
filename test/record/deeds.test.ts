import { describe, expect, test } from "vitest";
import { meantPoint } from "../../src/effects/record/aim.js";
import { callsFor } from "../../src/effects/record/calls.js";
import { Gatherer } from "../../src/effects/record/gather.js";
import { motionOfKey } from "../../src/effects/record/heard-keys.js";
import { verify } from "../../src/machines/verify.js";

const NEVER = new AbortController().signal;
const size = { w: 400, h: 800 };
const at = { x: 50, y: 50 };

const text = (words, y, x = 20) => ({ text: words, role: "text", box: { x, y, w: 60, h: 20 } });
const read = (...elements) => ({ size, source: "ocr", elements });
const glimpseOf = (screen) => ({ screen: async () => screen });

describe("gathering", () => {
  function gathered(...inputs) {
    const deeds = [];
    const gatherer = new Gatherer((deed) => deeds.push(deed));
    for (const input of inputs) {
      if (input === "pause") gatherer.rest("at rest");
      else gatherer.take({ ms: 0, ...input, before: `at ${input.ms}` });
    }
    gatherer.finish("at the end");
    return deeds;
  }
  const gestures = (...inputs) => gathered(...inputs).map(({ gesture }) => gesture);
  const click = (ms, holdMs = 50, to = at) => [
    { type: "down", at, ms },
    { type: "up", at: to, ms: ms + holdMs },
  ];
  const key = (name, ...modifiers) => ({ type: "key", key: name, modifiers });

  test("presses are told apart by time and distance", () => {
    const inputs = [click(0), click(150), click(1000), click(2000, 700), click(3000, 90, { x: 50, y: 200 })];
    expect(gestures(...inputs.flat()).map(({ kind }) => kind)).toEqual([
      "double_tap",
      "tap",
      "long_press",
      "drag",
    ]);
  });

  test("a tap lies between the screen at its press and the screen at the next input or pause", () => {
    expect(gathered(...click(0), ...click(500), "pause").map(({ before, after }) => [before, after])).toEqual(
      [
        ["at 0", "at 500"],
        ["at 500", "at rest"],
      ],
    );
  });

  test("text goes on over a pause, and backspace erases from it until it is empty", () => {
    const type = (typed) => ({ type: "text", text: typed });
    expect(gestures(type("a👍"), "pause", key("delete"), type("b"))).toEqual([
      { kind: "type", text: "ab", secret: false },
    ]);
    expect(gestures(type("a"), key("delete"), key("delete"))).toEqual([
      { kind: "key", key: "delete", modifiers: [] },
    ]);
  });

  test("the wheel adds up until it turns round", () => {
    const inputs = [-40, -40, 10].map((dy) => ({ type: "scroll", at, dx: 0, dy }));
    expect(gestures(...inputs).map(({ dy }) => dy)).toEqual([-80, 10]);
  });

  test("the Ctrl-C that ends a recording is no step", () => {
    expect(gestures(key("c", "control"), key("tab"), key("c", "control")).map((each) => each.key)).toEqual([
      "c",
      "tab",
    ]);
  });
});

test.each([
  [
    { code: 0, text: "A", modifiers: ["shift"] },
    { type: "text", text: "A" },
  ],
  [
    { code: 8, text: "ç", modifiers: ["option"] },
    { type: "text", text: "ç" },
  ],
  [
    { code: 0, text: "\u0001", modifiers: ["control"] },
    { type: "key", key: "a", modifiers: ["control"] },
  ],
  [
    { code: 0x7e, text: "\uf700", modifiers: [] },
    { type: "key", key: "up", modifiers: [] },
  ],
  [
    { code: 18, text: "1", modifiers: ["command"] },
    { type: "move", move: { kind: "home" } },
  ],
  [{ code: 0x7a, text: "\uf704", modifiers: [] }, undefined],
])("the key %j on a phone is %j", (heard, motion) => {
  expect(motionOfKey(heard, true)).toEqual(motion);
});

test("a click beside a label means it only where nothing else could be meant", () => {
  const screen = read(text("General", 100), text("Yes", 200), text("No", 200, 220));
  const label = { x: 50, y: 110 };
  expect(meantPoint(screen, { x: 200, y: 110 }, true)).toEqual(label);
  expect(meantPoint(screen, { x: 85, y: 125 }, false)).toEqual(label);
  for (const [point, phone] of [
    [{ x: 200, y: 110 }, false],
    [{ x: 360, y: 110 }, true],
    [{ x: 180, y: 210 }, true],
  ])
    expect(meantPoint(screen, point, phone)).toEqual(point);
});

test("a long scroll over pixels is a search for what was clicked next, and a short one a swipe", async () => {
  const [before, after] = [read(text("Row 4", 100)), read(text("Row 40", 100), text("Row 41", 400))].map(
    glimpseOf,
  );
  const next = { gesture: { kind: "tap", at: { x: 200, y: 110 } }, before: after, after };
  const scroll = async (dy) =>
    (
      await callsFor(
        { gesture: { kind: "wheel", at: { x: 50, y: 600 }, dx: 0, dy }, before, after },
        { phone: true, next },
        NEVER,
      )
    )[0];
  expect(await scroll(-1200)).toMatchObject({
    tool: "scroll_to",
    args: { label: "Row 40", direction: "up" },
  });
  expect(await scroll(-100)).toMatchObject({ tool: "swipe", args: { from_y: 600, to_y: 500 } });
});

describe("typed text", () => {
  function calls(typed, before, after, sequel = after) {
    const gesture = { kind: "type", text: typed, secret: false };
    return callsFor(
      { gesture, before: glimpseOf(before), after: glimpseOf(after) },
      { phone: true, next: { after: glimpseOf(sequel) } },
      NEVER,
    );
  }

  async function expectPlainAndVerified(typed, before, after, sequel = after) {
    const [call] = await calls(typed, before, after, sequel);
    expect(call.args).toEqual({ text: typed, secret: false });
    const attempt = { step: { type: "type", text: typed }, actions: 1, typed, element: before.elements[0] };
    expect(verify(attempt, before, after).fault).toBeDefined();
    expect(verify(attempt, await call.before.screen(), await call.after.screen()).fault).toBeUndefined();
  }

  test.each([
    ["echoed as dots", read(), read(text("•••••••", 100))],
    [
      "shown under a password's label",
      read(text("Password", 70)),
      read(text("Password", 70), text("hunter2", 100)),
    ],
    ["not echoed at all", read(text("Unlock", 70)), read(text("Unlock", 70))],
  ])("is a secret when it is %s", async (_, before, after) => {
    expect((await calls("hunter2", before, after)).map(({ args }) => args.secret)).toEqual([true]);
  });

  test("is not lost when OCR misreads it", () =>
    expectPlainAndVerified("groceries", read(), read(text("grocenes", 100))));

  test("is not lost when it is drawn only after Return", () =>
    expectPlainAndVerified("groceries", read(), read(), read(text("Results for groceries", 100))));

  test("is not lost when the field cuts it short", () => {
    const holding = (value) => ({
      size,
      elements: [{ ...text("Code", 100), role: "field", value, state: ["focused"] }],
    });
    return expectPlainAndVerified("123456", holding(""), holding("1234"));
  });

  test("is a few keys where it leaves no text", async () => {
    const screen = read(text("Inbox", 70));
    expect((await calls("gi", screen, screen)).map(({ args }) => args)).toEqual([{ key: "g" }, { key: "i" }]);
  });
});
