import { setTimeout as sleep } from "node:timers/promises";
import {
  convertSelection,
  createHiddenWindow,
  deleteProperty,
  destroyWindow,
  events,
  getSelectionOwner,
  masks,
  type Property,
} from "./requests.js";
import type { Server } from "./server.js";
import { eventType } from "./wire.js";

const MAILBOX = "_REPRISE_SELECTION";

/** The window of the app that holds the clipboard, or 0. */
export async function clipboardOwner(server: Server): Promise<number> {
  return (await server.send(getSelectionOwner(await server.atom("CLIPBOARD")))).readUInt32LE(8);
}

/** Asks the clipboard's owner for it in one form. Undefined if it has no such form. */
export async function readClipboard(server: Server, form: number): Promise<Property | undefined> {
  const [clipboard = 0, mailbox = 0, inPieces] = await server.atomsOf(["CLIPBOARD", MAILBOX, "INCR"]);
  const window = server.newId();
  let answer: "given" | "declined" | undefined;
  let deliveries = 0;
  const stopHearing = server.connection.onEvent((event) => {
    const type = eventType(event);
    if (type === events.selectionNotify && event.readUInt32LE(8) === window) {
      answer = event.readUInt32LE(20) === 0 ? "declined" : "given";
    } else if (type === events.propertyNotify && event.readUInt32LE(4) === window) {
      const isNewValue = event.readUInt8(16) === 0;
      if (isNewValue) deliveries++;
    }
  });

  async function until(condition: () => boolean): Promise<void> {
    const deadline = performance.now() + server.connection.options.patienceMs;
    while (!condition()) {
      if (performance.now() > deadline) {
        throw new Error("The app that holds the clipboard does not answer. Copy something in another app.");
      }
      await sleep(1);
      await clipboardOwner(server);
    }
  }

  try {
    await server.sendAll([
      createHiddenWindow(window, server.root, masks.property),
      convertSelection(window, clipboard, form, mailbox),
    ]);
    await until(() => answer !== undefined);
    const first = answer === "given" ? await server.property(window, MAILBOX) : undefined;
    if (!first || first.type !== inPieces) return first;

    // Each piece comes when the last is deleted, and an empty one ends them.
    const pieces: Buffer[] = [];
    for (;;) {
      deliveries = 0;
      await server.send(deleteProperty(window, mailbox));
      await until(() => deliveries > 0);
      const piece = await server.property(window, MAILBOX);
      if (!piece?.data.length) return piece && { ...piece, data: Buffer.concat(pieces) };
      pieces.push(piece.data);
    }
  } finally {
    stopHearing();
    await server.sendAll([deleteProperty(window, mailbox), destroyWindow(window)]);
  }
}
