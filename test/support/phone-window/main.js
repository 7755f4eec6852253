// The process behind `openPhoneWindow`. Its one argument is its options as JSON.
import { setTimeout as sleep } from "node:timers/promises";
import { createSimTarget } from "../../../dist/effects/targets/sim/index.js";
import { keyboard } from "../../../dist/effects/targets/sim/layout/keyboard.js";
import { clipboardText } from "../../../dist/native/x11/clipboard.js";
import { dial } from "../../../dist/native/x11/dial.js";
import { getInputFocus } from "../../../dist/native/x11/requests.js";
import { Server } from "../../../dist/native/x11/server.js";
import { boundsOf } from "../../../dist/native/x11/window-tree.js";
import { createPhoneInput } from "./phone-input.js";
import { inputEventOf } from "./x-events.js";
import { openWindow } from "./x-window.js";

const PATIENCE_MS = 60_000;
const NEVER = new AbortController().signal;
const { folder, apps, at, zoom, layout, stalePaste, title, appId } = JSON.parse(process.argv[2]);

// iPhone Mirroring shows no keyboard.
Object.assign(keyboard, { parts: [], covers: undefined });

const target = createSimTarget({ type: "sim", apps }, { folder, mask: (text) => text, checkApp() {} });
const { size } = target.status();
const server = new Server(await dial(process.env.DISPLAY, PATIENCE_MS));
const bounds = { ...at, w: Math.round(size.w * zoom), h: Math.round(size.h * zoom) };
const window = await openWindow(server, { title, appId, bounds });

let [drawing, stale, delay] = [undefined, false, new AbortController()];

/** Draws the newest state, passing over any that came while it was busy. */
function redraw() {
  stale = true;
  drawing ??= (async () => {
    while (stale) {
      stale = false;
      const picture = await target.capture(NEVER);
      await window.draw((await picture.encode()).bytes);
    }
    drawing = undefined;
  })();
  return drawing;
}

async function redrawNowAndAfterDelay() {
  delay.abort();
  const { signal } = (delay = new AbortController());
  void redraw();
  // The simulator's reading waits for a delay to end.
  if ((await target.observe(0, NEVER)).busy) await target.observe(PATIENCE_MS, signal).then(redraw, () => {});
}

const shown = {
  observe: (settleMs, signal) => target.observe(settleMs, signal),
  act: (action, signal) => target.act(action, signal).then(() => void redrawNowAndAfterDelay()),
};
const input = createPhoneInput(shown, {
  layout,
  toPhone: ({ x, y }) => ({ x: x / zoom, y: y / zoom }),
  clipboard: () => stalePaste ?? clipboardText(server),
});

const received = [];
let handled = Promise.resolve();
server.connection.onEvent((packet) => {
  const event = inputEventOf(packet);
  if (!event) return;
  received.push(event);
  handled = handled.then(() => input.receive(event, packet.readUInt32LE(4)));
});

const answers = {
  screen: () => target.observe(0, NEVER),
  log: () => input.log,
  received: () => received,
  down: () => input.down(),
  // A delay that has just ended may not have woken its timer yet, which `redrawNowAndAfterDelay` awaits.
  drawn: () => sleep(5).then(() => drawing),
  bounds: () => boundsOf(server, window.id),
  moveTo: (to) => window.moveTo(to).then(() => undefined),
  act: (action) => shown.act(action, NEVER),
};

process.on("disconnect", () => process.exit());
process.on("message", async ({ id, question, argument }) => {
  // The server's reply comes after every event that was posted before the question.
  await server.send(getInputFocus());
  await handled;
  try {
    process.send({ id, value: await answers[question](argument) });
  } catch (error) {
    process.send({ id, error: error.message });
  }
});

await redraw();
await window.show();
process.send({ id: 0, value: window.id });
