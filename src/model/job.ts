import { z } from "zod";
import type { CursorMode, Handle } from "./action.js";
import type { ModelsAtHand } from "./ask.js";
import {
  visionSchema,
  type Consultation,
  type Consulted,
  type Description,
  type Vision,
} from "./consultation.js";
import type { Desk } from "./desk.js";
import { mishapSchema, type LoadedSkill, type OcrFacts, type PictureFacts } from "./effect.js";
import type { Explored, ExploreOrder, Scope } from "./exploration.js";
import type { GoalOrder, Pursued } from "./goal.js";
import type { Patterns } from "./pattern.js";
import type { SceneReport } from "./scene.js";
import type { Point, Screen, ScreenElement } from "./screen.js";
import type { Step } from "./step.js";
import type { Judged, Ruling } from "./task.js";

/** The settings that machines and plans read. The journal's header holds them, so replay needs no files. */
export const tuningSchema = z.object({
  settleMs: z.number(),
  waitMs: z.number(),
  assertMs: z.number(),
  maxScrolls: z.number(),
  swipeMs: z.number(),
  swipeFraction: z.number(),
  omitScreenshot: z.boolean(),
  longPressMs: z.number().default(500),
  dragMs: z.number().default(1000),
  settingsApp: z.string().default("Settings"),
  exploreDepth: z.number().default(6),
  exploreScreens: z.number().default(30),
  exploreSeconds: z.number().default(300),
  agentSteps: z.number().default(30),
  agentTokens: z.number().default(200_000),
  agentSeconds: z.number().default(600),
  vision: visionSchema.optional().describe("Absent in a run from before models were asked"),
});
export type Tuning = z.infer<typeof tuningSchema>;

/** What one call asks of the run actor. */
export type Job =
  PlaybackJob | GoalJob | ExploreJob | GoToJob | ConsultJob | DeskJob | InspectJob | ScenarioJob;

export interface ScenarioOrder {
  path: string;
  gated: boolean;
  /** What it shows becomes its baseline. */
  accepting: boolean;
}

export interface ScenarioJob {
  target?: string;
  source: { scenario: ScenarioOrder };
}

/** A call of the desktop tools: one operation, or those of `steps`. */
export interface DeskJob {
  target?: string;
  source: { operations: Operation[] };
}

export interface Operation {
  /** The tool whose permission it needs, if it changes anything. */
  under?: string;
  work: { steps: Step[] } | { consult: Consultation } | { desk: true };
  /** A no from its judge does not end the call. */
  optional?: boolean;
  /** After it, if it acted. */
  pauseMs?: number;
}

export interface Operated {
  outcome: JobOutcome;
  atMs: number;
  ms: number;
}

export interface ConsultJob {
  target?: string;
  source: { consult: Consultation };
}

export interface InspectJob {
  target?: string;
  source: { hierarchy: { picture: boolean } };
}

export interface GoalJob {
  target?: string;
  source: { order: GoalOrder };
}

export interface ExploreJob {
  target?: string;
  source: { explore: ExploreOrder };
}

export interface GoToJob {
  target?: string;
  source: { screen: string; app?: string };
}

export interface PlaybackJob {
  /** Absent: the run's active target. */
  target?: string;
  source:
    | { steps: Step[] }
    | { skill: string; vars: Record<string, Handle>; compiled: boolean; fromStep?: number; unaided?: true };
  /** How long a step waits for its label before it fails. */
  patienceMs: number;
  /** Its actions may not send, pay or delete. */
  gated: boolean;
  cursor?: CursorMode;
  /** The tool whose permission its actions need, where that is not each one's own. */
  under?: string;
  scope?: Scope;
  /** The scope is that of whichever app its steps have brought to the front. */
  scopeFollows?: boolean;
  /** Its reply needs the patterns, with this file's first if one is named. */
  patterns?: { file?: string };
  /** When a model describes the screen for its look. Its taps go by the tuning. */
  vision?: Vision;
}

export const faultSchema = z.object({
  code: z.enum([
    ...mishapSchema.options,
    "missing",
    "ambiguous",
    "covered",
    "disabled",
    "stale",
    "outside",
    "no_focus",
    "wrong_screen",
    "unmet",
    "unverified",
    "needs_model",
    "budget",
    "stuck",
    "died",
    "drift",
    "internal",
  ]),
  message: z.string(),
});
export type Fault = z.infer<typeof faultSchema>;

export const stepStatusSchema = z.enum(["passed", "healed", "failed", "skipped"]);

/** A screen with the refs by which a client can name its elements, then those covered and those out of view. */
export interface View {
  target: string;
  id: string;
  screen: Screen;
  refs: number[];
  /** Pixels do not say which field has the keys, so there this is what was last touched. */
  focus?: ScreenElement;
  page?: Page;
}

/** All that scrolling showed, placed as if the window were long enough for it. */
export interface Page {
  elements: ScreenElement[];
  scrolls: number;
  /** How far the content was moved, in points. */
  offset: number;
  reachedEnd: boolean;
}

/** What a run knows of its devices. Each step hands it to the next. */
export interface Sight {
  target: string;
  views: View[];
  nextRef: number;
}

export interface StepOutcome {
  step: Step;
  target: string;
  status: z.infer<typeof stepStatusSchema>;
  fault?: Fault;
  /** How many actions were sent to the target, including one whose outcome is unknown. */
  actions: number;
  before?: View;
  after?: View;
  element?: ScreenElement;
  typed?: string;
  picture?: PictureFacts;
  /** Of the last look. */
  ocr?: OcrFacts;
  sinceActionMs?: number;
  /** How long its looks took, before it acted or ended. */
  waitedMs?: number;
  measuredMs?: number;
  /** Its place in the job's steps. */
  index?: number;
  holds?: boolean;
  via?: string[];
  /** How long its gesture took. */
  durationMs?: number;
  liftedAt?: Point;
  video?: string;
  scene?: SceneReport;
  judged?: Judged;
  /** What a step that passed could not confirm, or found no need to do. */
  note?: string;
}

export interface JobOutcome {
  ok: boolean;
  /** Set when the job failed outside any step. */
  fault?: Fault;
  skill?: LoadedSkill;
  patterns?: Patterns;
  explored?: Explored;
  pursued?: Pursued;
  description?: Description;
  consulted?: Consulted;
  desk?: Desk;
  models?: ModelsAtHand;
  operated?: Operated[];
  ruling?: Ruling;
  /** When the first of them began, by the calendar. */
  startedAt?: string;
  /** The title of the screen that a go_to came to. */
  arrivedAt?: string;
  steps: StepOutcome[];
  /** The views from before the job: what its caller has already been told. */
  known: View[];
}
