import { setImmediate as nextTurn } from "node:timers/promises";
import { callsFor, type Call } from "../effects/record/calls.js";
import { Gatherer, type Deed } from "../effects/record/gather.js";
import { checkRecordable, openStandIn } from "../effects/record/index.js";
import type { StandIn } from "../effects/record/stand-in.js";
import { playedText } from "../model/describe.js";
import { InputError, messageOf } from "../model/errors.js";
import { toolNamed } from "../tools/index.js";
import { Session, type CallResult } from "./session.js";
import type { Setup } from "./setup.js";

/** After this long without input, the last gesture is over and its result is on the screen. */
const PAUSE_MS = 1000;
/** Each waiting deed holds frames, so past this many they are read even while the person works. */
const LONGEST_BACKLOG = 30;

export interface RecordOptions {
  ocr: boolean;
  fromTerminal: boolean;
  /** Ends the recording. What was done until then is still written. */
  stop: AbortSignal;
  onReady: () => void;
  log: (line: string) => void;
}

export interface Recorded {
  run?: string;
  /** How many steps the journal took. */
  steps: number;
}

/** Serves what a person does as the tool calls of one run. */
export class Recorder {
  private readonly session: Session;
  private readonly phone: boolean;
  private readonly backlog: Deed[] = [];
  private readonly gatherer = new Gatherer((deed) => this.backlog.push(deed));
  private standIn?: StandIn;
  private serving = Promise.resolve();
  private phase: "working" | "paused" | "ended" = "paused";
  private steps = 0;

  /** Throws `InputError` for a target that no person can work. */
  constructor(
    private readonly setup: Setup,
    private readonly options: RecordOptions,
  ) {
    const start = setup.targets.specOf(setup.targets.start);
    checkRecordable(start, setup.env);
    this.phone = start.type === "iphone";
    const watching = { ...options, settleMs: setup.tuning.settleMs };
    this.session = new Session(
      setup,
      "record",
      (spec, host) => (this.standIn = openStandIn(spec, host, watching)),
    );
  }

  /** Resolves when it has been stopped or the window has closed, and the journal is whole. */
  async record(): Promise<Recorded> {
    let status: "done" | "failed" = "failed";
    try {
      const { isError, text } = await this.look();
      if (isError || !this.standIn) throw new InputError(`Nothing can be recorded. ${text}`);
      await this.follow(this.standIn);
      status = "done";
      return { run: this.session.runId, steps: this.steps };
    } finally {
      await this.session.close(status);
    }
  }

  private async follow(standIn: StandIn): Promise<void> {
    const { stop, onReady, log } = this.options;
    const { witness } = standIn;
    const closed = new AbortController();
    const pause = setTimeout(() => {
      this.phase = "paused";
      this.gatherer.rest(witness.now());
      this.catchUp(standIn);
    }, PAUSE_MS).unref();
    try {
      await witness.listen({
        hear: (input) => {
          this.phase = "working";
          pause.refresh();
          this.gatherer.take(input);
          this.catchUp(standIn);
        },
        passOver: (what) => log(`  not recorded: ${what}`),
        gone: () => closed.abort(),
      });
    } catch (error) {
      clearTimeout(pause);
      throw new InputError(`Nothing can be recorded. ${messageOf(error)}`);
    }
    onReady();
    await aborted([stop, closed.signal]);
    clearTimeout(pause);
    await witness.stop().catch((error: unknown) => log(`reprise: ${messageOf(error)}`));
    this.gatherer.finish(witness.now());
    this.phase = "ended";
    this.catchUp(standIn);
    await this.serving;
  }

  /** Reading a screen would hold up the filming, so it waits for a pause. */
  private catchUp(standIn: StandIn): void {
    const { backlog } = this;
    // What a scroll over pixels was looking for shows only in the deed after it.
    const awaitsNext = () => standIn.opaque && backlog.length === 1 && backlog[0]?.gesture.kind === "wheel";
    const isDue = () =>
      this.phase === "ended" ||
      backlog.length > LONGEST_BACKLOG ||
      (this.phase === "paused" && !awaitsNext());
    this.serving = this.serving.then(async () => {
      for (let deed; isDue() && (deed = this.backlog.shift());) {
        try {
          const signal = AbortSignal.timeout(this.setup.settings.effectTimeoutSeconds * 2000);
          for (const call of await callsFor(deed, { phone: this.phone, next: this.backlog[0] }, signal))
            await this.serve(call, standIn);
        } catch (error) {
          this.options.log(`  not recorded: a ${deed.gesture.kind}. ${messageOf(error)}`);
        }
      }
    });
  }

  private async serve({ tool, args, before, after, note }: Call, standIn: StandIn): Promise<void> {
    const { log } = this.options;
    const hasMovedOn = standIn.shown !== before;
    standIn.stage(before, after);
    // A point is taken to be read off the last screen seen, so the run must see what the person did.
    if (hasMovedOn) await this.look();
    const { isError, text, outcome } = await this.call(tool, args);
    const [step] = outcome?.steps ?? [];
    if (isError || !step) return log(`  not recorded: ${tool}. ${text.split("\n")[0]}`);
    log(`  ${++this.steps}. ${playedText(step)}`);
    if (note) log(`     ${note}`);
  }

  private look(): Promise<CallResult> {
    return this.call("describe_screen", { omit_screenshot: true });
  }

  private async call(name: string, args: Call["args"]): Promise<CallResult> {
    const tool = toolNamed(name);
    if (!tool) throw new Error(`There is no tool ${name}.`);
    const result = await this.session.call(tool, args);
    // The journal takes its frame one turn after the reply, and must find this screen still staged.
    await nextTurn();
    return result;
  }
}

function aborted(signals: AbortSignal[]): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of signals) {
      if (signal.aborted) resolve();
      signal.addEventListener("abort", () => resolve());
    }
  });
}
