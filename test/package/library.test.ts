import { describe, expect, onTestFinished, test } from "vitest";
import {
  exportRun,
  InputError,
  listRuns,
  readEvents,
  readRun,
  replayRun,
  startRun,
} from "../../dist/library/index.js";
import { eventsIn, noFrames, workspace } from "../support/workspace.js";

const size = { w: 200, h: 200 };
const box = { x: 0, y: 0, w: 200, h: 50 };

/** A sign-in page that shows whatever is typed. */
function echoing(changes = {}) {
  const device = {
    ...{ size, actions: ["tap", "type"], heard: [], closed: 0 },
    observe: () => ({
      app: "Vault",
      size,
      elements: [
        { role: "password", text: "Password", box, state: ["focused"] },
        { role: "text", text: `Got ${device.heard.at(-1)?.text ?? "nothing"}`, box: { ...box, y: 100 } },
      ],
    }),
    act: (action) => void device.heard.push(action),
    close: () => void (device.closed += 1),
    ...changes,
  };
  return device;
}

async function runOn(device, options = {}, space = workspace()) {
  const where = { cwd: space.cwd, env: space.env };
  const run = await startRun({ ...where, target: "mine", targets: { mine: device }, yolo: true, ...options });
  onTestFinished(() => run.close());
  return { run, where, space };
}

describe("a target of one's own", () => {
  test("is held to the user's permissions", async () => {
    const device = echoing();
    const { run, space } = await runOn(device, { yolo: false });
    const tap = () => run.call("tap", { text: "Password" });
    expect(run.tools).not.toContain("tap");
    expect(await tap()).toMatchObject({ isError: true, text: expect.stringContaining("tap is not allowed") });
    space.write(`${space.home}/permissions.json`, { allow: ["tap"], blockedApps: ["Vault"] });
    expect(await tap()).toMatchObject({ isError: true, text: expect.stringContaining("blocked") });
    expect(device.heard).toEqual([]);
    space.write(`${space.home}/permissions.json`, { allow: ["tap"] });
    expect((await tap()).isError).toBe(false);
    expect(device.heard).toEqual([{ kind: "tap", at: { x: 100, y: 25 } }]);
  });

  test("gets a secret that no reply, event or file holds, and its run replays", async () => {
    const [device, events, secret] = [echoing(), [], "marker-7Qx-secret"];
    const { run, where, space } = await runOn(device, { onEvent: (event) => events.push(event) });
    const { text } = await run.call("type_text", { text: secret });
    await run.close();
    expect([device.heard[0].text, device.closed]).toEqual([secret, 1]);
    expect(text).toContain("Got ‹secret 1›");
    expect(space.filesHolding(secret)).toEqual([]);
    expect(events).toEqual(eventsIn(run.path).slice(1));
    expect(await replayRun("last", where)).toMatchObject({ ok: true });
    expect(listRuns(where)).toMatchObject([{ id: run.id, status: "done", target: "mine" }]);
  });

  test("is told what it lacks or has wrong, and the journal stays readable", async () => {
    const device = echoing();
    const { run, where } = await runOn(device);
    expect((await run.call("press_home")).text).toContain("no action home. It has: tap, type.");
    expect((await run.call("screenshot")).text).toContain("has no capture()");
    expect(await run.call("describe_screen")).toMatchObject({
      isError: false,
      text: expect.stringContaining("Password"),
    });
    device.capture = () => ({ bytes: Buffer.from("picture"), format: "jpg" });
    expect((await run.call("screenshot")).text).toMatch(/must give {bytes, format}: format/);
    device.observe = () => ({ size, elements: [{ text: "No box" }] });
    expect((await run.call("describe_screen")).text).toMatch(/must give a Screen: elements/);
    await run.close("failed");
    expect((await readRun("last", { ...where, failed: true })).status).toBe("failed");
  });

  test("is reached by switch_target, and gives its pictures", async () => {
    const device = echoing();
    const { run } = await runOn(device, { target: "sim" }, workspace(noFrames));
    const { image } = await run.call("screenshot");
    Object.assign(device, { capture: () => image, size: { w: 410, h: 890 } });
    expect((await run.call("switch_target", { target: "mine" })).isError).toBe(false);
    expect(await run.call("describe_screen")).toMatchObject({
      text: expect.stringContaining("Got nothing"),
      image: { bytes: expect.any(Buffer) },
    });
  });
});

test("a wrong name is an InputError, and events can be read up to a point", async () => {
  const { run, where } = await runOn(echoing());
  await expect(run.call("tpa")).rejects.toThrow('Did you mean "tap"?');
  await expect(startRun({ ...where, target: "mine" })).rejects.toThrow(InputError);
  await expect(readRun("nothing", where)).rejects.toThrow(InputError);
  await run.call("tap", { text: "Password" });
  const types = [];
  await readEvents(run.id, ({ type }) => types.push(type) < 2, where);
  expect(types).toEqual(["start", "call"]);
});

test("a value of the wrong kind is refused by name, before it can open a tool or damage the journal", async () => {
  const { run, where } = await runOn(echoing());
  await run.call("tap", { text: "Password" });
  const start = (options) => startRun({ ...where, target: "sim", ...options });
  for (const [work, message] of [
    [() => startRun("sim"), "startRun: expected object"],
    [() => start({ yolo: "false" }), "yolo: expected boolean"],
    [() => start({ targets: { mine: echoing({ actions: ["click"] }) } }), "targets.mine.actions[0]"],
    [() => start({ targets: { mine: echoing({ act: undefined }) } }), "targets.mine.act"],
    [() => readRun(undefined, where), "run: expected string"],
    [() => exportRun(run.id, where), "exportRun: output"],
    [() => run.close("ok"), 'close: expected one of "done"|"failed"'],
  ]) {
    const error = await work().catch((thrown) => thrown);
    expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(message)]);
  }
  await run.close();
  expect((await readRun(run.id, where)).status).toBe("done");
});

test("a target may be an instance of a class, and the environment may be the process's own", async () => {
  const device = Object.create(echoing());
  const { run, space } = await runOn(device);
  expect((await run.call("tap", { text: "Password" })).isError).toBe(false);
  expect(listRuns({ env: Object.assign(Object.create(process.env), space.env) })).toMatchObject([
    { id: run.id },
  ]);
});
