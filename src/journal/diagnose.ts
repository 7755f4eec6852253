import { pointText, stepLabel, stepText } from "../model/describe.js";
import type { EventOf } from "../model/event.js";
import type { Screen } from "../model/screen.js";
import { isPress, toolOfStep } from "../model/step.js";
import { quote } from "../model/text.js";
import { looksTheSame } from "../screen/changes.js";
import { elementAt, findLabel, likeliestLabels, shows } from "../screen/find.js";
import { placeText } from "../screen/lines.js";

export interface Diagnosis {
  kind:
    | "swallowed"
    | "dialog"
    | "covered"
    | "loading"
    | "renamed"
    | "ambiguous"
    | "wrong_screen"
    | "out_of_view"
    | "lingering"
    | "absent";
  finding: string;
  /** The labels on the screen, the most like the one that was asked for first. */
  candidates: string[];
}

type Fact = EventOf<"step">;

/** Why a skill's failed step failed, from its journal's facts and screens alone. Undefined where the screen was not the cause. */
export function diagnose(facts: Fact[], screenOf: (id: string) => Screen): Diagnosis | undefined {
  const at = facts.findIndex(({ status }) => status === "failed");
  const failed = facts[at];
  if (!failed) return undefined;
  const { step, fault } = failed;
  const id = failed.after ?? failed.before;
  const screen = id === undefined ? undefined : screenOf(id);
  const label =
    isPress(step) && "text" in step.aim ? step.aim.text : "label" in step ? (step.label ?? "") : "";
  const candidates = screen ? likeliestLabels(screen, label, 8) : [];
  const found = (kind: Diagnosis["kind"], finding: string) => ({ kind, finding, candidates });
  if (
    !screen ||
    !/^(missing|ambiguous|covered|wrong_screen|unmet|no_focus|disabled)$/.test(fault?.code ?? "")
  )
    return undefined;

  const name = quote(label);
  const wantsGone = step.type === "assert_not_visible" || (step.type === "wait_for" && step.gone);
  const last = facts
    .slice(0, at)
    .findLast((fact) => toolOfStep[fact.step.type] !== undefined && fact.actions > 0);
  const finding = findLabel(screen, { text: label });
  if (screen.dialog !== undefined && !shows(screen, label))
    return found(
      "dialog",
      `The dialog ${quote(screen.dialog)} is in the way. List it under Obstacles in the app's APP.md, or add an If for it.`,
    );
  if (finding.kind === "covered")
    return found("covered", `${name} is there, under ${finding.by}. Add a step that takes that away.`);
  if (
    last?.before !== undefined &&
    !last.step.guard?.still &&
    isPress(last.step) &&
    looksTheSame(screenOf(last.before), screen)
  ) {
    return found(
      "swallowed",
      `The action before it, ${stepText(last.step.type, stepLabel(last))}, changed nothing. It may have come too early, or the app did not take it.`,
    );
  }
  if (screen.busy !== undefined)
    return found("loading", `The screen had not settled: ${screen.busy}. Try a longer --timeout.`);
  if (wantsGone) return found("lingering", `${name} should be gone, and is still on ${placeText(screen)}.`);
  if (fault?.code === "ambiguous")
    return found("ambiguous", `${name} is there more than once. Add near "…" to the step.`);
  const was = step.guard?.element;
  const successor = was && elementAt(screen, was.at);
  const isElsewhere =
    fault?.code === "wrong_screen" && step.guard?.title !== undefined && step.guard.title !== screen.title;
  if (
    was &&
    successor?.text &&
    successor.text !== was.text &&
    !isElsewhere &&
    !step.guard?.texts?.includes(successor.text)
  )
    return found(
      "renamed",
      `${name} was at ${pointText(was.at)}, where ${quote(successor.text)} is now. If that is its new name, change the step.`,
    );
  if (fault?.code === "wrong_screen")
    return found(
      "wrong_screen",
      `The steps before it led to ${placeText(screen)}, which is not where it was recorded.`,
    );
  if (screen.more && step.type !== "scroll_to")
    return found(
      "out_of_view",
      `${name} is not in view, and more lies ${screen.more.join(" and ")}. Add: Scroll until ${name} is visible.`,
    );
  return found("absent", `${name} is not on ${placeText(screen)}.`);
}
