import { setTimeout as sleep } from "node:timers/promises";
import type { Modifier } from "../../model/action.js";
import { Refusal } from "../../model/errors.js";
import type { HeardInput } from "../port.js";
import { dial } from "./dial.js";
import { virtualCodes } from "./key-codes.js";
import { readKeymap, stateBits, type Keymap } from "./keymap.js";
import { events, getInputFocus } from "./requests.js";
import { FAKE_INPUT, type Seat } from "./seat.js";
import { Server } from "./server.js";
import { PIXELS_PER_WHEEL_CLICK, wheelButtons } from "./wheel.js";
import { command, eventType, query, u16, u32, u8 } from "./wire.js";

const record = { createContext: 1, enableContext: 5, disableContext: 6 };
const categories = { event: 0, request: 1, start: 4, end: 5 };
const EVENT_BYTES = 32;
const FAKE_INPUT_BYTES = 36;
const NUDGE_MS = 50;
const buttonNames = [undefined, "left", "middle", "right"] as const;

/** Hears every device through RECORD, and this seat's own XTest requests too, to leave out what they cause. */
export async function listen(seat: Seat, onInput: (input: HeardInput) => void): Promise<() => Promise<void>> {
  const { server, opcodes } = seat;
  const { display, patienceMs } = server.connection.options;
  const extension = await server.extension("RECORD");
  if (!extension) {
    throw new Refusal(`The X server at ${display} lacks RECORD. Start it with +extension RECORD.`);
  }
  const line = await dial(display, patienceMs);
  const context = new Server(line).newId();
  let phase = -1;
  let began = 0;
  let ownEvent: number | undefined;
  let delivered = Promise.resolve();

  function hear(reply: Buffer): void {
    const category = reply.readUInt8(1);
    if (category === categories.start) began = reply.readUInt32LE(16);
    if (category === categories.start || category === categories.end) phase = category;
    if (category === categories.request) ownEvent = reply.readUInt16LE(reply.length - FAKE_INPUT_BYTES + 4);
    if (category !== categories.event) return;
    for (let offset = 32; offset < reply.length; offset += EVENT_BYTES) {
      const event = reply.subarray(offset, offset + EVENT_BYTES);
      const isOwn = event.readUInt16LE(0) === ownEvent;
      ownEvent = undefined;
      // Neither a lost server nor the hearer's throw may end the process.
      if (!isOwn) delivered = delivered.then(() => deliver(event)).catch(() => {});
    }
  }

  async function deliver(event: Buffer): Promise<void> {
    const ms = (event.readUInt32LE(4) - began) >>> 0;
    const isKey = eventType(event) === events.keyPress;
    const input = isKey ? keyOf(event, ms, await readKeymap(server, opcodes.xkb)) : buttonOf(event, ms);
    if (input) onInput(input);
  }

  async function reach(wanted: number): Promise<void> {
    const deadline = performance.now() + patienceMs;
    while (phase !== wanted) {
      if (!line.isOpen || performance.now() > deadline) {
        throw new Error(`The X server at ${display} does not report input. Check that it is running.`);
      }
      await sleep(2);
    }
  }

  try {
    const ownRequests = [u8(opcodes.xtest, opcodes.xtest), u16(FAKE_INPUT, FAKE_INPUT)];
    const deviceEvents = u8(events.keyPress, events.buttonRelease);
    const range = [Buffer.alloc(4), ...ownRequests, Buffer.alloc(8), deviceEvents, Buffer.alloc(4)];
    await line.send(
      command(extension.opcode, record.createContext, u32(context, 0, 1, 1, server.clientBase), ...range),
    );
    line.follow(query(extension.opcode, record.enableContext, u32(context)), hear);
    await reach(categories.start);
  } catch (error) {
    line.close();
    throw error;
  }

  // The server hands over what it has recorded only when it next writes to some client.
  const nudge = setInterval(() => void server.send(getInputFocus()).catch(() => {}), NUDGE_MS).unref();
  return async () => {
    clearInterval(nudge);
    try {
      if (!line.isOpen) return;
      await server.send(command(extension.opcode, record.disableContext, u32(context)));
      await reach(categories.end);
      await delivered;
    } finally {
      line.close();
    }
  };
}

function buttonOf(event: Buffer, ms: number): HeardInput | undefined {
  const type = eventType(event);
  if (type === events.keyRelease) return undefined;
  const at = { x: event.readInt16LE(20), y: event.readInt16LE(22) };
  const [button, way] = [buttonNames[event.readUInt8(1)], wheelButtons.get(event.readUInt8(1))];
  if (button) return { ms, type: type === events.buttonPress ? "down" : "up", button, at };
  if (!way || type !== events.buttonPress) return undefined;
  return { ms, type: "scroll", at, dx: way.dx * PIXELS_PER_WHEEL_CLICK, dy: way.dy * PIXELS_PER_WHEEL_CLICK };
}

function keyOf(event: Buffer, ms: number, keymap: Keymap): HeardInput | undefined {
  const [keycode, state] = [event.readUInt8(1), event.readUInt16LE(28)];
  const keysym = keymap.keysym(keycode, state & 0xff, (state >> 13) & 3);
  const code = virtualCodes.get(keycode);
  const isModifier = (keysym >= 0xffe1 && keysym <= 0xffee) || (keysym >= 0xfe01 && keysym <= 0xfe13);
  const text = keymap.characterOf(keysym) ?? "";
  if (isModifier || (code === undefined && text === "")) return undefined;
  const bits: [Modifier, number][] = [
    ["control", stateBits.control],
    ["option", stateBits.alt | (keymap.level3?.bit ?? 0)],
    ["shift", stateBits.shift],
    ["command", stateBits.super],
  ];
  const modifiers = bits.filter(([, bit]) => state & bit).map(([name]) => name);
  return { ms, type: "key", text, code: code ?? -1, modifiers };
}
