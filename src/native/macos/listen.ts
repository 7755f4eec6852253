import { setTimeout as sleep } from "node:timers/promises";
import type { HeardInput } from "../port.js";
import type { Library } from "./library.js";
import { handle, heard } from "./replies.js";

/** The library stamps each input as it comes, so this delays its delivery and not its time. */
const pollMs = 25;

/** What it returns delivers the last inputs, and throws if any were lost or `onInput` threw. */
export async function listen(
  library: Library,
  onInput: (input: HeardInput) => void,
): Promise<() => Promise<void>> {
  const { value: id } = await library.call({ op: "listen" }, handle);
  let listening = true;
  let lost = 0;

  async function deliver(op: "heard" | "endListening"): Promise<void> {
    const { value } = await library.call({ op, id }, heard);
    lost += value.lost;
    for (const input of value.heard) onInput(input);
  }

  async function poll(): Promise<void> {
    try {
      while (listening) {
        await deliver("heard");
        await sleep(pollMs);
      }
    } finally {
      await deliver("endListening");
    }
  }

  const polling = poll();
  // Its failure is reported when listening ends.
  polling.catch(() => undefined);

  return async () => {
    listening = false;
    await polling;
    if (lost > 0) throw new Error(`${lost} inputs came faster than they could be kept. Record again.`);
  };
}
