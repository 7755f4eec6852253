/** The numbers of `2`, `v2.1` or `2.1.0`. */
export function partsOf(version: string): number[] | undefined {
  return /^v?\d+(\.\d+){0,2}$/.test(version) ? version.replace("v", "").split(".").map(Number) : undefined;
}

/** By as many numbers as `other` has, so that 2.1.7 equals 2.1. */
function compareParts(one: number[], other: number[]): number {
  return other.map((part, at) => (one[at] ?? 0) - part).find(Boolean) ?? 0;
}

export function meets(version: string, wanted: number[]): boolean {
  const parts = partsOf(version);
  return parts !== undefined && compareParts(parts, wanted) === 0;
}

export function highestFirst(one: string, other: string): number {
  const whole = (version: string) => [...(partsOf(version) ?? []), 0, 0, 0].slice(0, 3);
  return compareParts(whole(other), whole(one));
}

/** For ranges such as `>=1.2, <3`, `^2.1` and `4.x`. Undefined if either cannot be read. */
export function liesInRange(version: string, range: string): boolean | undefined {
  const parts = partsOf(version.replace(/[-+].*/, ""));
  const terms = range.trim().split(/(?<![<>=^~\s])[\s,]+/);
  const verdicts = terms.map((term) => {
    const [, sign = "", number = ""] = /^([<>]=?|[=^~])?\s*(.*?)(?:\.[x*])*$/.exec(term) ?? [];
    const bound = partsOf(number);
    if (!parts || !bound) return undefined;
    const order = compareParts(parts, bound);
    if (sign.startsWith("<")) return order < 0 || (sign === "<=" && order === 0);
    if (sign.startsWith(">")) return order > 0 || (sign === ">=" && order === 0);
    const fixed = sign === "^" && bound[0] !== 0 ? 1 : sign === "^" || sign === "~" ? 2 : 3;
    return order >= 0 && compareParts(parts, bound.slice(0, fixed)) === 0;
  });
  return verdicts.includes(undefined) ? undefined : verdicts.every(Boolean);
}
