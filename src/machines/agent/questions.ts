import type { Effect } from "../../model/effect.js";
import { choices, type Choice } from "../../model/goal.js";
import { quote } from "../../model/text.js";
import { CAUTION, closedObject, promptOf, screenLines, untrusted } from "./observation.js";
import { appInFront, moveIn, msLeft, viewIn, type Pursuit } from "./pursuit.js";

const MOST_HISTORY = 12;

const ACTING =
  "You operate an app to reach the user's goal, one action a reply. Prefer a listed skill or mapped screen to guessing. Do only what the goal asks.";
const CHECKING =
  "Another agent claims that a goal is reached. Judge from the screen and the steps whether all of it is. Be sceptical.";

/** The form of the reply travels in its schema, where a user's prompt file does not replace it. */
const usage: Partial<Record<Choice["do"], string>> = {
  tap: "tap: on=ref or label",
  type: "type: on=field, text replaces its value, a final \\n presses Return",
  key: "key: on=escape, cmd+a or the like",
  scroll: "scroll: on=down|up|left|right, text=label sought",
  launch: "launch: on=app",
  open: "open: on=URL",
  skill: "skill: on=name",
  go: "go: on=mapped screen",
  look: "look: get a picture of on=ref or all, only if text will not do",
  done: "done: on=ref or label that proves the goal, or !label that is gone; text=answer",
  fail: "fail: text=why",
};

const harmless = ["scroll", "wait", "look", "done", "fail"] as const;

/** What the model may choose now. */
export function offered({ advice, step, isBlind }: Pursuit): Choice["do"][] {
  const { device, skills = [], map } = advice ?? {};
  const when: Partial<Record<Choice["do"], boolean>> = {
    home: device === "phone",
    launch: device === "phone",
    open: device !== "window",
    skill: skills.length > 0,
    go: map !== undefined,
    look: !isBlind,
  };
  return (step?.onlyChecks ? harmless : choices).filter((name) => when[name] ?? true);
}

export function adviceEffect(pursuit: Pursuit): Effect {
  const { target, order, step } = pursuit;
  const { url = "" } = viewIn(pursuit).screen;
  const origin = /^https?:/.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
  return {
    type: "advice",
    target,
    app: appInFront(pursuit),
    origin,
    goal: order.goal,
    vars: order.vars,
    withSkills: !step,
  };
}

export function choiceEffect(pursuit: Pursuit): Effect {
  const { order, advice, picture, repeats, step } = pursuit;
  const { tips = [], credentials = [], skills = [], map } = advice ?? {};
  const names = new Set([...Object.keys(order.vars), ...credentials.map(({ variable }) => variable)]);
  const actions = offered(pursuit);
  const lines = [
    `${step?.onlyChecks ? "Check, changing nothing" : "Goal"}: ${order.goal}`,
    names.size > 0 && `Variables, typed by name: ${[...names].map((name) => `\${${name}}`).join(" ")}`,
    ...skills.map(({ name, description }) => `Skill ${quote(name)}: ${quote(description)}`),
    ...tips.map((tip) => `Tip: ${tip}`),
    repeats > 1 && "You are repeating yourself. Try another way, or fail.",
    picture && `The picture is ${picture.pixels.w}x${picture.pixels.h}; on="x,y" taps a pixel of it.`,
    CAUTION,
    untrusted([
      ...(map ? [`Mapped screens: ${map.screens.map((title) => quote(title, 40)).join(" ")}`] : []),
      ...historyLines(pursuit),
      ...screenLines(viewIn(pursuit)),
    ]),
  ];
  const schema = closedObject({
    do: {
      type: "string",
      enum: actions,
      description: actions.flatMap((name) => usage[name] ?? []).join(". "),
    },
    on: { type: "string" },
    text: { type: "string" },
  });
  const ask = {
    purpose: "goal",
    agent: order.agent,
    system: ACTING,
    messages: promptOf(lines, picture),
    schema,
  };
  return { type: "ask", ask, sealsChoice: true, withinMs: msLeft(order.budget.seconds, pursuit.spentMs) };
}

/** A second opinion, from a model that has not been working towards a yes. */
export function checkEffect(pursuit: Pursuit): Effect {
  const { order, picture } = pursuit;
  const { proof, answer } = moveIn(pursuit, "done");
  const lines = [
    `Goal: ${order.goal}`,
    CAUTION,
    untrusted([
      ...historyLines(pursuit),
      ...screenLines(viewIn(pursuit)),
      `Claimed proof: ${proof}`,
      ...(answer ? [`Claimed answer: ${quote(answer, 500)}`] : []),
    ]),
  ];
  const schema = closedObject({
    lacking: { type: "string", description: "What of the goal is not shown to hold, if anything" },
    holds: { type: "boolean" },
  });
  const ask = {
    purpose: "goal-check",
    agent: order.agent,
    system: CHECKING,
    messages: promptOf(lines, picture),
    schema,
  };
  return { type: "ask", ask, withinMs: msLeft(order.budget.seconds, pursuit.spentMs) };
}

function historyLines({ history }: Pursuit): string[] {
  const numbered = history.map((line, index) => `${index + 1}. ${line}`);
  // An old step keeps what was done, and loses what came of it.
  return numbered.map((line, index) =>
    index < history.length - MOST_HISTORY ? line.replace(/ → .*/, "") : line,
  );
}
