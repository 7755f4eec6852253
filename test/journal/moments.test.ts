import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { keptAt, StepReader } from "../../src/journal/moments.js";
import { stepSnapshot } from "../../src/runtime/inspect/steps.js";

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
    const kept = await keptAt(follower, { call });
    expect(kept).toEqual(await keptAt(new StepReader(path), { call }));
    found.add(kept.id);
  }
  expect(found.size).toBeGreaterThan(2);
});

test("a question about any step reads only what was appended, unless the file is another", async () => {
  const path = emptyJournal();
  const steps = events.filter(({ type, before, after }) => type === "step" && (after ?? before));
  const [first, last] = [steps[0], steps.at(-1)];
  writeFileSync(path, `${lines.slice(0, first.seq).join("\n")}\n`);
  const { id } = await stepSnapshot(path, { seq: first.seq });

  // A reader that began again would stop at this line.
  const spoilt = lines.with(1, "x".repeat(Buffer.byteLength(lines[1])));
  writeFileSync(path, `${spoilt.join("\n")}\n`);
  expect((await stepSnapshot(path, { call: last.call })).id).not.toBe(id);
  await expect(stepSnapshot(path, { seq: events.length + 1 })).rejects.toThrow(/no step that had seen/);
  expect((await stepSnapshot(path, { seq: first.seq })).id).toBe(id);

  writeFileSync(path, `${spoilt.slice(0, -1).join("\n")}\n`);
  await expect(stepSnapshot(path, { seq: first.seq })).rejects.toThrow(/:2: this line is not a JSON object/);
});
