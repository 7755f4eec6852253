import { DIAGNOSIS, type Answer } from "../../model/ask.js";
import { failureAdviceSchema, type FailureAdvice } from "../../model/consultation.js";
import type { Effect } from "../../model/effect.js";
import type { Fault } from "../../model/job.js";
import { clip } from "../../model/text.js";
import { formOf, message, problemOf, UNTRUSTED, valueOf } from "./asking.js";

const LONGEST_ANALYSIS = 4000;
const MOST_FIXES = 10;

const SYSTEM = `A skill is a list of steps that is played on a phone or in a browser, and one of its steps has failed. You get the steps up to it, the screen that it failed on, how that differs from the screen of the last pass, and what a rule-based check found.
Say in a few sentences what most likely went wrong, and whether the app or the skill is at fault. Suggest only fixes that the evidence supports: "field" names what to change, such as "step 3 label", "was" its value now and "should_be" the new one.`;

/** The payload stays one JSON object, as a user's command expects it. */
export function askingAdvice(agent: string, dossier: Record<string, unknown>): Effect {
  const messages = message(JSON.stringify({ notice: UNTRUSTED, ...dossier }));
  // A reply in prose is of use as it is, so it is not asked for again.
  const form = { schema: formOf(failureAdviceSchema), repairs: 0 };
  return { type: "ask", ask: { purpose: DIAGNOSIS, agent, system: SYSTEM, messages, ...form } };
}

export function adviceIn(answer: Answer): { advice?: FailureAdvice; fault?: Fault } {
  const { agent, model, usage, stop, text = "" } = answer;
  const prose = stop === "malformed" && text.trim() ? text.trim() : undefined;
  const said =
    valueOf(answer, failureAdviceSchema) ??
    (prose === undefined ? undefined : { analysis: prose, suggested_fixes: [], confidence: "low" as const });
  if (!said) return { fault: { code: "failed", message: problemOf(answer) } };
  return {
    advice: {
      ...{ agent, model, tokens: usage.inputTokens + usage.outputTokens, confidence: said.confidence },
      analysis: clip(said.analysis, LONGEST_ANALYSIS),
      suggested_fixes: said.suggested_fixes.slice(0, MOST_FIXES),
    },
  };
}
