import {
  changeProperty,
  createHiddenWindow,
  destroyWindow,
  events,
  sendEvent,
  setSelectionOwner,
  type Property,
} from "./requests.js";
import { clipboardOwner, readClipboard } from "./selection.js";
import type { Server } from "./server.js";
import { eventType, u32, u8, unlessRejected, wordsOf } from "./wire.js";

/** What the clipboard holds, by the atom of each form. */
type Contents = Map<number, Property>;

/** Owners list these among their forms, but they are questions or orders. */
const NOT_FORMS = "TARGETS TIMESTAMP MULTIPLE SAVE_TARGETS DELETE INSERT_SELECTION INSERT_PROPERTY".split(
  " ",
);
const PIECE_BYTES = 48 * 1024;

export async function clipboardText(server: Server): Promise<string | undefined> {
  const [utf8, latin1] = await Promise.all([server.atom("UTF8_STRING"), server.atom("STRING")]);
  // Some owners answer any request with what they have.
  const text = (await readClipboard(server, utf8)) ?? (await readClipboard(server, latin1));
  if (text?.type === utf8) return text.data.toString();
  return text?.type === latin1 ? text.data.toString("latin1") : undefined;
}

/** X has no store for the clipboard: its owner hands it out. So putting it back means serving a copy. */
export async function lendClipboard(server: Server, text: string): Promise<() => Promise<void>> {
  const before = await copyContents(server);
  const utf8 = await server.atomsOf(["UTF8_STRING", "text/plain;charset=utf-8"]);
  const lent: Contents = new Map(utf8.map((type) => [type, { type, format: 8, data: Buffer.from(text) }]));
  if (!/[\u0100-\uffff]/.test(text)) {
    const type = await server.atom("STRING");
    lent.set(type, { type, format: 8, data: Buffer.from(text, "latin1") });
  }
  const owner = await own(server, lent);
  return async () => {
    if ((await clipboardOwner(server)) !== owner) return;
    if (before.size > 0) await own(server, before);
    else await server.send(setSelectionOwner(0, await server.atom("CLIPBOARD")));
  };
}

async function copyContents(server: Server): Promise<Contents> {
  const notForms = await server.atomsOf(NOT_FORMS);
  const list = await readClipboard(server, await server.atom("TARGETS"));
  const contents: Contents = new Map();
  for (const form of list ? wordsOf(list.data) : []) {
    const value = notForms.includes(form) ? undefined : await unlessRejected(readClipboard(server, form));
    if (value) contents.set(form, value);
  }
  return contents;
}

/** Serves the contents until the clipboard passes on. Returns the window that owns it. */
async function own(server: Server, contents: Contents): Promise<number> {
  const [clipboard = 0, targets = 0, atom = 0] = await server.atomsOf(["CLIPBOARD", "TARGETS", "ATOM"]);
  const forms = new Map(contents).set(targets, {
    type: atom,
    format: 32,
    data: u32(targets, ...contents.keys()),
  });
  const window = server.newId();
  const previous = await clipboardOwner(server);
  const stopHearing = server.connection.onEvent((event) => {
    const type = eventType(event);
    const isOurs = event.readUInt32LE(8) === window;
    // An asker that has gone needs no answer.
    if (isOurs && type === events.selectionRequest) answer(server, event, forms).catch(() => {});
    if (isOurs && type === events.selectionClear) {
      stopHearing();
      server.send(destroyWindow(window)).catch(() => {});
    }
  });
  await server.sendAll([
    createHiddenWindow(window, server.root, 0),
    // The server tells an owner of its loss only if the clipboard leaves its client.
    ...(server.isSameClient(previous, window) ? [setSelectionOwner(0, clipboard)] : []),
    setSelectionOwner(window, clipboard),
  ]);
  return window;
}

async function answer(server: Server, request: Buffer, forms: Contents): Promise<void> {
  const [, time = 0, , asker = 0, selection = 0, form = 0, named] = wordsOf(request);
  const value = forms.get(form);
  const property = value ? named || form : 0;
  for (let offset = 0; value && (offset === 0 || offset < value.data.length); offset += PIECE_BYTES) {
    const piece = { ...value, data: value.data.subarray(offset, offset + PIECE_BYTES) };
    await server.send(changeProperty(asker, property, piece, offset > 0));
  }
  await server.send(
    sendEvent(asker, 0, u8(events.selectionNotify, 0, 0, 0), u32(time, asker, selection, form, property)),
  );
}
