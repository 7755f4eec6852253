import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { JournalReader } from "../../src/journal/reader.js";
import { listRuns, locateRun, runsText } from "../../src/journal/runs.js";
import { show } from "../../src/journal/show.js";
import { JournalWriter, screenId } from "../../src/journal/writer.js";
import { LARGEST_EVENT_MB } from "../../src/model/limits.js";
import { replay } from "../../src/runtime/replay.js";
import { back, launch, look, record } from "../support/session.js";
import { asLines, eventsIn, workspace } from "../support/workspace.js";

async function recorded() {
  const space = workspace();
  const path = await record(space, [launch("Settings"), "General", back, "General", look]);
  return { space, path, text: readFileSync(path, "utf8"), events: eventsIn(path) };
}

describe("a journal", () => {
  test("numbers its lines, opens with its format, and holds each screen once", async () => {
    const { events } = await recorded();
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(events[0]).toMatchObject({ type: "start", format: 1, behaviour: 1, t: expect.any(Number) });
    expect(events[1]).toMatchObject({ type: "call", tool: "launch_app", args: { name: "Settings" } });
    expect(events[2].states).toEqual({ run: "serving", playback: "stepping", step: "observing" });
    expect(events.filter(({ type }) => type === "screen").map(({ screen }) => screen.title)).toEqual([
      "Home Screen",
      "Settings",
      "General",
    ]);
  });

  test("cut at any byte loses nothing before the cut", async () => {
    const { space, text } = await recorded();
    const bytes = Buffer.from(text);
    for (let cut = text.indexOf("\n") + 1; cut < bytes.length; cut += 97) {
      const kept = bytes.subarray(0, cut);
      const whole = kept.toString().split("\n").length - (bytes[cut] === 0x0a ? 0 : 1);
      expect(await replay(new JournalReader(space.write("cut.jsonl", kept)))).toEqual({
        ok: true,
        events: whole,
      });
    }
  });

  test("that is torn gets one warning that names the line, and the action in flight is not called done", async () => {
    const { space, events } = await recorded();
    const action = events.findLast(({ effect }) => effect?.type === "act");
    events[0].pid = 0;
    const path = space.write("torn.jsonl", `${asLines(events.slice(0, action.seq))}{"seq":`);
    const { code, stdout, stderr } = await space.reprise("show", path, "--json");
    expect(code).toBe(0);
    expect(stderr).toMatch(
      new RegExp(`^reprise: .*torn.jsonl:${action.seq + 1}: the last line is torn[^\n]*\n$`),
    );
    const { status, steps } = JSON.parse(stdout);
    expect(status).toBe("interrupted");
    expect(steps.map((step) => step.status)).toEqual(["passed", "passed", "passed", "unfinished"]);
    expect(steps[3].message).toContain("whose outcome is unknown");
  });

  test.for([
    [
      "a damaged line",
      (lines) => lines.with(4, lines[4].slice(0, 20)),
      /:5: this line is not a JSON object.*restore the file/,
    ],
    [
      "a wrong field",
      (lines) => lines.with(1, lines[1].replace('"launch_app"', "7")),
      /:2: tool: expected string/,
    ],
    [
      "a lost screen",
      (lines) => lines.toSpliced(3, 1),
      /:4: it names the screen \w+, which no earlier line holds/,
    ],
    [
      "a newer format",
      (lines) => lines.with(0, '{"seq":1,"type":"begin","format":2}'),
      /:1: .*format version 2, from a newer reprise.*Update reprise/,
    ],
    ["no header", (lines) => lines.slice(1), /:1: this is not the "start" line/],
    ["two runs", (lines) => [...lines, ...lines], /a second run starts here/],
    ["nothing", () => [], /is empty, so it is not a journal/],
  ])("with %s is refused by every command, with the place and the fix", async ([, damage, message]) => {
    const { space, text } = await recorded();
    const path = space.write(
      "bad.jsonl",
      damage(text.trimEnd().split("\n"))
        .map((line) => `${line}\n`)
        .join(""),
    );
    const commands = [
      ["show", path],
      ["replay", path],
      ["diff", "last", path],
      ["export", path, "-o", "x.md"],
    ];
    for (const result of await Promise.all(commands.map((command) => space.reprise(...command)))) {
      expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
      expect(result.stderr.trimEnd().split("\n")).toHaveLength(1);
    }
  });

  test.for([
    ["a byte order mark and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["blank lines and no last newline", (text) => text.trimEnd().replaceAll("\n", "\n\n")],
    [
      "a later release's kind of event",
      (text) => text.replace(/\{"seq":(\d+),"t":\d+,"type":"end".*/, '{"seq":$1,"t":9,"type":"mood"}\n$&'),
    ],
  ])("with %s reads the same", async ([, resave]) => {
    const { space, path, text } = await recorded();
    expect(await show(new JournalReader(space.write("resaved.jsonl", resave(text))), {})).toEqual(
      await show(new JournalReader(path), {}),
    );
  });

  test("stays readable after a call that one line could not hold", async () => {
    const path = await record(workspace(), ["a".repeat(LARGEST_EVENT_MB * 2 ** 20), look]);
    const { steps } = await show(new JournalReader(path), {});
    expect(steps.map(({ status }) => status)).toEqual(["failed", "passed"]);
    expect(steps[0].message).toBe("The arguments take over 8 MB. Divide the call.");
  });

  test("gives a screen again after thousands of others", async () => {
    const { space, events } = await recorded();
    const writer = new JournalWriter(space.cwd, events[0]);
    const screens = Array.from({ length: 3000 }, (_, index) => ({
      title: `Écran ${index} 東京`,
      size: { w: 1, h: 1 },
      elements: [],
    }));
    for (const screen of screens) writer.appendScreen(screenId(screen), screen);
    writer.close("done");
    const reader = new JournalReader(writer.path);
    await reader.read(() => {});
    expect(screens.map((screen) => reader.screen(screenId(screen)))).toEqual(screens);
  });
});

describe("the list of runs", () => {
  test("is newest first, and is the same when its index is lost, corrupt or out of date", async () => {
    const { space, path, events } = await recorded();
    const root = join(space.home, "journal");
    const newer = await record(space, [look]);
    const runs = listRuns(root);
    expect(runs).toMatchObject([
      { path: newer },
      { path, id: events[0].id, status: "done", events: events.length },
    ]);
    expect(Object.keys(JSON.parse(readFileSync(join(root, "index.json"), "utf8")).runs)).toHaveLength(2);
    for (const content of ["", "{", '{"runs":{"ghost":{}}}']) {
      space.write(join(root, "index.json"), content);
      expect(listRuns(root)).toEqual(runs);
    }
    rmSync(join(root, "index.json"));
    execFileSync("mkfifo", [join(root, "index.json")]);
    expect(listRuns(root)).toEqual(runs);
    rmSync(newer);
    expect(locateRun(root, "last", root)).toBe(path);
    rmSync(dirname(newer), { recursive: true });
    expect(listRuns(root)).toEqual(runs.slice(1));
  });

  test("has a resumed run as running while its new process lives, also after a restart of the machine", async () => {
    const space = workspace();
    const [start] = eventsIn(new URL("../../journal/runs/shop-sim.jsonl", import.meta.url));
    const events = [];
    async function statusWith(...more) {
      events.push(...more);
      const lines = asLines(events.map((event, index) => ({ seq: index + 1, t: 0, ...event })));
      const path = space.write(join(space.home, "journal", "run", "events.jsonl"), lines);
      const [{ status }] = listRuns(join(space.home, "journal"));
      expect((await show(new JournalReader(path), {})).status).toBe(status);
      return status;
    }
    const resumed = (pid) => ({ type: "resumed", pid });
    const lookalike = { seq: 1, t: 0, ...resumed(process.pid) };
    const long = { type: "call", tool: "tap", args: { lookalike, text: "a".repeat(2 ** 21) } };
    expect(await statusWith({ ...start, pid: 0, startedAt: "2020-01-01T00:00:00.000Z" })).toBe("interrupted");
    expect(await statusWith(resumed(process.pid))).toBe("running");
    expect(await statusWith(long)).toBe("running");
    expect(await statusWith(resumed(0), long)).toBe("interrupted");
    expect(await statusWith({ type: "end", status: "interrupted" }, resumed(process.pid))).toBe("running");
    expect(await statusWith({ type: "end", status: "done" })).toBe("done");
  });

  test("names a run by id, unique beginning, last, folder or file", async () => {
    const { space, path, events } = await recorded();
    const locate = (name) => locateRun(join(space.home, "journal"), name, space.cwd);
    const { id } = events[0];
    for (const name of [id, id.slice(0, 6), "last", dirname(path), path]) expect(locate(name)).toBe(path);
    await record(space, [look]);
    expect(() => locate(id.slice(0, 2))).toThrow(/begins 2 ids.*Give more of it/);
    for (const name of ["nonsense", "a".repeat(300), join(path, "below"), "a\0b"])
      expect(() => locate(name)).toThrow(/^No run is named ".*reprise runs/);
    space.write("results/buy_run/events.jsonl", "{}");
    expect(() => locate("results")).toThrow('"results" is no run, but holds "results/buy_run".');
  });

  test("names the skill that a test played", async () => {
    const space = workspace();
    space.write("flows/go home.md", "## Steps\n1. Press Home\n");
    await space.reprise("test", "flows/go home.md", "--target", "sim");
    const runs = listRuns(join(space.home, "journal"));
    expect(runs).toMatchObject([{ status: "done", subject: "go home.md" }]);
    expect(runsText(runs)).toContain('test "go home.md" on sim');
  });

  test("gains no run from a command or a connection that only reads journals", async () => {
    const space = workspace();
    expect(await space.json("runs")).toEqual([]);
    expect((await space.reprise("call", "journal_list")).stdout).toBe("There are no runs yet.\n");
    expect(await space.reprise("show", "last")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("There are no runs"),
    });
    expect(existsSync(space.home)).toBe(false);
  });
});
