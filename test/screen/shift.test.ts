import { expect, test } from "vitest";
import { see } from "../../src/screen/refs.js";
import { describeChanges } from "../../src/tools/screen-text.js";

function viewsOf(...lists) {
  let sight = { target: "t", views: [], nextRef: 1 };
  return lists.map((rows) => {
    const elements = rows.map((row, index) => ({
      ...{ text: `Row ${row}`, role: "row", box: { x: 0, y: index * 20, w: 100, h: 20 } },
    }));
    [sight] = see(
      sight,
      { target: "t", id: rows.join(), screen: { size: { w: 100, h: 900 }, elements } },
      false,
    );
    return sight.views[0];
  });
}

const rows = Array.from({ length: 20 }, (_, index) => index + 1);

test("many rows that only moved share one line, unless they were scrolled", () => {
  const [before, after] = viewsOf(rows, [...rows.filter((row) => row !== 3), 21]);
  expect(describeChanges(before, after).split("\n")).toEqual([
    "Changed:",
    '- "Row 21" at (50, 390) [ref=e21] row',
    expect.stringMatching(/^Moved 20 points up, otherwise as before: 17 elements, from "Row 4" to "Row 20"/),
    'Gone: "Row 3"',
  ]);
  expect(describeChanges(before, after, true)).toContain('- "Row 4" at (50, 50) [ref=e4]');
});

test("a few rows that moved get their new points", () => {
  const [before, after] = viewsOf(rows, rows.toSpliced(17, 1));
  expect(describeChanges(before, after)).toContain('- "Row 20" at (50, 370) [ref=e20]');
});
