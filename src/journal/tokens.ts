import type { Usage } from "../model/ask.js";
import type { EffectValue } from "../model/effect.js";
import type { EventOf } from "../model/event.js";
import { plural } from "../model/text.js";

/** What a run's questions to models cost, those that failed included. */
export interface Tokens {
  questions: number;
  input: number;
  output: number;
  bytesSent: number;
  /** Some provider gave no counts. */
  estimated?: boolean;
}

function usageIn(value: EffectValue): Usage | undefined {
  if (value.type === "task") return value.report.scored?.usage;
  return "answer" in value ? value.answer.usage : undefined;
}

export function withCostOf(result: EventOf<"result">, sum: Tokens | undefined): Tokens | undefined {
  const usage = result.status === "ok" ? usageIn(result.value) : result.usage;
  if (!usage) return sum;
  return {
    questions: (sum?.questions ?? 0) + 1,
    input: (sum?.input ?? 0) + usage.inputTokens,
    output: (sum?.output ?? 0) + usage.outputTokens,
    bytesSent: (sum?.bytesSent ?? 0) + usage.bytesSent,
    estimated: sum?.estimated ?? usage.estimated,
  };
}

export function tokensText({ questions, input, output, estimated }: Tokens): string {
  const total = `${estimated ? "about " : ""}${plural(input + output, "token")}`;
  return `Models: ${plural(questions, "question")}, ${total} (${input} in, ${output} out)`;
}
