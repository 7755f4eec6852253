import { z } from "zod";
import { directionSchema } from "../../model/action.js";
import { httpMethodSchema, surfaceSchema } from "../../model/chore.js";
import { isObject } from "../../model/json.js";
import { roleSchema } from "../../model/screen.js";
import { checkedStates, networkModeSchema } from "../../model/step.js";
import { verbs } from "../verbs.js";
import { thresholdsFile } from "./thresholds.js";
import {
  anyText,
  flag,
  fraction,
  keys,
  list,
  number,
  oneOf,
  port,
  seconds,
  shorthand,
  text,
  textMap,
  whole,
} from "./values.js";

const inCase = <Choice extends string>(choices: readonly Choice[], change: (text: string) => string) =>
  z.preprocess((value) => (typeof value === "string" ? change(value) : value), oneOf(choices));

const direction = inCase(directionSchema.options, (word) => word.toLowerCase());
const sought = { last: flag.optional(), timeout_s: seconds.optional() };
const aimed = {
  label: text,
  ...sought,
  role: oneOf(roleSchema.options).optional(),
  near: text.optional(),
  index: whole(1, 1000).optional(),
};
const checked = { label: text, contains: text.optional(), ...sought };
const count = whole(1, Number.MAX_SAFE_INTEGER);
const logPattern = {
  pattern: anyText,
  flags: anyText.regex(/^[imsxU]*$/, "must be letters of imsxU").optional(),
};
const status = whole(100, 599);

const target = keys({
  kind: oneOf([...surfaceSchema.options, "process", "http"]),
  browsers: list(oneOf(["chrome", "chromium", "firefox", "webkit"])).optional(),
  url: text.optional(),
  app: text.optional(),
  allow: keys({
    page_errors: list(text).optional(),
    responses: list(
      keys({ status: whole(0, 599).optional(), url: text.optional() }).refine(
        (allowed) => allowed.status !== undefined || allowed.url !== undefined,
        "needs a status or a url",
      ),
    ).optional(),
    console_errors: list(text).optional(),
  }).optional(),
});

const surfaceVerbs = {
  tap: shorthand(aimed),
  long_press: shorthand({ ...aimed, duration_ms: whole(1, 60_000).optional() }),
  type: shorthand({ text: anyText, into: text.optional(), ...sought }),
  wait_for: shorthand({ label: text, ...sought, gone: flag.optional() }),
  assert_visible: shorthand({ ...checked, state: oneOf(checkedStates).optional() }),
  assert_not_visible: shorthand(checked),
  press_key: shorthand({ key: anyText, modifiers: list(text).optional() }),
  swipe: shorthand({ direction }),
  scroll_to: shorthand({
    label: text,
    direction: direction.optional(),
    max_scrolls: whole(0, 1000).optional(),
  }),
  drag: keys({ from: text, to: text }),
  open_url: shorthand({ url: text }),
  screenshot: shorthand({ name: text }),
  measure: keys({
    name: text,
    action: text,
    until: text.optional(),
    max_seconds: number(0.001, 86_400).optional(),
  }),
  launch: shorthand({ app: text }),
  reset_app: shorthand({ app: text }),
  set_network: shorthand({ mode: oneOf(networkModeSchema.options) }),
  home: keys({}),
  shake: keys({}),
  scene: keys({
    skill: text.regex(/^[^/\\]+$/, "must be the name of its file, without a folder"),
    budget: keys({ max_frames: count, max_tokens: count, max_seconds: count }),
    decider: text.optional(),
  }),
};

const runnerVerbs = {
  spawn: keys({
    id: text,
    command: text.optional(),
    from: oneOf(["SAMPLE.md"]).optional(),
    cwd: text.optional(),
    env: textMap.optional(),
    timeout_s: seconds.optional(),
    expect_exit: whole(0, 255).optional(),
    capture_stdout: text.optional(),
    wait: flag.optional(),
  }),
  wait_port: keys({ port, timeout_s: seconds, expect: oneOf(["open", "closed"]).optional() }),
  kill: shorthand({ id: text, grace_s: seconds.optional(), cleanup: text.optional() }),
  assert_log: keys({ id: text, ...logPattern, timeout_s: seconds.optional() }),
  assert_log_clean: keys({
    id: text,
    deny: list(shorthand(logPattern)),
    allow: list(shorthand(logPattern)).optional(),
  }),
  http: keys({
    method: inCase(httpMethodSchema.options, (word) => word.toUpperCase()),
    url: text,
    headers: textMap.optional(),
    body: z.string("must be a text. Put JSON in single quotes").optional(),
    expect_status: status.optional(),
    expect_body_contains: list(anyText).optional(),
    timeout_s: seconds.optional(),
  }),
  judge: keys({
    profile: text,
    user_prompt_template_hash: text.optional(),
    response_selector: anyText.optional(),
    response_text: anyText.optional(),
    response_file: text.optional(),
    pass_threshold: fraction,
    pass_threshold_tolerance: fraction.optional(),
    expected_signal: anyText.optional(),
    response_drift: keys({ max_levenshtein_pct: fraction.optional() }).optional(),
    drift_baseline_file: text.optional(),
  }),
  cross_surface: keys({
    response_files: list(text),
    min_similarity: fraction,
    captures: list(
      keys({ surface: oneOf(surfaceSchema.options), selector: text.optional(), to: text }),
    ).optional(),
  }),
  report: shorthand({
    verdict: oneOf(["pass", "cross_surface_pass", "fail", "drift"]),
    reason: text.optional(),
  }),
};

export type TargetValue = z.output<typeof target>;
export type SurfaceValues = { [Verb in keyof typeof surfaceVerbs]: z.output<(typeof surfaceVerbs)[Verb]> };
export type RunnerValues = { [Verb in keyof typeof runnerVerbs]: z.output<(typeof runnerVerbs)[Verb]> };

export interface ConditionValue {
  if_visible?: string;
  if_not_visible?: string;
  then: Written[];
  else?: Written[];
}

/** A step as it is written: one verb, and a value that has passed that verb's schema. */
export interface Written {
  verb: string;
  value: unknown;
}

const steps: z.ZodType<Written[]> = z.lazy(() => list(step));
const condition = keys({
  if_visible: text.optional(),
  if_not_visible: text.optional(),
  then: steps,
  else: steps.optional(),
}).refine(
  (block) => !block.if_visible !== !block.if_not_visible,
  "needs one of if_visible and if_not_visible",
);

const own = { target, ...surfaceVerbs, ...runnerVerbs, condition, remember: shorthand({ note: text }) };

/** The verbs of skills that a phone or a window can also play in a scenario. */
const borrowed = verbs.filter(
  (verb) => !(verb in own) && !/^(prose|verify|summarize|switch_target|repeat)$/.test(verb),
);

const shape = Object.fromEntries(
  [...Object.entries(own), ...borrowed.map((verb) => [verb, z.unknown()] as const)].map(([verb, schema]) => [
    verb,
    schema.optional(),
  ]),
);

/** `home`, `home:` and `home: {}` are one step. */
function withValues(item: unknown): unknown {
  if (typeof item === "string") return { [item]: {} };
  if (!isObject(item) || Array.isArray(item)) return item;
  return Object.fromEntries(Object.entries(item).map(([verb, value]) => [verb, value ?? {}]));
}

const step = z
  .preprocess(withValues, keys(shape))
  .refine((item) => Object.keys(item).length === 1, {
    error: "must be one verb with its value. Indent a verb's keys further than the verb",
    when: ({ issues }) => issues.length === 0,
  })
  .transform((item): Written => {
    const [verb = "", value] = Object.entries(item)[0] ?? [];
    return { verb, value };
  });

export const scenarioFile = keys({
  name: text,
  description: anyText.optional(),
  app: anyText.optional(),
  tags: list(text).optional(),
  drift: thresholdsFile.optional(),
  steps,
});

export function isRunnerVerb(verb: string): verb is keyof RunnerValues {
  return Object.hasOwn(runnerVerbs, verb);
}

export function isSurfaceVerb(verb: string): verb is keyof SurfaceValues {
  return Object.hasOwn(surfaceVerbs, verb);
}
