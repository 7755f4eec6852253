import { z } from "zod";
import { usageSchema } from "./ask.js";
import { effectSchema, mishapSchema, valueSchema } from "./effect.js";
import { exploredSchema } from "./exploration.js";
import { pursuedSchema } from "./goal.js";
import { placeSchema, waySchema } from "./map.js";
import { faultSchema, stepStatusSchema, tuningSchema } from "./job.js";
import { sceneReportSchema } from "./scene.js";
import { elementSchema, screenSchema } from "./screen.js";
import { stepSchema } from "./step.js";
import { judgedSchema, rulingSchema } from "./task.js";

/** Rises when an older reader would misread a journal. */
export const FORMAT_VERSION = 1;

/** Rises when the same inputs would make the machines ask for other effects. */
export const BEHAVIOUR_VERSION = 1;

const seq = z.int().min(1);

function line<Type extends string, Shape extends z.ZodRawShape>(type: Type, about: string, shape: Shape) {
  const t = z.number().describe("Milliseconds since the run started");
  return z.object({ seq, t, type: z.literal(type), ...shape }).describe(about);
}

export const eventSchema = z.discriminatedUnion("type", [
  line("start", "The header, always the first line", {
    format: z.int(),
    behaviour: z.int(),
    id: z.string(),
    startedAt: z.string(),
    version: z.string().describe("The release of reprise that wrote it"),
    command: z.string(),
    pid: z.int(),
    cwd: z.string().optional(),
    target: z.string(),
    tuning: tuningSchema,
  }),
  line("call", "Input: a tool call that joined the queue", {
    tool: z.string(),
    args: z.record(z.string(), z.unknown()),
    toolset: z.literal("desktop").optional().describe("Tells apart the tools that share a name"),
  }),
  line("cancel", "Input: the caller gave up", { call: seq }),
  line("request", "A machine asked for an effect", {
    effect: effectSchema,
    states: z.record(z.string(), z.string()).optional().describe("Where each machine waits for it"),
  }),
  z.discriminatedUnion("status", [
    line("result", "Input: an effect succeeded", {
      request: seq,
      status: z.literal("ok"),
      value: valueSchema,
    }),
    line("result", "Input: an effect did not succeed", {
      request: seq,
      status: mishapSchema,
      error: z.string(),
      typed: z.string().optional().describe("What an interrupted action was to type"),
      usage: usageSchema.optional().describe("What a question to a model cost before it failed"),
    }),
  ]),
  line("screen", "Fact: a screen seen for the first time", { id: z.string(), screen: screenSchema }),
  line("frame", "Fact: the picture of a screen", { screen: z.string(), frame: z.string() }),
  line("step", "Fact: a step ended", {
    call: seq,
    index: z.int(),
    step: stepSchema,
    target: z.string(),
    status: stepStatusSchema,
    fault: faultSchema.optional(),
    actions: z.int(),
    before: z.string().optional(),
    after: z.string().optional(),
    element: elementSchema.optional(),
    typed: z.string().optional(),
    via: z.array(z.string()).optional().describe("The screens that it passed on its way"),
    frame: z.string().optional().describe("The picture that it took"),
    holds: z.boolean().optional().describe("What the test of a block came to"),
    note: z.string().optional(),
    repainted: z.boolean().optional().describe("Read by OCR: its action changed the pixels"),
    measuredMs: z.number().optional(),
    scene: sceneReportSchema.optional(),
    judged: judgedSchema.optional(),
  }),
  line("handed", "Fact: a prose or scene step began. The steps before its own line are its parts", {
    call: seq,
    index: z.int(),
  }),
  line("pursued", "Fact: the agent ended a goal", { call: seq, ...pursuedSchema.shape }),
  line("place", "Fact: the explorer found a screen of its app, or learned more of one", {
    call: seq,
    id: z.int(),
    place: placeSchema,
  }),
  line("way", "Fact: the explorer saw what a control does", { call: seq, id: z.int(), way: waySchema }),
  line("explored", "Fact: an exploration ended", { call: seq, ...exploredSchema.shape }),
  line("done", "Fact: a call ended", {
    call: seq,
    ok: z.boolean(),
    fault: faultSchema.optional(),
    ruling: rulingSchema.optional().describe("Of a scenario"),
  }),
  line("lifted", "Fact: the gateway lifted a touch that was left held", { target: z.string() }),
  line("resumed", "Input: another process took the run up", { pid: z.int() }),
  line("query", "Fact: a call that touched no device was answered", { tool: z.string() }),
  line("rejected", "Fact: a call was turned away before the queue", { tool: z.string(), error: z.string() }),
  line("end", "The run closed", { status: z.enum(["done", "failed", "interrupted"]) }),
]);

export type JournalEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends JournalEvent["type"]> = Extract<JournalEvent, { type: Type }>;

/** An event before the writer has numbered and timed it. */
export type Unstamped<Event = JournalEvent> = Event extends unknown ? Omit<Event, "seq" | "t"> : never;

export type Fact = Unstamped<EventOf<"step" | "place" | "way" | "explored" | "handed" | "pursued" | "done">>;
export type RunStatus = EventOf<"end">["status"] | "running";

export const eventTypes = new Set<string>(
  eventSchema.options.map((option) => ("shape" in option ? option.shape.type.value : "result")),
);

/** A part of a run: one task, by number or label, or the steps between two seqs. */
export interface Range {
  task?: string;
  from?: number;
  to?: number;
}
