// reprise against @playwright/mcp, each with its defaults behind the SDK's client, and against raw CDP.
// All three drive the same Chromium at the same size. docs/performance.md has the method.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { findBrowser } from "../dist/effects/targets/web/find-browser.js";
import { withRawPage } from "./peer-cdp.js";
import { compareStarts } from "./peer-start.js";
import { median, report, timed } from "./report.js";
import { inFolder, inRepository, reprise, withServer, withSite } from "./servers.js";

const TAPS = 12;
const LATE_TAPS = 8;
const APART_MS = 100;
const LATEST_MS = 75;
/** The default of both servers. */
const SIZE = { width: 1280, height: 720 };

const program = findBrowser(process.env.REPRISE_BROWSER_PATH);
const peer = [
  inRepository("node_modules/@playwright/mcp/cli.js"),
  ...["--headless", "--isolated", "--executable-path", program],
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const chores = [
  "Buy milk",
  "Walk the dog",
  "Water the plants",
  "Pay the rent",
  "Call the bank",
  "Pack lunch",
];

/** Each tap has our label, the others' selector, and text that must be in the reply, so none can answer early. */
const pages = [
  {
    name: "TodoMVC",
    folder: "node_modules/todomvc/examples/vanillajs",
    items: chores,
    tapAt(count) {
      const index = count % chores.length;
      const left = Math.floor(count / chores.length) % 2 ? index + 1 : chores.length - index - 1;
      return {
        text: `toggle ${chores[index]}`,
        selector: `#todo-list li:nth-child(${index + 1}) .toggle`,
        shows: new RegExp(`"${left}("\\s+- text:)? items? left`),
      };
    },
  },
  {
    name: "40 rows",
    folder: "bench/inbox",
    items: [],
    tapAt: (count) => ({
      text: `Read ${count + 1}`,
      selector: "tr:first-child button",
      shows: new RegExp(`${39 - count} unread`),
    }),
  },
];

/** A side opens the page, looks, enters the items, and lends `work` its way to tap and see the result. */
const sides = {
  ours: (folder, url, items, work) =>
    withServer(folder, reprise(`web:${url}`), async (server) => {
      const { call, bytes } = counting(server);
      await call("describe_screen", { omit_screenshot: true });
      if (items.length > 0) await call("tap", { text: "What needs to be done?" });
      for (const item of items) await call("type_text", { text: `${item}\n` });
      return { ...(await work(({ text }) => call("tap", { text }))), bytes: bytes() };
    }),
  theirs: (folder, url, items, work) =>
    withServer(folder, peer, async (server) => {
      const { call, bytes } = counting(server);
      await call("browser_navigate", { url });
      await call("browser_snapshot");
      for (const text of items) await call("browser_type", { target: "#new-todo", text, submit: true });
      const tap = async ({ selector }) => {
        await call("browser_click", { target: selector });
        return call("browser_snapshot");
      };
      return { ...(await work(tap)), bytes: bytes() };
    }),
  // The work of a tap: see what is there now, click, let the page run what it has queued, and see the result.
  raw: overCdp(async (page, selector) => {
    await page.read();
    await page.click(selector);
    await page.letTasksRun();
    return page.read();
  }),
  bare: overCdp((page, selector) => page.click(selector).then(page.read)),
};

function overCdp(tap) {
  return (folder, url, items, work) =>
    withRawPage({ program, folder, url, size: SIZE }, async (page) => {
      await page.read();
      if (items.length > 0) await page.click("#new-todo");
      for (const item of items) await page.enter(item);
      return work(({ selector }) => tap(page, selector), page.picture);
    });
}

function counting(server) {
  let bytes = 0;
  const call = async (name, values) => {
    const text = await server(name, values);
    bytes += Buffer.byteLength(text);
    return text;
  };
  return { call, bytes: () => bytes };
}

/** Raw CDP takes a picture of each screen as reprise does: after its answer, and before the next tap. */
async function timeTaps({ tapAt }, tap, picture = async () => {}) {
  const samples = { apart: [], together: [] };
  let pictured;
  for (let count = 0; count < 2 * TAPS; count++) {
    const isApart = count >= TAPS;
    if (isApart) await sleep(APART_MS);
    const { value, ms } = await timed(async () => {
      await pictured;
      return tap(tapAt(count));
    });
    pictured = picture();
    assert.match(value, tapAt(count).shows);
    samples[isApart ? "apart" : "together"].push(ms);
  }
  await pictured;
  return { apart: median(samples.apart), together: median(samples.together) };
}

/** From the change, whose time the page writes out, to the reply that holds it. */
async function timeLateAnswers(tap) {
  const lags = { timer: [], fetch: [] };
  for (let count = 0; count < 2 * LATE_TAPS; count++) {
    const kind = count % 2 ? "fetch" : "timer";
    await sleep(APART_MS);
    const reply = await tap({ text: `Ask by ${kind}`, selector: `#${kind}` });
    const changedAt = new RegExp(`Answer ${count + 1} came at (\\S+Z)`).exec(reply)?.[1];
    assert(changedAt, `The reply lacks the change:\n${reply}`);
    lags[kind].push(Date.now() - Date.parse(changedAt));
  }
  return lags;
}

function onEachSide(names, { folder, items = [] }, work) {
  return withSite(inRepository(folder), async (url) => {
    const results = {};
    for (const name of names) results[name] = await inFolder((home) => sides[name](home, url, items, work));
    return results;
  });
}

const ms = (value) => `${value < 100 ? value.toFixed(1) : Math.round(value)} ms`;

export default async function () {
  assert(program, "Install Chromium, or set REPRISE_BROWSER_PATH.");
  const [faster, nearRaw, nearBare, lighter] = [[], [], [], []];
  for (const page of pages) {
    const { ours, theirs, raw, bare } = await onEachSide(Object.keys(sides), page, (...ways) =>
      timeTaps(page, ...ways),
    );
    for (const [key, pace, least] of [
      ["apart", `${APART_MS} ms apart`, 10],
      ["together", "back to back", 5],
    ]) {
      const cells = (other) => [`${page.name}, ${pace}`, ms(ours[key]), ms(other[key])];
      faster.push({ cells: cells(theirs), ratio: theirs[key] / ours[key], goal: { least } });
      nearRaw.push({ cells: cells(raw), ratio: ours[key] / raw[key], goal: { most: 3 } });
      nearBare.push({ cells: cells(bare), ratio: ours[key] / bare[key] });
    }
    const cells = [page.name, `${ours.bytes} B`, `${theirs.bytes} B`];
    lighter.push({ cells, ratio: ours.bytes / theirs.bytes, goal: { most: 0.25 } });
  }
  const heads = ["", "reprise", "@playwright/mcp"];
  report(`A tap and the screen after it, median of ${TAPS}`, heads, faster);
  report("The same against raw CDP", ["", "reprise", "raw CDP"], nearRaw);
  report("And against a bare click and read", ["", "reprise", "bare CDP"], nearBare);
  report("All replies of the whole task", heads, lighter);

  const { ours, theirs } = await onEachSide(["ours", "theirs"], { folder: "bench/late" }, timeLateAnswers);
  report(
    `From a late change to the reply that holds it, slowest of ${LATE_TAPS}; the ratio is to ${LATEST_MS} ms`,
    heads,
    ["timer", "fetch"].map((kind) => {
      const [we, they] = [ours, theirs].map((lags) => Math.max(...lags[kind]));
      return {
        cells: [`After a ${kind}`, `${we} ms`, `${they} ms`],
        ratio: we / LATEST_MS,
        goal: { most: 1 },
      };
    }),
  );
  await compareStarts(peer);
}
