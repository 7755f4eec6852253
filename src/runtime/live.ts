import type { Gateway, Performed } from "../effects/gateway.js";
import type { JournalWriter } from "../journal/writer.js";
import type { Outgoing, Request } from "../machines/effect.js";
import type { RunInput } from "../machines/run.js";
import type { JobOutcome } from "../model/job.js";
import type { Arguments } from "../tools/tool.js";
import { Loop } from "./loop.js";

interface Caller {
  resolve: (outcome: JobOutcome) => void;
  reject: (error: unknown) => void;
}

/** The loop on a real gateway: every input is appended and delivered, and all that follows from it is appended. */
export class LiveRun {
  private readonly loop: Loop;
  private readonly callers = new Map<number, Caller>();
  private readonly inFlight = new Map<Request, { seq: number; stop: AbortController }>();
  private failure?: Error;

  constructor(
    readonly journal: JournalWriter,
    readonly gateway: Gateway,
    input: RunInput,
  ) {
    this.loop = new Loop(input);
  }

  get activeTarget(): string {
    return this.loop.activeTarget;
  }

  get openCalls(): number {
    return this.callers.size;
  }

  call(tool: string, args: Arguments): { seq: number; outcome: Promise<JobOutcome> } {
    if (this.failure) throw this.failure;
    const seq = this.journal.append({ type: "call", tool, args });
    const outcome = new Promise<JobOutcome>((resolve, reject) => this.callers.set(seq, { resolve, reject }));
    this.turn(() => this.loop.call(seq, tool, args));
    return { seq, outcome };
  }

  cancel(call: number): void {
    if (!this.callers.has(call)) return;
    this.turn(() => {
      this.journal.append({ type: "cancel", call });
      return this.loop.cancel(call);
    });
  }

  async close(status: "done" | "failed"): Promise<void> {
    const wasBusy = this.callers.size > 0;
    // The last first, or cancelling one call would start the next.
    for (const call of [...this.callers.keys()].reverse()) this.cancel(call);
    await this.gateway.close();
    this.journal.close(wasBusy ? "interrupted" : status);
  }

  /** Nothing that the machines said takes effect until it is written, and an action not until it is on disk. */
  private turn(deliver: () => Outgoing[]): void {
    try {
      const said = deliver();
      const consequences = said.map((outgoing) => this.record(outgoing));
      this.journal.flush(said.some((item) => item.kind === "request" && item.request.effect.type === "act"));
      for (const consequence of consequences) consequence();
    } catch (error) {
      this.fail(error instanceof Error ? error : new Error(String(error)));
    }
  }

  /** Appends one thing that the machines said, and returns what is to be done about it. */
  private record(outgoing: Outgoing): () => void {
    if (outgoing.kind === "request") {
      const { request } = outgoing;
      const seq = this.journal.append({
        type: "request",
        effect: request.effect,
        states: this.loop.states(),
      });
      const stop = new AbortController();
      this.inFlight.set(request, { seq, stop });
      return () =>
        void this.gateway.perform(request.effect, stop.signal).then((done) => this.answer(request, done));
    }
    if (outgoing.kind === "withdrawal") {
      const flight = this.inFlight.get(outgoing.request);
      this.inFlight.delete(outgoing.request);
      if (flight)
        this.journal.append({
          type: "result",
          request: flight.seq,
          status: "cancelled",
          error: "Cancelled.",
        });
      return () => flight?.stop.abort();
    }
    const { fact, outcome } = outgoing;
    this.journal.append(fact);
    return () => {
      if (fact.type === "step") {
        const screen = fact.actions > 0 ? fact.after : fact.before;
        if (screen !== undefined) this.gateway.keepFrame(fact.target, screen);
      } else if (outcome) {
        // A call that was cancelled while it waited held nothing; the devices are the served call's.
        if (fact.call === this.callers.keys().next().value) this.gateway.releaseDevices();
        this.callers.get(fact.call)?.resolve(outcome);
        this.callers.delete(fact.call);
      }
    };
  }

  private answer(request: Request, { result, seen }: Performed): void {
    const flight = this.inFlight.get(request);
    if (!flight) return;
    this.inFlight.delete(request);
    this.turn(() => {
      if (seen) this.journal.appendScreen(seen.id, seen.screen);
      this.journal.append({ type: "result", request: flight.seq, ...result });
      return this.loop.answer(request, result, (id) => {
        if (!seen) throw new Error(`The gateway named the screen ${id} without giving it.`);
        return seen.screen;
      });
    });
  }

  /** The machines have moved on from what the journal holds, so the run cannot continue. */
  private fail(error: Error): void {
    this.failure = error;
    for (const { stop } of this.inFlight.values()) stop.abort();
    for (const { reject } of this.callers.values()) reject(error);
    this.inFlight.clear();
    this.callers.clear();
    this.gateway.releaseDevices();
  }
}
