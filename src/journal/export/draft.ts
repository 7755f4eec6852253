import { InputError } from "../../model/errors.js";
import type { EventOf, Range } from "../../model/event.js";
import { touchPoint } from "../../model/screen.js";
import { holdsSecret } from "../../model/secret.js";
import { isCheck, isChore, isPress, type Obstacle } from "../../model/step.js";
import { plural } from "../../model/text.js";
import { writeSkill } from "../../skills/formats.js";
import { writeObstacles } from "../../skills/obstacles.js";
import { variablesOf } from "../../skills/variables.js";
import type { Recorded } from "../compile.js";
import type { Journal } from "../journal.js";
import { readMoves, type Move } from "../moves.js";
import { sharing } from "../sharing.js";
import { compose } from "./compose.js";
import { hoveredIn } from "./hover.js";
import { dropped, isScroll, prune, withoutDismissals, type Dropped, type Scene } from "./prune.js";
import { sceneMaker } from "./scenes.js";
import { ONLY_IN_SCENARIOS, withoutSelectors } from "./selectors.js";
import {
  parameterReplacements,
  secretReplacements,
  variableNotes,
  withVariables,
  type Replacements,
} from "./variables.js";

export interface DraftOptions extends Range {
  params: Record<string, string>;
  name: string;
  description?: string;
  app?: string;
  /** Steps that are not in the journal, as a client declared them. */
  declared?: Scene[];
  /** Playwright has selectors, but no rules for obstacles: the taps that dismissed them stay steps. */
  forPlaywright?: boolean;
}

export interface Draft {
  /** The target that it was recorded on. */
  target: string;
  variables: string[];
  dropped: Dropped[];
  notes: string[];
  text: string;
  recorded: Recorded[];
  replacements: Replacements;
}

/** A run, or a part of it, as a skill in the format that `file` would have. Nothing is written. */
export async function draftSkill(
  journal: Journal,
  file: string,
  { params, name, description, app, declared = [], forPlaywright, ...range }: DraftOptions,
): Promise<Draft> {
  const parameters = parameterReplacements(params);
  const left: Dropped[] = [];
  const notes: string[] = [];
  const pursued = new Map<number, EventOf<"pursued">>();
  const read = await readScenes(noting(journal, pursued), range, left);
  const played = withoutSelectors(read, forPlaywright, (item) => left.push(item));
  const goals = goalsOf(played, [...pursued.values()]);
  const obstacles = forPlaywright ? [] : goals.flatMap((goal) => goal.obstacles ?? []);
  // If dismissing is all that was done, it is what was meant.
  const didMore = withoutDismissals(played, obstacles, () => {}).some(({ move }) => move.fact.actions > 0);
  const all = didMore ? withoutDismissals(played, obstacles, (item) => left.push(item)) : played;
  const isHovered = hoveredIn(all);
  // As a test, an exploration is its trips.
  const keepsTrips = forPlaywright && journal.header.command === "explore";
  const scenes = withDeclared(all, declared, (own) =>
    prune(own, isHovered, (item) => left.push(item), keepsTrips),
  );
  const first = scenes.find(({ move }) => !isCheck(move.fact.step));
  const { id } = journal.header;
  if (!first)
    throw new InputError(
      `Nothing was done in that part of run ${id}, so there is no skill to write. \`reprise show\` lists its steps.`,
    );

  for (const [variable, value] of goals.flatMap((goal) => Object.entries(goal.variables)))
    if (value.trim() !== "" && !Object.hasOwn(params, variable) && !parameters.has(value))
      parameters.set(value, variable);
  const composed = compose(
    scenes,
    [...parameters.keys()].filter((value) => !holdsSecret(value)),
    isHovered,
    {
      drop: (item) => left.push(item),
      note: (text) => notes.push(text),
    },
  );
  const plain = composed.map(({ step }) => step);
  const replacements = new Map([...secretReplacements(scenes, plain, parameters), ...parameters]);
  const share = sharing();
  const steps = plain.map((step) => share(withVariables(step, replacements)));
  plain.forEach((step, index) => notes.push(...variableNotes(step, index + 1, replacements)));
  const variables = [...new Set(variablesOf(steps).map(({ name }) => name))];
  for (const unused of Object.keys(params).filter((param) => !variables.includes(param))) {
    notes.push(
      `The value of ${unused} is not typed, tapped or checked in these steps, or is a secret that has its own variable.`,
    );
  }

  const chores = left.filter(({ why }) => why === ONLY_IN_SCENARIOS).length;
  if (chores > 0)
    notes.push(
      `${plural(chores, "step")} of the runner cannot be written, so whatever they started must be running.`,
    );

  const apps = new Set(scenes.flatMap(({ after }) => after?.app ?? []));
  const needs = variables.length > 0 ? ` It needs ${variables.join(", ")}.` : "";
  const text = writeSkill(
    {
      name,
      app: app ?? ([...apps].join(", ") || first.before?.app),
      description: description ?? `Exported from the run ${id.replace(/[^\w-]/g, "")}.${needs}`,
      steps,
      appendix: didMore ? writeObstacles(obstacles)[0] : undefined,
    },
    file,
  );
  const { target } = first.move.fact;
  composed.forEach((entry, index) => (entry.step = steps[index] ?? entry.step));
  left.sort((one, other) => one.seq - other.seq);
  return { target, variables, dropped: left, notes, text, recorded: composed, replacements };
}

/** What was done in a range, as the middle of a skill. Undefined where a part of it cannot be written. */
export async function fragmentOf(
  journal: Journal,
  range: Range,
  values: string[],
  obstacles: Obstacle[],
): Promise<Recorded[] | undefined> {
  const all = withoutDismissals(await readScenes(journal, range, []), obstacles, () => {});
  const isHovered = hoveredIn(all);
  const scenes = prune(all, isHovered, () => {});
  const steps = compose(scenes, values, isHovered, { drop: () => {}, note: () => {} }).filter(
    ({ opens }) => !opens,
  );
  const isWhole = scenes.every(
    (scene) => isScroll(scene) || steps.some(({ fact }) => fact && fact.before === scene.move.fact.before),
  );
  return isWhole && steps.length > 0 ? steps : undefined;
}

/** The journal, which keeps each goal that is read in `pursued`, by its seq. */
function noting(journal: Journal, pursued: Map<number, EventOf<"pursued">>): Journal {
  return {
    get header() {
      return journal.header;
    },
    get statusWithoutEnd() {
      return journal.statusWithoutEnd;
    },
    screen: (id) => journal.screen(id),
    read: (visit) =>
      journal.read((event) => {
        if (event.type === "pursued") pursued.set(event.seq, event);
        return visit(event);
      }),
  };
}

/** The goals that the agent took these steps for. */
function goalsOf(scenes: Scene[], pursued: EventOf<"pursued">[]): EventOf<"pursued">[] {
  if (pursued.length === 0) return [];
  const calls = new Set(scenes.map(({ move }) => move.fact.call));
  return pursued.filter(({ call }) => calls.has(call));
}

/** A step by hand ends the wait for the result of the step before it. A note is no action, so it is not pruned. */
function withDeclared(own: Scene[], declared: Scene[], pruned: (scenes: Scene[]) => Scene[]): Scene[] {
  if (declared.length === 0) return pruned(own);
  const merged = (...lists: Scene[][]) => lists.flat().sort((one, other) => one.move.seq - other.move.seq);
  const byHand = declared.filter(({ before }) => before);
  const actions = merged(own, byHand).map((scene, index, all) => {
    const next = all[index + 1];
    return next && byHand.includes(next)
      ? { ...scene, after: next.before, move: { ...scene.move, settled: next.move.fact.before } }
      : scene;
  });
  return merged(
    pruned(actions),
    declared.filter(({ before }) => !before),
  );
}

async function readScenes(journal: Journal, range: Range, left: Dropped[]): Promise<Scene[]> {
  const scenes: Scene[] = [];
  const sceneOf = sceneMaker(journal);
  let target: string | undefined;
  await readMoves(
    journal,
    range,
    (move) => {
      const { fact } = move;
      if (fact.step.type === "target" && fact.status === "passed") return;
      // A switch is written where the next step needs one, which also covers a call that named its own target.
      if (fact.status !== "failed" && target !== undefined && fact.target !== target) {
        const step = { type: "target", name: fact.target } as const;
        scenes.push({
          move: { ...move, type: "target", fact: { ...fact, step, element: undefined, actions: 0 } },
        });
      }
      if (fact.status !== "failed") target = fact.target;
      scenes.push(sceneOf(byPointIfSighted(move)));
    },
    (entry) => {
      // What a model did for a step stands before it, as steps of its own.
      if (["mark", "prose", "scene", "verdict"].includes(entry.type) || entry.status === "skipped") return;
      const why = entry.fact && isChore(entry.fact.step) ? ONLY_IN_SCENARIOS : "it only looked";
      const hasFailed = entry.status === "failed" && entry.message !== undefined;
      left.push(dropped(entry, hasFailed ? `it failed: ${entry.message?.split("\n")[0]}` : why));
    },
  );
  return scenes;
}

/** A model's name for a thing would find nothing without that model, so the skill keeps the point. */
function byPointIfSighted(move: Move): Move {
  const { step, element } = move.fact;
  if (!element?.byModel || !isPress(step)) return move;
  const aim = "at" in step.aim ? step.aim : { at: touchPoint(element) };
  return { ...move, fact: { ...move.fact, step: { ...step, aim }, element: undefined } };
}
