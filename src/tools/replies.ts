import { playedText, pointText, secondsText } from "../model/describe.js";
import type { PictureFacts } from "../model/effect.js";
import type { JobOutcome, StepOutcome } from "../model/job.js";
import { plural, quote } from "../model/text.js";
import { looksTheSame } from "../screen/changes.js";
import { viewLeftBy, viewOf } from "../screen/refs.js";
import { headline } from "./headline.js";
import { describeChanges, fitting } from "./screen-text.js";
import type { Reply } from "./tool.js";

const STEP_LIST_BUDGET = 3000;

/** The end of every action's reply: what is now on the screen that the caller has not been told. */
export function aftermath({ steps, known }: JobOutcome): string[] {
  const last = steps.findLast(({ before, after }) => before ?? after);
  const view = last && viewLeftBy(last);
  if (!last || !view) return [];
  const start = steps.find(({ target }) => target === last.target)?.before;
  const acted = steps.some(({ actions }) => actions > 0);
  // An errand may well end on the screen that it began on.
  const idle =
    acted &&
    steps.every(({ step }) => step.type !== "set_network" && step.type !== "reset_app") &&
    start !== undefined &&
    looksTheSame(start.screen, view.screen);
  const scrolled = steps.some(({ step }) => step.type === "swipe" || step.type === "scroll_to");
  const changes = describeChanges(viewOf({ views: known }, last.target), view, scrolled);
  if (idle) return [idleLine(last), ...(changes ? [changes] : [])];
  // The action may have brought back the screen that the caller last heard of.
  return changes || acted ? [changes || describeChanges(undefined, view)] : [];
}

function idleLine({ ocr, step }: StepOutcome): string {
  if (ocr?.repainted) return "No text changed on the screen, but its picture did. A screenshot shows how.";
  const unseen = ocr && step.type === "tap" ? " OCR cannot see whether a field has taken the keyboard." : "";
  return `Nothing changed on the screen.${unseen}`;
}

export function actionReply(outcome: JobOutcome): Reply {
  const [played] = outcome.steps;
  const lead = outcome.fault?.message ?? played?.fault?.message ?? (played ? headline(played) : "");
  const note = played?.note === undefined ? [] : [played.note];
  return { text: [lead, ...note, ...aftermath(outcome)].join("\n"), isError: !outcome.ok };
}

function statusText({ step, status, before, after, holds, ocr }: StepOutcome): string {
  if (step.type === "remember" && status === "skipped")
    return "passed over, as it needs a model and nothing uses it";
  if (holds !== undefined) return holds ? "holds" : "does not hold";
  const isIdle = before && after && !ocr?.repainted && looksTheSame(before.screen, after.screen);
  return status === "passed" && isIdle && step.type !== "set_network" ? "changed nothing" : status;
}

export function stepsReply(outcome: JobOutcome): Reply {
  const { steps, skill, fault } = outcome;
  if (fault) return { text: fault.message, isError: true };
  const subject = skill ? `Skill ${quote(skill.name)}` : "The batch";
  const name = (played: StepOutcome, index: number) =>
    `${(played.index ?? index) + 1}. ${playedText(played)}`;
  const failed = steps.findIndex(({ status }) => status === "failed");
  const passed = (failed < 0 ? steps : steps.slice(0, failed)).map((played, index) => {
    const { measuredMs, note } = played;
    const status = statusText(played);
    return `${name(played, index)}: ${measuredMs === undefined ? status : secondsText(measuredMs)}${note ? `. ${note}` : ""}`;
  });
  const listed = fitting(passed.toReversed(), STEP_LIST_BUDGET).reverse();
  const culprit = steps[failed];
  const healed = steps.filter(({ status }) => status === "healed").length;
  const text = [
    culprit
      ? `${subject} failed at step ${(culprit.index ?? failed) + 1} of ${(steps.at(-1)?.index ?? failed) + 1}; later steps were not run.`
      : `${subject} passed: ${plural(steps.length, "step")}${healed > 0 ? `, ${healed} of them healed, which is a change to review` : ""}.`,
    ...(skill?.twin === undefined ? [] : [skill.twin]),
    ...(skill?.warnings ?? []),
    ...(listed.length < passed.length
      ? [`${passed.length - listed.length} earlier steps passed; journal_show lists them.`]
      : []),
    ...listed,
    ...(culprit ? [`${name(culprit, failed)}: failed. ${culprit.fault?.message}`] : []),
    ...aftermath(outcome),
  ].join("\n");
  return { text, isError: !outcome.ok, picture: steps.findLast(({ picture }) => picture)?.picture };
}

/** How to turn a pixel of a scaled or cropped picture into a point. Nothing where they are the same. */
export function pictureNote({ pixels, region }: PictureFacts): string[] {
  if (pixels.w === region.w && region.x === 0 && region.y === 0) return [];
  const factor = Number((region.w / pixels.w).toFixed(4));
  const shift = region.x === 0 && region.y === 0 ? "" : `, then add ${pointText(region)}`;
  return [
    `The image is ${pixels.w}x${pixels.h} pixels. For points, multiply a pixel position by the factor ${factor}${shift}.`,
  ];
}
