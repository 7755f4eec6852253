const MOST_KNOWN = 4096;

/**
 * Gives one copy for values that are the same JSON, so that a long run that repeats itself fits in memory.
 * What it gives must not be changed.
 */
export function sharing(): <Value>(value: Value) => Value {
  const known = new Map<string, unknown>();
  return <Value>(value: Value) => {
    if (value === undefined) return value;
    const key = JSON.stringify(value);
    if (known.has(key)) return known.get(key) as Value;
    if (known.size === MOST_KNOWN) known.clear();
    known.set(key, value);
    return value;
  };
}
