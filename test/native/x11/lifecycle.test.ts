import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { openX11Desktop } from "../../../src/native/x11/index.js";
import { queryPointer } from "../../../src/native/x11/requests.js";
import { hasDisplayTools, startDisplay, until } from "../../support/display.js";
import { openPhoneWindow } from "../../support/phone-window/index.js";
import { down, modifier, never, refusal, text, wait } from "./helpers.js";

const built = new URL("../../../dist/native/x11/index.js", import.meta.url);
const holding = [modifier("shift", true), down({ x: 10, y: 10 })];
const SHIFT_AND_LEFT_BUTTON = 0x101;

async function setUp({ patienceMs = 30_000, serverArgs = [] } = {}) {
  const display = await startDisplay({ windowManager: false, serverArgs });
  onTestFinished(display.close);
  const desktop = await openX11Desktop({ display: display.name, patienceMs });
  onTestFinished(desktop.close);
  return { display, desktop };
}

/** The modifiers and buttons that are down, by the server's own account. */
async function stateOf(display) {
  return (await display.request(queryPointer(display.root)))[0].readUInt16LE(24);
}

async function startHolder(display, andThen) {
  const script = `
    const desktop = await (await import(${JSON.stringify(built)})).openX11Desktop({ display: process.env.DISPLAY });
    await desktop.post(${JSON.stringify(holding)}, undefined, new AbortController().signal);
    process.on("message", () => { ${andThen} });
    process.send("holding");`;
  const holder = display.run(process.execPath, ["--input-type=module", "-e", script], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  await once(holder, "message");
  expect(await stateOf(display)).toBe(SHIFT_AND_LEFT_BUTTON);
  return holder;
}

describe.runIf(hasDisplayTools())("held input", () => {
  test("stays down between calls, until release or close", async () => {
    const { display, desktop } = await setUp();
    for (const letGo of [desktop.release, desktop.close]) {
      await desktop.post(holding, undefined, never);
      expect(await stateOf(display)).toBe(SHIFT_AND_LEFT_BUTTON);
      await letGo();
      expect(await stateOf(display)).toBe(0);
    }
  });

  test("is lifted by an abort, and the rest of the list is dropped", async () => {
    const { display, desktop } = await setUp();
    const controller = new AbortController();
    const events = [...holding, wait(100_000), { type: "move", at: { x: 99, y: 99 } }];
    const outcome = desktop.post(events, undefined, controller.signal).catch((error) => error);
    await until("the press", async () => (await stateOf(display)) === SHIFT_AND_LEFT_BUTTON);
    controller.abort(new Error("Cancelled"));
    expect((await outcome).message).toBe("Cancelled");
    expect(await stateOf(display)).toBe(0);
    expect(await desktop.pointer()).toEqual({ x: 10, y: 10 });
  });

  test("is lifted from an exit handler", async () => {
    const { display } = await setUp();
    const holder = await startHolder(display, `process.on("exit", desktop.release); process.exit();`);
    holder.send("go");
    await once(holder, "exit");
    expect(await stateOf(display)).toBe(0);
  });

  test("is lifted when the process and its group are killed", async () => {
    const { display } = await setUp();
    const holder = await startHolder(display, "");
    process.kill(-holder.pid, "SIGKILL");
    await expect.poll(() => stateOf(display), { timeout: 30_000 }).toBe(0);
  });

  test("does not keep a process alive", async () => {
    const { display } = await setUp();
    const holder = await startHolder(display, "process.disconnect();");
    holder.send("go");
    expect(await once(holder, "exit")).toEqual([0, null]);
    await expect.poll(() => stateOf(display), { timeout: 30_000 }).toBe(0);
  });
});

describe.runIf(hasDisplayTools())("a server that fails", () => {
  test("is named when it is not set, or cannot be opened", async () => {
    await expect(openX11Desktop({ display: "" })).rejects.toMatchObject(refusal(/Set DISPLAY/));
    await expect(openX11Desktop({ display: "nonsense" })).rejects.toMatchObject(
      refusal(/Cannot open.*nonsense/),
    );
  });

  test("is refused without XTest", async () => {
    await expect(setUp({ serverArgs: ["-extension", "XTEST"] })).rejects.toMatchObject(
      refusal(/\+extension XTEST/),
    );
  });

  test("gives no covered window without Composite", async () => {
    const { display, desktop } = await setUp({ serverArgs: ["-extension", "Composite"] });
    const { window } = await openPhoneWindow(display, { at: { x: -50, y: 0 } });
    await expect(desktop.capture({ window, bounds: window.bounds })).rejects.toMatchObject(
      refusal(/lacks Composite/),
    );
  });

  test("gives errors once it has died", async () => {
    const { display, desktop } = await setUp();
    await desktop.listen(() => {});
    await desktop.post(holding, undefined, never);
    await display.server.stop();
    await expect(desktop.windows()).rejects.toMatchObject(refusal(/has gone/));
    await expect(desktop.post([text("a")], undefined, never)).rejects.toMatchObject(refusal(/has gone/));
    expect(desktop.release).not.toThrow();
  });

  test("blocks nothing while it is frozen, and works again when it thaws", async () => {
    const { display, desktop } = await setUp({ patienceMs: 1500 });
    display.server.kill("SIGSTOP");
    // Far more than the socket holds, so a write that could block would hang here.
    const calls = Array.from({ length: 20_000 }, () => desktop.pointer());
    calls.push(openX11Desktop({ display: display.name, patienceMs: 100 }));
    const messages = await Promise.all(calls.map((call) => call.catch((error) => error.message)));
    expect([...new Set(messages)]).toEqual([expect.stringMatching(/does not answer/)]);
    display.server.kill("SIGCONT");
    expect(await desktop.displays()).toEqual([{ x: 0, y: 0, w: 1280, h: 1024 }]);
  });
});
