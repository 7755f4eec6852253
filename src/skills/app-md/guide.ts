import { guideSchema, type Credential, type Guide } from "../../model/guide.js";
import { LONGEST_LINE } from "../../model/limits.js";
import { quote } from "../../model/text.js";
import { readObstacle } from "../obstacles.js";
import {
  bulletsOf,
  checkVersion,
  findEntry,
  Problems,
  readDocument,
  sectionNamed,
  textOf,
  type Entry,
  type Section,
} from "./document.js";
import { readId, unquote } from "./phrase.js";
import { readTabs, tabNames, tabSections } from "./tabs.js";

export interface AppGuide {
  guide: Guide;
  credentials: Credential[];
}

const SECTIONS = ["Structure", "Tabs", "Deep Tabs", "Obstacles", "Skip", "Credentials", "Tips", "Landmarks"];
const SETTINGS = ["archetype", "playable", "reset_before_explore"];

/** The names by which an APP.md's app is known. It reads only the start, so one huge file spoils no search. */
export function appNamesIn(text: string, file: string): string[] {
  const { frontMatter } = readDocument(text.slice(0, LONGEST_LINE), file);
  return ["app", "spotlight_name"].flatMap((key) => textOf(frontMatter, key) ?? []);
}

/**
 * What an APP.md says about finding one's way in its app, or undefined if it names no app or gives no guidance.
 * Throws `InputError` for a version that we cannot read.
 */
export function readGuide(text: string, file: string): AppGuide | undefined {
  const document = readDocument(text, file);
  const problems = new Problems(file);
  const setting = (key: string) => textOf(document.frontMatter, key);
  const section = (heading: string) => sectionNamed(document, heading);
  const bullets = (heading: string) => bulletsOf(section(heading)).map((line) => line.text);
  const labels = (heading: string) => bullets(heading).flatMap((bullet) => readLabel(bullet) || []);
  const app = setting("app");
  const tabs = tabSections(document);
  if (app === undefined || !(SECTIONS.some(section) || SETTINGS.some(setting) || tabs.length > 0))
    return undefined;
  checkVersion(document.frontMatter, problems);

  const layout = section("Tab Layout")?.entries ?? [];
  const isVertical = /^vertical/i.test(readId(findEntry(layout, "orientation")?.value) ?? "");
  const { tabEdge, obstacleMode } = guideSchema.shape;
  const [resets, playable] = [setting("reset_before_explore"), setting("playable")];
  const guide: Guide = {
    app,
    path: file,
    locale: setting("locale"),
    archetype: setting("archetype"),
    resetsFirst: resets === undefined ? undefined : /^(true|yes|1)$/i.test(resets),
    playable: playable?.toLowerCase() === "observe-only" ? undefined : playable,
    context: [proseOf(section("Structure")), ...tabs.map((tab) => `${tab.heading}:\n${proseOf(tab)}`)]
      .join("\n\n")
      .trim(),
    tabs: readTabs(document),
    tabEdge: choose(findEntry(layout, "edge"), tabEdge.options, isVertical ? "left" : "bottom", problems),
    deepTabs: tabNames(bullets("Deep Tabs")),
    obstacleMode: choose(
      findEntry(document.frontMatter, "obstacle_mode"),
      obstacleMode.options,
      "auto",
      problems,
    ),
    obstacles: bulletsOf(section("Obstacles")).flatMap((bullet) => {
      const obstacle = readObstacle(bullet);
      if (!obstacle) problems.warn(bullet.line, 'This is no rule. Write it like: - Rate us → tap "Later".');
      return obstacle ?? [];
    }),
    skip: labels("Skip"),
    tips: bullets("Tips"),
    landmarks: labels("Landmarks"),
    warnings: problems.warnings,
  };
  return { guide, credentials: bullets("Credentials").flatMap(readCredential) };
}

/** A remark may follow a label in quotes. */
function readLabel(bullet: string): string {
  return unquote(/^(["“].+?["”])\s+[(#—–-]/.exec(bullet)?.[1] ?? bullet);
}

function readCredential(bullet: string): Credential[] {
  const [, key, value] = /^((?:(?!\$\{)[^:])+):(.*)$/.exec(bullet) ?? [];
  return key === undefined || value === undefined ? [] : [{ key: unquote(key), value: unquote(value) }];
}

function proseOf(section: Section | undefined): string {
  return (section?.lines ?? [])
    .map(({ text }) => text)
    .join("\n")
    .trim();
}

function choose<Choice extends string>(
  entry: Entry | undefined,
  choices: readonly Choice[],
  usual: Choice,
  problems: Problems,
): Choice {
  const chosen = choices.find((choice) => choice === readId(entry?.value)?.toLowerCase());
  if (entry && !chosen) {
    const fix = `Use one of: ${choices.join(", ")}.`;
    problems.warn(entry.line, `${quote(entry.value)} is not a known ${entry.key}, so it is ${usual}. ${fix}`);
  }
  return chosen ?? usual;
}
