// Compiles each generated app's skill, plays it on the app's mutations, and scores it beside blind playback.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSkill } from "../../../dist/effects/skills/read.js";
import { Session } from "../../../dist/runtime/session.js";
import { loadSetup } from "../../../dist/runtime/setup.js";
import { playSkill } from "../../../dist/runtime/testing/play.js";
import { PAGES } from "./apps.js";
import { casesOf } from "./cases.js";
import { Phone } from "./phone.js";

const RIGHT_HITS = PAGES.map((page) => `${page}.wanted`);
/** In seconds. A case that should pass never waits this long, and one that cannot need not. */
const PATIENCE = { passing: 20, failing: 0.1 };
const AT_ONCE = 3;

/**
 * The result of each case. `source` is "ocr" or "tree"; `folder` is an empty one.
 * Each app gets every change, unless they are `dealt` out among the apps.
 */
export async function playMutations(
  folder,
  { source, seed = 1, apps = [0, 1, 2, 3], rounds = 2, dealt = false },
) {
  const results = [];
  for (const [turn, number] of apps.entries()) {
    const { original, cases: all } = casesOf(seed, number, rounds);
    const cases = all.filter((_, index) => !dealt || Math.floor((index * apps.length) / all.length) === turn);
    const place = { home: join(folder, `${source}-${number}`), source };
    mkdirSync(place.home);
    writeFileSync(join(place.home, "skill.md"), original.skill);
    const recording = await play(original, place, { compiles: true, patience: PATIENCE.passing });
    if (!judge(recording.hits).finished)
      throw new Error(`${original.name} did not compile: ${JSON.stringify(recording.report.steps)}`);
    const work = async () => {
      for (let next; (next = cases.shift());) results.push(await score(next, place, recording.hits));
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  }
  return results;
}

async function score({ app, ...mutation }, place, recordedHits) {
  const waits = mutation.kind === "slow";
  const { hits, report } = await play(app, place, { patience: waits ? PATIENCE.passing : PATIENCE.failing });
  const verdict = judge(hits);
  const saysHealed = report.steps.some(({ status }) => status === "healed");
  const passed = verdict.finished && report.ok;
  const met = {
    healed: passed && saysHealed,
    passed,
    untouched: passed && !saysHealed && report.ocrReads === 0,
    stopped: hits.length >= mutation.place && verdict.finished === report.ok,
  };
  return {
    ...{ ...mutation, source: place.source, ...verdict, met: !verdict.wrong && met[mutation.expects] },
    blind: judge(playBlindly(app, recordedHits)),
    hits: hits.map(({ id }) => id),
    why: report.error ?? report.steps.findLast(({ message }) => message)?.message,
  };
}

/** Any tap but the next right one is wrong, even one that hits nothing. */
function judge(hits) {
  const wrong = hits.some(({ id }, index) => id !== RIGHT_HITS[index]);
  return { wrong, finished: !wrong && hits.length === RIGHT_HITS.length };
}

async function play(app, { home, source }, { compiles = false, patience }) {
  const overrides = {
    waitForTimeoutSeconds: patience,
    assertTimeoutSeconds: patience,
    saveFrames: compiles && source === "ocr",
    frameSettleTimeoutUs: 100_000,
  };
  const setup = loadSetup({ cwd: home, env: { HOME: home }, authority: "person", target: "sim", overrides });
  const phone = new Phone(app);
  const session = new Session(setup, "test", (_spec, host) => phone.target(host, source));
  const options = {
    ...{ vars: {}, compiled: !compiles, confirmDestructive: true },
    ...{
      recompile: compiles ? "always" : "never",
      results: { folder: join(home, "results"), stems: new Set() },
    },
  };
  const report = await playSkill(readSkill(join(home, "skill.md"), !compiles), session, options, {});
  return { report, hits: phone.hits };
}

function playBlindly(app, recordedHits) {
  const phone = new Phone(app);
  phone.act({ kind: "launch", name: app.name });
  for (const { at } of recordedHits) phone.act({ kind: "tap", at });
  return phone.hits;
}
