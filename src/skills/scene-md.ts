import { z } from "zod";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import { NO_CONTROL, type GameScene, type SceneControl, type Sign } from "../model/scene.js";
import type { Box, Point } from "../model/screen.js";
import { quote } from "../model/text.js";
import { bulletsOf, readDocument, sectionNamed } from "./app-md/document.js";
import { atLine, failureIn, rowsOf } from "./bounds.js";
import { heldKeys } from "./keys.js";
import { readFrontMatter } from "./skill-md.js";

const LONGEST_HOLD_MS = 30_000;
const MOST_COLUMNS = 26;
const FORMS =
  "tap at 0.5,0.8 | hold at 0.5,0.8 for 600 ms | drag at 0.2,0.8 by 0.1 for 400 ms | swipe at 0.5,0.5 | grid at 0.1,0.2 to 0.9,0.8 3x3 | keys right+space for 200 ms";

/** Marks may stand around the name, as in: **jump**: tap at 0.5,0.8 */
const controlLine = /^[^\p{L}\p{N}_]*([\p{L}\p{N}_]+(?:[ -]+[\p{L}\p{N}_]+)*)[^\p{L}\p{N}_:]*:\s*(.*)$/su;

const count = z.coerce.number().pipe(z.int().min(1));
const fraction = z.coerce.number().min(0).max(1);
const label = z.string().trim().min(1).optional();
const sign = z
  .strictObject({ visible: label, not_visible: label })
  .refine(({ visible, not_visible }) => !visible !== !not_visible, "give one of visible and not_visible")
  .transform(({ visible, not_visible = "" }): Sign =>
    visible ? { label: visible } : { label: not_visible, gone: true },
  );

const headerSchema = z.looseObject({
  kind: z.literal("game", 'a scene skill says "kind: game"'),
  playable: z.enum(["single-control", "pc-controls", "observe-only"]).optional(),
  controls: z.array(z.string()).min(1).optional(),
  budget: z.strictObject({ max_frames: count, max_tokens: count, max_seconds: count }),
  success: sign,
  fail: sign.optional(),
  crop: z
    .tuple([fraction, fraction, fraction, fraction])
    .refine(
      ([x, y, w, h]) => w > 0 && h > 0 && x + w < 1.001 && y + h < 1.001,
      "it must lie within the window",
    )
    .transform(([x, y, w, h]): Box => ({ x, y, w, h }))
    .optional(),
  source: z.enum(["auto", "tree", "ocr"]).default("auto"),
  decider: z.literal("required").optional(),
});

export interface SceneSkill extends Omit<GameScene, "decider"> {
  needsDecider: boolean;
}

/** Reads a skill of `kind: game`. `file` is only for messages. */
export function parseSceneSkill(text: string, file: string): SceneSkill {
  const fail = failureIn(file);
  const rows = rowsOf(text, fail);
  const parsed = headerSchema.safeParse(readFrontMatter(rows, fail).header.extra);
  const lineOf = (key: PropertyKey | undefined) =>
    Math.max(rows.findIndex((row) => row.startsWith(`${String(key)}:`)) + 1, 1);
  if (!parsed.success)
    throw fail(lineOf(parsed.error.issues[0]?.path[0]), `In the header, ${firstIssue(parsed.error)}.`);
  const { playable, controls: listed, budget, success, fail: defeat, crop, source, decider } = parsed.data;
  if (playable === "observe-only")
    throw fail(lineOf("playable"), "This game is observe-only, so it is not played.");

  const document = readDocument(text, file);
  const objective = (sectionNamed(document, "Objective")?.lines ?? []).map((line) => line.text).join(" ");
  if (!objective.trim()) throw fail(1, 'There is no "## Objective". Add one that says how the game is won.');
  const byName = new Map<string, SceneControl>();
  const wanted = listed && new Set(listed);
  for (const { text: bullet, line } of bulletsOf(sectionNamed(document, "Controls"))) {
    const [, name = "", form = ""] = controlLine.exec(bullet) ?? [];
    if (name === "" || name === NO_CONTROL || byName.has(name))
      throw fail(
        line,
        `Each control needs a name of its own, other than ${NO_CONTROL}, as in: - jump: tap at 0.5,0.8`,
      );
    if (wanted && !wanted.has(name)) continue;
    const control = atLine(line, fail, () => readControl(name, form));
    byName.set(name, control);
  }
  const controls = [...byName.values()];
  const missing = listed?.find((name) => !byName.has(name));
  if (missing !== undefined || controls.length === 0)
    throw fail(
      lineOf("controls"),
      `"## Controls" has no line such as: - ${missing ?? "jump"}: tap at 0.5,0.8`,
    );
  return {
    ...{ objective: objective.replace(/\s+/g, " ").trim(), controls, success, fail: defeat, crop, source },
    budget: { frames: budget.max_frames, tokens: budget.max_tokens, seconds: budget.max_seconds },
    needsDecider: decider !== undefined,
  };
}

const NUMBER = "(\\d+(?:\\.\\d+)?|\\.\\d+)";
const POINT = `\\(?${NUMBER} ?, ?${NUMBER}\\)?`;
const FOR = `(?: for ${NUMBER} ?(ms|s))?`;
const touchForm = new RegExp(`^(tap|hold|long[ _-]press|drag|swipe) at ${POINT}(?: by ${NUMBER})?${FOR}$`);
const gridForm = new RegExp(`^grid at ${POINT} to ${POINT},? (\\d+) ?[x×] ?(\\d+)$`);
const keysForm = new RegExp(`^(?:keys?|hold_keys) (\\S+)${FOR}$`);

function readControl(name: string, written: string): SceneControl {
  const form = written.toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
  if (/^(pinch|rotate)\b/.test(form))
    throw new InputError(
      `The control ${quote(name)} takes two fingers, and a scene is played with one. Remove it.`,
    );
  const [, keys, keyTime, keyUnit] = keysForm.exec(form) ?? [];
  if (keys !== undefined)
    return {
      name,
      gesture: "keys",
      keys: heldKeys(keys.split("+")),
      durationMs: duration(keyTime, keyUnit, 200),
    };
  const grid = gridForm.exec(form);
  if (grid) {
    const [from, to] = [pointOf(grid[1], grid[2]), pointOf(grid[3], grid[4])];
    const [columns, rows] = [Number(grid[5]), Number(grid[6])];
    if (to.x <= from.x || to.y <= from.y || columns < 1 || columns > MOST_COLUMNS || rows < 1)
      throw new InputError(
        `A grid goes from its top left to its bottom right, with 1 to ${MOST_COLUMNS} columns.`,
      );
    return { name, gesture: "grid", box: { ...from, w: to.x - from.x, h: to.y - from.y }, columns, rows };
  }
  const [, gesture, x, y, by, time, unit] = touchForm.exec(form) ?? [];
  if (gesture === undefined) throw new InputError(`This is not a control. Write one like: ${FORMS}`);
  const at = pointOf(x, y);
  if (gesture === "tap" && time === undefined) return { name, gesture, at };
  if (gesture !== "drag" && gesture !== "swipe")
    return { name, gesture: "hold", at, durationMs: duration(time, unit, 500) };
  const reach = by === undefined ? (gesture === "drag" ? 0.1 : 0.3) : pointOf(by, by).x;
  return { name, gesture, at, reach, durationMs: duration(time, unit, 300) };
}

function pointOf(x: string | undefined, y: string | undefined): Point {
  const point = { x: Number(x), y: Number(y) };
  if (point.x <= 1 && point.y <= 1) return point;
  throw new InputError("A control's numbers are fractions of the window, from 0 to 1.");
}

function duration(time: string | undefined, unit: string | undefined, usual: number): number {
  const ms = time === undefined ? usual : Math.round(Number(time) * (unit === "s" ? 1000 : 1));
  if (ms >= 1 && ms <= LONGEST_HOLD_MS) return ms;
  throw new InputError(`A control is held for 1 ms to ${LONGEST_HOLD_MS / 1000} s.`);
}
