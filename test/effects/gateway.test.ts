import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Gateway } from "../../src/effects/gateway.js";
import { Natives } from "../../src/effects/natives.js";
import { Vault } from "../../src/effects/vault.js";
import { JournalReader } from "../../src/journal/reader.js";
import { JournalWriter } from "../../src/journal/writer.js";
import { LiveRun } from "../../src/runtime/live.js";
import { Loop } from "../../src/runtime/loop.js";
import { replay } from "../../src/runtime/replay.js";
import { loadSetup } from "../../src/runtime/setup.js";
import { eventsIn, workspace } from "../support/workspace.js";

const screen = { size: { w: 100, h: 100 }, elements: [] };

/** A run on a device whose actions do what `act` does, heeding no signal. */
function runOn(act) {
  const { cwd, env } = workspace();
  const { places, tuning, policy, skills } = loadSetup({ cwd, env, authority: "yolo", target: "sim" });
  const input = { target: "stubborn", tuning };
  const journal = new JournalWriter(places.journal, { version: "0", command: "serve", ...input });
  const target = {
    status: () => ({ state: "connected" }),
    observe: async () => screen,
    act: () => act(journal),
    close: async () => {},
  };
  const gateway = new Gateway({
    ...{ journal, policy, skills, env, vault: new Vault(), natives: new Natives({}), locks: places.locks },
    ...{ specOf: () => ({ type: "sim" }), openTarget: () => target, timeLimitMs: 200, saveFrames: false },
  });
  const run = new LiveRun(journal, gateway, new Loop(input));
  return { run, journal, tap: async () => (await run.call("tap", { x: 1, y: 1 }).outcome).steps[0] };
}

describe("the gateway", () => {
  test("has written an action before the target gets it", async () => {
    let lastLine;
    const { tap } = runOn(async ({ path }) => (lastLine = eventsIn(path).at(-1)));
    await tap();
    expect(lastLine).toMatchObject({ type: "request", effect: { action: { kind: "tap" } } });
  });

  test("times a frozen action out, and sends nothing more until it has ended", async () => {
    let thaw;
    const act = vi.fn(async () => ({})).mockReturnValueOnce(new Promise((resolve) => (thaw = resolve)));
    const { run, journal, tap } = runOn(act);
    expect((await tap()).fault).toEqual({
      code: "timeout",
      message: expect.stringContaining("may or may not"),
    });
    expect((await tap()).fault).toEqual({ code: "refused", message: expect.stringContaining("still busy") });
    expect(act).toHaveBeenCalledTimes(1);
    thaw({});
    expect((await tap()).status).toBe("passed");
    await run.close("done");
    expect((await replay(new JournalReader(journal.path))).ok).toBe(true);
  });

  test("performs no action that could not be put on disk", async () => {
    const act = vi.fn();
    const { tap } = runOn(act);
    const full = vi.spyOn(fs, "fdatasyncSync").mockImplementation(() => {
      throw new Error("ENOSPC: no space left on device");
    });
    syncBuiltinESMExports();
    onTestFinished(() => (full.mockRestore(), syncBuiltinESMExports()));
    await expect(tap()).rejects.toThrow(/ENOSPC.*no more actions are taken. Free some space/);
    await expect(tap()).rejects.toThrow(/ENOSPC/);
    expect(act).not.toHaveBeenCalled();
  });
});
