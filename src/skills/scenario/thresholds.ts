import type { Thresholds } from "../../model/drift.js";
import { fraction, keys, number } from "./values.js";

const growth = { max: number(0, 1000) };

/** A scenario's `drift`, an APP.md's `drift_defaults`, or a drift-defaults.yaml. */
export const thresholdsFile = keys({
  fingerprint_similarity: keys({ min: fraction }).optional(),
  judge_score_swing: keys({ max_delta: fraction }).optional(),
  response_levenshtein_pct: keys({ max: fraction }).optional(),
  step_latency_pct_increase: keys({ ...growth, slack_ms: number(0, 60_000).optional() }).optional(),
  scene_tokens_pct_increase: keys(growth).optional(),
  scene_frames_pct_increase: keys(growth).optional(),
}).transform((given): Thresholds => {
  const all: Thresholds = {
    fingerprint_similarity: given.fingerprint_similarity?.min,
    judge_score_swing: given.judge_score_swing?.max_delta,
    response_levenshtein_pct: given.response_levenshtein_pct?.max,
    step_latency_pct_increase: given.step_latency_pct_increase?.max,
    latency_slack_ms: given.step_latency_pct_increase?.slack_ms,
    scene_tokens_pct_increase: given.scene_tokens_pct_increase?.max,
    scene_frames_pct_increase: given.scene_frames_pct_increase?.max,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
});
