import { z } from "zod";
import { actionSchema, cursorModeSchema, handleSchema } from "./action.js";
import {
  answerSchema,
  askSchema,
  jevAnswerSchema,
  jevAskSchema,
  modelsSchema,
  type Answer,
  type JevAnswer,
  type ModelsAtHand,
  type Usage,
} from "./ask.js";
import { sightingSchema } from "./consultation.js";
import { deskSchema, type Desk } from "./desk.js";
import { briefSchema, scopeSchema, type Brief } from "./exploration.js";
import { adviceSchema, type Advice } from "./goal.js";
import { locatedSchema, querySchema, type Located } from "./match.js";
import { patternsSchema, type Patterns } from "./pattern.js";
import { sceneControlSchema, sceneSchema } from "./scene.js";
import {
  boxSchema,
  elementSchema,
  pointSchema,
  sizeSchema,
  sourceSchema,
  whichWindowSchema,
  type Point,
  type Screen,
} from "./screen.js";
import { obstacleSchema, pictureStyleSchema, stepSchema } from "./step.js";
import { reportSchema, stagingSchema, taskSchema, type Report, type Staging } from "./task.js";

/** Everything that a machine can ask of the world. */
export const effectSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("observe"),
    target: z.string(),
    settleMs: z.number(),
    source: sourceSchema.optional().describe("Absent: as the target and the settings have it"),
    window: whichWindowSchema.optional(),
    recall: z.boolean().optional().describe("A screen of the loaded skill may be known by its pixels"),
    locate: z
      .object({
        queries: z.array(querySchema),
        patienceMs: z.number().describe("For a page that does not answer"),
      })
      .optional()
      .describe("What to find on a page besides"),
    until: z
      .object({
        unlike: z.string(),
        waitMs: z.number(),
        located: locatedSchema.optional().describe("With `locate`, this is what must change"),
      })
      .optional()
      .describe("Keep reading until the screen is not this one, or the time is up"),
  }),
  z.object({
    type: z.literal("act"),
    target: z.string(),
    action: actionSchema,
    app: z.string().optional().describe("The app in front"),
    element: elementSchema.optional().describe("What the action hits, or the field that has the keys"),
    gated: z.boolean().optional().describe("The action may not send, pay or delete"),
    under: z.string().optional().describe("The tool whose permission it needs, where that is not its own"),
    recall: z.boolean().optional(),
    cursor: cursorModeSchema.optional(),
    scope: scopeSchema.optional(),
  }),
  z.object({
    type: z.literal("capture"),
    target: z.string(),
    grid: z.boolean().optional(),
    scale: z.number().optional(),
    region: boxSchema.optional(),
    style: pictureStyleSchema.optional(),
    whole: z.boolean().optional().describe("All of a page, at its real size"),
    hide: z.array(boxSchema).optional().describe("What is painted over, as it may show a secret"),
  }),
  z.object({
    type: z.literal("film"),
    target: z.string(),
    phase: z.enum(["start", "stop"]),
    path: z.string().optional(),
  }),
  z.object({
    type: z.literal("hierarchy"),
    target: z.string(),
    picture: z.boolean().describe("Its picture is needed, even where frames are not saved"),
  }),
  z.object({ type: z.literal("connect"), target: z.string() }),
  z.object({ type: z.literal("desk"), target: z.string() }),
  z.object({
    type: z.literal("skill"),
    target: z.string(),
    name: z.string(),
    vars: z.record(z.string(), handleSchema),
    compiled: z.boolean(),
    gated: z.boolean(),
    fromStep: z.int().optional(),
    unaided: z.literal(true).optional().describe("It is played as if no model were set up"),
  }),
  z.object({
    type: z.literal("patterns"),
    file: z.string().optional().describe("An element pattern to load before all others"),
  }),
  z.object({
    type: z.literal("brief"),
    target: z.string(),
    app: z.string().optional(),
    screen: z.string().optional().describe("For go_to: without an app, that whose map has this screen"),
    fresh: z.boolean().optional().describe("The app's map is not needed"),
  }),
  z.object({
    type: z.literal("clock"),
    afterMs: z.number().optional().describe("It waits this long first"),
    dated: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("sighted"),
    target: z.string(),
    frame: z.string(),
    sightings: z.array(sightingSchema).describe("What a model saw there, for the source `vision`"),
  }),
  z.object({ type: z.literal("models") }),
  z.object({
    type: z.literal("ask"),
    ask: askSchema,
    withinMs: z.number().optional().describe("What is left of a budget"),
    sealsChoice: z
      .boolean()
      .optional()
      .describe("The answer is the agent's choice, whose text becomes handles"),
  }),
  z.object({
    type: z.literal("advice"),
    target: z.string(),
    app: z.string().optional(),
    origin: z.string().optional(),
    goal: z.string(),
    vars: z.record(z.string(), handleSchema),
    withSkills: z.boolean(),
  }),
  z.object({
    type: z.literal("decide"),
    command: handleSchema,
    frame: z.int(),
    picture: z.string(),
    reading: z.string().optional(),
    ocr: z.array(z.object({ text: z.string(), ...pointSchema.shape })),
    controls: z.array(sceneControlSchema),
    withinMs: z.number(),
  }),
  z.object({ type: z.literal("jev"), ask: jevAskSchema }),
  z.object({ type: z.literal("scenario"), path: z.string(), gated: z.boolean() }),
  z.object({ type: z.literal("task"), task: taskSchema }),
]);

const pictureSchema = z.object({
  frame: z.string().describe("A file in the run's frames folder"),
  pixels: sizeSchema,
  region: boxSchema.describe("The part of the window that it shows, in points"),
});

const skillSchema = z.object({
  name: z.string(),
  path: z.string(),
  steps: z.array(stepSchema),
  warnings: z.array(z.string()),
  sha256: z.string().optional().describe("Of its text"),
  start: z.int().optional().describe("The index of the first step to play"),
  recall: z.boolean().optional().describe("Its screens can be known by their pixels"),
  obstacles: z.array(obstacleSchema).optional(),
  twin: z.string().optional().describe("Says that its app is here only as a twin"),
  model: z.string().optional().describe("The agent that follows its prose and Remember steps"),
  vars: z.record(z.string(), handleSchema).optional().describe("What that may type"),
  uses: z
    .record(z.string(), z.array(z.string()))
    .optional()
    .describe("The `{names}` of each step, by its index"),
  scenes: z.record(z.string(), sceneSchema).optional().describe("By the index of each scene step"),
  typedVariables: z
    .record(z.string(), z.string())
    .optional()
    .describe("By the index of each step that types one"),
});

/**
 * What pixels showed of typed text. `unreadable`: it holds nothing that OCR knows. `hidden`: nothing
 * showed, where a secret was asked for.
 */
export const echoSchema = z.enum(["shown", "dots", "partly", "unreadable", "hidden", "missing"]);

const ocrSchema = z.object({
  reads: z.int().describe("How many frames were recognised, and not known already"),
  ms: z.number(),
  level: z.enum(["accurate", "fast"]),
  repainted: z.boolean().describe("The pixels differ from those read before, whether or not any text does"),
});

/** A successful effect's value; `type` is the effect's. */
export const valueSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("observe"),
    screen: z.string(),
    elapsedMs: z.number(),
    sinceActionMs: z.number().optional().describe("From the last action until this screen showed"),
    ocr: ocrSchema.optional(),
    located: locatedSchema.optional(),
  }),
  z.object({
    type: z.literal("act"),
    typed: z.string().optional().describe("The text behind the action's handle, with secrets masked"),
    echo: echoSchema.optional(),
    liftedAt: pointSchema.optional().describe("Where a held touch ended, or the wheel was turned"),
    byHand: z.boolean().optional().describe("Nothing was touched: on this target it takes taps and keys"),
  }),
  z.object({ type: z.literal("film"), path: z.string(), note: z.string().optional() }),
  z.object({ type: z.literal("capture"), picture: pictureSchema }),
  z.object({
    type: z.literal("hierarchy"),
    file: z
      .string()
      .optional()
      .describe("In the run's hierarchies folder; absent where the screen is all there is"),
    frame: z.string().optional(),
  }),
  z.object({ type: z.literal("connect") }),
  z.object({ type: z.literal("desk"), desk: deskSchema }),
  z.object({ type: z.literal("skill"), skill: skillSchema }),
  z.object({ type: z.literal("patterns"), patterns: patternsSchema }),
  z.object({ type: z.literal("brief"), brief: briefSchema }),
  z.object({
    type: z.literal("clock"),
    ms: z.number().describe("Since the run started"),
    date: z.string().optional(),
  }),
  z.object({ type: z.literal("sighted") }),
  z.object({ type: z.literal("models"), models: modelsSchema }),
  z.object({ type: z.literal("ask"), answer: answerSchema }),
  z.object({ type: z.literal("advice"), advice: adviceSchema }),
  z.object({ type: z.literal("decide"), reply: z.string() }),
  z.object({ type: z.literal("jev"), answer: jevAnswerSchema }),
  z.object({ type: z.literal("scenario"), skill: skillSchema, staging: stagingSchema }),
  z.object({ type: z.literal("task"), report: reportSchema }),
]);

/**
 * After `refused` and `unsent` nothing was touched. After the others, an action's outcome is unknown.
 * The last two are given on resuming, for what a dead process had decided on or had sent.
 */
export const mishapSchema = z.enum(["refused", "failed", "timeout", "cancelled", "unsent", "interrupted"]);

export type Effect = z.infer<typeof effectSchema>;
export type EffectOf<Type extends Effect["type"]> = Extract<Effect, { type: Type }>;
export type EffectValue = z.infer<typeof valueSchema>;
export type PictureFacts = z.infer<typeof pictureSchema>;
export type Echo = z.infer<typeof echoSchema>;
export type OcrFacts = z.infer<typeof ocrSchema>;
export type LoadedSkill = z.infer<typeof skillSchema>;
export type Mishap = z.infer<typeof mishapSchema>;
export type EffectResult =
  { status: "ok"; value: EffectValue } | { status: Mishap; error: string; typed?: string; usage?: Usage };

/** A result as a machine gets it: an observation comes with the screen that its id names. */
export type EffectEvent =
  | {
      type: "observed";
      id: string;
      screen: Screen;
      elapsedMs: number;
      sinceActionMs?: number;
      ocr?: OcrFacts;
      located?: Located;
    }
  | { type: "acted"; typed?: string; echo?: Echo; liftedAt?: Point; byHand?: boolean }
  | { type: "filmed"; path: string; note?: string }
  | { type: "captured"; picture: PictureFacts }
  | { type: "connected" }
  | { type: "listed"; desk: Desk }
  | { type: "loaded"; skill: LoadedSkill }
  | { type: "patterned"; patterns: Patterns }
  | { type: "briefed"; brief: Brief }
  | { type: "timed"; ms: number; date?: string }
  | { type: "noted" }
  | { type: "introduced"; models: ModelsAtHand }
  | { type: "advised"; advice: Advice }
  | { type: "decided"; reply: string }
  | { type: "answered"; answer: Answer }
  | { type: "judged"; answer: JevAnswer }
  | { type: "staged"; skill: LoadedSkill; staging: Staging }
  | { type: "reported"; report: Report }
  | { type: "mishap"; status: Mishap; error: string; typed?: string; usage?: Usage };

/** Such a request is on disk before it is performed. */
export function changesWorld(effect: Effect): boolean {
  if (effect.type !== "task") return effect.type === "act";
  return /^(spawn|stop|request|write|wind_up|keep|log_drift)$/.test(effect.task.kind);
}
