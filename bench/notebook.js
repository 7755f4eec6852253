// Long runs on the simulator whose screens keep changing, for the benchmarks of the journal.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Session } from "../dist/runtime/session.js";
import { loadSetup } from "../dist/runtime/setup.js";
import { toolNamed } from "../dist/tools/index.js";

const shelves = ["Inbox", "Ideas", "Journeys", "Recipes", "Reading", "Garden"];
const APP = `---
app: Notebook
---
## Simulator
- root: shelves
## Simulator Screen shelves
- title: Notebook
- element row: "New note" → form
  - clear: subject
${shelves.map((name) => `- element row: "${name}" → shelf`).join("\n")}
## Simulator Screen shelf
- title: Shelf
- back: shelves
${shelves.map((name) => `- element text: "About ${name.toLowerCase()}"`).join("\n")}
## Simulator Screen form
- title: Compose
- back: shelves
- element textfield: "Subject" #subject
- element switch: "Pinned" #pinned
- element button: "Keep" → kept
## Simulator Screen kept
- title: Kept
- back: shelves
- element text: "You wrote {subject}"
`;

/** The target's name, once its app is in `folder`. */
export function notebookIn(folder) {
  writeFileSync(join(folder, "APP.md"), APP);
  return "sim:APP.md";
}

/** Calls without end. Each round types a text of its own, and so shows two screens that no other has. */
export function* notebookCalls() {
  yield ["launch_app", { name: "Notebook" }];
  for (let round = 0; ; round++) {
    yield ["tap", { text: "New note" }];
    yield ["tap", { text: "Pinned" }];
    yield ["tap", { text: "Subject" }];
    yield ["type_text", { text: `Note ${round.toString(36)}` }];
    yield ["tap", { text: "Keep" }];
    yield ["describe_screen", { omit_screenshot: true }];
    yield ["press_back", {}];
    yield ["tap", { text: shelves[round % shelves.length] }];
    yield ["press_back", {}];
  }
}

/** A real run of the machines that goes on until it has this many events. Gives the path of those. */
export async function recordNotebook(folder, events, afterCall = () => {}) {
  const env = { HOME: folder, REPRISE_SAVE_FRAMES: "false" };
  const setup = loadSetup({ cwd: folder, env, authority: "yolo", target: notebookIn(folder) });
  const session = new Session(setup, "serve");
  for (const [name, args] of notebookCalls()) {
    const { isError, text, seq } = await session.call(toolNamed(name), args);
    assert(!isError, text);
    afterCall(name);
    if (seq >= events) break;
  }
  await session.close();
  return session.journalPath;
}
