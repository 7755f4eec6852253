// Generated apps, and the skill that goes through each: a menu, rows with twin buttons, and two pages with Next.

/** `pairs` are a label and its lookalike. */
const themes = [
  {
    name: "Friends",
    titles: ["People", "Albums", "Invite"],
    pairs: [
      ["Bob", "Bob Marley"],
      ["Anna", "Hanna"],
      ["Carl", "Carla"],
    ],
    others: ["Dmitri", "Eve", "Farid", "Grace", "Ivan", "Judith"],
    things: ["Summer", "Summer 2", "Wedding", "Garden", "Birthday", "Harbour"],
    twin: "Open",
  },
  {
    name: "Letters",
    titles: ["Mailbox", "Drafts", "Export"],
    pairs: [
      ["Delete", "Delete all"],
      ["Archive", "Archive all"],
      ["Mark read", "Mark unread"],
    ],
    others: ["Forward", "Move", "Print", "Snooze", "Flag", "Mute"],
    things: ["Invoice 17", "Invoice 71", "Agenda", "Minutes", "Welcome", "Quote"],
    twin: "Edit",
  },
  {
    name: "Hotel",
    titles: ["Rooms", "Extras", "Booking"],
    pairs: [
      ["Room 12", "Room 13"],
      ["Suite 1", "Suite 11"],
      ["Loft", "Loft West"],
    ],
    others: ["Cabin", "Studio", "Terrace", "Annex", "Chalet", "Attic"],
    things: ["Breakfast", "Breakfast for two", "Parking", "Sauna", "Bicycle", "Laundry"],
    twin: "Add",
  },
  {
    name: "Privacy",
    titles: ["Camera", "Devices", "Pairing"],
    pairs: [
      ["Allow", "Don't Allow"],
      ["Share", "Share with everyone"],
      ["Lock", "Unlock"],
    ],
    others: ["Ask Each Time", "History", "Details", "Help", "Limits", "Reports"],
    things: ["Speaker", "Speaker Mini", "Watch", "Tablet", "Printer", "Doorbell"],
    twin: "Pair",
  },
];

/** The pages in the order that the skill meets them. On each it must hit the control whose id is `<page>.wanted`. */
export const PAGES = ["menu", "twins", "first", "second"];

/** Mulberry32. */
export function seeded(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  const shuffled = (list) =>
    list
      .map((item) => ({ item, rank: next() }))
      .sort((one, other) => one.rank - other.rank)
      .map(({ item }) => item);
  return { below, shuffled, pick: (list) => list[below(list.length)] };
}

export function generateApp(number, random) {
  const { name, titles, pairs, others, things, twin } = themes[number % themes.length];
  const [label, lookalike] = random.pick(pairs);
  const [thing, thingAlike, ...moreThings] = things;
  const rows = (labels, rest) => labels.map((text) => ({ kind: "row", label: text, ...rest }));
  const [fillers, spare] = [random.shuffled(others), random.shuffled(moreThings)];
  const menu = rows([label, ...(random.below(2) ? [lookalike] : []), ...fillers.splice(0, 3)], {
    to: "astray",
  });
  const twins = rows([thing, thingAlike, ...spare.splice(0, 2)], { button: twin, to: "astray" });
  Object.assign(menu[0], { wanted: true, to: "twins" });
  Object.assign(twins[0], { wanted: true, to: "first" });
  const wizard = (step, text, to) => ({
    title: titles[2],
    lookalike: "Next week",
    spare: rows(["Terms", "Contact", "Language"], { to: "astray" }),
    items: [
      { kind: "text", label: `Step ${step} of 2` },
      // Some wizards differ by their number alone.
      { kind: "text", label: number % 2 ? "Check your choices" : text },
      { kind: "button", label: "Next", wanted: true, to },
      { kind: "button", label: "Skip", to: "astray" },
    ],
  });
  const pages = {
    menu: {
      ...{ title: titles[0], lookalike, spare: rows(fillers, { to: "astray" }) },
      items: [{ kind: "textfield", label: "Filter" }, ...random.shuffled(menu)],
    },
    twins: {
      ...{ title: titles[1], lookalike: `${thing} copy`, spare: rows(spare, { button: twin, to: "astray" }) },
      items: random.shuffled(twins),
    },
    first: wizard(1, "Choose what to include", "second"),
    second: wizard(2, "Review the summary", "done"),
  };
  const place = pages.twins.items.findIndex(({ wanted }) => wanted) + 1;
  // A place among twins says nothing of which row is meant, so only the guard keeps it right.
  const byIndex = number % 4 === 2;
  const steps = [
    `Launch **${name}**`,
    `Tap "${label}"`,
    byIndex ? `Tap "${twin}" #${place}` : `Tap "${twin}" near "${thing}"`,
    'Tap "Next"',
    'Tap "Next"',
    'Verify "All done" is visible',
  ];
  const list = steps.map((step, index) => `${index + 1}. ${step}\n`).join("");
  return { name, pages, byIndex, skill: `---\nname: ${name}\n---\n\n## Steps\n\n${list}` };
}

/** The app's APP.md, and the id of the control on each of its lines. */
export function describeApp({ name, pages, dialog }) {
  const lines = ["---", `app: ${name}`, "---", "## Simulator", "- root: menu"];
  const ids = new Map();
  const ending = (title, label) => ({ title, items: [{ kind: "text", label }] });
  const endings = { done: ending("Finished", "All done"), astray: ending("Astray", "Somewhere else") };
  for (const [page, { title, items }] of Object.entries({ ...pages, ...endings })) {
    lines.push(`## Simulator Screen ${page}`, `- title: ${title}`);
    for (const { kind, label, wanted, to, button, delayMs } of items) {
      const line = lines.push(`- element ${kind}: "${label}"${to && !button ? ` → ${to}` : ""}`);
      ids.set(line, wanted ? `${page}.wanted` : `${page}: ${label}`);
      if (button) lines.push(`  - button: "${button}" → ${to}`);
      if (delayMs) lines.push(`  - after: ${delayMs} ms`);
    }
  }
  if (dialog) {
    const trigger = dialog.afterTaps > 0 ? `after_n_taps:${dialog.afterTaps}` : "on_first_describe";
    lines.push("## Simulator Obstacle surprise", `- title: "${dialog.title}"`, `- body: "${dialog.body}"`);
    lines.push(`- buttons: ${dialog.buttons.join(", ")}`, `- trigger: ${trigger}`);
  }
  return { text: `${lines.join("\n")}\n`, ids };
}
