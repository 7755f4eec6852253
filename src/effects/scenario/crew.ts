import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { filter, firstValueFrom, ReplaySubject } from "rxjs";
import { Refusal } from "../../model/errors.js";
import { SESSION, type Boot } from "../../model/scenario.js";
import type { StepOf } from "../../model/step.js";
import type { ProcessFacts, Report } from "../../model/task.js";
import { quote } from "../../model/text.js";
import { atMost, untilAborted } from "../waiting.js";
import { poll } from "./polling.js";
import { awaitPort } from "./ports.js";
import { Processes, type Start } from "./processes.js";
import type { ScenarioFiles } from "./scenario-files.js";

export const TEARDOWN_GRACE_MS = 3000;
/** How long a process that is to end by itself may take, where it has no limit of its own. */
const DEFAULT_LIFE_SECONDS = 60;
/** On a port that is taken, this shows whether the command minds. */
const CLASH_MS = 1000;
/** A command that has exited may have left a server that is about to listen. */
const LEFT_BEHIND_MS = 2000;

export interface CrewOrder {
  cwd: string;
  env: Start["env"];
  boot?: Boot;
  files: ScenarioFiles;
  /** Holds the app of a sample that boots once, from one scenario to the next. */
  shared: Processes;
  /** Where output goes that is to be kept, and has no file named. */
  stdoutFileOf: (id: string) => string;
  mask: (text: string) => string;
}

interface Member {
  processes: Processes;
  start: Start;
  spawn: StepOf<"spawn">;
  isKilled?: boolean;
  /** The file that its output has been written to. */
  kept?: string;
}

/** The processes of one scenario, by the ids that its steps give them. */
export class Crew {
  private readonly own: Processes;
  private readonly members = new Map<string, Member>();
  private readonly ends = new ReplaySubject<Member>();
  private readonly told = new Set<Member>();
  private started = 0;

  constructor(private readonly order: CrewOrder) {
    this.own = new Processes({ mask: order.mask });
  }

  /** The sample's app is not started again, under any id. */
  async spawn(step: StepOf<"spawn">, portWasOpen: boolean): Promise<Report> {
    const { boot, shared } = this.order;
    const isSamples =
      boot?.once === true && (step.id === SESSION || (step.fromSample && step.command === undefined));
    const session = isSamples ? this.members.get(SESSION) : undefined;
    if (session) {
      this.members.set(step.id, session);
      return { shared: true };
    }
    const isAgain = this.members.get(step.id)?.isKilled;
    const member = {
      processes: isSamples ? shared : this.own,
      start: this.startOf(step, isAgain ? `${step.id} (${++this.started})` : step.id),
      spawn: step,
    };
    const isUp = isSamples && shared.has(SESSION);
    if (!isUp) await member.processes.start(member.start);
    this.members.set(step.id, member);
    const ended = member.processes.ended(member.start.id);
    if (portWasOpen && !isUp) await atMost(CLASH_MS, ended);
    // Its death on a port that is taken is for this step to tell.
    if (!portWasOpen || isUp) void ended.then(() => this.ends.next(member));
    return isUp ? { shared: true } : portWasOpen ? { portWasOpen, processes: [this.factsOf(member)] } : {};
  }

  /** The next process to end that has not been told of. */
  async watch(signal: AbortSignal): Promise<Report> {
    const isNews = (member: Member) => !this.told.has(member) && !member.isKilled;
    const member = await untilAborted(firstValueFrom(this.ends.pipe(filter(isNews))), signal);
    this.told.add(member);
    return { processes: [this.factsOf(member)] };
  }

  async awaitEnd(id: string, signal: AbortSignal): Promise<ProcessFacts> {
    const member = this.member(id);
    await untilAborted(member.processes.ended(member.start.id), signal);
    this.keepOutput(member);
    return this.factsOf(member);
  }

  async awaitPort(
    { port, expect, timeoutSeconds }: StepOf<"wait_port">,
    signal: AbortSignal,
  ): Promise<Report> {
    const waited = this.all().filter(({ isKilled, spawn }) => !isKilled && !spawn.waits);
    // A sample's command has no expect_exit by which to say that it only starts a service.
    const isOwn = waited.length > 0 && !waited.at(-1)?.spawn.fromSample;
    const mayGiveUp =
      expect === "open" && isOwn && waited.every(({ spawn }) => spawn.expectExit === undefined);
    const over = new AbortController();
    const stop = AbortSignal.any([signal, over.signal]);
    const allGone = async () => {
      await Promise.all(waited.map(({ processes, start }) => processes.ended(start.id)));
      await poll(
        () => !waited.some(({ processes, start }) => processes.hasLeftAny(start.id)),
        Infinity,
        stop,
      );
      return sleep(LEFT_BEHIND_MS, { reached: false, gaveUp: true }, { signal: stop });
    };
    const report = await Promise.race([
      awaitPort(port, expect, timeoutSeconds * 1000, stop).then((reached) => ({ reached })),
      ...(mayGiveUp ? [allGone()] : []),
    ]).finally(() => over.abort());
    return report.reached ? report : { ...report, processes: waited.map((member) => this.factsOf(member)) };
  }

  async kill({ id, graceSeconds, cleanup }: StepOf<"kill">, signal: AbortSignal): Promise<Report> {
    const member = this.member(id);
    if (member.processes === this.order.shared) return { shared: true };
    await this.letFinish(member, graceSeconds, signal);
    return this.stop(member, graceSeconds * 1000, cleanup);
  }

  /** Ends what still runs, as its own kill step would have. */
  async windUp(kills: StepOf<"kill">[], patient: boolean, signal: AbortSignal): Promise<Report> {
    const reports: Report[] = [];
    for (const member of this.all().reverse()) {
      const { id, timeoutSeconds = DEFAULT_LIFE_SECONDS } = member.spawn;
      if (member.isKilled || member.processes === this.order.shared) {
        reports.push({ processes: [this.factsOf(member)], files: member.kept ? [member.kept] : [] });
        continue;
      }
      if (patient) await this.letFinish(member, timeoutSeconds, signal);
      const cleanup = kills.find((kill) => kill.id === id && kill.cleanup !== undefined)?.cleanup;
      reports.push(await this.stop(member, TEARDOWN_GRACE_MS, cleanup));
    }
    return {
      processes: reports.flatMap(({ processes = [] }) => processes),
      files: reports.flatMap(({ files = [] }) => files),
    };
  }

  close(): Promise<void> {
    return this.own.stopAll(TEARDOWN_GRACE_MS);
  }

  /** Where a step's process is kept, and under which id. */
  find(id: string): [Processes, string] {
    const { processes, start } = this.members.get(id) ?? { processes: this.own, start: { id } };
    return [processes, start.id];
  }

  facts(id: string): ProcessFacts {
    return this.factsOf(this.member(id));
  }

  logs(): [id: string, log: string][] {
    return this.all().map(({ processes, start }) => [start.id, this.order.mask(processes.log(start.id))]);
  }

  private all(): Member[] {
    return [...new Set(this.members.values())];
  }

  private member(id: string): Member {
    const member = this.members.get(id);
    if (!member) throw new Refusal(`No step that was played has spawned ${quote(id)}.`);
    return member;
  }

  private startOf(step: StepOf<"spawn">, id: string): Start {
    const { cwd, env, boot } = this.order;
    const sample = step.fromSample ? boot : undefined;
    const life = step.timeoutSeconds ?? (step.waits ? DEFAULT_LIFE_SECONDS : undefined);
    return {
      id,
      command: step.command ?? sample?.command ?? "",
      cwd: step.cwd === undefined ? (sample?.cwd ?? cwd) : resolve(cwd, step.cwd),
      env: { ...env, ...sample?.env, ...step.env },
      lifeMs: life === undefined ? undefined : life * 1000,
      stdoutInLog: step.stdout !== false,
    };
  }

  /** Gives a process that is no server, and whose exit code counts, the time to come to it. */
  private async letFinish(
    { processes, start, spawn }: Member,
    seconds: number,
    signal: AbortSignal,
  ): Promise<void> {
    if (spawn.expectExit !== undefined && spawn.port === undefined)
      await atMost(seconds * 1000, untilAborted(processes.ended(start.id), signal));
  }

  private async stop(member: Member, graceMs: number, cleanup: string | undefined): Promise<Report> {
    member.isKilled = true;
    await member.processes.stop(member.start.id, graceMs);
    const cleaned = cleanup === undefined ? [] : [await this.cleanUp(member.start, cleanup)];
    return { processes: [this.factsOf(member), ...cleaned], files: this.keepOutput(member) };
  }

  private async cleanUp({ id: owner, cwd, env }: Start, command: string): Promise<ProcessFacts> {
    const id = `cleanup ${++this.started} of ${owner}`;
    await this.own.start({ id, command, cwd, env, lifeMs: DEFAULT_LIFE_SECONDS * 1000, stdoutInLog: true });
    return { id, end: await this.own.ended(id), lifeSeconds: DEFAULT_LIFE_SECONDS, tail: this.own.tail(id) };
  }

  /** Once, since a later step may change the file. */
  private keepOutput(member: Member): string[] {
    const { processes, start, spawn } = member;
    const { files, stdoutFileOf, mask } = this.order;
    const file =
      spawn.stdout === true
        ? stdoutFileOf(start.id)
        : typeof spawn.stdout === "object" && "file" in spawn.stdout && spawn.stdout.file;
    return file ? [(member.kept ??= files.write(file, mask(processes.stdout(start.id))))] : [];
  }

  private factsOf({ processes, start: { id, lifeMs }, spawn }: Member): ProcessFacts {
    const lifeSeconds = lifeMs === undefined ? undefined : lifeMs / 1000;
    return {
      id,
      end: processes.endOf(id),
      expectExit: spawn.expectExit,
      lifeSeconds,
      tail: processes.tail(id),
    };
  }
}
