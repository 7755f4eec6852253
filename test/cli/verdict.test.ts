import { expect, test } from "vitest";
import { verdict } from "../../src/cli/verdict.js";

const failed = { status: "failed", line: 3, type: "tap", label: "Buy", message: "It is not there." };
const report = { name: "buy", run: "1", ok: false, needs: [], steps: [failed] };

test.for([
  ["web", "web:http://localhost:3000", false],
  ["web", "sim", true],
  ["web:http://localhost:3000", "web", true],
  ["web:http://localhost:3000", "web:http://localhost:4000", true],
])("a failure of a skill from %s that is played on %s points at the target: %s", ([from, target, points]) => {
  const skill = { path: "buy.md", compiled: { device: { target: from } } };
  expect(verdict(report, skill, target).includes("--target chooses")).toBe(points);
});
