import type { Libraries } from "./libraries.js";
import { getInputFocus } from "./requests.js";
import { u16, XError, type Request } from "./wire.js";

/** So little is ever unanswered that it fits the socket's buffer, and a write cannot block. */
const BATCH_BYTES = 64 * 1024;
/** Most answers come within this, which is less than a timer can wait. */
const EAGER_MS = 1;
const IDLE_POLL_MS = 10;
const BLOCKING_WAIT_MS = 250;

interface Call {
  request: Request;
  since: number;
  sequence: number;
  resolve(reply: Buffer): void;
  reject(error: Error): void;
}

/** A connection to an X server that is only ever polled, so a frozen server cannot stop the event loop. */
export class Connection {
  readonly setup: Buffer;
  readonly socket: number;
  private queued: Call[] = [];
  private sent: Call[] = [];
  private stream?: { sequence: number; onReply(reply: Buffer): void };
  private readonly listeners = new Set<(event: Buffer) => void>();
  private cancelPoll?: () => void;
  private ended?: Error;

  constructor(
    readonly libraries: Libraries,
    private readonly link: bigint,
    readonly options: { display: string; screen: number; patienceMs: number },
  ) {
    this.setup = libraries.setupOf(link);
    this.socket = libraries.socketOf(link);
  }

  get isOpen(): boolean {
    return !this.ended;
  }

  /**
   * Settles once the server has done the request, after the events that it caused. One that has no reply
   * gives only a reply's first four bytes, with its sequence number. Requests of one tick leave together.
   */
  send(request: Request): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.queued.push({ request, since: performance.now(), sequence: 0, resolve, reject });
      if (this.queued.length === 1) queueMicrotask(() => this.poll());
    });
  }

  sendAll(requests: Request[]): Promise<Buffer[]> {
    return Promise.all(requests.map((request) => this.send(request)));
  }

  /** For an exit handler. It waits briefly, because a server drops what a client that has gone left unread. */
  sendBlocking(requests: Request[]): void {
    if (this.ended || requests.length === 0) return;
    this.writeBatch([...this.queued.splice(0), ...requests.map(unheeded)]);
    const deadline = performance.now() + BLOCKING_WAIT_MS;
    const idle = new Int32Array(new SharedArrayBuffer(4));
    for (this.poll(); this.sent.length > 0 && performance.now() < deadline; this.poll()) {
      Atomics.wait(idle, 0, 0, 0.2);
    }
  }

  /** Sends a request that is answered again and again. The connection can do nothing else afterwards. */
  follow(request: Request, onReply: (reply: Buffer) => void): void {
    if (this.ended) throw this.ended;
    this.stream = { sequence: this.libraries.write(this.link, request), onReply };
    this.libraries.flush(this.link);
    this.poll();
  }

  onEvent(listener: (event: Buffer) => void): () => void {
    this.listeners.add(listener);
    if (!this.cancelPoll) this.schedule();
    return () => this.listeners.delete(listener);
  }

  close(why = `The connection to ${this.options.display} is closed. Open the target again.`): void {
    if (this.ended) return;
    this.ended = new Error(why);
    this.cancelPoll?.();
    for (const call of [...this.sent.splice(0), ...this.queued.splice(0)]) call.reject(this.ended);
    this.libraries.disconnect(this.link);
  }

  private poll(): void {
    this.read();
    if (this.sent.length === 0 && this.queued.length > 0) this.writeBatch(this.takeBatch());
    this.giveUpOnOverdue();
    this.schedule();
  }

  private read(): void {
    const { libraries, link } = this;
    this.dispatchEvents(true);
    for (let call; (call = this.sent[0]); this.sent.shift()) {
      const answer = libraries.takeAnswer(link, call.sequence);
      if (!answer || (!answer.reply && !answer.error && libraries.hasError(link))) break;
      if (answer.error) call.reject(new XError(answer.error));
      else call.resolve(answer.reply ?? u16(1, call.sequence));
    }
    while (this.stream && !this.ended) {
      const reply = libraries.takeAnswer(link, this.stream.sequence)?.reply;
      if (!reply) break;
      this.stream.onReply(reply);
    }
    this.dispatchEvents(false);
    if (!this.ended && libraries.hasError(link)) {
      this.close(`The X server at ${this.options.display} has gone. Start it again, then restart reprise.`);
    }
  }

  private dispatchEvents(readSocket: boolean): void {
    for (let event; !this.ended && (event = this.libraries.takeEvent(this.link, readSocket));) {
      for (const listener of this.listeners) listener(event);
    }
  }

  private takeBatch(): Call[] {
    let bytes = 0;
    const over = this.queued.findIndex(({ request }) => (bytes += request.bytes.length) > BATCH_BYTES);
    return this.queued.splice(0, over < 0 ? this.queued.length : Math.max(over, 1));
  }

  private writeBatch(calls: Call[]): void {
    // Only a later reply shows that a request without one has been done.
    if (!calls.at(-1)?.request.hasReply) calls.push(unheeded(getInputFocus()));
    for (const call of calls) call.sequence = this.libraries.write(this.link, call.request);
    this.sent.push(...calls);
    this.libraries.flush(this.link);
  }

  /** What was sent stays listed, so nothing more is written until the server wakes. */
  private giveUpOnOverdue(): void {
    const { display, patienceMs } = this.options;
    const isOverdue = ({ since }: Call) => performance.now() - since > patienceMs;
    for (const call of [...this.sent, ...this.queued].filter(isOverdue)) {
      call.reject(new Error(`The X server at ${display} does not answer. Check that it is not frozen.`));
      call.since = Infinity;
    }
    this.queued = this.queued.filter(({ since }) => since !== Infinity);
  }

  private schedule(): void {
    this.cancelPoll?.();
    this.cancelPoll = undefined;
    const awaited = this.queued.at(-1) ?? this.sent.findLast(({ since }) => since !== Infinity);
    if (this.ended || !(awaited || this.stream || this.listeners.size > 0)) return;
    if (awaited && performance.now() - awaited.since < EAGER_MS) {
      const immediate = setImmediate(() => this.poll());
      this.cancelPoll = () => clearImmediate(immediate);
      return;
    }
    const timer = setTimeout(() => this.poll(), awaited ? 1 : IDLE_POLL_MS);
    if (!awaited && !this.stream) timer.unref();
    this.cancelPoll = () => clearTimeout(timer);
  }
}

function unheeded(request: Request): Call {
  return { request, since: performance.now(), sequence: 0, resolve() {}, reject() {} };
}
