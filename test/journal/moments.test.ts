import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { keptAt, StepReader } from "../../src/journal/moments.js";

const run = new URL("../../journal/runs/todomvc-web.jsonl", import.meta.url);
const lines = readFileSync(run, "utf8").trimEnd().split("\n");
const events = lines.map((line) => JSON.parse(line));

function emptyJournal() {
  const folder = mkdtempSync(join(tmpdir(), "reprise-moments-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "events.jsonl"), "");
  return join(folder, "events.jsonl");
}

test("a reader that follows a run finds each call's step as a new reader does", async () => {
  const path = emptyJournal();
  const follower = new StepReader(path);
  const found = new Set();
  for (const [index, { type, call, before, after }] of events.entries()) {
    appendFileSync(path, `${lines[index]}\n`);
    if (type !== "step" || !(after ?? before)) continue;
    expect(follower.canReach({ call })).toBe(true);
    const kept = await keptAt(follower, { call });
    expect(kept).toEqual(await keptAt(new StepReader(path), { call }));
    found.add(kept.id);
  }
  expect(found.size).toBeGreaterThan(2);
  expect(follower.canReach({ call: 0 })).toBe(false);
});

test("a reader that has passed over later steps does not go on", async () => {
  const path = emptyJournal();
  writeFileSync(path, `${lines.join("\n")}\n`);
  const reader = new StepReader(path);
  const { seq } = events.find(({ type, before, after }) => type === "step" && (after ?? before));
  await keptAt(reader, { seq });
  expect(reader.canReach({ call: events.length })).toBe(false);
});
