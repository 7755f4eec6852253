// @ts-check
// A device of your own, here a counter with two buttons, behind the same tools and journal as any other.
import { diffRuns, exportRun, readRun, replayRun, startRun } from "reprise-mcp";

/** @returns {import("reprise-mcp").Target} */
function counter(step = 1) {
  const size = { w: 200, h: 200 };
  let count = 0;
  return {
    size,
    actions: ["tap"],
    observe: () => ({
      app: "Counter",
      size,
      elements: [
        { role: "text", text: `Total: ${count}`, box: { x: 0, y: 20, w: 200, h: 60 } },
        { role: "button", text: "Less", box: { x: 0, y: 100, w: 100, h: 60 } },
        { role: "button", text: "More", box: { x: 100, y: 100, w: 100, h: 60 } },
      ],
    }),
    act(action) {
      if (action.kind === "tap" && action.at.y >= 100) count += action.at.x < 100 ? -step : step;
    },
  };
}

/** @param {import("reprise-mcp").Target} device */
async function tapMore(device) {
  const run = await startRun({ target: "counter", targets: { counter: device }, yolo: true });
  try {
    const reply = await run.call("tap", { text: "More" });
    if (reply.isError || !run.id) throw new Error(reply.text);
    console.log(reply.text);
    return run.id;
  } finally {
    await run.close();
  }
}

const good = await tapMore(counter());
const bad = await tapMore(counter(2));

for (const { type, label, status } of (await readRun(good)).steps) console.log(`${type} ${label}: ${status}`);
console.log(`Replays: ${(await replayRun(good)).ok}`);
console.log(`Differs: ${(await diffRuns(good, bad)).first?.words}`);
const { skill } = await exportRun(good, { output: "more.md" });

const again = await startRun({ target: "counter", targets: { counter: counter() }, yolo: true });
const played = await again.call("run_skill", { name: skill });
await again.close();
console.log(`The skill passes: ${!played.isError}`);
