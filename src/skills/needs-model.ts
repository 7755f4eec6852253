import { mapStepTexts, type Step } from "../model/step.js";
import { phraseSuggestion } from "./phrases.js";

/** `{name}`, which a model fills from what it remembered; not `${NAME}`. */
const remembered = /(?<!\$)\{([A-Za-z_]\w*)\}/;

/** The first step that cannot be played without a model, and why. A Remember that nothing uses is passed over. */
export function firstNeedingModel(steps: Step[]): { index: number; why: string } | undefined {
  const firstRemember = steps.findIndex(({ type }) => type === "remember");
  for (const [index, step] of steps.entries()) {
    if (step.type === "prose") {
      const why = step.verb
        ? `only a model could follow a ${step.verb} step. Check a label instead, as in: Verify "Done" is visible.`
        : `this step fits no known phrase, so only a model could follow it.${phraseSuggestion(step.text)} Reword it, as in: Tap "General". docs/skills.md lists the phrases.`;
      return { index, why };
    }
    if (firstRemember < 0 || index < firstRemember || step.type === "remember") continue;
    let name: string | undefined;
    mapStepTexts(step, (text) => ((name ??= remembered.exec(text)?.[1]), text));
    if (name !== undefined) {
      return {
        index,
        why: `{${name}} comes from a Remember step, which needs a model. Give it as a variable: \${${name.toUpperCase()}}.`,
      };
    }
  }
  return undefined;
}
