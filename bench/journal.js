// The journal at scale: what writing costs, a server that has worked long, a million events, and 10,000 runs.
// REPRISE_BENCH_SCALE=0.1 tries it at a tenth of each size.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { JournalWriter } from "../dist/journal/writer.js";
import { notebookCalls, notebookIn, recordNotebook } from "./notebook.js";
import { median, report, sum, timed } from "./report.js";
import { inFolder, inRepository, reprise, withServer, withSite } from "./servers.js";

const scaled = (size) => Math.round(size * Number(process.env.REPRISE_BENCH_SCALE ?? 1));
const [EVENTS, CALLS, RUNS] = [1_000_000, 10_000, 10_000].map(scaled);
const MOST_BYTES = 300e6;
const PAUSE_MS = 100;
const GAUGE = ["--expose-gc", "--import", new URL("gauge.js", import.meta.url).href];

const count = (number) => Math.round(number).toLocaleString("en");
const ms = (number) => `${number < 10 ? number.toFixed(2) : count(number)} ms`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
const row = (about, form, value, base, most) => ({
  cells: [about, form(value), form(base)],
  ratio: value / base,
  goal: most && { most },
});

const node = (args, options) =>
  promisify(execFile)(process.execPath, args, { maxBuffer: 1 << 30, ...options });

function newFolder(folder, name) {
  fs.mkdirSync(join(folder, name));
  return join(folder, name);
}

/** Runs the real command, which must succeed, and gives what it printed and used. */
async function command(folder, ...args) {
  const gauge = join(fs.mkdtempSync(join(folder, "gauge-")), "used.json");
  const env = { HOME: folder, GAUGE: gauge };
  const { stdout } = await node([...GAUGE, inRepository("bin/reprise.js"), ...args], { cwd: folder, env });
  return { stdout, ...JSON.parse(fs.readFileSync(gauge, "utf8")) };
}

/** All the time that a live run spends in its writer, against one bare append after each step. */
async function writing(folder) {
  const bare = fs.openSync(join(folder, "bare"), "a");
  const [steps, appends] = [[], []];
  const { append, flush } = JournalWriter.prototype;
  let spent = 0;
  for (const method of [append, flush]) {
    JournalWriter.prototype[method.name] = function (...args) {
      const start = performance.now();
      const result = method.apply(this, args);
      spent += performance.now() - start;
      return result;
    };
  }
  await recordNotebook(folder, 20_000, (name) => {
    // A look syncs nothing, and would flatter the mean.
    if (name !== "describe_screen") steps.push(spent);
    spent = 0;
    const start = performance.now();
    fs.writeSync(bare, `${"x".repeat(160)}\n`);
    fs.fdatasyncSync(bare);
    appends.push(performance.now() - start);
  }).finally(() => Object.assign(JournalWriter.prototype, { append, flush }));
  fs.closeSync(bare);
  report(
    "Writing the events of a step that acts",
    ["", "a step", "a bare synced append"],
    [
      row("median", ms, median(steps), median(appends), 3),
      row("mean", ms, sum(steps) / steps.length, sum(appends) / appends.length, 3),
    ],
  );
}

/** Lends `work` a server, by default on the notebook: `next` makes its next call and times it. */
function withCaller(folder, name, variables, work, { target, calls = notebookCalls() } = {}) {
  const home = newFolder(folder, name);
  const gauge = join(home, "used.json");
  async function used() {
    fs.rmSync(gauge, { force: true });
    fs.writeFileSync(`${gauge}.asked`, "");
    while (!fs.existsSync(gauge)) await sleep(50);
    return JSON.parse(fs.readFileSync(gauge, "utf8"));
  }
  const lend = (call) =>
    work({ home, used, next: async () => (await timed(() => call(...calls.next().value))).ms });
  return withServer(home, [...GAUGE, ...reprise(target ?? notebookIn(home))], lend, {
    GAUGE: gauge,
    ...variables,
  });
}

/** Has the servers take turns at this many calls, and gives the times of each. */
async function inTurns(servers, turns, calls, pauseMs = 0) {
  const times = servers.map(() => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [index, server] of servers.entries()) {
      for (let call = 0; call < calls; call++) {
        times[index].push(await server.next());
        if (pauseMs > 0) await sleep(pauseMs);
      }
    }
  }
  return times;
}

/** Each call makes a new screen on TodoMVC, and so a frame. */
function* typing() {
  yield ["tap", { text: "What needs to be done?" }];
  for (let number = 0; ; number++) yield ["type_text", { text: (number % 36).toString(36) }];
}

async function framing(folder) {
  const rows = [];
  const compare = async (name, framed, bare) => {
    await inTurns([framed, bare], 1, 19, 10);
    await sleep(1000);
    const paces = {
      [`${PAUSE_MS} ms apart`]: await inTurns([framed, bare], 4, 9, PAUSE_MS),
      "back to back": await inTurns([framed, bare], 6, 18),
    };
    assert(
      fs
        .readdirSync(join(framed.home, ".reprise"), { recursive: true })
        .some((file) => /\.(png|jpg)$/.test(file)),
    );
    for (const [pace, times] of Object.entries(paces))
      rows.push(row(`${name}, ${pace}`, ms, ...times.map(median), 1.25));
  };
  const on = (name, job = () => ({})) =>
    withCaller(
      folder,
      `${name}-framed`,
      {},
      (framed) =>
        withCaller(
          folder,
          name,
          { REPRISE_SAVE_FRAMES: "false" },
          (bare) => compare(name, framed, bare),
          job(),
        ),
      job(),
    );
  await on("sim");
  await withSite(inRepository("node_modules/todomvc/examples/vanillajs"), (url) =>
    on("web", () => ({ target: `web:${url}`, calls: typing() })),
  );
  report("The median reply", ["", "frames kept", "none kept"], rows);
}

/** A young server takes turns with the old one, so that both meet the same machine. */
function ageing(folder) {
  const compare = async (old, young) => {
    await inTurns([old, young], 1, CALLS / 10);
    const early = await old.used();
    await inTurns([old], 1, CALLS * 0.9);
    const late = await old.used();
    const [then, first] = await inTurns([old, young], 20, 45);
    report(
      "A server that has worked long",
      ["", `after ${count(CALLS)} calls`, `after ${count(CALLS / 10)}`],
      [
        row("median reply", ms, median(then), median(first), 1.1),
        row("heap in use", megabytes, late.heap, early.heap, 1.1),
        row("resident memory", megabytes, late.rss, early.rss, 1.25),
      ],
    );
  };
  return withCaller(folder, "old", {}, (old) =>
    withCaller(folder, "young", {}, (young) => compare(old, young)),
  );
}

/** A copy of a run, up to the end of the call that brings it to this many events. */
async function beginningOf(path, events) {
  const lines = [];
  const input = fs.createReadStream(path);
  for await (const line of createInterface({ input })) {
    if (lines.push(line) >= events && JSON.parse(line).type === "done") break;
  }
  input.destroy();
  fs.writeFileSync(`${path}.${events}`, `${lines.join("\n")}\n`);
  return `${path}.${events}`;
}

async function streaming(folder) {
  const notebook = JSON.stringify(new URL("notebook.js", import.meta.url).href);
  const script = `console.log(await (await import(${notebook})).recordNotebook(process.argv[1], ${EVENTS}))`;
  const record = async (name) =>
    (await node(["--input-type=module", "-e", script, newFolder(folder, name)])).stdout.trim();
  const whole = await Promise.all([record("a"), record("b")]);
  const cut = (events) => Promise.all(whole.map((path) => beginningOf(path, events)));
  const sizes = [await cut(100), await cut(EVENTS / 10), whole];
  const commands = {
    replay: ([a]) => ["replay", a],
    export: ([a]) => ["export", a, "-o", "notes.md"],
    show: ([a]) => ["show", a, "--json"],
    diff: ([a, b]) => ["diff", a, b],
  };
  const used = {};
  const lane = async (...names) => {
    for (const name of names) {
      used[name] = [];
      for (const paths of sizes) used[name].push(await command(folder, ...commands[name](paths)));
    }
  };
  await Promise.all([lane("replay", "show"), lane("export", "diff")]);
  report(
    "Processor time, less that for 100 events",
    ["", `${count(EVENTS)} events`, count(EVENTS / 10)],
    Object.entries(used).map(([name, [few, tenth, all]]) =>
      row(name, ms, all.cpuMs - few.cpuMs, tenth.cpuMs - few.cpuMs, 12),
    ),
  );
  report(
    "Peak resident memory",
    ["", `${count(EVENTS)} events`, "limit"],
    Object.entries(used).map(([name, [, , all]]) => row(name, megabytes, all.peak, MOST_BYTES, 1)),
  );
}

/** Copies of one short run under other ids. Each tenth lacks its end, as when a client kills its server. */
async function listing(folder) {
  const lines = fs
    .readFileSync(await recordNotebook(folder, 30), "utf8")
    .trimEnd()
    .split("\n");
  const homeWith = (runs) => {
    const home = newFolder(folder, `runs-${runs}`);
    for (let number = 0; number < runs; number++) {
      const startedAt = new Date(Date.UTC(2025, 0, 1, 0, number)).toISOString();
      const id = startedAt.replace(/\D/g, "").replace(/^(.{8})(.{6})(.*)/, "$1-$2-$3abcd");
      const header = JSON.stringify({ ...JSON.parse(lines[0]), id, startedAt });
      const run = join(home, ".reprise", "journal", id);
      fs.mkdirSync(run, { recursive: true });
      const rest = lines.slice(1, number % 10 === 0 ? -1 : undefined);
      fs.writeFileSync(join(run, "events.jsonl"), `${[header, ...rest].join("\n")}\n`);
    }
    return home;
  };
  const homes = [homeWith(RUNS), homeWith(10)];
  const compare = async (about, args, most, prepare = () => {}) => {
    const times = homes.map(() => []);
    for (let round = 0; round < 5; round++) {
      for (const [index, home] of homes.entries()) {
        prepare(home);
        times[index].push((await timed(() => command(home, ...args))).ms);
      }
    }
    return row(about, ms, ...times.map(median), most);
  };
  const dropIndex = (home) => fs.rmSync(join(home, ".reprise", "journal", "index.json"), { force: true });
  const rows = [
    await compare("runs, with the index to rebuild", ["runs"], undefined, dropIndex),
    await compare("runs", ["runs"], 2),
    await compare("show last", ["show", "last"], 2),
  ];
  assert.equal(JSON.parse((await command(homes[0], "runs", "--json")).stdout).length, RUNS);
  report("The whole command", ["", `${count(RUNS)} runs`, "10 runs"], rows);
}

export const parts = { writing, framing, ageing, listing, streaming };

export default async function () {
  for (const part of Object.values(parts)) await inFolder(part);
}
