import { expect, test } from "vitest";
import { WindowWitness } from "../../src/effects/record/window-witness.js";
import { createWindowTarget } from "../../src/effects/targets/window/index.js";
import { Refusal } from "../../src/model/errors.js";

const bounds = { x: 0, y: 0, w: 100, h: 100 };

/** What a recording of the desktop hears of a key that is typed into its only window. */
async function heardWhileBlocking(blocked) {
  const window = { id: 1, pid: 1, title: "Keys", app: "Password Safe", exe: "pwsafe.exe", bounds };
  let type;
  const desktop = {
    displays: async () => [bounds],
    windows: async () => [{ ...window, onScreen: true, focused: true, overlay: false }],
    capture: async () => ({ width: 100, height: 100, data: Buffer.alloc(100 * 100 * 4) }),
    async listen(onInput) {
      type = (text) => onInput({ type: "key", ms: 0, code: 0, text, modifiers: [] });
      return async () => {};
    },
  };
  const host = {
    natives: { desktop: async () => desktop },
    checkApp(name) {
      if (name === blocked) throw new Refusal("It is blocked.");
    },
  };
  const target = createWindowTarget({ type: "desktop", viewWidth: 100, timing: {} }, host);
  const witness = new WindowWitness(target, host, { ocr: false, settleMs: 0, fromTerminal: false });
  const heard = [];
  await witness.listen({ hear: ({ text }) => heard.push(text) });
  type("a");
  await witness.stop();
  return heard;
}

test.each([
  ["Mail", ["a"]],
  ["Password Safe", []],
  ["pwsafe", []],
])("with %s blocked, a recording hears %j of a password safe", async (blocked, heard) => {
  expect(await heardWhileBlocking(blocked)).toEqual(heard);
});
