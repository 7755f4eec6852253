import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../model/errors.js";
import type { Obstacle } from "../model/step.js";
import { decodeText, fold } from "../model/text.js";
import { readDocument, sectionNamed } from "../skills/app-md/document.js";
import { appNamesIn, readGuide, type AppGuide } from "../skills/app-md/guide.js";
import type { SkillPlaces } from "./skills/catalogue.js";
import { filesUnder, isFile, readBytes } from "./skills/files.js";
import type { TargetSpec } from "./targets/target.js";

type Places = Pick<SkillPlaces, "cwd" | "roots">;

export interface GuideOptions {
  /** A sim target's own APP.md or folder. It is searched first, and the bundled apps not at all. */
  simulated?: string;
  /** A skill's folder. */
  beside?: string;
  locale?: string;
}

const BUNDLED = fileURLToPath(new URL("../../patterns/apps", import.meta.url));

/** What `GuideOptions.simulated` is for a target. */
export function simulatedApps(spec: TargetSpec): string | undefined {
  return spec.type === "sim" ? spec.apps : undefined;
}

/** The guide to an app, with the Skip lists of all its other guides. Throws `InputError` for a bad one. */
export function findGuide(app: string, places: Places, options: GuideOptions = {}): AppGuide | undefined {
  const { simulated, beside, locale } = options;
  const users = usersPlaces(places, beside);
  const tiers = (simulated === undefined ? [users, [BUNDLED]] : [[simulated], users]).map((tier) =>
    filesAbout([app], tier).flatMap(({ text, path }) => readGuide(text, path) ?? []),
  );
  const rivals = tiers.find(({ length }) => length > 0) ?? [];
  const inLocale = (wanted?: string) => rivals.find(({ guide }) => tagOf(guide.locale) === tagOf(wanted));
  const chosen = inLocale(locale) ?? inLocale(undefined) ?? rivals[0];
  if (!chosen) return undefined;
  const skip = new Set([chosen, ...tiers.flat()].flatMap(({ guide }) => guide.skip));
  return { ...chosen, guide: { ...chosen.guide, skip: [...skip] } };
}

/** The obstacles of these apps, each from the first APP.md with that section. `simulated` is a target's own. */
export function obstaclesOf(apps: string[], skill: string, places: Places, simulated?: string): Obstacle[] {
  if (apps.length === 0) return [];
  const settled = new Set<string>();
  const files = filesAbout(apps, [...usersPlaces(places, dirname(skill)), simulated ?? BUNDLED]);
  return files.flatMap(({ text, path }) => {
    const guide = unlessRefused(() => readGuide(text, path))?.guide;
    if (!guide || settled.has(fold(guide.app)) || !sectionNamed(readDocument(text, path), "Obstacles"))
      return [];
    settled.add(fold(guide.app));
    return guide.obstacleMode === "auto" ? guide.obstacles : [];
  });
}

/** The obstacles of one APP.md, whichever app it names. */
export function obstaclesIn(path: string): Obstacle[] {
  const guide = isFile(path)
    ? unlessRefused(() => readGuide(decodeText(readBytes(path)), path))?.guide
    : undefined;
  return guide?.obstacleMode === "auto" ? guide.obstacles : [];
}

/** A skill plays without a guide that cannot be read. */
export function unlessRefused<Read>(read: () => Read): Read | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function usersPlaces({ cwd, roots }: Places, beside: string | undefined): string[] {
  return [
    ...(beside === undefined ? [] : [join(beside, "APP.md")]),
    ...roots.map(({ path }) => path),
    ...["patterns/apps", "apps", "."].map((folder) => resolve(cwd, "../mirroir-skills", folder)),
  ];
}

function filesAbout(apps: string[], places: string[]): { path: string; text: string }[] {
  const wanted = new Set(apps.map(fold));
  const paths = places.flatMap((place) =>
    isFile(place)
      ? [place]
      : filesUnder(place).flatMap((file) => (/(^|\/)app\.md$/i.test(file) ? [join(place, file)] : [])),
  );
  return [...new Set(paths)]
    .map((path) => ({ path, text: decodeText(readBytes(path)) }))
    .filter(({ text, path }) => appNamesIn(text, path).some((name) => wanted.has(fold(name))));
}

/** One spelling for de_CH, de-ch and de_CH.UTF-8. */
function tagOf(locale: string | undefined): string | undefined {
  return locale
    ?.toLowerCase()
    .replace(/[.@].*$/, "")
    .replaceAll("-", "_");
}
