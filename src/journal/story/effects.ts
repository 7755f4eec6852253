import { pointsOf, type Action } from "../../model/action.js";
import type { Usage } from "../../model/ask.js";
import { pointText, stepText } from "../../model/describe.js";
import type { Effect, Mishap, PictureFacts } from "../../model/effect.js";
import type { EventOf, JournalEvent } from "../../model/event.js";
import type { Point, Screen, ScreenElement } from "../../model/screen.js";
import type { Task } from "../../model/task.js";
import { plural, quote } from "../../model/text.js";

/** The effects that ask a model. */
export const QUESTIONS = new Set<Effect["type"]>(["ask", "jev", "decide"]);

export interface Touch {
  kind: string;
  points: Point[];
  element?: ScreenElement;
}

export type PromptPart = { role: string; text: string } | { role: string; frame: string };

/** A question to a model, and what came of it. */
export interface Exchange {
  purpose: string;
  model?: string;
  prompt: PromptPart[];
  answer?: string;
  usage?: Usage;
}

export interface ShownEffect {
  seq: number;
  t: number;
  /** Absent while it has no result. */
  ms?: number;
  type: string;
  status: "ok" | "unanswered" | Mishap;
  /** What was asked and what came of it, in a few words. */
  words: string;
  error?: string;
  states: Record<string, string>;
  /** The last screen seen by its end, and for an action the next. */
  screen?: string;
  next?: string;
  touch?: Touch;
  /** The frame that it took. */
  picture?: PictureFacts;
  exchange?: Exchange;
}

type Result = EventOf<"result">;

/** Each request among these events, with its result. */
export function effectsIn(events: JournalEvent[], screenOf: (id: string) => Screen): ShownEffect[] {
  const results = new Map(
    events.flatMap((event) => (event.type === "result" ? [[event.request, event]] : [])),
  );
  const effects: ShownEffect[] = [];
  let screen: string | undefined;
  for (const event of events) {
    if (event.type !== "request") continue;
    const { seq, t, effect, states = {} } = event;
    const result = results.get(seq);
    const value = result?.status === "ok" ? result.value : undefined;
    if (value?.type === "observe") {
      screen = value.screen;
      const previous = effects.at(-1);
      if (previous?.touch) previous.next = screen;
    }
    effects.push({
      ...{ seq, t, states, screen, type: effect.type },
      ms: result && result.t - t,
      status: result?.status ?? "unanswered",
      words: wordsFor(effect, result, screenOf),
      error: result?.status === "ok" ? undefined : result?.error,
      touch:
        effect.type === "act"
          ? { kind: effect.action.kind, points: pointsOf(effect.action), element: effect.element }
          : undefined,
      picture: value?.type === "capture" ? value.picture : undefined,
      exchange: exchangeOf(effect, result),
    });
  }
  return effects;
}

function wordsFor(effect: Effect, result: Result | undefined, screenOf: (id: string) => Screen): string {
  const value = result?.status === "ok" ? result.value : undefined;
  if (value?.type === "observe") {
    const { title, app, elements } = screenOf(value.screen);
    const ocr = value.ocr ? `, OCR ${Math.round(value.ocr.ms)} ms` : "";
    return `${quote(title ?? app ?? "", 60)}, ${plural(elements.length, "element")}${ocr}`;
  }
  if (value?.type === "capture") return `${value.picture.pixels.w} × ${value.picture.pixels.h} pixels`;
  if (value && "skill" in value)
    return `${quote(value.skill.name)}, ${plural(value.skill.steps.length, "step")}`;
  if (effect.type === "act") {
    const acted = value?.type === "act" ? value : undefined;
    return actionWords(effect.action, acted?.typed) + (acted?.byHand ? ", to be done by taps and keys" : "");
  }
  if (effect.type === "ask" || effect.type === "jev") return effect.ask.purpose;
  if (effect.type === "clock") return effect.afterMs ? `waits ${effect.afterMs} ms` : "";
  if (effect.type === "task") return taskWords(effect.task);
  if (effect.type === "connect") return effect.target;
  return "app" in effect ? (effect.app ?? "") : "";
}

function taskWords(task: Task): string {
  const what = "id" in task ? task.id : "url" in task ? task.url : "port" in task ? String(task.port) : "";
  return stepText(task.kind.replace("_", " "), what);
}

/** It goes by an action's fields, so a new kind needs nothing here. */
function actionWords(action: Action, typed: string | undefined): string {
  const texts = Object.entries<unknown>(action).flatMap(([key, value]) =>
    key === "kind" ? [] : [value].flat().filter((item) => typeof item === "string"),
  );
  const name = stepText(action.kind, typed ?? texts.join(" "));
  return [name, pointsOf(action).map(pointText).join(" to ")].join(" ").trim();
}

function exchangeOf(effect: Effect, result: Result | undefined): Exchange | undefined {
  const value = result?.status === "ok" ? result.value : undefined;
  const usage = result?.status === "ok" ? undefined : result?.usage;
  const json = (data: unknown) => (data === undefined ? undefined : JSON.stringify(data, null, 2));
  if (effect.type === "ask") {
    const { purpose, agent, system, messages } = effect.ask;
    const answer = value?.type === "ask" ? value.answer : undefined;
    const turns = messages.flatMap((message): PromptPart[] =>
      "parts" in message ? message.parts.map(({ type, ...part }) => ({ role: "user", ...part })) : [message],
    );
    return {
      purpose,
      model: answer?.model ?? agent,
      prompt: [{ role: "system", text: system }, ...turns],
      answer: answer && [answer.text ?? json(answer.value ?? answer.call), answer.problem].join("\n").trim(),
      usage: answer?.usage ?? usage,
    };
  }
  if (effect.type === "jev") {
    const { purpose, state, frame, questions } = effect.ask;
    const answer = value?.type === "jev" ? value.answer : undefined;
    const prompt = [
      { role: "state", text: json(state) ?? "" },
      ...(frame === undefined ? [] : [{ role: "state", frame }]),
      { role: "questions", text: json(questions) ?? "" },
    ];
    return {
      purpose,
      model: answer?.model,
      prompt,
      answer: json(answer?.answers),
      usage: answer?.usage ?? usage,
    };
  }
  if (effect.type === "task" && effect.task.kind === "score") {
    const scored = value?.type === "task" ? value.report.scored : undefined;
    const prompt = [{ role: "text", text: effect.task.text }];
    return {
      purpose: "judge",
      model: scored?.model,
      prompt,
      answer: scored?.reply,
      usage: scored?.usage ?? usage,
    };
  }
  if (effect.type !== "decide") return undefined;
  const { picture, reading, ocr, controls } = effect;
  return {
    purpose: "decider",
    prompt: [
      { role: "frame", frame: picture },
      { role: "input", text: json({ reading, ocr, controls }) ?? "" },
    ],
    answer: value?.type === "decide" ? value.reply : undefined,
  };
}
