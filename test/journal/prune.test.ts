import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportRun } from "../../src/journal/export/index.js";
import { FollowedJournal } from "../../src/journal/followed.js";
import { chartsByKey } from "../../src/journal/map/atlas.js";
import { screensOf } from "../../src/journal/map/chart.js";
import { pruneFrames } from "../../src/journal/prune/index.js";
import { JournalReader } from "../../src/journal/reader.js";
import { listRuns } from "../../src/journal/runs.js";
import { Story } from "../../src/journal/story/story.js";
import { stepSnapshot } from "../../src/runtime/inspect/steps.js";
import { until } from "../support/display.js";
import { launch, look, sessionIn } from "../support/session.js";
import { asLines, eventsIn, labApp, workspace } from "../support/workspace.js";

const [start] = eventsIn(new URL("../../journal/runs/shop-sim.jsonl", import.meta.url));
const ended = [{ type: "end", status: "done" }];
const inCall = [{ type: "call", tool: "tap", args: { text: "A" } }];
const DAY_S = 86_400;

const framesOf = (events) => readdirSync(join(dirname(events), "frames")).sort();

/** A run with two frames of 100 KB, from this many days ago. */
function oldRun(space, days, lines = ended, pid = 0) {
  const id = `run-${days}`;
  const events = [{ ...start, id, pid, startedAt: new Date().toISOString() }, ...lines];
  const write = (name, content, age = 0) => {
    const path = space.write(join(space.home, "journal", id, name), content);
    const time = Date.now() / 1000 - days * DAY_S - age;
    utimesSync(path, time, time);
    return path;
  };
  // The newer has the first name.
  for (const age of [1, 2]) write(`frames/${String(age).repeat(24)}.png`, Buffer.alloc(100_000), age);
  return write("events.jsonl", asLines(events.map((event, index) => ({ ...event, seq: index + 1, t: 0 }))));
}

describe("prune", () => {
  test("removes the oldest frames down to a size, and nothing else; a dry run only says so", async () => {
    const space = workspace({ REPRISE_MAX_FRAMES_MEGABYTES: "0.35" });
    const runs = [oldRun(space, 10), oldRun(space, 2), oldRun(space, 1)];
    const note = space.write(join(dirname(runs[0]), "frames", "notes.txt"), "mine");
    const texts = runs.map(space.read);

    expect((await space.reprise("prune", "--keep", "450KB", "--dry-run")).stdout).toBe(
      "Would prune the oldest 2 frames (200 KB) of 1 run; their events stay. Left: 4 frames (400 KB).\n",
    );
    expect(runs.flatMap(framesOf)).toHaveLength(7);
    expect(await space.json("prune")).toMatchObject({
      removed: { frames: 3, bytes: 300_000 },
      left: { frames: 3, bytes: 300_000 },
      runs: ["run-10", "run-2"],
    });
    expect(runs.map(framesOf)).toEqual([[basename(note)], [`${"1".repeat(24)}.png`], framesOf(runs[2])]);
    expect(runs.map(space.read)).toEqual(texts);
    expect(await space.reprise("prune", "--keep", "lots")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("such as 500MB"),
    });
  });

  test("leaves the frames of a run that is going or can be resumed, and follows no link", async () => {
    const space = workspace();
    const kept = [oldRun(space, 30, [], process.pid), oldRun(space, 2, inCall)];
    const spent = [oldRun(space, 20, inCall), oldRun(space, 1, [])];
    const linked = join(dirname(oldRun(space, 40)), "frames");
    const outside = space.write(`pictures/${"a".repeat(24)}.png`, "mine");
    rmSync(linked, { recursive: true });
    symlinkSync(dirname(outside), linked, "junction");

    expect((await space.reprise("prune", "--keep", "0")).stdout).toContain(
      "they are needed: 200 KB for runs that are still going, 200 KB for runs that can be resumed.",
    );
    expect([...kept, ...spent].map((run) => framesOf(run).length)).toEqual([2, 2, 0, 0]);
    expect(existsSync(outside)).toBe(true);
  });
});

describe("the cap", () => {
  async function storeFrame(space) {
    const { code, stderr } = await space.reprise("call", "screenshot");
    expect(code).toBe(0);
    return stderr;
  }

  test("prunes by itself with a notice, by a tally that needs no count; a project cannot set it", async () => {
    const space = workspace({ REPRISE_TARGET: `sim:${labApp}`, REPRISE_MAX_FRAMES_MEGABYTES: "1" });
    space.write(".reprise/settings.json", { maxFramesMegabytes: 0.001 });
    const runs = [9, 8, 7, 6, 5, 4].map((days) => oldRun(space, days));
    const notice = await storeFrame(space);
    expect(notice).toMatch(/maxFramesMegabytes in .* is ignored/);
    expect(notice).toMatch(/Frames passed their cap of 1 MB .*Pruned the oldest \d frames/);
    expect([runs[0], runs[3]].map((run) => framesOf(run).length)).toEqual([0, 2]);

    // Frames that no run has stored are not in the tally, so only a count would find them.
    const unseen = [19, 18, 17, 16].map((days) => oldRun(space, days));
    space.env.REPRISE_MAX_FRAMES_MEGABYTES = "1.4";
    expect(await storeFrame(space)).not.toContain("Pruned");
    space.write(join(space.home, "frames.tally"), "damaged\n");
    expect(await storeFrame(space)).toContain("Pruned");
    expect(framesOf(unseen[0])).toEqual([]);
  });
});

test("a map keeps its pictures, and what reads a pruned run says so", async () => {
  const space = workspace({ REPRISE_SAVE_FRAMES: "true" });
  const root = join(space.home, "journal");
  async function pictured() {
    const session = sessionIn(space, `sim:${labApp}`);
    for (const [index, call] of [launch("Lab"), ["tap", { text: "Detail" }]].entries()) {
      await session.call(...call);
      const frames = () => eventsIn(listRuns(root)[0].path).filter(({ type }) => type === "frame");
      // A frame that a slow machine gives up is taken at the next look.
      await until("a frame", async () => frames().length > index || void (await session.call(...look)));
    }
    return session.end();
  }
  const [mapped, path] = [await pictured(), await pictured()];
  const [chart] = Object.values(await chartsByKey(root));
  const shown = chart.map.places.map(({ views }) => views[0].screen);
  expect(shown).toHaveLength(2);
  const { removed, needed } = await pruneFrames(root, { keepBytes: 0 });
  expect(removed.frames).toBe(2);
  const screens = await screensOf(chart, root);
  expect(shown.reduce((bytes, id) => bytes + screens.picture(id).length, 0)).toBe(needed.mapped);

  const [pruned] = [mapped, path].filter((run) => framesOf(run).length === 0);
  const story = new Story(new FollowedJournal(pruned));
  await story.catchUp();
  expect(story.outline().warnings).toEqual([expect.stringContaining("Pruned: 2 frames")]);
  expect((await stepSnapshot(pruned, {})).notes).toContainEqual(expect.stringContaining("was pruned"));
  expect((await space.reprise("view", pruned, "-o", "run.html")).code).toBe(0);
  expect(space.read("run.html")).toContain("Pruned before this file was made: 2 frames");
  const { client } = await space.connect();
  const uri = `reprise://runs/${basename(dirname(pruned))}/frames`;
  const { frames } = JSON.parse((await client.readResource({ uri })).contents[0].text);
  expect(frames).toMatchObject([{ pruned: true }, { pruned: true }]);
  expect(await space.json("diff", mapped, path)).toMatchObject({ same: true });

  // Only a screen that was read by OCR has its picture in a compiled skill.
  const exported = async (run) => {
    const { notes, compiled } = await exportRun(new JournalReader(run), {
      output: join(space.cwd, "a.md"),
      params: {},
    });
    return { notes, looks: readFileSync(compiled, "utf8").split('"look":').length - 1 };
  };
  expect(await exported(pruned)).toEqual({ notes: [], looks: 0 });
  const byOcr = (run) => {
    const read = (event) =>
      event.type === "screen" ? { ...event, screen: { ...event.screen, source: "ocr" } } : event;
    return exported(space.write(run, asLines(eventsIn(run).map(read))));
  };
  expect(await byOcr(pruned === path ? mapped : path)).toEqual({ notes: [], looks: 2 });
  expect(await byOcr(pruned)).toEqual({
    notes: [expect.stringContaining("2 screens were pruned")],
    looks: 0,
  });
});
