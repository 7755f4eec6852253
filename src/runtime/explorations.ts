import { dirname, join } from "node:path";
import { readExplorations, screensOf, type Chart } from "../journal/map/chart.js";
import { edgesOf } from "../journal/map/outline.js";
import { skillsOf } from "../journal/map/skills.js";
import { twinOf } from "../journal/map/twin.js";
import { writeChart, type Written } from "../journal/map/write.js";
import { JournalReader } from "../journal/reader.js";
import type { Explored } from "../model/exploration.js";
import { firstFew, plural, quote } from "../model/text.js";
import { fitting } from "../tools/screen-text.js";
import type { Emitter } from "./plan/emit/index.js";

const MANIFEST_BUDGET = 3000;
const SKILLS_BUDGET = 10_000;
const NOTES_BUDGET = 2500;
const MOST_NAMED = 12;

export interface Harvest {
  run: string;
  seconds: number;
  explored: Explored;
  chart: Chart;
  written: Written;
  /** What `emit` did. */
  emitted?: string;
}

/** Writes out the last exploration of the run at `path`. Undefined if it found no screen. */
export async function harvest(
  path: string,
  folder: string | undefined,
  emit?: Emitter,
): Promise<Harvest | undefined> {
  const journal = new JournalReader(path);
  const last = (await readExplorations(journal)).at(-1);
  if (!last) return undefined;
  const { call, explored, chart, ms } = last;
  const screens = await screensOf(chart, dirname(dirname(path)), journal);
  const written = await writeChart(chart, screens, folder ?? join(dirname(path), `explored-${call}`));
  const { app, target } = chart;
  const emitted = emit?.({
    app,
    target,
    flows: skillsOf(chart, screens),
    screens,
    guide: twinOf(chart, screens),
  });
  return { run: journal.header.id, seconds: Math.round(ms / 100) / 10, explored, chart, written, emitted };
}

function endingText({ ending, complete }: Explored): string {
  if (complete) return "Every control that is safe to tap was tried, or is like one that was.";
  const rest = "Controls are left untried; exploring with fresh: false (--no-fresh) goes on from this map.";
  const why = {
    exhausted: "It went as deep as max_depth allows, or could not reach a screen again.",
    goal: "It stopped at its goal.",
    screens: "It stopped at max_screens.",
    time: "It stopped at max_time.",
    lost: "It lost its way.",
    cancelled: "It was cancelled.",
    failed: "It failed.",
  };
  return `${why[ending]} ${rest}`;
}

export function keptLines({ kept }: Written): string[] {
  return kept.map(
    (file) => `${file} was not replaced, as it holds someone's own work. Move it away to get the new one.`,
  );
}

/** What an exploration found, in a few lines. */
export function summaryOf({ explored, chart: { app, map }, written, seconds, emitted }: Harvest): string[] {
  const edges = edgesOf(map);
  const kinds = [...new Set(edges.map(({ kind }) => kind))].map(
    (kind) => `${edges.filter((edge) => edge.kind === kind).length} ${kind}`,
  );
  const skipped = [
    ...new Set(map.places.flatMap((place) => place.skipped.map(({ text }) => quote(text, 40)))),
  ];
  const sampled = map.places.filter((place) => place.sampled).map(({ title }) => quote(title, 40));
  const some = (lead: string, items: string[]) =>
    items.length === 0 ? [] : [`${lead}: ${firstFew(items, MOST_NAMED)}.`];
  return [
    `Explored ${quote(app)}: ${plural(map.places.length, "screen")}, ${plural(edges.length, "edge")}${kinds.length > 0 ? ` (${kinds.join(", ")})` : ""}, ${plural(explored.actions, "action")}, ${seconds} seconds.`,
    endingText(explored),
    ...explored.goals.flatMap(({ goal, place }) =>
      place === undefined
        ? []
        : [`The goal ${quote(goal)} is met on ${quote(map.places[place]?.title ?? "")}.`],
    ),
    ...some("Not tapped", skipped),
    ...some("Sampled", sampled),
    ...some(
      "Dismissed",
      map.interruptions.map(({ title, label }) => `${quote(title, 60)} with ${quote(label, 40)}`),
    ),
    ...fitting([...keptLines(written), ...explored.notes], NOTES_BUDGET).map((note) => `Note: ${note}`),
    `${plural(written.skills.length, "compiled skill")}, map.json, map.mmd and the twin's APP.md are in ${written.folder}`,
    ...(emitted === undefined ? [] : [emitted]),
  ];
}

/** The summary, then as many of the skills as fit in a reply. */
export function harvestText(found: Harvest): string {
  const { skills } = found.written;
  if (skills.length === 1)
    return [...summaryOf(found), "", ...fitting(skills[0]?.text.split("\n") ?? [], SKILLS_BUDGET)].join("\n");
  const manifest = fitting(
    skills.map(({ name, file }, index) => `${index + 1}. ${name} (${file})`),
    MANIFEST_BUDGET,
  );
  const texts = fitting(
    ["", ...skills.map(({ name, text }, index) => `--- Skill ${index + 1}: ${name} ---\n${text}`)],
    SKILLS_BUDGET,
  );
  const left = skills.length - (texts.length - 1);
  return [
    ...summaryOf(found),
    "",
    ...manifest,
    ...(manifest.length < skills.length ? [`and ${skills.length - manifest.length} more`] : []),
    ...texts,
    ...(left > 0
      ? [`${plural(left, "more skill")} did not fit here; get_skill and run_skill take a file's path.`]
      : []),
  ].join("\n");
}
