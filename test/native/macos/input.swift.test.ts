import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Refusal } from "../../../src/model/errors.js";
import type { InputEvent } from "../../../src/native/input.js";
import { openMacDesktop } from "../../../src/native/macos/index.js";
import { memoryLibrary, memoryMac, type MemoryMac, type SentEvent } from "./support.js";

const at = { x: -120.5, y: 300 };
const window = { id: 7, pid: 50 };
const world = { apps: [{ pid: 50 }, { pid: 60 }], front: 50 };
const never = new AbortController().signal;
const down: InputEvent = { type: "down", button: "left", at };
const up: InputEvent = { type: "up", button: "left", at };
const wait = (ms: number): InputEvent => ({ type: "wait", ms });
const types = (mac: MemoryMac) => mac.events().map(({ type }) => type);
const pressed = (mac: MemoryMac) => vi.waitUntil(() => types(mac).includes("down"), { timeout: 60_000 });

test("every kind of event reaches the platform whole, at its time", async () => {
  const mac = await memoryMac(world);
  const events: InputEvent[] = [
    { type: "warp", at },
    { type: "cursor", action: "take" },
    { type: "move", at, fields: { 87: 4294969000 } },
    { type: "down", button: "right", at, clicks: 2 },
    { type: "drag", button: "right", at },
    { type: "up", button: "right", at, clicks: 2 },
    { type: "scroll", at, dx: 3, dy: -40, clearFlags: true, fields: { 169: "now" }, doubles: { 176: 3.92 } },
    { type: "gesture", at, fields: { 110: 8, 115: 3184315597 }, doubles: { 113: -0.1 } },
    { type: "key", code: 0, down: true, held: [], repeat: true },
    { type: "key", code: 0, down: false, held: [] },
    { type: "text", text: "👩‍👩‍👧" },
    { type: "cursor", action: "give" },
  ];
  const spaced = events.flatMap((event) => [event, wait(16.5)]);
  await mac.desktop.post(spaced, window, never);
  expect(mac.events()).toEqual(events.map((event, index) => ({ ...event, ms: index * 16.5 })));
  expect(await mac.desktop.pointer()).toEqual(at);
});

test("one bad event refuses the whole list, and is named", async () => {
  const mac = await memoryMac(world);
  const posting = mac.desktop.post([down, { ...up, at: { x: NaN, y: 0 } }], window, never);
  await expect(posting).rejects.toThrow(Refusal);
  await expect(posting).rejects.toThrow("events[1].at.x");
  expect(mac.events()).toEqual([]);
});

test("nothing is sent while another app is in front", async () => {
  const mac = await memoryMac({ ...world, front: 60 });
  await expect(mac.desktop.post([down, up], window, never)).rejects.toThrow(Refusal);
  expect(mac.events()).toEqual([]);
});

test("losing the front part way is no refusal, and lifts the button", async () => {
  const mac = await memoryMac({ ...world, comingSwitch: { ms: 250, pid: 60 } });
  const error = await mac.desktop.post([down, wait(5000), up], window, never).catch((error) => error);
  expect(error).not.toBeInstanceOf(Refusal);
  expect(error.message).toMatch(/Another app came to the front.*part way/);
  expect(mac.events()).toMatchObject([down, { ...up, ms: 300 }]);
});

test("the event loop runs during a post, and an abort ends it", async () => {
  const mac = await memoryMac({ ...world, realTime: true });
  const controller = new AbortController();
  const posting = mac.desktop.post(
    [down, wait(600_000), { type: "text", text: "x" }],
    window,
    controller.signal,
  );
  await pressed(mac);
  expect(await mac.desktop.displays()).toHaveLength(1);
  controller.abort();
  await expect(posting).rejects.toThrow("cancelled");
  expect(types(mac)).toEqual(["up"]);

  await mac.desktop.post([down, up], window, never);
  expect(types(mac)).toEqual(["down", "up"]);
});

test("a post that is already aborted lifts what is held and presses nothing", async () => {
  const mac = await memoryMac(world);
  await mac.desktop.post([down], window, never);
  await expect(
    mac.desktop.post([{ type: "text", text: "x" }], window, AbortSignal.abort()),
  ).rejects.toThrow();
  expect(types(mac)).toEqual(["down", "up"]);
});

test("release lifts at once, and ends the running post and those behind it", async () => {
  const mac = await memoryMac({ ...world, realTime: true });
  const posts = [1, 2].map(() => mac.desktop.post([down, wait(600_000)], window, never));
  const outcomes = Promise.allSettled(posts);
  await pressed(mac);
  mac.desktop.release();
  expect(types(mac)).toEqual(["up"]);
  expect((await outcomes).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  expect(mac.events()).toEqual([]);
});

test("posts from two desktops take turns, and closing an idle one disturbs nobody", async () => {
  const mac = await memoryMac({ ...world, realTime: true });
  const [other, idle] = await Promise.all([1, 2].map(() => openMacDesktop({ library: memoryLibrary })));
  const posts = [mac.desktop, other].map((desktop) => desktop.post([down, wait(40), up], window, never));
  await sleep(10);
  await idle.close();
  await Promise.all(posts);
  expect(types(mac)).toEqual(["down", "up", "down", "up"]);
});

test("close lifts what is held, and later calls are refused", async () => {
  const mac = await memoryMac(world);
  await mac.desktop.post([down], window, never);
  await mac.desktop.close();
  await expect(mac.desktop.post([down], window, never)).rejects.toThrow("closed");
  await expect(mac.desktop.windows()).rejects.toThrow("closed");
  expect(types(mac)).toEqual(["down", "up"]);
});

test("a test can react to input before the post returns", async () => {
  const seen: SentEvent[] = [];
  const { desktop } = await memoryMac(world, { react: ({ events }) => void seen.push(...events) });
  await desktop.post([down, wait(50), up], window, never);
  expect(seen).toEqual([
    { ...down, ms: 0 },
    { ...up, ms: 50 },
  ]);
});

test("layouts come by name or as the current one, with dead keys and the ISO swap", async () => {
  const { desktop } = await memoryMac({ layout: "Italian" });
  expect((await desktop.keyboardLayout("US"))?.get("É")).toEqual([
    { code: 0x0e, modifiers: ["option"] },
    { code: 0x0e, modifiers: ["shift"] },
  ]);
  expect((await desktop.keyboardLayout())?.get("<")).toEqual([{ code: 0x32, modifiers: [] }]);
  const swapped = await desktop.keyboardLayout("Italian", { swapIsoKeys: true });
  expect(swapped?.get("<")).toEqual([{ code: 0x0a, modifiers: [] }]);
  expect(await desktop.keyboardLayout("Klingon")).toBeUndefined();
});

test("the trackpad's id keeps all its bits", async () => {
  const mac = await memoryMac();
  expect(await mac.desktop.trackpad()).toBeUndefined();
  mac.set({ trackpad: 0x1_0000_0a3f });
  expect(await mac.desktop.trackpad()).toBe(0x1_0000_0a3f);
});

test("listening delivers all that was heard before it ended, and then nothing", async () => {
  const mac = await memoryMac();
  const inputs = [
    { type: "down", ms: 0, button: "left", at },
    { type: "scroll", ms: 0, at, dx: 0, dy: -12 },
    { type: "key", ms: 0, code: 0, modifiers: ["shift"], text: "A" },
  ];
  const heard: unknown[] = [];
  const end = await mac.desktop.listen((input) => heard.push(input));
  mac.hear(inputs[0]);
  await vi.waitUntil(() => heard.length > 0, { timeout: 60_000 });
  mac.hear(inputs[1], inputs[2]);
  await end();
  mac.hear(inputs[0]);
  expect(heard).toEqual(inputs);
  expect(mac.openTaps()).toBe(0);
});

test("a listener that throws ends its tap, and the error comes at the end", async () => {
  const mac = await memoryMac();
  const end = await mac.desktop.listen(() => {
    throw new Error("No room");
  });
  mac.hear({ type: "down", ms: 0, button: "left", at });
  await vi.waitUntil(() => mac.openTaps() === 0, { timeout: 60_000 });
  await expect(end()).rejects.toThrow("No room");
});
