import { endsOf } from "../model/blocks.js";
import { InputError } from "../model/errors.js";
import { mapStepTexts, type Step } from "../model/step.js";
import { parsePhrase } from "./phrases.js";
import { variablesOf } from "./variables.js";

/** The phrases that a model's work on a prose step came to. `index` is that step's place in the written skill. */
export interface Expansion {
  index: number;
  steps: string[];
}

export interface Expanded {
  steps: Step[];
  /** For each step, the place of the written one that it comes from. */
  origins: number[];
}

const unfit = new Set<Step["type"]>(["prose", "remember", "scene", "condition", "repeat", "target"]);

const conditional =
  /\b(if|unless|whether|otherwise|in case|(?:when|as) (?:needed|necessary|asked)|(?:dismiss|close|accept|skip) any)\b/i;
const choosing =
  /\b(?:the|my|your) (?:(?:first|last)(?![ -]name)|latest|newest|oldest|cheapest|dearest|nearest|highest|lowest|most|least)\b|\b(?:each|every|whichever|whatever|today|tomorrow|yesterday)\b/i;

/** Why the steps of one run cannot stand for this prose in the next, if its wording says so. */
export function whyNotFixed(prose: string): string | undefined {
  const own = prose.replace(/"[^"]*"|“[^“”]*”|\*\*.*?\*\*|\$\{[^{}]*\}/g, '""');
  const [words] = conditional.exec(own) ?? choosing.exec(own) ?? [];
  return words && `"${words}" may call for other steps in another run`;
}

/** The steps with each compiled prose step replaced by its phrases. Throws `InputError` if they do not fit. */
export function expand(written: Step[], expansions: Expansion[]): Expanded {
  const parts = written.map((step) => [step]);
  for (const { index, steps: phrases } of expansions) {
    const [prose, steps] = [written[index], phrases.flatMap(parsePhrase)];
    if (prose?.type !== "prose" || steps.length === 0 || steps.some(({ type }) => unfit.has(type)))
      throw new InputError(`its phrases for step ${index + 1} do not fit`);
    parts[index] = steps.map((step) => withFallbacksOf(prose, step));
  }
  const size = (from: number, to: number) => parts.slice(from, to).flat().length;
  const steps = written.flatMap((step, index): Step[] => {
    const { first, whole } = endsOf(step, index);
    if (step.type === "repeat") return [{ ...step, bodySteps: size(index + 1, first) }];
    if (step.type !== "condition") return parts[index] ?? [];
    return [{ ...step, ifSteps: size(index + 1, first), elseSteps: size(first, whole) }];
  });
  return { steps, origins: parts.flatMap((some, index) => some.map(() => index)) };
}

/** A fallback may be a secret, so it stays in the skill and is not compiled. */
function withFallbacksOf(prose: Step, step: Step): Step {
  const uses = variablesOf([prose]).filter(({ fallback }) => fallback !== undefined);
  return mapStepTexts(step, (text) =>
    uses.reduce(
      (all, { name, fallback }) => all.replaceAll(`\${${name}}`, () => `\${${name}:-${fallback}}`),
      text,
    ),
  );
}
