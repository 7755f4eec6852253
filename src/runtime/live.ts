import type { Performed } from "../effects/gateway-types.js";
import type { Gateway } from "../effects/gateway.js";
import { JournalFailure, type JournalWriter } from "../journal/writer.js";
import type { Outgoing, Request } from "../machines/effect.js";
import { changesWorld, type EffectResult } from "../model/effect.js";
import { InputError } from "../model/errors.js";
import { screenToPicture } from "../model/frames.js";
import type { JobOutcome } from "../model/job.js";
import type { Arguments } from "../tools/tool.js";
import type { Loop } from "./loop.js";
import type { Standing } from "./replay.js";

interface Caller {
  resolve: (outcome: JobOutcome) => void;
  reject: (error: unknown) => void;
}

/** The loop on a real gateway: every input is appended and delivered, and all that follows from it is appended. */
export class LiveRun {
  private readonly callers = new Map<number, Caller>();
  private readonly inFlight = new Map<Request, { seq: number; stop: AbortController }>();
  private failure?: Error;
  /** Whether the call that is being served has sent an action. */
  private hasActed = false;

  constructor(
    readonly journal: JournalWriter,
    readonly gateway: Gateway,
    private readonly loop: Loop,
  ) {}

  get activeTarget(): string {
    return this.loop.activeTarget;
  }

  get openCalls(): number {
    return this.callers.size;
  }

  call(tool: string, args: Arguments, toolset?: "desktop"): { seq: number; outcome: Promise<JobOutcome> } {
    if (this.failure) throw this.failure;
    const seq = this.journal.append({ type: "call", tool, args, toolset });
    const outcome = new Promise<JobOutcome>((resolve, reject) => this.callers.set(seq, { resolve, reject }));
    this.turn(() => this.loop.call(seq, tool, args, toolset));
    return { seq, outcome };
  }

  /** Goes on from where a dead process left the loop, with its first open call. No action that it asked for is performed. */
  takeOver({ requests, calls, said }: Standing): Promise<JobOutcome> {
    const [call = 0, ...queued] = calls.keys();
    const outcome = new Promise<JobOutcome>((resolve, reject) => this.callers.set(call, { resolve, reject }));
    const answerWith = (request: Request, result: EffectResult) =>
      queueMicrotask(() => this.answer(request, { result }));
    for (const [seq, request] of requests) {
      const stop = new AbortController();
      this.inFlight.set(request, { seq, stop });
      const { effect } = request;
      if (!request.answer) continue;
      if (effect.type !== "act")
        void this.gateway.perform(effect, stop.signal).then((done) => this.answer(request, done));
      else
        answerWith(request, {
          status: "interrupted",
          error: "The process died.",
          typed: this.gateway.typedBy(effect),
        });
    }
    const unsent = said.flatMap((item) =>
      item.kind === "request" && item.request.effect.type === "act" ? [item.request] : [],
    );
    this.turn(() => said.toReversed(), unsent);
    for (const request of unsent)
      answerWith(request, { status: "unsent", error: "The process died before it was sent." });
    this.turn(() => {
      this.journal.append({ type: "resumed", pid: process.pid });
      this.loop.resumed();
      return [];
    });
    // Whoever made the later calls is gone.
    for (const seq of queued.reverse()) {
      this.callers.set(seq, { resolve: () => {}, reject: () => {} });
      this.cancel(seq);
    }
    return outcome;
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
  private turn(deliver: () => Outgoing[], withheld: Request[] = []): void {
    try {
      const said = deliver();
      const consequences = said.map((outgoing) => this.record(outgoing));
      this.journal.flush(said.some((item) => item.kind === "request" && changesWorld(item.request.effect)));
      for (const [index, item] of said.entries()) {
        if (item.kind !== "request" || !withheld.includes(item.request)) consequences[index]?.();
      }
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
      return () => {
        this.hasActed ||= changesWorld(request.effect);
        void this.gateway.perform(request.effect, stop.signal).then((done) => this.answer(request, done));
      };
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
        const screen = screenToPicture(fact);
        if (screen !== undefined) this.gateway.keepFrame(fact.target, screen);
        // A scene that is cut short may have a finger on its stick.
        if (fact.scene) this.gateway.opened(fact.target)?.liftWhenFree();
      } else if (fact.type === "done" && outcome) {
        // A call that was cancelled while it waited held nothing; the devices are the served call's.
        if (fact.call === this.callers.keys().next().value) {
          this.hasActed = false;
          this.gateway.releaseDevices();
        }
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
    // Or the caller would take it that nothing happened, and do it again.
    const [served] = this.callers.values();
    if (this.hasActed && error instanceof JournalFailure)
      served?.reject(
        new InputError(`${error.message} This call had already acted, so look before you repeat it.`),
      );
    for (const { reject } of this.callers.values()) reject(error);
    this.inFlight.clear();
    this.callers.clear();
    this.gateway.releaseDevices();
  }
}
