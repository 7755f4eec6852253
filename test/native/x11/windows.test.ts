import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { openX11Desktop } from "../../../src/native/x11/index.js";
import {
  changeProperty,
  clientMessage,
  deleteProperty,
  internAtom,
  masks,
  sendEvent,
} from "../../../src/native/x11/requests.js";
import { u32 } from "../../../src/native/x11/wire.js";
import { hasDisplayTools, startDisplay, until } from "../../support/display.js";
import { openPhoneWindow } from "../../support/phone-window/index.js";
import { bringToFront, click, down, inside, modifier, never } from "./helpers.js";
import { pixelAt, refusal, samePixels, stroke, text, wait } from "./helpers.js";

const setups = [
  { name: "under a window manager", windowManager: true, serverArgs: [] },
  {
    name: "with no window manager or shared memory",
    windowManager: false,
    serverArgs: ["-extension", "MIT-SHM"],
  },
];

describe.runIf(hasDisplayTools()).each(setups)("windows $name", (setup) => {
  let display, desktop, phone, other, whole;

  const picture = ({ window }, from = desktop) => from.capture({ window, bounds: window.bounds });
  const presses = async (of) => (await of.received()).filter(({ type }) => type !== "move").length;

  beforeAll(async () => {
    display = await startDisplay(setup);
    desktop = await openX11Desktop({ display: display.name, patienceMs: 30_000 });
    phone = await openPhoneWindow(display);
    other = await openPhoneWindow(display, { at: { x: 700, y: 60 }, title: "Other", appId: "other" });
    await other.act({ kind: "launch", name: "Settings" });
    await other.drawn();
    whole = await picture(phone);
  });

  beforeEach(async () => {
    await phone.moveTo({ x: 100, y: 60 });
    await other.moveTo({ x: 700, y: 60 });
    await bringToFront(desktop, phone.window);
  });

  afterAll(async () => {
    await desktop?.close();
    await display?.close();
  });

  test("lists them from front to back, and raises one by force", async () => {
    const order = async () =>
      (await desktop.windows()).map(({ title, focused }) => [title, focused]).join(" ");
    expect(await order()).toBe("iPhone Mirroring,true Other,false");
    await desktop.raise({ id: 0, pid: other.window.pid }, true);
    await expect.poll(order, { timeout: 30_000 }).toBe("Other,true iPhone Mirroring,false");
  });

  test("captures in red, green, blue, and an area like the window in it", async () => {
    expect(pixelAt(await picture(other), 5, 400)).toEqual([0xf2, 0xf2, 0xf7]);
    expect(samePixels(await desktop.capture({ area: phone.window.bounds }), whole)).toBe(true);
    const overhanging = await desktop.capture({ area: { x: -50, y: 60, w: 200, h: 10 } });
    expect(pixelAt(overhanging, 160, 5)).toEqual(pixelAt(whole, 10, 5));
    const outside = { x: 5000, y: 0, w: 10, h: 10 };
    await expect(desktop.capture({ area: outside })).rejects.toMatchObject(refusal(/not on the screen/));
  });

  test("captures and hits a window at negative coordinates, but presses nothing off the screen", async () => {
    await phone.moveTo({ x: -120, y: 400 });
    const [window] = await desktop.windows();
    expect(window.bounds).toEqual({ x: -120, y: 400, w: 390, h: 844 });
    expect(samePixels(await picture(phone), whole)).toBe(true);

    await desktop.post(click(inside(window, 300, 500)), window, never);
    expect((await phone.log()).at(-1).at).toEqual({ x: 300, y: 500 });
    const offScreen = desktop.post(click(inside(window, 20, 500)), window, never);
    await expect(offScreen).rejects.toMatchObject(refusal(/off the screen/));
  });

  test("captures a covered window's own pixels, or none if its app is frozen", async () => {
    await other.moveTo({ x: 200, y: 100 });
    await bringToFront(desktop, other.window);
    expect(samePixels(await picture(phone), whole)).toBe(true);

    const impatient = await openX11Desktop({ display: display.name, patienceMs: 1500 });
    onTestFinished(impatient.close);
    phone.process.kill("SIGSTOP");
    onTestFinished(() => void phone.process.kill("SIGCONT"));
    await expect(picture(phone, impatient)).rejects.toMatchObject(refusal(/covered.*did not draw/));
  });

  test("leaves out a shadow that the app draws round its window", async () => {
    const atoms = await display.request(internAtom("_GTK_FRAME_EXTENTS"), internAtom("CARDINAL"));
    const [name, type] = atoms.map((reply) => reply.readUInt32LE(8));
    await display.request(
      changeProperty(phone.window.id, name, { type, format: 32, data: u32(10, 20, 30, 40) }),
    );
    onTestFinished(() => display.request(deleteProperty(phone.window.id, name)));
    const [{ bounds }] = await desktop.windows();
    expect(bounds).toEqual({ x: 110, y: 90, w: 360, h: 774 });
    // The window may still be drawing what the test before had covered.
    const isSame = async () => samePixels(await picture(phone), await desktop.capture({ area: bounds }));
    await expect.poll(isSame, { timeout: 30_000 }).toBe(true);
  });

  test("posts nothing while another window has the keys", async () => {
    await bringToFront(desktop, other.window);
    const before = [await presses(phone), await presses(other)];
    await expect(desktop.post([text("a")], phone.window, never)).rejects.toMatchObject(refusal(/"Other"/));
    expect([await presses(phone), await presses(other)]).toEqual(before);
  });

  test("posts nothing if a press would land on another window", async () => {
    const before = [await presses(phone), await presses(other)];
    const events = [...stroke(0), ...click(inside(other.window, 50, 50))];
    await expect(desktop.post(events, phone.window, never)).rejects.toMatchObject(
      refusal(/land on.*"Other"/),
    );
    expect([await presses(phone), await presses(other)]).toEqual(before);
  });

  test("stops and lets go when the keys pass to another window", async () => {
    const before = (await other.log()).length;
    const events = [modifier("shift", true), down(inside(phone.window, 200, 600)), wait(100_000), text("a")];
    const outcome = desktop.post(events, phone.window, never).catch((error) => error);
    await until("the press", async () => (await phone.down()).buttons.length > 0);
    await desktop.raise(other.window, true);
    expect(await outcome).toMatchObject({
      name: "Error",
      message: expect.stringMatching(/part of.*"Other"/),
    });
    expect((await phone.down()).buttons).toEqual([]);
    expect(await other.log()).toHaveLength(before);
  });

  test("refuses a window that has closed, though another has taken its id", async () => {
    const gone = await openPhoneWindow(display, { zoom: 0.3 });
    await gone.close();
    await until("it to go", async () => (await desktop.windows()).length === 2);
    await expect(picture(gone)).rejects.toMatchObject(refusal(/has closed/));

    const stale = { ...gone.window, id: other.window.id };
    await expect(desktop.post([text("a")], stale, never)).rejects.toMatchObject(refusal(/has closed/));
    await expect(desktop.raise(stale, true)).rejects.toMatchObject(refusal(/has closed/));
  });

  if (!setup.windowManager) return;

  test("lists a minimised window last, and raises it again", async () => {
    const [atom] = await display.request(internAtom("WM_CHANGE_STATE"));
    const minimise = clientMessage(phone.window.id, atom.readUInt32LE(8), 3);
    await display.request(sendEvent(display.root, masks.substructureRedirect, minimise));
    await until("it to go", async () => (await desktop.app(phone.window.appId)).mainWindow.minimised);
    expect((await desktop.windows()).at(-1)).toMatchObject({ id: phone.window.id, onScreen: false });
    await expect
      .poll(() => picture(phone).catch((error) => error.message), { timeout: 30_000 })
      .toMatch(/minimised/);
    await bringToFront(desktop, phone.window);
  });
});
