// Writes runs under a folder, and lists all after each. It fails if a list is wrong about a run of its own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { listRuns } from "../../dist/journal/runs.js";
import { JournalWriter } from "../../dist/journal/writer.js";

const [root, count] = process.argv.slice(2);
const recorded = readFileSync(new URL("../../journal/runs/shop-sim.jsonl", import.meta.url), "utf8");
const { version, command, target, tuning } = JSON.parse(recorded.slice(0, recorded.indexOf("\n")));
const written = new Map();

function check() {
  const own = listRuns(root).filter(({ id }) => written.has(id));
  assert.deepEqual(new Map(own.map(({ id, status, events }) => [id, { status, events }])), written);
}

// All begin together, once each has said that it is ready.
console.log("ready");
readFileSync(0);
for (let number = 0; number < Number(count); number++) {
  const journal = new JournalWriter(root, { version, command, target, tuning });
  for (let line = 0; line < number % 5; line++) journal.append({ type: "query", tool: "status" });
  journal.flush();
  written.set(journal.id, { status: "running", events: 1 + (number % 5) });
  check();
  const status = ["done", "failed", "interrupted"][number % 3];
  journal.close(status);
  written.set(journal.id, { status, events: 2 + (number % 5) });
  check();
}
