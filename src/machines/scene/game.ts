import type { Effect, PictureFacts } from "../../model/effect.js";
import { tokensOf, type Cost } from "../../model/goal.js";
import type { Fault, Sight, StepOutcome, Tuning, View } from "../../model/job.js";
import { NO_CONTROL, type GameScene, type SceneReport, type Sign } from "../../model/scene.js";
import { touchPoint, type Screen } from "../../model/screen.js";
import { plural, quote } from "../../model/text.js";
import { content } from "../../screen/changes.js";
import { shows } from "../../screen/find.js";
import { CAUTION, closedObject, promptOf, pictureEffect, untrusted } from "../agent/observation.js";
import { msLeft } from "../agent/pursuit.js";
import { controlText, moveSchemaOf, type SceneMove } from "./controls.js";

const PLAYING = "You play a game from its frames. Choose the one control that brings the objective nearest.";
const DESCRIBING =
  "You describe a frame of a game for the program that plays it: what is where, and what matters now.";
const MOST_MOVES_TOLD = 10;
const MOST_TEXTS = 40;

export interface SceneInput {
  call: number;
  /** The place of its step in the skill. */
  index: number;
  name: string;
  scene: GameScene;
  /** Absent where no model is set up. */
  agent?: string;
  target: string;
  gated: boolean;
  sight: Sight;
  tuning: Tuning;
}

export interface SceneOutput {
  sight: Sight;
  result: Pick<StepOutcome, "fault" | "note" | "scene">;
}

export interface Game extends SceneInput {
  view?: View;
  /** What a page draws is not in its tree, so its pixels are read too. */
  drawn?: Screen;
  /** Why they cannot be. */
  unread?: string;
  picture?: PictureFacts;
  reading?: string;
  move?: SceneMove;
  moves: string[];
  frames: number;
  rejected: number;
  /** Useless replies in a row. */
  misses: number;
  deciderCalls: number;
  cost: Cost;
  startedMs?: number;
  spentMs: number;
  reason?: SceneReport["reason"];
  fault?: Fault;
}

export function viewIn({ view }: Game): View {
  if (!view) throw new Error("A scene came to be played with no frame.");
  return view;
}

function screensOf(game: Game): Screen[] {
  return [viewIn(game).screen, ...(game.drawn ? [game.drawn] : [])];
}

export function isSeen(sign: Sign | undefined, game: Game): boolean {
  if (!sign) return false;
  if (screensOf(game).some((screen) => shows(screen, sign.label))) return !sign.gone;
  // What could not be read is not known to be gone.
  return sign.gone === true && game.unread === undefined;
}

export function signText({ label, gone }: Sign): string {
  return `${quote(label)} is ${gone ? "gone" : "shown"}`;
}

export function spentBudget({ scene: { budget }, frames, cost, spentMs }: Game) {
  if (spentMs >= budget.seconds * 1000)
    return { reason: "seconds_spent", what: `${budget.seconds} s` } as const;
  if (frames >= budget.frames)
    return { reason: "frames_spent", what: plural(budget.frames, "frame") } as const;
  return tokensOf(cost) >= budget.tokens
    ? ({ reason: "tokens_spent", what: plural(budget.tokens, "token") } as const)
    : undefined;
}

export function frameEffect(game: Game): Effect {
  const view = viewIn(game);
  const [{ w, h }, { crop }] = [view.screen.size, game.scene];
  const [left, top] = [Math.round((crop?.x ?? 0) * w), Math.round((crop?.y ?? 0) * h)];
  const region = crop && { x: left, y: top, w: Math.ceil(crop.w * w), h: Math.ceil(crop.h * h) };
  const elements = screensOf(game).flatMap((screen) => screen.elements);
  return pictureEffect({ ...view, screen: { ...view.screen, elements } }, region);
}

function textsOf(game: Game) {
  const all = screensOf(game)
    .flatMap(content)
    .filter(({ text }) => text !== "");
  return all
    .filter(({ text }, index) => all.findIndex((other) => other.text === text) === index)
    .slice(0, MOST_TEXTS)
    .map((element) => ({ text: element.text, ...touchPoint(element) }));
}

/** For a move, or, where a decider makes that, for a description of the frame. */
export function questionEffect(game: Game): Effect {
  const { scene, moves, picture, spentMs } = game;
  const texts = textsOf(game).map(({ text }) => quote(text, 80));
  const lines = [
    `Objective: ${scene.objective}`,
    `Controls: ${scene.controls.map(controlText).join(", ")}; ${NO_CONTROL} waits.`,
    `Frame ${game.frames} of ${scene.budget.frames}.`,
    moves.length > 0 && `Last moves: ${moves.slice(-MOST_MOVES_TOLD).join(", ")}`,
    CAUTION,
    untrusted(texts),
  ];
  const form = scene.decider
    ? { purpose: "scene-reading", system: DESCRIBING, schema: closedObject({ reading: { type: "string" } }) }
    : { purpose: "scene", system: PLAYING, schema: moveSchemaOf(scene.controls) };
  return {
    type: "ask",
    ask: { ...form, agent: game.agent, messages: promptOf(lines, picture) },
    withinMs: msLeft(scene.budget.seconds, spentMs),
  };
}

export function decisionEffect(game: Game): Effect {
  const { scene, frames, picture, reading, spentMs } = game;
  if (!scene.decider || !picture)
    throw new Error("A scene came to ask a decider with none, or with no frame.");
  return {
    ...{ type: "decide", command: scene.decider, frame: frames, picture: picture.frame, reading },
    ...{ ocr: textsOf(game), controls: scene.controls, withinMs: msLeft(scene.budget.seconds, spentMs) },
  };
}

export function sceneOutput(game: Game): SceneOutput {
  const {
    name,
    reason = "cancelled",
    frames,
    moves,
    rejected,
    deciderCalls,
    cost,
    spentMs,
    fault,
    sight,
  } = game;
  const verdict = reason === "success_seen" ? "pass" : reason.endsWith("_spent") ? "inconclusive" : "fail";
  const waits = moves.filter((move) => move === NO_CONTROL).length;
  const counts = { frames, waits, rejectedReplies: rejected, deciderCalls, seconds: spentMs / 1000, cost };
  const note = fault ? undefined : `${signText(game.scene.success)} after ${plural(frames, "frame")}.`;
  return {
    sight,
    result: { fault, note, scene: { skill: name, verdict, reason, ...counts, agent: game.agent } },
  };
}
