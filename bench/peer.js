// One tap and the screen after it: reprise's `tap` against @playwright/mcp's `browser_click` and
// `browser_snapshot`. Both run with their defaults on the same browser, behind the SDK's client.
import assert from "node:assert/strict";
import { findBrowser } from "../dist/effects/targets/web/find-browser.js";
import { median, report, sum, timed } from "./report.js";
import { inFolder, inRepository, reprise, withServer, withSite } from "./servers.js";

const chores = [
  "Buy milk",
  "Walk the dog",
  "Water the plants",
  "Pay the rent",
  "Call the bank",
  "Pack lunch",
];
const numbers = Array.from({ length: 20 }, (_, index) => index + 1);

/** Each tap has our label, the peer's selector, and text that must be in the reply, so neither can answer early. */
const pages = [
  {
    name: "TodoMVC",
    folder: "node_modules/todomvc/examples/vanillajs",
    items: chores,
    taps: [0, 1, 2, 3].flatMap((round) =>
      chores.map((chore, index) => ({
        text: `toggle ${chore}`,
        selector: `#todo-list li:nth-child(${index + 1}) .toggle`,
        shows: new RegExp(`"${round % 2 ? index + 1 : chores.length - index - 1}("\\s+- text:)? items? left`),
      })),
    ),
  },
  {
    name: "40 rows",
    folder: "bench/inbox",
    items: [],
    taps: numbers.map((number) => ({
      text: `Read ${number}`,
      selector: "tr:first-child button",
      shows: new RegExp(`${40 - number} unread`),
    })),
  },
];

async function measure(taps, tap) {
  const samples = [];
  for (const step of taps) {
    const { value, ms } = await timed(() => tap(step));
    assert.match(value, step.shows);
    samples.push({ ms, bytes: Buffer.byteLength(value) });
  }
  const bytes = sum(samples.map((sample) => sample.bytes)) / samples.length;
  return { ms: median(samples.map((sample) => sample.ms)), bytes };
}

function ours(folder, url, { items, taps }) {
  return withServer(folder, reprise(`web:${url}`), async (call) => {
    await call("describe_screen", { omit_screenshot: true });
    if (items.length > 0) await call("tap", { text: "What needs to be done?" });
    for (const item of items) await call("type_text", { text: `${item}\n` });
    return measure(taps, ({ text }) => call("tap", { text }));
  });
}

function theirs(folder, url, { items, taps }) {
  const args = [
    inRepository("node_modules/@playwright/mcp/cli.js"),
    ...["--headless", "--isolated", "--executable-path", findBrowser(process.env.REPRISE_BROWSER_PATH)],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  return withServer(folder, args, async (call) => {
    await call("browser_navigate", { url });
    for (const text of items) await call("browser_type", { target: "#new-todo", text, submit: true });
    return measure(taps, async ({ selector }) => {
      await call("browser_click", { target: selector });
      return call("browser_snapshot");
    });
  });
}

export default async function () {
  assert(findBrowser(process.env.REPRISE_BROWSER_PATH), "Install Chromium, or set REPRISE_BROWSER_PATH.");
  const rows = [];
  for (const page of pages) {
    const [we, they] = await withSite(inRepository(page.folder), async (url) => [
      await inFolder((folder) => ours(folder, url, page)),
      await inFolder((folder) => theirs(folder, url, page)),
    ]);
    const cells = (about, key, unit) => [
      `${page.name}, ${about}`,
      ...[we, they].map((side) => `${Math.round(side[key])} ${unit}`),
    ];
    rows.push(
      { cells: cells("median time", "ms", "ms"), ratio: they.ms / we.ms, goal: { least: 5 } },
      { cells: cells("mean reply", "bytes", "B"), ratio: we.bytes / they.bytes, goal: { most: 1 / 3 } },
    );
  }
  report("A tap and the screen after it, calls back to back", ["", "reprise", "@playwright/mcp"], rows);
}
