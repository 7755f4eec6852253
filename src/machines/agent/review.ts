import { tokensOf, type GoalEnding } from "../../model/goal.js";
import type { Fault, StepOutcome, View } from "../../model/job.js";
import { holdsSecret, PART_OF_SECRET } from "../../model/secret.js";
import { clip, plural, quote } from "../../model/text.js";
import { changesBetween, isSamePlace, looksTheSame } from "../../screen/changes.js";
import { screenGist } from "../../screen/guard.js";
import { ruleFollowed } from "../../screen/obstacles.js";
import { viewLeftBy } from "../../screen/refs.js";
import { faultIn } from "../faults.js";
import { lastLaunched } from "../handover.js";
import type { PlaybackOutput } from "../playback.js";
import { wordlessRegion } from "./observation.js";
import { viewIn, type Pursuit } from "./pursuit.js";
import { variableOf } from "./typing.js";

const MOST_REPEATS = 3;
/** Something slow is rightly waited for again and again. */
const MOST_WAITS = 8;
const MOST_MISSES = 3;
const MOST_REFUSALS = 3;

/** Takes in steps that were played: what shows now, and which variables and secrets they typed. */
export function afterSteps(pursuit: Pursuit, { outcome, sight }: PlaybackOutput): Partial<Pursuit> {
  const steps = outcome.steps.filter(({ status }) => status !== "skipped");
  const last = steps.at(-1);
  const [variables, secrets] = [{ ...pursuit.variables }, { ...pursuit.secrets }];
  for (const { step, typed, index = 0 } of steps) {
    if (step.type !== "type" || typeof step.text === "string" || !typed || typed === PART_OF_SECRET) continue;
    const name = variableOf(step.text, pursuit) ?? outcome.skill?.typedVariables?.[index];
    if (name !== undefined) variables[name] = typed;
    else if (holdsSecret(typed) && !outcome.skill && pursuit.move?.kind === "steps")
      secrets[typed] = step.text;
  }
  const view = last ? viewLeftBy(last) : pursuit.view;
  const isOwn = view?.target === pursuit.target;
  const rules = [...(pursuit.advice?.obstacles ?? []), ...(pursuit.advice?.hinted ?? [])];
  const obstacles = [
    ...(pursuit.obstacles ?? []),
    ...(outcome.skill?.obstacles ?? []),
    ...steps.flatMap(({ step, before, element }) =>
      step.type === "tap" ? (ruleFollowed(before?.screen, element, rules) ?? []) : [],
    ),
  ];
  return {
    sight,
    obstacles: obstacles.length > 0 ? [...new Set(obstacles)] : undefined,
    variables,
    secrets,
    launched: lastLaunched(steps, pursuit.launched),
    view: isOwn ? view : undefined,
    played: [...pursuit.played, ...steps],
  };
}

/** Takes in a move that was carried out, and tells it in the history with what came of it. */
export function afterMove(pursuit: Pursuit, output: PlaybackOutput): Partial<Pursuit> {
  const taken = afterSteps(pursuit, output);
  const { outcome } = output;
  const [before, fault] = [viewIn(pursuit), faultIn(outcome)];
  const typed = pursuit.move?.kind === "steps" ? typedIn(outcome.steps, pursuit) : "";
  const isIdle = !!taken.view && looksTheSame(before.screen, taken.view.screen);
  const repainted = isIdle && outcome.steps.some(({ ocr, actions }) => actions > 0 && ocr?.repainted);
  const result = fault
    ? `failed: ${clip(fault.message, 400)}`
    : repainted
      ? "only the picture changed"
      : change(before, taken.view);
  const isLost = fault?.code === "cancelled" || (fault?.code === "interrupted" && (isIdle || !taken.view));
  return {
    ...taken,
    ...noted(pursuit, result, typed),
    ...(isLost && { fault }),
    ...(repainted && { region: { x: 0, y: 0, ...before.screen.size } }),
    refusals:
      fault?.code === "refused"
        ? [...pursuit.refusals, { why: fault.message, turn: pursuit.turns }]
        : pursuit.refusals,
    misses: 0,
  };
}

/** Adds the move to the history, and counts how often it has been made on that very screen. */
export function noted(pursuit: Pursuit, result: string, typed = ""): Partial<Pursuit> {
  const { move, history, picture, seen } = pursuit;
  const { screen } = viewIn(pursuit);
  const what = `${move?.what}${typed}`;
  const attempt = `${screenGist(screen)} ${screen.elements[0]?.box.y} ${what}`;
  // Where there is a picture, that tells two screens apart which have the same words.
  const pictured = `${attempt} ${picture?.frame ?? ""}`;
  const tried = [...pursuit.tried, pictured];
  const repeats = tried.filter((other) => other === pictured || other === `${attempt} `).length;
  return {
    ...{
      tried,
      repeats,
      picture: undefined,
      dismissals: 0,
      seen: seen.includes(screen) ? seen : [...seen, screen],
    },
    history: [...history, result ? `${what} → ${result}` : what],
    // Words have not helped, so the next question shows the screen.
    region: repeats > 1 && move?.kind !== "wait" ? { x: 0, y: 0, ...screen.size } : undefined,
  };
}

function typedIn(steps: StepOutcome[], pursuit: Pursuit): string {
  const texts = steps.flatMap(({ step, typed, status }) => {
    if (step.type !== "type" || typeof step.text === "string" || typed === undefined || status === "skipped")
      return [];
    const name = variableOf(step.text, pursuit);
    return [name === undefined ? typed : `\${${name}}`];
  });
  const returns = steps.some(({ step, status }) => step.type === "press_key" && status === "passed");
  return texts.length > 0 ? ` ${quote(texts.join("") + (returns ? "\n" : ""), 80)}` : "";
}

function change(before: View, after: View | undefined): string {
  if (!after) return "";
  const [was, is] = [before.screen, after.screen];
  // What a page draws may have changed unseen.
  if (looksTheSame(was, is)) return was.source === "ocr" || !wordlessRegion(is) ? "no change" : "";
  if (is.dialog !== undefined && is.dialog !== was.dialog) return `dialog ${quote(is.dialog, 40)}`;
  if (!isSamePlace(was, is)) return quote(is.title ?? is.app ?? "", 40);
  const news = changesBetween(was, is).appeared.find(({ text, role }) => text !== "" && role === "text");
  return news ? quote(news.text, 60) : "";
}

export interface Stop {
  ending: GoalEnding;
  fault: Fault;
}

/** Why the agent should not go on, if it should not. */
export function stopFor(pursuit: Pursuit): Stop | undefined {
  const { order, fault, turns, cost, spentMs, repeats, misses, refusals, move, history } = pursuit;
  const { steps, tokens, seconds } = order.budget;
  const stop = (ending: GoalEnding, code: Fault["code"], message: string) => ({
    ending,
    fault: { code, message },
  });
  const spent = (ending: GoalEnding, budget: string, name: string) =>
    stop(
      ending,
      "budget",
      `The budget of ${budget} is spent, and the goal was not seen to hold. ${raising(name, pursuit)}`,
    );
  if (fault?.code === "cancelled") return { ending: "cancelled", fault };
  if (spentMs >= seconds * 1000) return spent("time", `${seconds} s`, "Seconds");
  if (fault) return { ending: "failed", fault };
  if (refusals.length >= MOST_REFUSALS || (move?.kind === "fail" && refusals.at(-1)?.turn === turns - 1))
    return stop("refused", "refused", `The model wanted what is not allowed. ${refusals.at(-1)?.why}`);
  if (move?.kind === "fail") return stop("gave_up", "stuck", `The model gave up: ${quote(move.why, 500)}`);
  if (misses >= MOST_MISSES)
    return stop(
      "nonsense",
      "stuck",
      `${MOST_MISSES} replies in a row could not be used. The last: ${history.at(-1)}`,
    );
  if (repeats >= (move?.kind === "wait" ? MOST_WAITS : MOST_REPEATS))
    return stop(
      "loop",
      "stuck",
      `The model is going in circles: it came to this ${repeats} times on one screen: ${history.at(-1)}`,
    );
  if (turns >= steps) return spent("steps", plural(steps, "step"), "Steps");
  return tokensOf(cost) >= tokens ? spent("tokens", plural(tokens, "token"), "Tokens") : undefined;
}

function raising(name: string, { step }: Pursuit): string {
  const flag = name.toLowerCase();
  return step
    ? `The setting agentMax${name} raises it.`
    : `--max-${flag} (in run_goal, max_${flag}) raises it.`;
}
