import { z } from "zod";
import type { CursorMode } from "../model/action.js";
import type { PictureFacts } from "../model/effect.js";
import type { Range } from "../model/event.js";
import type { Job, JobOutcome, PlaybackJob, Tuning } from "../model/job.js";
import type { Sealer } from "../skills/seal.js";
import type { Step } from "../model/step.js";
import { parseArguments, parseRecorded } from "./arguments.js";
import type { InspectQuery } from "./inspect/query.js";

export type Toolset = "phone" | "desktop" | "inspect" | "journal";
export type Arguments = Record<string, unknown>;

export interface Reply {
  text: string;
  isError: boolean;
  picture?: PictureFacts;
  /** What is then read from the journal, and added to the text. */
  sequel?: Sequel;
}

/** `folder` is where files go: by default, into the run's own. */
export type Sequel =
  | { about: "exploration" | "captured" | "finished"; folder?: string; emit?: boolean }
  | { about: "goal"; file: string }
  | { about: "reasoned" };

interface Listing<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  toolset: Toolset;
  description: string;
  /** Whether it changes anything. Such a tool is hidden and refused until the user allows it. */
  changes: boolean;
  /** It changes nothing that cannot be had back. */
  harmless?: boolean;
  schema: Schema;
}

/** A tool whose calls are journaled, queued, played by the machines and replayed. */
export interface JobTool extends Listing {
  kind: "job";
  /** Checks a client's arguments and gives them as the journal holds them. */
  admit(raw: unknown, sealer: Sealer, tuning: Tuning): Arguments;
  plan(args: Arguments, tuning: Tuning): Job;
  reply(outcome: JobOutcome, args: Arguments): Reply;
}

/** A question that touches no device, so it does not wait in the queue. */
export type Query = DeviceQuery | JournalQuery | SkillQuery | InspectQuery;

export interface NotedStep {
  step_index: number;
  type: string;
  label?: string;
  tap_x?: number;
  tap_y?: number;
  confidence?: number;
  match_strategy?: string;
  elapsed_ms?: number;
  scroll_count?: number;
  scroll_direction?: string;
}

export type SkillQuery =
  | { about: "skills" }
  | { about: "skill"; name: string }
  | { about: "note_step"; step: NotedStep }
  | { about: "save_steps"; name: string; emit?: boolean; folder?: string };

export type DeviceQuery = {
  about: "status" | "health" | "targets" | "orientation" | "desk";
  target?: string;
};

export type JournalQuery =
  | { about: "runs" }
  | { about: "show"; run: string; range: Range; grep?: string; failed?: boolean }
  | { about: "replay"; run: string; until?: number }
  | { about: "diff"; a: string; b: string; range: Range }
  | {
      about: "export";
      run: string;
      range: Range;
      output: string;
      params: Record<string, string>;
      format?: ExportFormat;
    };

export const exportFormats = ["skill", "playwright"] as const;

export type ExportFormat = (typeof exportFormats)[number];

export interface QueryTool extends Listing {
  kind: "query";
  ask(raw: unknown): { query: Query; page: number };
}

export type Tool = JobTool | QueryTool;

interface JobSpec<Schema extends z.ZodObject, Recorded extends Arguments> extends Listing<Schema> {
  /** Its arguments once any typed text is sealed. */
  recorded: z.ZodType<Recorded>;
  seal(args: z.output<Schema>, sealer: Sealer, tuning: Tuning): Recorded;
  plan(args: Recorded, tuning: Tuning): Job;
  reply(outcome: JobOutcome, args: Recorded): Reply;
}

export function defineJob<Schema extends z.ZodObject, Recorded extends Arguments>(
  spec: JobSpec<Schema, Recorded>,
): JobTool {
  const { name, toolset, description, changes, harmless, schema, recorded } = spec;
  return {
    ...{ kind: "job", name, toolset, description, changes, harmless, schema },
    admit: (raw, sealer, tuning) => spec.seal(parseArguments(name, schema, raw), sealer, tuning),
    plan: (args, tuning) => spec.plan(parseRecorded(name, recorded, args), tuning),
    reply: (outcome, args) => spec.reply(outcome, parseRecorded(name, recorded, args)),
  };
}

/** For a tool whose arguments go into the journal as they are. */
export function nothingToSeal<Schema extends z.ZodObject>(schema: Schema) {
  return {
    schema,
    recorded: schema as z.ZodType as z.ZodType<z.output<Schema>>,
    seal: (args: z.output<Schema>) => args,
  };
}

export function defineQuery<Schema extends z.ZodObject>(
  spec: Listing<Schema> & { ask: (args: z.output<Schema>) => Query },
): QueryTool {
  return {
    ...spec,
    kind: "query",
    ask(raw) {
      const args = parseArguments(spec.name, spec.schema, raw);
      return { query: spec.ask(args), page: typeof args.page === "number" ? args.page : 1 };
    },
  };
}

export const targetArgument = { target: z.string().optional().describe("Default: the active target") };

/** A live call is one step, and fails at once when its label is not there. */
export function oneStep(step: Step, target: string | undefined, cursor?: CursorMode): PlaybackJob {
  return { target, source: { steps: [step] }, patienceMs: 0, gated: false, cursor };
}
