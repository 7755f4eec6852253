// Ten-step skills through the command: compiled, against the same skill by live OCR, and on the simulator.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { median, report, timed } from "./report.js";
import { inFolder, inRepository, withSite } from "./servers.js";
import { withChromium, withDisplay, withPhone } from "./skills-windows.js";

const ROUNDS = 3;
const [COMPILED, LIVE] = [[], ["--no-compiled"]];

/** It ends where it began, so one window serves every run. */
const inNotes = [
  ...["Folders", "Travel", "Portugal", "Lisbon", "Cafes"].map((label) => `Tap "${label}"`),
  'Verify "Closed on Mondays" is visible',
  'Tap "Details"',
  'Tap "Sharing"',
  'Verify "Robin can edit" is visible',
  'Tap "Home"',
];
const inSettings = [
  "Launch **Settings**",
  'Tap "General"',
  'Tap "About"',
  'Verify "Model Name" is visible',
  "Press Back",
  'Tap "Keyboard"',
  "Press Back",
  'Tap "Language & Region"',
  'Verify "Portugal" is visible',
  "Press Home",
];

/** Each run has a home folder of its own, as on a fresh machine. */
async function reprise(cwd, DISPLAY, target, args) {
  const env = { PATH: process.env.PATH, HOME: mkdtempSync(join(cwd, "home-")), DISPLAY };
  const command = [inRepository("bin/reprise.js"), ...args, "skill.md", "--target", target, "--json"];
  const { value, ms } = await timed(() => promisify(execFile)(process.execPath, command, { cwd, env }));
  const [skill] = JSON.parse(value.stdout).skills;
  assert.deepEqual(
    skill.steps.filter(({ status }) => status !== "passed"),
    [],
  );
  return { ms: skill.ms, commandMs: ms, reads: skill.ocrReads };
}

/** Compiles the skill, then plays it with each set of flags in turn, so that all meet the same load. */
async function measure(folder, steps, sides, run) {
  const list = steps.map((step, index) => `${index + 1}. ${step}\n`).join("");
  writeFileSync(join(folder, "skill.md"), `---\nname: Ten steps\n---\n\n## Steps\n\n${list}`);
  await run(["compile"]);
  const runs = sides.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, flags] of sides.entries()) runs[side].push(await run(["test", ...flags]));
  }
  return runs.map((some) => ({
    ms: median(some.map(({ ms }) => ms)),
    commandMs: median(some.map(({ commandMs }) => commandMs)),
    reads: Math.max(...some.map(({ reads }) => reads)),
  }));
}

function inChromium(folder, display) {
  const run = (args) => reprise(folder, display, "window:Notes", args);
  return withSite(inRepository("bench/notes"), (url) =>
    withChromium(folder, display, url, () => measure(folder, inNotes, [COMPILED, LIVE], run)),
  );
}

function onPhone(folder, display) {
  const run = (args) => withPhone(folder, display, () => reprise(folder, display, "iphone", args));
  return measure(folder, inSettings, [COMPILED, LIVE], run);
}

function compare(where, [compiled, live], goal) {
  const cells = (name, key) => [name, compiled[key].toFixed(0), live[key].toFixed(0)];
  report(
    `Ten steps ${where}, at a load of ${loadavg()[0].toFixed(1)}`,
    ["", "compiled", "live OCR"],
    [
      { cells: cells("the skill, in ms", "ms"), ratio: live.ms / compiled.ms, goal },
      { cells: cells("the whole command, in ms", "commandMs"), ratio: live.commandMs / compiled.commandMs },
      { cells: cells("OCR reads, at most", "reads"), ratio: compiled.reads / live.reads, goal: { most: 0 } },
    ],
  );
}

export default async function () {
  await withDisplay(async (display) => {
    compare("in a Chromium window", await inFolder((folder) => inChromium(folder, display)), { least: 5 });
    // Here both sides spend most of their time on Spotlight's keys, and on the stand-in's drawing.
    compare("on a phone in a window", await inFolder((folder) => onPhone(folder, display)));
  });
  const [sim] = await inFolder((folder) =>
    measure(folder, inSettings, [COMPILED], (args) => reprise(folder, "", "sim", args)),
  );
  report(
    "Ten steps on sim, against one second",
    ["", "ms"],
    [
      { cells: ["the skill", sim.ms.toFixed(0)], ratio: sim.ms / 1000, goal: { most: 1 } },
      { cells: ["the whole command", sim.commandMs.toFixed(0)], ratio: sim.commandMs / 1000 },
    ],
  );
}
