import { setTimeout as sleep } from "node:timers/promises";
import { clientMessage, events, getGeometry, masks, selectEvents, sendEvent } from "./requests.js";
import type { Server } from "./server.js";
import { focusPath } from "./window-tree.js";
import { eventType, unlessRejected } from "./wire.js";

/** All that can be done for an app that answers no pings. */
const BLIND_WAIT_MS = 200;

let pingsSent = 0;

/** The window with the keys, if it answers pings. */
export async function focusedPingable(server: Server): Promise<number | undefined> {
  const ping = await server.atom("_NET_WM_PING");
  for (const window of await focusPath(server)) {
    if ((await unlessRejected(server.words(window, "WM_PROTOCOLS")))?.includes(ping)) return window;
  }
  return undefined;
}

/** Returns once the window's app has read all that it was sent, which it has when it answers a later ping. */
export async function letCatchUp(server: Server, window: number | undefined): Promise<void> {
  if (window === undefined) return sleep(BLIND_WAIT_MS);
  const [protocols, ping] = await Promise.all([server.atom("WM_PROTOCOLS"), server.atom("_NET_WM_PING")]);
  const stamp = ++pingsSent;
  const deadline = performance.now() + server.connection.options.patienceMs;
  let answered = false;
  const stopHearing = server.connection.onEvent((event) => {
    if (eventType(event) !== events.clientMessage) return;
    answered ||= event.readUInt32LE(12) === ping && event.readUInt32LE(16) === stamp;
  });
  try {
    await server.send(selectEvents(server.root, masks.substructureNotify));
    await unlessRejected(
      server.send(sendEvent(window, 0, clientMessage(window, protocols, ping, stamp, window))),
    );
    while ((await unlessRejected(server.send(getGeometry(window)))) && !answered) {
      if (performance.now() > deadline) {
        throw new Error("The app is not reading its input. Wait until it responds, then check what arrived.");
      }
      await sleep(1);
    }
  } finally {
    stopHearing();
    await server.send(selectEvents(server.root, 0));
  }
}
