import { metricKeys, type Finding, type Metric, type Readings, type Tour } from "../../model/drift.js";
import type { StepOutcome } from "../../model/job.js";
import { secretMasks } from "../../model/secret.js";
import type { Staging } from "../../model/task.js";
import { quote } from "../../model/text.js";
import { fingerprintOf } from "../../screen/drift/fingerprint.js";
import { editRatio, exceeds, overlap, ratioText, similarity } from "../../screen/drift/similarity.js";
import { negationsIn } from "../../screen/words.js";

/** A step of a few milliseconds doubles by chance. */
const LATENCY_SLACK_MS = 50;
const MOST_NAMED = 5;
/** Between texts that share less, a negation need not be of the same thing. */
const ALIKE = 0.5;

/** One value of this run against its baseline. */
interface Comparison {
  metric: Metric;
  observed: number;
  detail: string;
  threshold?: number;
}

export interface Drift {
  findings: Finding[];
  /** What has moved, where no file says how far it may. */
  unruled: string[];
}

const pathOf = ({ origins }: Staging, { index = 0 }: StepOutcome) => origins[index]?.path ?? String(index);

export function readingsOf(played: StepOutcome[], staging: Staging): Readings {
  const entries = <Value>(read: (outcome: StepOutcome) => Value | undefined, keyOf = pathOf) =>
    Object.fromEntries(
      played.flatMap((outcome) => {
        const value = read(outcome);
        return value === undefined ? [] : [[keyOf(staging, outcome), value] as const];
      }),
    );
  return {
    judge_scores: entries(({ judged }) => judged?.score),
    responses: entries(({ judged }) => judged?.text),
    metrics: entries(
      ({ measuredMs }) => measuredMs,
      (_, { step }) => (step.type === "measure" ? step.name : ""),
    ),
    scenes: entries(
      ({ scene }) =>
        scene && {
          frames: scene.frames,
          total_tokens: scene.cost.inputTokens + scene.cost.outputTokens,
          model: scene.agent,
        },
    ),
  };
}

export function tourOf(played: StepOutcome[], { toured }: Staging): Tour | undefined {
  const stops = played.flatMap(({ index = 0, before, after = before }) =>
    after && Object.hasOwn(toured, index) ? [{ place: toured[index], screen: after.screen }] : [],
  );
  const screens = Object.fromEntries(
    stops.map(({ place, screen }) => [String(place), fingerprintOf(screen)]),
  );
  return stops[0] && { size: stops[0].screen.size, screens };
}

export function driftOf(played: StepOutcome[], staging: Staging): Drift {
  const now = readingsOf(played, staging);
  const tour = compareTours(played, staging);
  const comparisons = [
    ...played.flatMap((outcome) => [
      ...judgeComparisons(outcome, staging),
      ...sceneComparisons(outcome, now, staging),
    ]),
    ...latencyComparisons(now, staging),
    ...tour.comparisons,
  ].map((each) => ({ ...each, threshold: each.threshold ?? staging.thresholds[each.metric] }));
  const isPast = ({ metric, observed }: Comparison, limit: number) =>
    metricKeys[metric] === "min" ? exceeds(limit, observed) : exceeds(observed, limit);
  const hasMoved = (each: Comparison) => isPast(each, metricKeys[each.metric] === "min" ? 1 : 0);
  return {
    findings: [
      ...comparisons.filter((each) => each.threshold !== undefined && isPast(each, each.threshold)),
      ...played.flatMap((outcome) => otherFindings(outcome, staging)),
      ...tour.findings,
    ],
    unruled: comparisons
      .filter((each) => each.threshold === undefined && hasMoved(each))
      .map(
        ({ metric, observed, detail }) =>
          `Unspecified drift threshold for ${metric}, which is ${ratioText(observed)} (${detail}). Give \`${metric}: { ${metricKeys[metric]}: … }\` under the scenario's \`drift\`, or in drift-defaults.yaml.`,
      ),
  };
}

function own<Value>(map: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** A secret's number depends on the scenarios that ran before, which a shard or a set changes. */
const unnumbered = (text: string) => text.replace(secretMasks, "‹secret›");

/** From where two texts begin to differ. */
function change(was: string, now: string): string {
  let same = 0;
  while (same < was.length && was[same] === now[same]) same++;
  const from = same < 40 ? 0 : same - 20;
  const part = (text: string) => quote(`${from > 0 ? "…" : ""}${text.slice(from)}`, 120);
  return `${part(was)} is now ${part(now)}`;
}

function judgeComparisons(outcome: StepOutcome, staging: Staging): Comparison[] {
  const { step, judged } = outcome;
  if (step.type !== "judge" || !judged) return [];
  const path = pathOf(staging, outcome);
  const [text, score] = [own(staging.baseline.responses, path), own(staging.baseline.judge_scores, path)];
  const comparisons: Comparison[] = [];
  if (text !== undefined) {
    // An editor adds a last line break to a baseline file.
    const [was, now] = [unnumbered(text).trimEnd(), unnumbered(judged.text).trimEnd()];
    const detail = `step ${path}: ${change(was, now)}`;
    comparisons.push(
      { metric: "fingerprint_similarity", observed: similarity(was, now), detail },
      {
        metric: "response_levenshtein_pct",
        observed: editRatio(was, now),
        detail,
        threshold: step.maxEditRatio,
      },
    );
  }
  if (score === undefined) return comparisons;
  const detail = `step ${path}: the score was ${score}, and is ${judged.score}`;
  return [...comparisons, { metric: "judge_score_swing", observed: Math.abs(judged.score - score), detail }];
}

function growth(metric: Metric, was: number, now: number, what: string, unit: string): Comparison[] {
  return was > 0
    ? [{ metric, observed: (now - was) / was, detail: `${what} took ${was} ${unit}, and now ${now}` }]
    : [];
}

function latencyComparisons({ metrics }: Readings, { baseline, thresholds }: Staging): Comparison[] {
  return Object.entries(metrics).flatMap(([name, now]) => {
    const was = own(baseline.metrics, name) ?? 0;
    const isNoise = now - was <= (thresholds.latency_slack_ms ?? LATENCY_SLACK_MS);
    return isNoise ? [] : growth("step_latency_pct_increase", was, now, quote(name), "ms");
  });
}

function sceneComparisons(outcome: StepOutcome, { scenes }: Readings, staging: Staging): Comparison[] {
  const path = pathOf(staging, outcome);
  const [was, now] = [own(staging.baseline.scenes, path), outcome.scene && own(scenes, path)];
  if (!was || !now || (was.model ?? undefined) !== now.model) return [];
  return [
    ...growth("scene_tokens_pct_increase", was.total_tokens, now.total_tokens, `step ${path}`, "tokens"),
    ...growth("scene_frames_pct_increase", was.frames, now.frames, `step ${path}`, "frames"),
  ];
}

function otherFindings(outcome: StepOutcome, staging: Staging): Finding[] {
  const { step, status, judged } = outcome;
  const path = pathOf(staging, outcome);
  if (step.type === "report" && step.verdict === "drift" && status === "passed")
    return [{ metric: "declared", detail: `step ${path}: ${step.reason ?? "the scenario reports drift"}` }];
  const was = own(staging.baseline.responses, path);
  if (!judged || was === undefined || staging.thresholds.fingerprint_similarity === 0) return [];
  // One "not" moves no ratio far, and turns the meaning round.
  const isTurned =
    negationsIn(was) > 0 !== negationsIn(judged.text) > 0 && similarity(was, judged.text) >= ALIKE;
  return isTurned ? [{ metric: "negation", detail: `step ${path}: ${change(was, judged.text)}` }] : [];
}

function compareTours(
  played: StepOutcome[],
  staging: Staging,
): { comparisons: Comparison[]; findings: Finding[] } {
  const [was, now] = [staging.tour, tourOf(played, staging)];
  const only = (metric: Finding["metric"], detail: string) => ({
    comparisons: [],
    findings: [{ metric, detail }],
  });
  if (!was || !now) return { comparisons: [], findings: [] };
  if (was.isStale)
    return only("compiled_source_changed", "the scenario has changed since its screens were recorded");
  if (was.size.w !== now.size.w || was.size.h !== now.size.h)
    return only(
      "compiled_device_changed",
      `its screens were recorded at ${was.size.w}x${was.size.h}, and this one is ${now.size.w}x${now.size.h}`,
    );
  const [comparisons, findings]: [Comparison[], Finding[]] = [[], []];
  for (const [index, place] of Object.entries(staging.toured)) {
    const step = `step ${staging.origins[Number(index)]?.path}`;
    const [before, after] = [was.screens[place], now.screens[place]].map(
      (screen) => screen && new Set(screen.structuralTexts.map(unnumbered)),
    );
    if (!after && !before) continue;
    if (!after) findings.push({ metric: "screen_unobserved", detail: `${step}: no screen was seen` });
    else if (!before)
      findings.push({ metric: "screen_unreferenced", detail: `${step}: no screen was recorded` });
    else
      comparisons.push({
        metric: "fingerprint_similarity",
        observed: overlap(before, after),
        detail: `${step}: the screen has lost ${onlyIn(before, after)}, and gained ${onlyIn(after, before)}`,
      });
  }
  return { comparisons, findings };
}

export function onlyIn(one: Set<string>, other: Set<string>): string {
  const texts = [...one].filter((text) => !other.has(text));
  const named = texts.slice(0, MOST_NAMED).map((text) => quote(text, 40));
  return (
    [...named, ...(texts.length > MOST_NAMED ? [`${texts.length - MOST_NAMED} more`] : [])].join(", ") ||
    "nothing"
  );
}

export function findingText({ metric, observed, threshold, detail }: Finding): string {
  const numbers =
    observed === undefined || threshold === undefined
      ? ""
      : ` is ${ratioText(observed)}, past ${ratioText(threshold)}`;
  return `${metric}${numbers} (${detail})`;
}
