import { z } from "zod";
import type { Button } from "./action.js";
import type { Usage } from "./ask.js";
import { pointSchema, type Box, type Source } from "./screen.js";

/** When a model describes the screen: whenever it is asked for, or only where there is no tree to read. */
export const visionSchema = z.enum(["never", "pixels", "always"]);

/** `asked`: the call names the source `vision`, so it fails without a description. */
export type Vision = z.infer<typeof visionSchema> | "asked";

/** Something that a model saw in a picture, placed in points. */
export const sightingSchema = z.object({ label: z.string(), kind: z.string(), at: pointSchema });
export type Sighting = z.infer<typeof sightingSchema>;

/** What came of having a model describe the screen. */
export interface Description {
  /** Absent where the last description still held, or none came. */
  by?: { agent: string; usage: Usage };
  problem?: string;
  /** The time that OCR took for the reading before it, which the step's own then finds done. */
  ocrMs?: number;
}

/** What a judge is shown. */
export interface Gaze {
  /** The window to read. Where a target has only one, a part of the title or app that it must have. */
  window?: string;
  source?: Source;
  /** It is shown the picture too. */
  look: boolean;
}

export interface Search extends Gaze {
  goal: string;
  region?: Box;
  /** What to do with a match of at least this confidence. */
  press?: { button: Button; count: number };
  leastConfidence: number;
}

export interface Query extends Gaze {
  question: string;
  threshold: number;
  /** Absent: it is asked once. */
  patience?: { timeoutMs: number; intervalMs: number };
}

export const LOCAL_JUDGE = "local";

/** A call whose work is a judgement. */
export type Consultation =
  | { about: "place"; search: Search }
  | { about: "truth"; query: Query }
  | { about: "components" }
  | { about: "failure"; agent: string; dossier: Record<string, unknown> };

/** Who judged, and what that cost. */
export interface Judging {
  /** "local", "jev", or an agent's name. */
  judge: string;
  questions: number;
  jevMs: number;
}

/** An element by its index in the screen, and how sure the judge is of it. */
export interface Rated {
  index: number;
  confidence: number;
}

export interface Found {
  /** The likeliest first. */
  ranking: Rated[];
  /** The first two are equally good, so neither is the match. */
  isTied?: boolean;
  /** Of a search by sight: the chance that it is there, where, and whether that changed between two looks. */
  seen?: { confidence: number; box?: Box; moves?: boolean };
  candidates: number;
  /** Candidates that the judge was not shown. */
  leftOut?: number;
}

export interface Checked {
  probability: number;
  /** How often the screen was read. */
  polls: number;
  why?: string;
  /** The judge was not shown all of the screen's text. */
  truncated?: boolean;
}

/** A model's grouping of a screen's elements, by their indexes. */
export interface Grouping {
  agent?: string;
  groups?: { kind: string; elements: number[]; tap?: number }[];
  /** Why a model that was asked gave none. */
  problems: string[];
}

/** mirroir's form of a diagnosis. */
export const failureAdviceSchema = z.object({
  analysis: z.string(),
  suggested_fixes: z.array(z.object({ field: z.string(), was: z.string(), should_be: z.string() })),
  confidence: z.enum(["high", "medium", "low"]),
});

export type FailureAdvice = z.infer<typeof failureAdviceSchema> & {
  agent: string;
  model: string;
  tokens: number;
};

export interface Consulted {
  judging?: Judging;
  /** How long the call took. */
  ms?: number;
  found?: Found;
  checked?: Checked;
  grouping?: Grouping;
  advice?: FailureAdvice;
}
