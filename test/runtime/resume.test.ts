import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { JournalReader } from "../../src/journal/reader.js";
import { placesFor } from "../../src/runtime/config/places.js";
import { replay } from "../../src/runtime/replay.js";
import { prepareResume } from "../../src/runtime/resume.js";
import { runSkill } from "../../src/tools/batches.js";
import { until } from "../support/display.js";
import { sessionKeepingStates } from "../support/session.js";
import { asLines, eventsIn, skillOf, workspace } from "../support/workspace.js";

/** Each button adds to the ledger, and stays where it is, so a repeat would show. */
const bank = (delay = 0) => `---
app: Bank
---
## Simulator
- root: desk
## Simulator Screen desk
- title: Desk
- element textfield: "Payee" #payee
- element button: "First"
  - add: ledger "first"
- element button: "Second"
  - add: ledger "second"
  - after: ${delay} ms
- element button: "Third"
  - add: ledger "third"
- element text: "{ledger.count} entries"
`;
const steps = [
  ...[
    "Launch **Bank**",
    'Tap "First"',
    'Wait for "1 entries" to appear',
    'Tap "Second"',
    'Wait for "2 entries" to appear',
  ],
  ...['Tap "Payee"', 'Type "${WHO}"', "Press **Return**", 'Tap "Third"', 'Verify "3 entries" is visible'],
];

function bankSpace(delay = 0) {
  const space = workspace({ REPRISE_TARGET: "sim:APP.md", REPRISE_SAVE_FRAMES: "false" });
  space.write("APP.md", bank(delay));
  space.write("pay.md", skillOf(...steps));
  return space;
}

/** The phone's own record. */
function ledgerIn(folder) {
  const file = readdirSync(folder, { recursive: true }).find((name) => name.endsWith("sim-state.json"));
  const state = file ? readFileSync(join(folder, file), "utf8") : "";
  return state.match(/first|second|third|Robin/g)?.sort() ?? [];
}

describe("resume", () => {
  test("cut off at each line in turn, before or after its action, a run repeats nothing", async () => {
    const space = bankSpace();
    await space.reprise("compile", "pay.md", "--var", "WHO=Robin");
    const { session, phone } = sessionKeepingStates(space, "test");
    expect((await session.call(runSkill, { name: "pay.md", vars: { WHO: "Robin" } })).isError).toBe(false);
    await session.close();
    const events = eventsIn(session.journalPath);
    events[0].pid = 0;
    const whole = ledgerIn(dirname(session.journalPath));
    expect(whole).toEqual(["Robin", "first", "second", "third"]);

    const isAction = ({ effect }) => effect?.type === "act";
    const stopped = [];
    for (let length = 2; length < events.length - 1; length++) {
      const sent = events.slice(0, length).filter(isAction).length;
      for (const performed of isAction(events[length - 1]) ? [sent, sent - 1] : [sent]) {
        const folder = join(space.root, `cut-${length}-${performed}`);
        const torn = length % 2 ? JSON.stringify(events[length]).slice(0, 20) : "";
        const path = space.write(join(folder, "events.jsonl"), asLines(events.slice(0, length)) + torn);
        if (phone.states[performed])
          space.write(
            join(folder, relative(dirname(session.journalPath), phone.file)),
            phone.states[performed],
          );
        const { finish } = await prepareResume(path, placesFor(space.cwd, space.env), space.env, {
          WHO: "Robin",
        });
        const { ok, steps: played } = await finish({});
        const place = `cut after line ${length}, with ${performed} actions performed`;
        if (ok) expect(ledgerIn(folder), place).toEqual(whole);
        else stopped.push([performed < sent, played.find(({ fault }) => fault).fault.code]);
        expect(new Set(ledgerIn(folder)).size, place).toBe(ledgerIn(folder).length);
        expect(await replay(new JournalReader(path)), place).toMatchObject({ ok: true });
      }
    }
    // It stops exactly where an action was journaled and never arrived.
    expect(stopped).toEqual(events.filter(isAction).map(() => [true, "interrupted"]));
  });

  test("after kill -9, the command goes on and reports as test does", async () => {
    const space = bankSpace(1500);
    space.env.REPRISE_FRAME_SETTLE_TIMEOUT_US = "5000000";
    const { cwd, env } = space;
    const child = spawn(process.execPath, [space.command, "test", "pay.md", "--var", "WHO=Robin"], {
      cwd,
      env,
      stdio: "ignore",
    });
    const journal = join(space.home, "journal");
    const eventsOf = () =>
      existsSync(journal) &&
      readdirSync(journal)
        .map((id) => join(journal, id, "events.jsonl"))
        .find(existsSync);
    await until(
      "the slow tap",
      () =>
        eventsOf() &&
        /"text":"Second".*\n.*"result"/.test(readFileSync(eventsOf(), "utf8").split('"kind":"tap"').at(-1)),
    );
    child.kill("SIGKILL");
    await once(child, "exit");

    expect((await space.json("runs"))[0].status).toBe("interrupted");
    expect(await space.reprise("resume", "last")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("needs WHO again"),
    });
    const { ok, skills } = await space.json("resume", "last", "--var", "WHO=Robin");
    expect([ok, ...skills[0].steps.map(({ status }) => status)]).toEqual([
      true,
      ...steps.map(() => "passed"),
    ]);
    expect(ledgerIn(dirname(eventsOf()))).toEqual(["Robin", "first", "second", "third"]);
    expect(await space.json("runs")).toMatchObject([{ status: "done" }]);
    expect((await space.reprise("resume", "last")).stderr).toContain("in no call");
  });

  test("a browser that died with its process is not resumed", async () => {
    const space = workspace();
    const [start] = eventsIn(new URL("../../journal/runs/todomvc-web.jsonl", import.meta.url));
    const call = { seq: 2, t: 0, type: "call", tool: "tap", args: { text: "A" } };
    const path = space.write("events.jsonl", asLines([{ ...start, pid: 0 }, call]));
    expect(await space.reprise("resume", path)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("ended with its process"),
    });
  });
});
