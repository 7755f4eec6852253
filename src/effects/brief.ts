import { dirname } from "node:path";
import type { Chart } from "../journal/map/chart.js";
import type { EffectOf } from "../model/effect.js";
import { messageOf, Refusal } from "../model/errors.js";
import type { Brief } from "../model/exploration.js";
import type { AppMap } from "../model/map.js";
import type { Step } from "../model/step.js";
import { fold, quote } from "../model/text.js";
import { skipTest, whySkipped } from "../screen/map/caution.js";
import { placesNamed } from "../screen/map/names.js";
import { credentialsOf } from "./credentials.js";
import type { GatewayOptions } from "./gateway-types.js";
import { findGuide, simulatedApps } from "./guides.js";
import { loadPatterns } from "./patterns.js";
import type { TargetSpec } from "./targets/target.js";
import { checkFence } from "./targets/web/abilities.js";

type Briefing = Pick<
  GatewayOptions,
  "journal" | "vault" | "policy" | "specOf" | "skills" | "env" | "exploring"
>;

/** Gathers all that the machines need to explore an app or to go about it, and refuses what could not be done. */
export async function briefOn(
  effect: EffectOf<"brief">,
  briefing: Briefing,
  inFront: string | undefined,
): Promise<Brief> {
  const { policy, vault, skills, env, exploring } = briefing;
  const spec = briefing.specOf(effect.target);
  if (spec.type === "web") checkFence(spec);
  const device = deviceOf(spec);
  const charts = effect.fresh ? [] : await chartsFor(effect.target, spec, briefing);
  const chart =
    effect.screen === undefined
      ? chartOfApp(charts, effect.app, device)
      : chartWithScreen(charts, effect, inFront);
  const app = (effect.screen === undefined ? effect.app : chart?.app) ?? "";
  policy.checkWalk(app, effect.screen === undefined);

  const found = guideOn(app, spec, briefing);
  const guide = found?.guide;
  if (guide?.playable !== undefined && effect.screen === undefined)
    throw new Refusal(
      `${guide.path} says that ${quote(app)} is a game (playable: ${guide.playable}), where a tap is a move. It is not explored.`,
    );
  const skip = [...new Set([...(guide?.skip ?? []), ...policy.skipElements()])];
  skip.forEach(checkSkipEntry);
  const patterns = effect.screen === undefined ? loadPatterns(skills) : undefined;
  const { credentials, unset } = credentialsOf(found, env);
  const isRecipe =
    guide?.archetype === undefined ||
    !patterns ||
    patterns.recipes.some(({ name }) => name === guide.archetype);
  return {
    ...{ app, device, skip, guide, patterns, origin: chart?.origin },
    opening: openingOf(app, spec, guide?.resetsFirst, chart)
      .filter(({ type }) => type !== "reset_app" || !policy.refusalOfStep(type, app))
      .map((step) => sealed(step, briefing)),
    credentials: credentials.map(({ key, variable, value }) => ({
      key,
      variable,
      text: vault.text(value, true),
    })),
    mostUnclassified: exploring.mostUnclassified,
    known: chart && withoutSkipped(chart.map, skip),
    warnings: [
      ...(guide?.warnings ?? []),
      ...(patterns?.rejected ?? []),
      ...(isRecipe
        ? []
        : [
            `${guide?.path}: there is no recipe ${quote(guide?.archetype ?? "")}, so the archetype is detected.`,
          ]),
      ...unset.map((name) => `${name} is not set, so that credential is not used.`),
    ],
  };
}

/** Puts the credentials of a resumed run back behind their handles. */
export function restoreBrief({ app, credentials }: Brief, target: string, briefing: Briefing): void {
  const now = credentialsOf(guideOn(app, briefing.specOf(target), briefing), briefing.env).credentials;
  for (const { key, variable, text } of credentials) {
    const value = now.find((credential) => credential.key === key)?.value;
    if (value === undefined)
      throw new Refusal(
        `To go on, the explorer needs ${variable} again. Give it with --var ${variable}=value.`,
      );
    briefing.vault.restore(text, value, true);
  }
}

function guideOn(app: string, spec: TargetSpec, { skills, exploring }: Briefing) {
  return findGuide(app, skills, {
    simulated: simulatedApps(spec),
    locale: exploring.locale,
  });
}

function sealed(step: Step, { vault }: Briefing): Step {
  return step.type === "open_url" && typeof step.url === "string"
    ? { ...step, url: vault.address(step.url) }
    : step;
}

function deviceOf({ type }: TargetSpec): Brief["device"] {
  if (type === "desktop" || type === "image")
    throw new Refusal(
      `An app is needed, and the target is ${type === "image" ? "a still picture" : "the whole desktop"}. Use window:<title>, web:<url>, iphone or sim.`,
    );
  return type === "web" ? "browser" : type === "window" || type === "custom" ? "window" : "phone";
}

function openingOf(
  name: string,
  spec: TargetSpec,
  resetsFirst: boolean | undefined,
  chart: Chart | undefined,
): Step[] {
  if (spec.type === "window" || spec.type === "custom") return [];
  if (spec.type === "web" && spec.url === undefined) {
    if (/^https?:\/\//.test(name)) return [{ type: "open_url", url: name }];
    if (chart?.opening[0]?.type === "open_url") return chart.opening;
    throw new Refusal(
      "This browser's target names no address. Use --target web:<url>, or give the address in place of the app's name.",
    );
  }
  // A phone's app opens where it was left. In a browser a reset would also forget who is signed in.
  const resets = resetsFirst ?? spec.type !== "web";
  return [...(resets ? [{ type: "reset_app", name } as const] : []), { type: "launch", name }];
}

async function chartsFor(target: string, spec: TargetSpec, { journal, skills }: Briefing): Promise<Chart[]> {
  const { chartsOn, deviceKey } = await import("../journal/map/atlas.js");
  const charts = await chartsOn(dirname(journal.folder), deviceKey(target, skills.cwd));
  const origin = spec.type === "web" && spec.url !== undefined ? new URL(spec.url).origin : undefined;
  const own = charts.filter((chart) => chart.origin === origin || chart.target === target);
  return origin === undefined ? charts : own;
}

export function isChartOf({ app, origin }: Chart, name: string): boolean {
  return (
    fold(app) === fold(name) ||
    (origin !== undefined && (name.startsWith(origin) || new URL(origin).hostname === name))
  );
}

function chartOfApp(charts: Chart[], app = "", device: Brief["device"]): Chart | undefined {
  return (
    charts.find((chart) => isChartOf(chart, app)) ??
    (device !== "phone" && charts.length === 1 && !URL.canParse(app) ? charts[0] : undefined)
  );
}

function chartWithScreen(
  all: Chart[],
  { app, screen = "" }: EffectOf<"brief">,
  inFront: string | undefined,
): Chart {
  const charts = all.filter((chart) => app === undefined || isChartOf(chart, app));
  const names = (some: Chart[]) => some.map((chart) => quote(chart.app, 60)).join(", ");
  const having = charts.filter(({ map }) => placesNamed(map, screen).length > 0);
  const choices = having.length > 0 ? having : charts;
  const chart =
    choices.length === 1
      ? choices[0]
      : choices.find((choice) => inFront !== undefined && isChartOf(choice, inFront));
  if (chart) return chart;
  if (having.length > 1)
    throw new Refusal(`${names(having)} each have a screen named ${quote(screen)}. Give app.`);
  const lack =
    charts.length > 0
      ? `No map has a screen named ${quote(screen)}`
      : `There is no map${app === undefined ? "" : ` of ${quote(app)}`} on this target`;
  throw new Refusal(
    `${lack}${all.length > 0 ? `; there are maps of ${names(all)}` : ""}. generate_skill with action "explore" makes one.`,
  );
}

function checkSkipEntry(entry: string): void {
  try {
    skipTest(entry);
  } catch (error) {
    throw new Refusal(
      `The skip entry ${quote(entry)} is no regular expression (${messageOf(error)}). Correct it in APP.md or skipElements.`,
    );
  }
}

/** A label may have joined the skip list since the map was made. */
function withoutSkipped(map: AppMap, skip: string[]): AppMap {
  const places = map.places.map((place) => ({
    ...place,
    controls: place.controls.filter(({ text, exit }) => exit || !whySkipped(text, skip)),
  }));
  return { ...map, places };
}
