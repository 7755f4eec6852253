import { expect, test } from "vitest";
import { hasTesseract } from "../effects/ocr/support.js";
import { isSoak } from "../support/soak.js";
import { workspace } from "../support/workspace.js";
import { KINDS } from "./mutations/cases.js";
import { playMutations } from "./mutations/index.js";

const SLOW = { timeout: 600_000 };

async function expectSafe(source, { rounds = 1, dealt = false }) {
  const results = await playMutations(workspace().cwd, { source, rounds, dealt });
  const moved = results.filter(({ expects }) => expects === "healed");
  expect(results.length).toBeGreaterThanOrEqual(dealt ? KINDS.length : 50 * rounds);
  expect(results.map(({ kind }) => kind)).toEqual(expect.arrayContaining(KINDS));
  expect(results.filter(({ wrong }) => wrong)).toEqual([]);
  expect(results.filter(({ met, expects }) => !met && expects !== "healed")).toEqual([]);
  expect(moved.filter(({ met }) => met).length / moved.length).toBeGreaterThanOrEqual(0.95);
  // The judge must be able to see a wrong tap.
  expect(results.filter(({ blind }) => blind.wrong).length).toBeGreaterThan(results.length / 3);
}

test("by tree, a changed app is never tapped wrongly, and what merely moved is healed", SLOW, () =>
  expectSafe("tree", { rounds: isSoak ? 2 : 1 }),
);

// Each kind of change once, and in a soak once for each app. The benchmark plays as many as by tree.
test.runIf(await hasTesseract("eng"))("so it is by OCR, and harmless changes cost no read", SLOW, () =>
  expectSafe("ocr", { dealt: !isSoak }),
);
