/** The score in a judge's reply: a lone number from 0 to 1, perhaps after "Score:" and before full stops. */
export function scoreOf(reply: string): number | undefined {
  const [, numeral] =
    /^(?:score:\s*)?(\+?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)[\s.]*$/i.exec(reply.trim()) ?? [];
  return Number(numeral) <= 1 ? Number(numeral) : undefined;
}
