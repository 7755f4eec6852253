import { resolve } from "node:path";
import { InputError } from "../model/errors.js";
import { suggestion } from "../model/suggest.js";
import { prepareTarget } from "../runtime/prepare.js";
import { Session } from "../runtime/session.js";
import { loadSetup } from "../runtime/setup.js";
import { portOver } from "./adapter.js";
import { check } from "./arguments.js";
import type { Target } from "./target.js";
import type { Image, JournalEvent, Where } from "./types.js";

export interface RunOptions extends Where {
  /** As `--target`, or a name in `targets`. */
  target?: string;
  /** Targets of your own, by name. They take the place of any others of those names. */
  targets?: Record<string, Target>;
  /** As `--tools`: toolsets, separated by commas. */
  tools?: string;
  /** As `--yolo`. Without it, a tool that acts needs an `allow` in permissions.json. */
  yolo?: boolean;
  /** Gets each line of the journal once it is written. */
  onEvent?: (event: JournalEvent) => void;
  /** Gets warnings and progress, which otherwise go to stderr. */
  log?: (line: string) => void;
}

/** What an MCP client would get. */
export interface Reply {
  text: string;
  isError: boolean;
  image?: Image;
}

export interface Run {
  /** Undefined until the first call has begun the journal. */
  readonly id: string | undefined;
  /** Of its events file. */
  readonly path: string | undefined;
  /** The names of the tools that are allowed now. */
  readonly tools: string[];
  /** A call that fails or is refused gives `isError`. Only an unknown tool throws `InputError`. */
  call(tool: string, args?: Record<string, unknown>, options?: { signal?: AbortSignal }): Promise<Reply>;
  /** Cancels open calls, closes the targets and ends the journal. */
  close(status?: "done" | "failed"): Promise<void>;
}

/** Starts a run in this process, as a client's connection does. Throws `InputError` for a bad setting or target. */
export async function startRun(options: RunOptions = {}): Promise<Run> {
  check("startRun", options);
  const { cwd = ".", env = process.env, target, targets = {}, tools, yolo, onEvent } = options;
  const { log = (line) => void process.stderr.write(`reprise: ${line}\n`) } = options;
  const customTargets = Object.entries(targets).map(
    ([name, custom]) => [name, { type: "custom", target: portOver(custom) }] as const,
  );
  const authority = yolo ? "yolo" : "client";
  const isUnpictured = Object.entries(targets).some(([name, custom]) => name === target && !custom.capture);
  const overrides = isUnpictured ? { describeScreenOmitScreenshot: true } : {};
  const setup = loadSetup({ cwd: resolve(cwd), env, authority, target, tools, customTargets, overrides });
  setup.warnings.forEach((warning) => log(warning));
  await prepareTarget(setup, log);
  const session = new Session(setup, "library");
  // A listener gets a copy, since the machines hold parts of the event.
  if (onEvent) session.events.subscribe((event) => onEvent(structuredClone(event)));
  return {
    get id() {
      return session.runId;
    },
    get path() {
      return session.journalPath;
    },
    get tools() {
      return session.allowed.map(({ name }) => name);
    },
    async call(name, args = {}, { signal } = {}) {
      const tool = session.toolCalled(name);
      if (!tool) {
        const names = session.offered.map((offered) => offered.name);
        throw new InputError(`Unknown tool: ${name}.${suggestion(name, names)}`);
      }
      const { text, isError, image } = await session.call(tool, args, { signal });
      return { text, isError, image: image && { bytes: image.bytes, format: image.format } };
    },
    async close(status) {
      check("close", status);
      await session.close(status);
    },
  };
}
