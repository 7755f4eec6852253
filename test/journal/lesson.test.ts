import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chartsByKey } from "../../src/journal/map/atlas.js";
import { Lesson } from "../../src/journal/map/lesson.js";
import { appOf } from "../explore/support.js";
import { back, launch, look, record, sessionIn } from "../support/session.js";
import { workspace } from "../support/workspace.js";

const app = appOf("Library", {
  home: ["Library", null, 'row: "Books" → books', 'row: "Films" → films'],
  books: ["Books", "home", 'text: "By shelf"'],
  films: ["Films", "home", 'text: "By year"'],
});
const titlesIn = (charts) => Object.values(charts).flatMap(({ map }) => map.places.map(({ title }) => title));

function library() {
  const space = workspace();
  return { space, target: `sim:${space.write("library/APP.md", app)}` };
}

test("a run that is followed teaches at each step what it would if it were read afresh", async () => {
  const { space, target } = library();
  const explore = ["generate_skill", { action: "explore", app_name: "Library" }];
  const calls = [launch("Library"), "Books", look, back, explore, launch("Library"), "Films", look];
  const events = readFileSync(await record(space, calls, target), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.map(({ type }) => type)).toContain("explored");
  // The first tap's result is slow, and only the look after it shows it.
  const tap = events.find(({ step }) => step?.type === "tap");
  tap.after = tap.before;

  const path = space.write("growing.jsonl", "");
  const follower = new Lesson(path, {});
  const seen = new Set();
  for (const event of events) {
    appendFileSync(path, `${JSON.stringify(event)}\n`);
    if (event.type !== "done") continue;
    const charts = await follower.learned();
    expect(charts).toEqual(await new Lesson(path, {}).learned());
    seen.add(titlesIn(charts).join());
  }
  expect([...seen]).toEqual(["Library", "Library,Books", "Library,Books,Films"]);
});

test("the maps are not read again from a run that is going, until another run changes them", async () => {
  const { space, target } = library();
  const root = join(space.home, "journal");
  const session = sessionIn(space, target);
  await session.call(...launch("Library"));
  const [{ map }] = Object.values(await chartsByKey(root));

  // A reader that began again would stop at this line, and learn nothing from the run.
  const path = join(root, map.runs[0], "events.jsonl");
  const lines = readFileSync(path, "utf8").split("\n");
  writeFileSync(path, lines.with(1, "x".repeat(lines[1].length)).join("\n"));
  await session.call("tap", { text: "Books" });
  await record(space, [look], target);
  expect(titlesIn(await chartsByKey(root))).toEqual(["Library", "Books"]);
  expect((await session.call("go_to", { screen: "Books" })).isError).toBe(false);

  await record(space, [launch("Library"), "Films"], target);
  expect(titlesIn(await chartsByKey(root))).toEqual(["Library", "Films"]);
  await session.end();
});
