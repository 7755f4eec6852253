// The shapes that the library promises. They import nothing, so the packed declarations stay small and no
// inner type becomes public. The compiler holds the inner ones to them wherever a value crosses.

/** Where files and settings are looked for. By default, as the command would in this process. */
export interface Where {
  cwd?: string;
  /** In place of `process.env`. */
  env?: Record<string, string | undefined>;
}

/** A part of a run: a task, by number or label, or the steps between two values of `seq`. */
export interface Range {
  task?: string;
  from?: number;
  to?: number;
}

export interface Image {
  bytes: Uint8Array;
  format: "png" | "jpeg";
}

/** A line of a journal. journal/README.md gives the fields of each type. */
export interface JournalEvent {
  seq: number;
  t: number;
  type: string;
  [field: string]: unknown;
}

export type RunStatus = "running" | "done" | "failed" | "interrupted";

export interface RunListing {
  id: string;
  /** Of its events file. */
  path: string;
  status: RunStatus;
  events: number;
  startedAt: string;
  target: string;
}

export interface Step {
  seq: number;
  type: string;
  label: string;
  status: string;
}

export interface RunReport {
  id: string;
  status: RunStatus;
  tasks: { task: number; label: string; from: number; to: number }[];
  steps: (Step & { t: number; ms: number; message?: string })[];
}

export interface Replay {
  ok: boolean;
  events: number;
  divergence?: { seq: number; expected: unknown; actual: unknown; message: string };
}

export interface Difference {
  /** 0 is the screen that the runs start on. */
  step: number;
  /** Null where that run lacks the step. */
  a: Step | null;
  b: Step | null;
  words: string;
}

export interface Diff {
  same: boolean;
  first?: Difference;
  differences: Difference[];
}

export interface ExportOptions extends Where, Range {
  /** The skill's path, which ends in .md or .yaml. */
  output: string;
  /** Each value becomes a variable of that name. */
  params?: Record<string, string>;
}

export interface Exported {
  /** The paths that were written. */
  skill: string;
  compiled: string;
  steps: number;
  variables: string[];
  /** What the skill leaves out. */
  dropped: { seq: number; step: string; why: string }[];
  notes: string[];
}
