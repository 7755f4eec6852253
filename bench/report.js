export function median(values) {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

/** Prints a table. A row with a `goal` is a ratio that must hold, or the benchmark fails. */
export function report(title, heads, rows) {
  const lines = rows.map(({ cells, ratio, goal }) => {
    if (ratio === undefined) return cells;
    if (!goal) return [...cells, ratio.toFixed(2)];
    const met = ratio >= (goal.least ?? 0) && ratio <= (goal.most ?? Infinity);
    if (!met) process.exitCode = 1;
    const bound = goal.least ? `≥ ${goal.least.toFixed(2)}` : `≤ ${goal.most.toFixed(2)}`;
    return [...cells, ratio.toFixed(2), `${bound} ${met ? "met" : "MISSED"}`];
  });
  const table = [[...heads, "ratio", "goal"], ...lines];
  const width = (column) => Math.max(...table.map((line) => line[column]?.length ?? 0));
  console.log(`\n${title}`);
  for (const line of table)
    console.log(`  ${line.map((cell, column) => cell.padEnd(width(column))).join("   ")}`.trimEnd());
}
