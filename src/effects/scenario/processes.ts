import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import { constants } from "node:os";
import { codeOf, Refusal } from "../../model/errors.js";
import { suggestion } from "../../model/suggest.js";
import { clip, quote } from "../../model/text.js";
import { splitCommand } from "../../skills/scenario/words.js";
import { familyStarter } from "../programs.js";
import { isFile } from "../skills/files.js";
import { takeCustody, type Custody } from "./custody.js";
import { Output, plainText } from "./output.js";
import { outputPipes } from "./pipes.js";
import { poll } from "./polling.js";

/** Of each process, in characters. */
export const KEPT_OUTPUT = 64_000_000;
const LONGEST_LINE = 400;
const LONGEST_TAIL = 4000;
const REAPING_MS = 5000;

export interface Start {
  id: string;
  command: string;
  cwd: string;
  /** The whole environment. One variable is added, by which its descendants are found. */
  env: Record<string, string | undefined>;
  /** If it still runs after this long, it is killed. */
  lifeMs?: number;
  stdoutInLog: boolean;
}

export interface End {
  /** 128 + n for a signal. */
  code: number;
  signal?: string;
  cause: "itself" | "stopped" | "overdue";
}

export interface ProcessesOptions {
  /** Hides secrets in a line before it is clipped, since half of one is no longer recognised. */
  mask?: (text: string) => string;
  keptOutput?: number;
}

interface Entry {
  child: ChildProcess;
  custody: Custody;
  output: Output;
  cause: End["cause"];
  ended: Promise<End>;
  end?: End;
}

/** The processes of a scenario, by id. None outlives this process. An unknown id is a `Refusal`. */
export class Processes {
  private readonly entries = new Map<string, Entry>();
  private readonly starter = familyStarter();

  constructor(private readonly options: ProcessesOptions = {}) {}

  async start({ id, command, cwd, env, lifeMs, stdoutInLog }: Start): Promise<void> {
    const [program = "", ...args] = splitCommand(command);
    const start = await this.starter;
    if (this.has(id)) throw new Refusal(`A process already has the id ${quote(id)}. Give this one another.`);
    if (!existsSync(cwd) || isFile(cwd))
      throw new Refusal(
        `${quote(id)} cannot start in ${quote(cwd, 1000)}: there is no such folder. Correct its cwd.`,
      );
    const custody = takeCustody();
    const pipes = outputPipes();
    const [out, err] = pipes;
    try {
      const family = start(program, args, {
        cwd,
        env: { ...env, ...custody.env },
        stdio: ["ignore", out?.writer ?? "pipe", err?.writer ?? "pipe"],
        windowsHide: true,
      });
      const { child } = family;
      // This rejects with the reason.
      if (child.pid === undefined) await once(child, "spawn");
      custody.hold(family);
      const output = new Output(this.options.keptOutput ?? KEPT_OUTPUT);
      const [stdout, stderr] = [out?.reader ?? child.stdout, err?.reader ?? child.stderr];
      if (stdout) output.follow(stdout, { isStdout: true, inLog: stdoutInLog });
      if (stderr) output.follow(stderr, { isStdout: false, inLog: true });
      this.entries.set(id, watched({ child, custody, output }, lifeMs));
    } catch (error) {
      for (const { reader } of pipes) reader.destroy();
      await custody.end(0);
      throw startFault(id, program, error);
    } finally {
      for (const { writer } of pipes) closeSync(writer);
    }
  }

  has(id: string): boolean {
    return this.entries.has(id);
  }

  ids(): string[] {
    return [...this.entries.keys()];
  }

  /** Undefined until it has ended and its output has been read. */
  endOf(id: string): End | undefined {
    return this.entry(id).end;
  }

  ended(id: string): Promise<End> {
    return this.entry(id).ended;
  }

  /** Whether it, or anything that it started, is known to run. */
  hasLeftAny(id: string): boolean {
    return this.entry(id).custody.holdsAny();
  }

  /** As it was printed. Past `KEPT_OUTPUT`, its last line says that the rest is missing. */
  log(id: string): string {
    const { output } = this.entry(id);
    return output.isCut ? `${output.log}[${this.cutNotice(id)}]\n` : output.log;
  }

  /** Past `KEPT_OUTPUT` it is a `Refusal`. */
  stdout(id: string): string {
    const { output } = this.entry(id);
    if (output.isCut) throw new Refusal(this.cutNotice(id));
    return output.stdout;
  }

  tail(id: string, lines = 20): string {
    const text = plainText(this.entry(id).output.latest).trimEnd();
    const last = (this.options.mask?.(text) ?? text).split(/[\r\n]/).slice(-lines);
    const shown = last.map((line) => this.excerpt(line));
    while (shown.join("\n").length > LONGEST_TAIL) shown.shift();
    return shown.join("\n");
  }

  /** SIGTERM to it and all that it started, and SIGKILL after the grace. Returns as soon as they have gone. */
  async stop(id: string, graceMs: number): Promise<End> {
    const entry = this.entry(id);
    if (entry.cause === "itself") entry.cause = "stopped";
    await entry.custody.end(graceMs);
    if (!(await poll(() => entry.end !== undefined, REAPING_MS))) {
      entry.child.unref();
      entry.output.close();
      throw new Refusal(
        `${quote(id)} (pid ${entry.child.pid}) does not end when killed. If it runs as another user, end it as that user.`,
      );
    }
    await entry.output.settle();
    entry.output.close();
    return entry.ended;
  }

  async stopAll(graceMs: number): Promise<void> {
    // A start that is under way has its entry after this.
    await this.starter;
    const stops = this.ids().map((id) => this.stop(id, graceMs));
    await Promise.allSettled(stops);
    await Promise.all(stops);
  }

  outputOf(id: string): Output {
    return this.entry(id).output;
  }

  /** A line of a log, fit for a message: the part of it around `at`. */
  excerpt(line: string, at = 0): string {
    const masked = this.options.mask?.(line) ?? line;
    const place = masked === line ? at : (this.options.mask?.(line.slice(0, at)).length ?? at);
    const from = Math.min(place - LONGEST_LINE / 4, masked.length - LONGEST_LINE + 1);
    const part = from > 1 ? `…${masked.slice(from).replace(/^[\udc00-\udfff]/, "")}` : masked;
    return clip(part, LONGEST_LINE).replace(/(?!\t)\p{Cc}/gu, " ");
  }

  cutNotice(id: string): string {
    const kept = (this.options.keptOutput ?? KEPT_OUTPUT).toLocaleString("en");
    return `${quote(id)} printed more than the ${kept} characters that are kept, so the rest cannot be checked. Make it print less.`;
  }

  private entry(id: string): Entry {
    const entry = this.entries.get(id);
    if (entry) return entry;
    throw new Refusal(
      `No process has the id ${quote(id)}.${suggestion(id, this.ids()) || " Spawn it first."}`,
    );
  }
}

function watched(parts: Pick<Entry, "child" | "custody" | "output">, lifeMs: number | undefined): Entry {
  const overdue = () => {
    if (entry.cause !== "itself") return;
    entry.cause = "overdue";
    void parts.custody.end(0);
  };
  const timer = lifeMs === undefined ? undefined : setTimeout(overdue, lifeMs);
  const ended = new Promise<End>((resolve) => {
    parts.child
      .on("error", () => {})
      .once("exit", (code, signal) => {
        clearTimeout(timer);
        const how = signal ? { code: 128 + constants.signals[signal], signal } : { code: code ?? 1 };
        const end = { ...how, cause: entry.cause };
        void parts.output.settle().then(() => resolve((entry.end = end)));
      });
  });
  const entry: Entry = { ...parts, cause: "itself", ended };
  return entry;
}

function startFault(id: string, program: string, error: unknown): Refusal {
  const cannot = `${quote(id)} cannot start`;
  const [, variable] = /^(\w+)=/.exec(program) ?? [];
  if (variable) return new Refusal(`${cannot}: no shell reads its command. Set ${variable} under env.`);
  const fixes: Record<string, string> = {
    ENOENT: /^(cd|export|source|exec|\.)$/.test(program)
      ? "That is a shell's word, and no shell reads the command. Use cwd and env, or sh -c '…'."
      : "There is no such program, or none for its #! line. Install it, or give its path from cwd.",
    EACCES: "Make it executable.",
    EINVAL: "A .cmd or .bat file needs a shell: start it with cmd /c.",
    E2BIG: "Shorten its command or its env.",
    ERR_INVALID_ARG_VALUE: "Take the zero byte out of its command or its env.",
  };
  const code = codeOf(error) ?? "an unknown error";
  return new Refusal(
    `${cannot} ${quote(program)} (${code}). ${fixes[code] ?? "Check that it runs in a terminal."}`,
  );
}
