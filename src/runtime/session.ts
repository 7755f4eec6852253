import { filter, Subject, takeWhile, type Observable } from "rxjs";
import type { GatewayOptions } from "../effects/gateway-types.js";
import type { Sampler } from "../effects/models/sampler.js";
import { openTarget as openBySpec } from "../effects/targets/open.js";
import { Vault } from "../effects/vault.js";
import { maskErrorsWith, maskInPlace } from "../journal/debug.js";
import type { StoredImage } from "../journal/frames.js";
import { FrameCap } from "../journal/prune/cap.js";
import { MEGABYTE } from "../journal/prune/stock.js";
import { JournalFailure, JournalWriter } from "../journal/writer.js";
import { InputError, Refusal } from "../model/errors.js";
import type { EventOf, JournalEvent, Unstamped } from "../model/event.js";
import type { JobOutcome } from "../model/job.js";
import { LARGEST_CALL_MB } from "../model/limits.js";
import { SnapshotError } from "../model/snapshot.js";
import { takeSnapshot, unlistedInspectTool } from "../tools/inspect/index.js";
import type { InspectQuery } from "../tools/inspect/query.js";
import { page } from "../tools/paging.js";
import type { DeviceQuery, JobTool, Query, QueryTool, SkillQuery, Tool } from "../tools/tool.js";
import { checkAhead } from "./check-ahead.js";
import { isOpenToGuests } from "./config/guests.js";
import type { Inspector, Reading } from "./inspect/inspector.js";
import { readsTarget } from "./inspect/sources.js";
import { LiveRun } from "./live.js";
import { Loop } from "./loop.js";
import { gatewayFor } from "./open-gateway.js";
import { deviceReport } from "./reports.js";
import { restore, type Resumption } from "./resumption.js";
import { sequelText } from "./sequels.js";
import type { Setup } from "./setup.js";
import { SkillDesk } from "./skill-desk.js";
import { version } from "./version.js";

export interface CallOptions {
  signal?: AbortSignal;
  /** Gets the call's steps as each ends. */
  follow?: (steps: Observable<EventOf<"step">>, places: Observable<EventOf<"place">>) => void;
  /** The caller reads what follows from the journal itself. */
  withoutSequel?: boolean;
}

export interface CallResult {
  text: string;
  isError: boolean;
  image?: StoredImage;
  isPictureFirst?: boolean;
  /** Absent for a query, and for a call that was turned away. */
  outcome?: JobOutcome;
  /** Of its `call` line. */
  seq?: number;
  /** Its arguments were at fault, or the user's rules do not allow it. */
  rejected?: boolean;
}

/** One client's connection, or one command: it turns tool calls into one run, which starts with the first of them. */
export class Session {
  /** The MCP front sets it. It gives the client's model, once a client that offers one has connected. */
  sampler?: () => Sampler | undefined;
  /** The HTTP host sets it, so that its clients wait for a device. */
  turns?: GatewayOptions["turns"];
  private readonly written = new Subject<JournalEvent>();
  /** The lines of its run as they are written, once it has one. */
  readonly events = this.written.asObservable();
  private readonly vault: Vault;
  private readonly frameCap: FrameCap;
  private live?: LiveRun;
  private desk?: SkillDesk;
  /** The latest of each target that was named, and of the active one. */
  private readonly readings = new Map<string | undefined, Reading>();
  private inspecting?: Promise<Inspector>;
  private closing?: Promise<void>;

  constructor(
    readonly setup: Setup,
    private readonly command: string,
    private readonly openTarget: GatewayOptions["openTarget"] = openBySpec,
    private readonly stage?: GatewayOptions["stage"],
  ) {
    this.vault = stage?.vault ?? new Vault();
    this.frameCap = new FrameCap(setup.places.journal, setup.settings.maxFramesMegabytes * MEGABYTE, warn);
  }

  get runId(): string | undefined {
    return this.live?.journal.id;
  }

  get journalPath(): string | undefined {
    return this.live?.journal.path;
  }

  /** The tools of this session's toolsets, whether or not they are allowed. */
  get offered(): Tool[] {
    return this.setup.tools;
  }

  get allowed(): Tool[] {
    return this.offered.filter((tool) => this.refusalOf(tool) === undefined);
  }

  /** Also by the names that work but are not listed. */
  toolCalled(name: string): Tool | undefined {
    const unlisted = this.setup.toolsets.includes("inspect") ? unlistedInspectTool(name) : undefined;
    return unlisted ?? [...this.offered, ...this.setup.unlistedTools].find((tool) => tool.name === name);
  }

  /** A call joins the queue before this first awaits, so calls are served in the order they were made. */
  async call(tool: Tool, args: unknown, options: CallOptions = {}): Promise<CallResult> {
    try {
      if (this.closing) throw new InputError("reprise is shutting down.");
      const refusal = this.refusalOf(tool);
      if (refusal) throw new InputError(refusal);
      if (Buffer.byteLength(JSON.stringify(args ?? {})) > LARGEST_CALL_MB * 2 ** 20)
        throw new InputError(`The arguments take over ${LARGEST_CALL_MB} MB. Divide the call.`);
      return tool.kind === "job"
        ? await this.serve(tool, args, options)
        : await this.answer(tool, args, options);
    } catch (error) {
      if (!(error instanceof InputError || error instanceof Refusal)) {
        maskInPlace(error, (text) => this.vault.mask(text));
        throw error;
      }
      const text = this.vault.mask(error.message);
      if (tool.toolset !== "journal" && tool.toolset !== "inspect" && !this.closing)
        this.note({ type: "rejected", tool: tool.name, error: text });
      return { text, isError: true, rejected: true };
    }
  }

  inspector(): Promise<Inspector> {
    return (this.inspecting ??= import("./inspect/inspector.js").then(
      ({ Inspector }) =>
        new Inspector(
          this.setup,
          () => this.journalPath,
          (text) => this.vault.mask(text),
        ),
    ));
  }

  /** Answers a question about a snapshot. Only one about the live target joins the queue. Throws `InputError`. */
  async inspect(query: InspectQuery, options: CallOptions = {}): Promise<CallResult> {
    const args = { target: query.target, picture: /^(crop|screenshot|audit)$/.test(query.wants) };
    const latest = query.goesOn ? this.readings.get(query.target) : undefined;
    const isLive = readsTarget(query, this.setup);
    const reading = isLive ? (latest ?? (await this.readTarget(args, options))) : undefined;
    if (reading) this.readings.set(query.target, reading);
    return { ...(await (await this.inspector()).answer(query, reading)), isError: false };
  }

  async readTarget(args: { target?: string; picture: boolean }, options: CallOptions = {}): Promise<Reading> {
    const { text, isError, seq = 0 } = await this.call(takeSnapshot, args, options);
    if (isError) throw new SnapshotError("SNAPSHOT_READ_FAILED", text);
    return { events: this.run().journal.path, call: seq };
  }

  /** Takes up a run whose process died, and serves the call that it was in. */
  async resume(resumption: Resumption, { follow }: CallOptions): Promise<JobOutcome> {
    const { journal, standing } = resumption;
    const run = this.runOn(journal, standing.loop);
    const [call] = standing.calls.values();
    try {
      await restore(resumption, run.gateway, this.vault, this.setup.env);
    } catch (error) {
      // The run must stay open to another try.
      this.live = undefined;
      throw error;
    }
    follow?.(...factsOf(journal.events, call?.seq ?? 0));
    return run.takeOver(standing);
  }

  close(status: "done" | "failed" = "done"): Promise<void> {
    return (this.closing ??= this.end(status));
  }

  private async end(status: "done" | "failed"): Promise<void> {
    await this.live?.close(status);
    await this.frameCap.finished();
  }

  private refusalOf(tool: Tool): string | undefined {
    const { permissions, isGuest } = this.setup;
    return (isGuest ? !isOpenToGuests(tool) : tool.changes) ? permissions.refusalOf(tool.name) : undefined;
  }

  private async serve(
    tool: JobTool,
    raw: unknown,
    { signal, follow, withoutSequel }: CallOptions,
  ): Promise<CallResult> {
    const { tuning } = this.setup;
    const args = this.vault.maskTexts(tool.admit(raw, this.vault, tuning));
    checkAhead(tool.plan(args, tuning), args, this.setup);
    if (signal?.aborted) return { text: "Cancelled before its turn came.", isError: true };
    const run = this.run();
    const call = run.call(tool.name, args, tool.toolset === "desktop" ? tool.toolset : undefined);
    const cancel = () => run.cancel(call.seq);
    signal?.addEventListener("abort", cancel);
    follow?.(...factsOf(run.journal.events, call.seq));
    try {
      const outcome = await call.outcome;
      const { text: lead, isError, picture, sequel } = tool.reply(outcome, args);
      const more =
        sequel &&
        !withoutSequel &&
        (await sequelText(sequel, { run, call: call.seq, args }, this.setup, this.vault));
      const text = [lead, more].filter(Boolean).join("\n\n");
      const image = picture && run.gateway.frames.get(picture.frame);
      return { text, isError, image, isPictureFirst: tool.toolset === "desktop", outcome, seq: call.seq };
    } finally {
      signal?.removeEventListener("abort", cancel);
      if (run.openCalls === 0) this.vault.dropHandles();
    }
  }

  private async answer(tool: QueryTool, raw: unknown, options: CallOptions): Promise<CallResult> {
    const { query, page: number } = tool.ask(raw);
    if (query.about === "snapshot") return this.inspect(query, options);
    const { setup } = this;
    if (isAboutDevice(query)) {
      const run = this.run();
      const hidden = this.offered.filter((offered) => this.refusalOf(offered) !== undefined);
      const text = this.vault.mask(await deviceReport(query, run, setup, hidden));
      if (!this.closing) this.note({ type: "query", tool: tool.name });
      return { text, isError: false };
    }
    if (isAboutSkills(query)) {
      this.desk ??= new SkillDesk(setup, {
        mask: (text) => this.vault.mask(text),
        target: () => this.run().activeTarget,
        size: () => this.run().gateway.device(this.run().activeTarget).target.status().size,
      });
      const emitting =
        query.about === "save_steps" && query.emit
          ? (await import("./plan/emit/index.js")).emitterFor(query.folder, setup)
          : undefined;
      return { text: page(this.vault.mask(this.desk.answer(query, emitting)), number), isError: false };
    }
    const { viewJournal } = await import("./journal-views.js");
    const { text, warnings } = await viewJournal(query, setup.places, { current: this.live?.journal.path });
    return { text: page([text, ...warnings].join("\n"), number), isError: false };
  }

  /** Records a fact on which nothing depends. A journal that fails says so at the next action. */
  private note(event: Unstamped<EventOf<"query" | "rejected">>): void {
    try {
      const { journal } = this.run();
      journal.append(event);
      journal.flush();
    } catch (error) {
      if (!(error instanceof JournalFailure)) throw error;
    }
  }

  private run(): LiveRun {
    if (this.live) return this.live;
    const { places, targets, tuning } = this.setup;
    const input = { target: targets.start, tuning };
    const journal = new JournalWriter(places.journal, {
      version,
      command: this.command,
      cwd: places.cwd,
      ...input,
    });
    return this.runOn(journal, new Loop(input));
  }

  private runOn(journal: JournalWriter, loop: Loop): LiveRun {
    const { vault, openTarget, turns, stage, frameCap } = this;
    const parts = { journal, vault, openTarget, turns, stage, frameCap, warn };
    const gateway = gatewayFor(this.setup, parts, () => this.sampler?.());
    journal.events.subscribe(this.written);
    journal.events.subscribe({ complete: maskErrorsWith((text) => this.vault.mask(text)) });
    return (this.live = new LiveRun(journal, gateway, loop));
  }
}

function warn(text: string): void {
  process.stderr.write(`reprise: ${text}\n`);
}

function isAboutSkills(query: Query): query is SkillQuery {
  return ["skills", "skill", "note_step", "save_steps"].includes(query.about);
}

function isAboutDevice(query: Query): query is DeviceQuery {
  return ["status", "health", "orientation", "targets", "desk"].includes(query.about);
}

function factsOf(
  events: Observable<JournalEvent>,
  call: number,
): Parameters<NonNullable<CallOptions["follow"]>> {
  const own = events.pipe(takeWhile((event) => event.type !== "done" || event.call !== call));
  return [
    own.pipe(filter((event): event is EventOf<"step"> => event.type === "step" && event.call === call)),
    own.pipe(filter((event): event is EventOf<"place"> => event.type === "place" && event.call === call)),
  ];
}
