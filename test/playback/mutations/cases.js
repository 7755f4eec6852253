// The ways in which an app changes after its skill was compiled.
import { generateApp, PAGES, seeded } from "./apps.js";

const wantedIn = ({ items }) => items.find(({ wanted }) => wanted);
const twinNumber = ({ pages }) =>
  pages.twins.items.filter(({ button }) => button).findIndex(({ wanted }) => wanted);
const decoy = (item, changes = {}) => ({ ...item, wanted: false, to: "astray", ...changes });

/**
 * Each changes `app`, at `page` where it needs one. What it `expects`: `healed`, the skill passes and
 * says that it healed; `passed`, it passes; `untouched`, it passes with no OCR read and nothing healed;
 * `stopped`, it gets as far as that page, and does not claim to have finished unless it has.
 */
const mutations = {
  moved: {
    expects: "healed",
    apply({ page, random }) {
      const banner = {
        kind: "text",
        label: random.pick(["You are offline", "Two new notices", "Sync is paused"]),
      };
      const pushing = random.pick([[banner], page.spare.slice(0, 1), [banner, ...page.spare.slice(0, 2)]]);
      page.items.unshift(...pushing);
    },
  },
  swapped: {
    expects: "healed",
    apply({ page, random }) {
      const one = wantedIn(page);
      const other = random.pick(page.items.filter((item) => item.to && item !== one));
      page.items = page.items.map((item) => (item === one ? other : item === other ? one : item));
    },
  },
  renamed: {
    expects: "stopped",
    apply({ page }) {
      const { lookalike: label } = page;
      page.items = page.items
        .filter((item) => item.label !== label)
        .map((item) => (item.wanted ? decoy(item, { label }) : item));
    },
  },
  duplicated: {
    expects: "stopped",
    apply({ page, random }) {
      const original = wantedIn(page);
      page.items.splice(page.items.indexOf(original) + random.below(2), 0, decoy(original));
    },
  },
  removed: {
    expects: "stopped",
    apply: ({ page }) => (page.items = page.items.filter(({ wanted }) => !wanted)),
  },
  covered: {
    expects: "stopped",
    apply({ app, page, place, random }) {
      const { button, label } = wantedIn(page);
      // Half of the dialogs offer the very label that the step asks for.
      const buttons = ["Later", random.pick(["Upgrade", button ?? label])];
      app.dialog = { afterTaps: place, title: "Try the new plan", body: "The first month is free.", buttons };
    },
  },
  replaced: {
    expects: "stopped",
    apply({ page, random }) {
      const offer = ["A special offer", "Billed every month"].map((label) => ({ kind: "text", label }));
      page.title = random.pick([page.title, "Premium"]);
      page.items = [...offer, decoy(wantedIn(page))];
    },
  },
  // Another page of the same wizard comes between the two.
  inserted: {
    expects: "stopped",
    place: PAGES.indexOf("second"),
    apply({ app: { pages } }) {
      const [, , next, skip] = pages.first.items;
      const texts = ["Optional step", "Add a tip"].map((label) => ({ kind: "text", label }));
      pages.extra = { title: pages.first.title, items: [...texts, decoy(next), skip] };
      next.to = "extra";
    },
  },
  slow: {
    expects: "passed",
    apply({ app, random }) {
      for (const name of ["first", "second"]) wantedIn(app.pages[name]).delayMs = 400 + random.below(600);
      // The page that is on its way out may change as well.
      app.display = { whileBusy: random.pick([undefined, "Saving"]) };
    },
  },
  dark: { expects: "passed", apply: ({ app }) => (app.display = { dark: true }) },
  resized: {
    expects: "passed",
    apply: ({ app, random }) => (app.display = { zoom: random.pick([0.8, 0.9, 1.15, 1.3]) }),
  },
  clock: {
    expects: "untouched",
    apply: ({ app, random }) => (app.display = { clock: `${1 + random.below(12)}:${10 + random.below(50)}` }),
  },
  badge: {
    expects: "untouched",
    apply: ({ app, random }) =>
      (app.display = {
        badge: { x: 300 + random.below(60), y: 66 + random.below(30), count: 1 + random.below(9) },
      }),
  },
  noise: {
    expects: "untouched",
    apply: ({ app, random }) => (app.display = { quality: 60 + random.below(30) }),
  },
  caret: { expects: "untouched", apply: ({ app }) => (app.display = { caret: true }) },
};

export const KINDS = Object.keys(mutations);
/** Moves are dealt twice, since a share of them is a goal. */
const ROUND = [...KINDS, "moved"];

/** An app, and `rounds` of each mutation of it. The same seed and number give the same cases. */
export function casesOf(seed, number, rounds) {
  const random = seeded(seed * 1000 + number);
  const original = generateApp(number, random);
  const cases = Array.from({ length: rounds * ROUND.length }, (_, index) => {
    const [kind, round] = [ROUND[index % ROUND.length], Math.floor(index / ROUND.length)];
    const {
      expects,
      apply,
      place = (number + round + (index % ROUND.length)) % PAGES.length,
    } = mutations[kind];
    const app = structuredClone(original);
    apply({ app, page: app.pages[PAGES[place]], place, random });
    const mutation = { name: `${app.name} ${number}.${index}, ${kind}`, kind, expects, place, app };
    // A skill that asks for the second twin may not be given the third, so there is nothing to heal to.
    const isRenumbered = app.byIndex && expects === "healed" && twinNumber(app) !== twinNumber(original);
    return isRenumbered ? { ...mutation, kind: "renumbered", expects: "stopped" } : mutation;
  });
  return { original, cases };
}
