import { Refusal } from "../../model/errors.js";
import { oneAtATime } from "../calls.js";
import { computerKeyCodes, type InputEvent } from "../input.js";
import type { WindowRef } from "../port.js";
import type { Library } from "./library.js";
import { done } from "./replies.js";

const FIRST_FOREIGN_KEY = 0x100;

// A Mac has one pointer and one keyboard, so every desktop in this process shares one queue.
const inOrder = oneAtATime();
let lastTicket = 0;
/** Only the last to post can hold anything. The release of any other would cut its input short. */
let holder: symbol | undefined;

/** One desktop's input. */
export class Poster {
  readonly #library: Library;
  readonly #name = Symbol();
  /** The posts that are running or waiting their turn. */
  readonly #unfinished = new Set<AbortController>();

  constructor(library: Library) {
    this.#library = library;
  }

  async post(events: InputEvent[], guard: WindowRef | undefined, signal: AbortSignal): Promise<void> {
    events.forEach(requireMacKey);
    const own = new AbortController();
    const abort = () => own.abort();
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    this.#unfinished.add(own);
    try {
      await inOrder(() => this.#send(events, guard, own.signal));
    } finally {
      signal.removeEventListener("abort", abort);
      this.#unfinished.delete(own);
    }
  }

  release(): void {
    for (const post of this.#unfinished) post.abort();
    if (holder !== this.#name) return;
    this.#library.release();
    holder = undefined;
  }

  async #send(events: InputEvent[], guard: WindowRef | undefined, signal: AbortSignal): Promise<void> {
    if (signal.aborted) {
      if (holder === this.#name) this.#library.release();
      throw new Refusal("It was cancelled. No input was sent.");
    }
    const ticket = ++lastTicket;
    signal.addEventListener("abort", () => this.#library.cancel(ticket));
    holder = this.#name;
    await this.#library.call({ op: "post", ticket, events, guardPid: guard?.pid }, done);
  }
}

function requireMacKey(event: InputEvent): void {
  if (event.type !== "key" || event.code < FIRST_FOREIGN_KEY) return;
  const name = Object.keys(computerKeyCodes).find((key) => computerKeyCodes[key] === event.code);
  throw new Refusal(`A Mac has no key ${name ?? event.code}, so no input was sent. Use another key.`);
}
