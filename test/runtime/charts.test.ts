import { expect, test } from "vitest";
import { machineCharts, UNNAMED_GUARD } from "../../src/runtime/machine-charts.js";

const charts = machineCharts();
const arrowsIn = (name, { arrows, states }) => [
  ...arrows.map(({ from = "any", to, label }) => `${name}: ${from} → ${to}: ${label}`),
  ...states.flatMap((state) => (state.inner ? arrowsIn(`${name}.${state.name}`, state.inner) : [])),
];
const arrows = Object.entries(charts).flatMap(([name, chart]) => arrowsIn(name, chart));

test("no chart has an unnamed guard", () => {
  expect(arrows.filter((arrow) => arrow.includes(`[${UNNAMED_GUARD}]`))).toEqual([]);
});

test("an arrow shows its event, its guard and the guard's parameter", () => {
  expect(arrows).toContain("chore: choosing → spawning: [is spawn]");
  expect(arrows).toContain("playback: stepping → onErrand: done [isErrand]");
});

test("an arrow with neither says whether it has a rival, and from which inner state it leaves", () => {
  expect(arrows).toContain("run: choosing → idle: otherwise");
  expect(arrows).toContain("explorer: forgoing → choosing: then");
  expect(arrows).toContain("errand: searching → launched: otherwise from opened");
  expect(arrows).toContain("errand: surveying → ended: after placing");
});
