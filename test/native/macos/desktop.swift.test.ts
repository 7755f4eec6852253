import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Refusal } from "../../../src/model/errors.js";
import type { Desktop } from "../../../src/native/port.js";
import { scratchFolder } from "./scratch.js";
import { memoryMac, plainBitmap } from "./support.js";
import type { World } from "./world.js";

const bounds = { x: -410, y: 25, w: 410, h: 898 };
const window = { id: 7, pid: 50 };
const appId = "com.apple.ScreenContinuity";
const reading = { languages: ["it-IT"], fast: false, correction: true };
const world: World = {
  front: 60,
  windows: [
    { id: 8, pid: 60, app: "Terminal", bounds },
    { ...window, app: "iPhone Mirroring", title: "iPhone", bounds },
  ],
  apps: [
    { pid: 60 },
    {
      pid: 50,
      appId,
      mainWindow: { title: "iPhone", bounds, children: [{ role: "AXButton", description: "Resume" }] },
      menus: [{ title: "View", items: [{ title: "Home Screen", shortcut: "1" }] }],
    },
  ],
};

test("a window is found, raised and then in front", async () => {
  const { desktop } = await memoryMac(world);
  expect(await desktop.app("com.example.absent")).toBeUndefined();
  expect(await desktop.app(appId)).toEqual({
    ...{ pid: 50, active: false, hidden: false },
    mainWindow: { title: "iPhone", bounds, minimised: false },
  });
  await desktop.raise(window, false);
  expect((await desktop.windows())[0]).toEqual({
    ...{ ...window, title: "iPhone", app: "iPhone Mirroring", appId, bounds },
    ...{ onScreen: true, focused: true, overlay: false },
  });
});

test("the tree is read, and a button and a menu item are pressed", async () => {
  const mac = await memoryMac(world);
  expect(await mac.desktop.tree(50)).toEqual({
    ...{ role: "AXWindow", label: "iPhone", bounds },
    children: [{ role: "AXButton", label: "Resume", children: [] }],
  });
  expect(await mac.desktop.tree(60)).toBeUndefined();
  expect(await mac.desktop.press(50, [0], "Resume")).toBe(true);
  expect(await mac.desktop.pressMenu(50, { titles: ["Vista", "Casa"], shortcut: "1" })).toBe(true);
  expect(mac.actions()).toEqual([
    { type: "press", details: ["Resume"] },
    { type: "menu", details: ["Home Screen"] },
  ]);
});

const needs: [string, string, (desktop: Desktop) => Promise<unknown>][] = [
  ["accessibility", "app", (desktop) => desktop.app(appId)],
  ["accessibility", "raise", (desktop) => desktop.raise(window, false)],
  ["accessibility", "post", (desktop) => desktop.post([], undefined, new AbortController().signal)],
  ["accessibility", "tree", (desktop) => desktop.tree(50)],
  ["accessibility", "press", (desktop) => desktop.press(50, [0], "Resume")],
  ["accessibility", "pressMenu", (desktop) => desktop.pressMenu(50, { titles: ["View"] })],
  ["screenRecording", "windows", (desktop) => desktop.windows()],
  ["screenRecording", "capture", (desktop) => desktop.capture({ window, bounds })],
  ["screenRecording", "film", (desktop) => desktop.film({ window }, join(scratchFolder(), "a.mov"))],
  ["inputMonitoring", "listen", (desktop) => desktop.listen(() => undefined)],
];

test.each(needs)("without %s, %s is refused and names the grant", async (grant, _, call) => {
  const mac = await memoryMac({ ...world, permissions: { [grant]: false } });
  const error = await call(mac.desktop).catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message).toMatch(
    new RegExp(`not granted ${grant.replace(/[A-Z]/, " $&")}.*System Settings`, "i"),
  );
  expect(mac.actions()).toEqual([]);
});

test("only a missing grant is prompted for, and only when asked", async () => {
  const mac = await memoryMac({ permissions: { screenRecording: false } });
  const grants = { accessibility: true, screenRecording: false, inputMonitoring: true };
  expect(await mac.desktop.permissions(false)).toEqual(grants);
  expect(await mac.desktop.permissions(true)).toEqual(grants);
  expect(mac.actions()).toEqual([{ type: "prompt", details: ["screenRecording"] }]);
});

test("a Retina frame comes back byte for byte, with several asked for at once", async () => {
  const mac = await memoryMac(world);
  const frame = plainBitmap(820, 1796);
  for (let pixel = 0; pixel < frame.data.length; pixel += 4) frame.data.writeUIntLE(pixel / 4, pixel, 3);
  mac.show(frame);
  const subjects = [{ window, bounds }, { area: bounds }];
  for (const bitmap of await Promise.all(
    [...subjects, ...subjects].map((what) => mac.desktop.capture(what)),
  )) {
    expect([bitmap.width, bitmap.height, bitmap.data.equals(frame.data)]).toEqual([820, 1796, true]);
  }
});

test("texts and icons come back in the picture's pixels", async () => {
  const mac = await memoryMac();
  const frame = plainBitmap(512, 1024);
  const text = { text: "Città 東京", confidence: 0.5, box: { x: 32, y: 64, w: 128, h: 16 } };
  const icon = { ...text, text: "icon" };
  mac.show(frame, [text], [icon, { ...icon, confidence: 0.25 }]);
  expect(await mac.desktop.vision.readText(frame, reading)).toEqual([text]);
  expect(mac.actions()).toEqual([{ type: "readText", details: ["x2", "any", "it-IT"] }]);

  const model = join(scratchFolder(), "icons.mlmodel");
  await expect(mac.desktop.vision.detect(frame, model, 0.3)).rejects.toThrow(`no model at ${model}`);
  writeFileSync(model, "");
  expect(await mac.desktop.vision.detect(frame, model, 0.3)).toEqual([icon]);
});

test("a picture whose buffer has the wrong length is refused", async () => {
  const { desktop } = await memoryMac();
  const short = { ...plainBitmap(4, 4), height: 5 };
  await expect(desktop.vision.readText(short, reading)).rejects.toThrow("needs 80 bytes, not 64");
});

test("a loan of the clipboard gives back every form of every item, at the latest on close", async () => {
  const mac = await memoryMac();
  const items = [{ "public.rtf": "{\\rtf1}", "public.utf8-plain-text": "mine" }, { "public.png": "pixels" }];
  mac.copy(...items);
  const giveBack = await mac.desktop.lendClipboard("貼り付け 🙂");
  expect(await mac.desktop.clipboardText()).toBe("貼り付け 🙂");
  await giveBack();
  expect(mac.clipboard()).toEqual(items);

  await mac.desktop.lendClipboard("forgotten");
  await mac.desktop.close();
  expect(mac.clipboard()).toEqual(items);
});

test("a video is finished by its ending or by close, and never overwrites a file", async () => {
  const mac = await memoryMac(world);
  const [first, second] = ["a.mov", "b.mov"].map((name) => join(scratchFolder(), name));
  const end = await mac.desktop.film({ window }, first);
  await mac.desktop.film({ area: bounds }, second);
  expect(mac.actions().map(({ details }) => details.join(" "))).toEqual([
    `-v -l 7 -x -o ${first}`,
    `-v -R -410,25,410,898 -x -o ${second}`,
  ]);
  await end();
  expect([first, second].map(existsSync)).toEqual([true, false]);
  await expect(mac.desktop.film({ window }, first)).rejects.toThrow("already exists");
  await mac.desktop.close();
  expect(existsSync(second)).toBe(true);
});

test("a recorder that dies, writes nothing or hangs is never a success", async () => {
  const mac = await memoryMac(world);
  const film = () => mac.desktop.film({ window }, join(scratchFolder(), "a.mov"));
  mac.fail("screencapture", 1, "error");
  await expect(film()).rejects.toThrow("ended at once");
  mac.fail("screencapture", 1, "blank");
  await expect((await film())()).rejects.toThrow("no whole video");
  mac.fail("screencapture", 1, "silence");
  await expect((await film())()).rejects.toThrow("did not finish");
});
