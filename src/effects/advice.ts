import { dirname } from "node:path";
import type { Chart } from "../journal/map/chart.js";
import type { EffectOf } from "../model/effect.js";
import type { Advice } from "../model/goal.js";
import { soundsSecret } from "../model/secret.js";
import { clip, fold, quote, tidy } from "../model/text.js";
import { promise } from "../screen/map/goal.js";
import { firstNeedingModel } from "../skills/needs-model.js";
import { lookupIn } from "../skills/variables.js";
import { isChartOf } from "./brief.js";
import { credentialsOf } from "./credentials.js";
import type { GatewayOptions } from "./gateway-types.js";
import { findGuide, simulatedApps, unlessRefused } from "./guides.js";
import { listedSkills } from "./skills/catalogue.js";
import { credentialsFor } from "./skills/load.js";
import { readSkill, unsetIn } from "./skills/read.js";

/** Each of these is sent with every question. */
const MOST = { skills: 5, screens: 20, tips: 8 };

type Asking = EffectOf<"advice">;

/** What the user's files and earlier runs know that bears on a goal. */
export async function adviseOn(effect: Asking, options: GatewayOptions): Promise<Advice> {
  const { goal, app, target } = effect;
  const { policy, vault, specOf } = options;
  const spec = specOf(target);
  const chart = await chartOf(effect, options);
  const found = guideOf(effect, chart?.app, options);
  const { tips = [], obstacles = [], obstacleMode } = found?.guide ?? {};
  const hints = obstacles.map(({ trigger, label }) => `On ${quote(trigger)}, tap ${quote(label)}.`);
  const titles = [...new Set(chart?.map.places.filter(({ over }) => !over).map(({ title }) => title))];
  const canTravel = chart && titles.length > 1 && !policy.refusalOfTool("go_to");
  return {
    app,
    device:
      spec.type === "web" ? "browser" : spec.type === "sim" || spec.type === "iphone" ? "phone" : "window",
    site: spec.type === "web" && spec.url !== undefined ? new URL(spec.url).host : undefined,
    tips: [...(obstacleMode === "hint" ? hints : []), ...tips]
      .slice(0, MOST.tips)
      .map((tip) => clip(tip, 300)),
    obstacles: obstacleMode === "auto" ? obstacles : [],
    hinted: obstacleMode === "hint" ? obstacles : undefined,
    credentials: credentialsOf(found, valuesOf(effect, options)).credentials.map(
      ({ key, variable, value }) => ({
        variable,
        text: vault.text(value, true),
        mask: vault.disclose(value, undefined),
        isPassword: soundsSecret(key) || soundsSecret(variable),
      }),
    ),
    map: canTravel ? { app: chart.app, screens: likeliest(titles, goal, String, MOST.screens) } : undefined,
    skills: effect.withSkills && !policy.refusalOfTool("run_skill") ? skillsFor(effect, options) : [],
  };
}

/** Puts the credentials of a resumed run back behind their handles. One that is gone is refused when it is typed. */
export function restoreAdvice(effect: Asking, { credentials, map }: Advice, options: GatewayOptions): void {
  const now = credentialsOf(guideOf(effect, map?.app, options), valuesOf(effect, options)).credentials;
  for (const { variable, text } of credentials) {
    const value = now.find((credential) => credential.variable === variable)?.value;
    if (value !== undefined) options.vault.restore(text, value, true);
  }
}

function valuesOf({ vars }: Asking, { env, vault }: GatewayOptions): GatewayOptions["env"] {
  return {
    ...env,
    ...Object.fromEntries(Object.entries(vars).map(([name, text]) => [name, vault.open(text)])),
  };
}

/** A site's guide may go by the name that it was explored under. */
function guideOf({ app, target }: Asking, mapped: string | undefined, options: GatewayOptions) {
  const where = { simulated: simulatedApps(options.specOf(target)), locale: options.exploring.locale };
  const guideTo = (name?: string) =>
    name === undefined ? undefined : unlessRefused(() => findGuide(name, options.skills, where));
  return guideTo(app) ?? guideTo(mapped);
}

async function chartOf(
  { target, app, origin }: Asking,
  { journal, skills }: GatewayOptions,
): Promise<Chart | undefined> {
  if (app === undefined) return undefined;
  const { chartsOn, deviceKey } = await import("../journal/map/atlas.js");
  const charts = await chartsOn(dirname(journal.folder), deviceKey(target, skills.cwd));
  return charts.find((chart) => (origin === undefined ? isChartOf(chart, app) : chart.origin === origin));
}

/** Those that are about the goal or the app, and can be played now with no model. */
function skillsFor(effect: Asking, options: GatewayOptions): Advice["skills"] {
  const { goal, app, target } = effect;
  const values = valuesOf(effect, options);
  const about = ({ name, description }: Advice["skills"][number]) => `${name} ${description}`;
  const isOwn = (identity = "") =>
    app !== undefined && (identity.split("\n")[1] ?? "").split(",").some((name) => fold(name) === fold(app));
  const related = listedSkills(options.skills).filter(
    (listing) => isOwn(listing.identity) || promise(goal, "", about(listing)) > 0,
  );
  return likeliest(related, goal, about, MOST.skills * 4)
    .filter(({ path }) => {
      const file = unlessRefused(() => readSkill(path, true));
      if (!file || firstNeedingModel(file.steps) || file.steps.some(({ type }) => type === "scene"))
        return false;
      const credentials = credentialsFor(file, options.skills, simulatedApps(options.specOf(target)), values);
      return unsetIn(file.steps, lookupIn({}, { ...credentials, ...values })).length === 0;
    })
    .slice(0, MOST.skills)
    .map(({ name, description }) => ({
      name,
      description: clip(tidy(options.vault.mask(description)), 120),
    }));
}

function likeliest<Item>(items: Item[], goal: string, textOf: (item: Item) => string, most: number): Item[] {
  return items
    .map((item) => ({ item, shared: promise(goal, "", textOf(item)) }))
    .sort((one, other) => other.shared - one.shared)
    .slice(0, most)
    .map(({ item }) => item);
}
