import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Natives } from "../../src/effects/natives.js";
import { nativeOptionsOf } from "../../src/runtime/config/native.js";
import { placesFor } from "../../src/runtime/config/places.js";
import { settingsSchema } from "../../src/runtime/config/settings-schema.js";
import { examine } from "../../src/runtime/doctor/index.js";
import { BUTTON_LABEL, PAGE_COLOUR } from "../../src/runtime/doctor/self-test/page.js";
import { tryPrimitives } from "../../src/runtime/doctor/self-test/primitives.js";
import { memoryLibrary, memoryMac, plainBitmap } from "../native/macos/support.js";
import { byName, machine, namesWith } from "./support.js";

const displays = [{ x: 0, y: 0, w: 800, h: 400 }];
const bounds = { x: 100, y: 20, w: 200, h: 360 };
const phoneWindow = { id: 7, pid: 70, title: "iPhone Mirroring", bounds };
const phoneApp = (children = []) => ({
  ...{ pid: 70, appId: "com.apple.ScreenContinuity" },
  mainWindow: { title: phoneWindow.title, bounds, children: [{ role: "AXGroup", children }] },
});

async function all(checks) {
  const list = [];
  for await (const check of checks) list.push(check);
  return list;
}

describe("doctor on a Mac in memory", () => {
  async function doctor(world, { target = "iphone", grants = false, variables = {} } = {}) {
    const space = machine({ REPRISE_NATIVE_LIBRARY: memoryLibrary, ...variables });
    const mac = await memoryMac({ displays, windows: [phoneWindow], apps: [phoneApp()], ...world });
    mac.show(plainBitmap(800, 1440));
    const table = `${process.ppid} 1 /Applications/Ghostty.app/Contents/MacOS/ghostty`;
    space.program("ps", table);
    vi.stubEnv("PATH", `${space.cwd}:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    const places = placesFor(space.cwd, space.env);
    const checks = await all(examine({ places, env: space.env, target, grants, log: () => {} }));
    expect(mac.events()).toEqual([]);
    const touches = mac.actions().filter(({ type }) => !["screenshot", "readText"].includes(type));
    return { checks, named: byName(checks), failed: namesWith("failed", checks), touches };
  }

  it("passes a connected phone", async () => {
    const { checks, failed, touches } = await doctor(
      {},
      { variables: { REPRISE_KEYBOARD_LAYOUT: "Italian" } },
    );
    expect([failed, touches]).toEqual([[], []]);
    expect(namesWith("passed", checks)).toEqual(
      expect.arrayContaining([
        ...["Swift library", "Accessibility", "Screen Recording", "Input Monitoring", "iPhone Mirroring"],
        ...["Mirroring connected", "Screen capture", "keyboard layout", "OCR", "display"],
      ]),
    );
  });

  it("names the app that lacks a grant, and prompts only when asked", async () => {
    const world = { permissions: { screenRecording: false, inputMonitoring: false } };
    const { named, touches } = await doctor(world);
    expect(named["Screen Recording"]).toMatchObject({
      status: "failed",
      fix_hint: expect.stringContaining(
        "Privacy & Security > Screen Recording, turn on Ghostty (/Applications",
      ),
    });
    expect([named["Input Monitoring"].status, touches]).toEqual(["warned", []]);
    expect((await doctor(world, { grants: true })).touches).toEqual(
      ["screenRecording", "inputMonitoring"].map((grant) => ({ type: "prompt", details: [grant] })),
    );
  });

  it("fails a closed iPhone Mirroring or an unknown layout only if the target is the phone", async () => {
    const [world, variables] = [{ windows: [], apps: [] }, { REPRISE_KEYBOARD_LAYOUT: "Klingon" }];
    expect((await doctor(world, { variables })).failed).toEqual(["iPhone Mirroring", "keyboard layout"]);
    const { named, failed } = await doctor(world, { target: "sim", variables });
    expect([failed, named["iPhone Mirroring"].status]).toEqual([[], "warned"]);
  });

  it("reports a pause, and does not resume", async () => {
    const { named, touches } = await doctor({ apps: [phoneApp([{ role: "AXButton", label: "Resume" }])] });
    expect(named["Mirroring connected"]).toMatchObject({
      status: "warned",
      detail: expect.stringMatching(/paused/),
    });
    expect(touches).toEqual([]);
  });

  it("loads the library in the real command", async () => {
    const space = machine({ REPRISE_NATIVE_LIBRARY: memoryLibrary });
    const { code, stdout } = await space.reprise("doctor", "--target", "iphone");
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining("[FAIL] iPhone Mirroring: iPhone Mirroring is not"),
    ]);
    expect(stdout).toContain(`[ok]   Swift library: ${memoryLibrary}`);
  });
});

describe("the self-test on a Mac in memory", () => {
  const own = { id: 9, pid: 90, title: "the stage", app: "Stage", bounds: { x: 0, y: 0, w: 800, h: 400 } };
  const ownApp = {
    ...{ pid: 90, appId: "stage" },
    mainWindow: {
      ...own,
      id: undefined,
      children: [{ children: [{ role: "AXButton", label: BUTTON_LABEL }] }],
    },
    menus: [{ title: "Edit", items: [{ title: "Select All" }] }],
  };

  /** A page that feels what the library sends, unless it is `numb`. */
  async function selfTest({ numb = false, world = {} } = {}) {
    const page = { moves: 0, clicks: 0, scrolled: 0, pinches: 0, text: "" };
    const sent = [];
    const feel = ({ events, actions }) => {
      for (const { type } of actions) {
        if (type === "menu") page.allSelected = true;
        if (type === "press") page.pressed = true;
      }
      sent.push(...events);
      for (const event of numb ? [] : events) {
        if (event.type === "move") page.moves++;
        if (event.type === "up") page.clicks++;
        if (event.type === "down" || event.type === "up") page.buttonDown = event.type === "down";
        if (event.type === "scroll") page.scrolled -= event.dy;
        if (event.type === "gesture") page.pinches++;
        if (event.type === "modifier") page.shiftDown = event.down;
        if (event.type === "text") page.text += event.text;
        if (event.type === "key" && event.down) page.text += characterOf(event);
      }
    };
    const mac = await memoryMac({
      displays,
      windows: [phoneWindow],
      apps: [phoneApp()],
      front: 70,
      trackpad: 5,
      ...world,
    });
    const layout = [...(await mac.desktop.keyboardLayout())];
    const characterOf = ({ code, flags = [] }) =>
      layout.find(([, [key, next]]) => !next && key.code === code && `${key.modifiers}` === `${flags}`)[0];
    const words = { text: "General Settings", confidence: 1, box: { x: 40, y: 60, w: 250, h: 36 } };
    mac.show({ width: 800, height: 400, data: Buffer.alloc(800 * 400 * 4, Buffer.of(...PAGE_COLOUR, 255)) }, [
      words,
    ]);

    const space = machine();
    const settings = settingsSchema.parse({
      nativeLibrary: memoryLibrary,
      yoloModelPath: space.write("a.mlmodel", ""),
    });
    const natives = new Natives(nativeOptionsOf(settings, placesFor(space.cwd, space.env), {}));
    onTestFinished(() => natives.close());
    const state = () => (feel({ events: mac.events(), actions: mac.actions() }), page);
    const checks = await all(
      tryPrimitives({
        // Whatever happens here has happened when its call returns.
        ...{ desktop: mac.desktop, natives, settings, grants: false, patienceMs: 0 },
        async openStage() {
          mac.set({ windows: [own, phoneWindow], apps: [ownApp, phoneApp()], front: 90 });
          return { title: own.title, state, close: async () => {} };
        },
        postAsAnother: async (events) => mac.hear(...events.filter(({ type }) => type === "down")),
      }),
    );
    state();
    return { checks, sent, mac };
  }

  it("passes every primitive, and leaves the user's app in front", async () => {
    const { checks, mac } = await selfTest();
    expect(checks.filter(({ status }) => status !== "passed")).toEqual([]);
    expect(checks).toHaveLength(24);
    expect([(await mac.desktop.app("com.apple.ScreenContinuity")).active, mac.openTaps()]).toEqual([true, 0]);
  });

  it("presses nothing where its window does not feel the pointer", async () => {
    const { checks, sent } = await selfTest({ numb: true });
    expect(namesWith("failed", checks)).toEqual(["pointer"]);
    const untried = ["click", "scroll", "keys", "text", "menu", "listen", "release", "trackpad"];
    expect(namesWith("warned", checks)).toEqual(untried);
    expect(new Set(sent.map(({ type }) => type))).toEqual(new Set(["move"]));
  });

  it("fails what lacks its grant", async () => {
    const { checks } = await selfTest({ world: { permissions: { inputMonitoring: false } } });
    expect(namesWith("failed", checks)).toEqual(["permissions", "listen"]);
  });
});
