import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { installApps } from "../../../../src/effects/targets/sim/install.js";
import { freshSession } from "../../../../src/effects/targets/sim/state.js";
import { screenSchema } from "../../../../src/model/screen.js";
import { corpus, hasCorpus } from "../../../support/needs.js";
import { scratch, startPhone } from "./support.js";

const root = join(corpus, "mirroir-skills");
const files = hasCorpus()
  ? readdirSync(root, { recursive: true }).filter((file) => file.endsWith("APP.md"))
  : [];

/** The labels to tap from the root to each screen that taps can reach. */
function routesOf(app) {
  const routes = new Map([[app.root, []]]);
  for (const [id, route] of routes) {
    const { elements, tabs = [], back } = app.screens.get(id);
    for (const { label, to } of [...elements, ...tabs, { label: "Back", to: back }]) {
      if (app.screens.has(to) && !routes.has(to)) routes.set(to, [...route, label]);
    }
  }
  return routes;
}

async function dismissDialogs(phone) {
  for (let screen = await phone.look(); screen.dialog; screen = await phone.look()) {
    await phone.tap(screen.elements.at(-1).text);
  }
}

async function scrollTo(phone, label) {
  while (!(await phone.texts()).includes(label) && (await phone.look()).more?.includes("below")) {
    await phone.scroll("up");
  }
}

/** A screen that no tap reaches is opened from a saved state. */
async function phoneAt(apps, app, id, route) {
  const state = { version: 1, front: { kind: "app" }, running: [freshSession(app.name, id)] };
  const folder = scratch(route ? {} : { "sim-state.json": JSON.stringify(state) });
  const phone = startPhone({ apps }, { folder });
  await phone.launch(app.spotlightName);
  await dismissDialogs(phone);
  for (const label of route ?? []) {
    await scrollTo(phone, label);
    await phone.tap(label);
    await dismissDialogs(phone);
  }
  return phone;
}

describe.skipIf(files.length === 0)("other projects' apps", () => {
  it("are installed together", () => {
    expect(installApps(root)).toHaveLength(files.length);
  });

  it.each(files)("every screen of %s is reached, read and drawn", async (file) => {
    const apps = join(root, file);
    const [app] = installApps(apps);
    const routes = routesOf(app);
    expect(app.warnings).toEqual([]);
    for (const { id, title, elements } of app.screens.values()) {
      const phone = await phoneAt(apps, app, id, routes.get(id));
      expect(screenSchema.parse(await phone.look())).toMatchObject({ app: app.name, title });
      expect((await phone.picture()).length).toBeGreaterThan(5000);
      for (const { label } of elements.filter((element) => element.label)) {
        await scrollTo(phone, label);
        expect(await phone.texts()).toContain(label);
      }
    }
  });
});
