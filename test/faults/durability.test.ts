import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { JournalReader } from "../../src/journal/reader.js";
import { listRuns } from "../../src/journal/runs.js";
import { placesFor } from "../../src/runtime/config/places.js";
import { replay } from "../../src/runtime/replay.js";
import { prepareResume } from "../../src/runtime/resume.js";
import { sharedDisplay } from "../support/desktop.js";
import { hasAccessibilityBus, hasAll, hasDisplayTools, until } from "../support/display.js";
import { hasGtk, openGtkApp } from "../support/gtk-app/index.js";
import { isSoak } from "../support/soak.js";
import { bin, eventsIn, noFrames, skillOf, workspace } from "../support/workspace.js";

const coins = ["Gold", "Silver", "Copper", "Nickel", "Brass"];

/** Each button adds to the phone's own ledger, where a lost or repeated tap would show. */
const MINT = `---
app: Mint
---
## Simulator
- root: desk
## Simulator Screen desk
- title: Desk
${coins.map((coin) => `- element button: "${coin}"\n  - add: ledger "struck ${coin}"`).join("\n")}
- element text: "{ledger.count} coins"
`;

function mint(variables = noFrames) {
  const space = workspace({ REPRISE_TARGET: "sim:APP.md", ...variables });
  space.write("APP.md", MINT);
  return { ...space, root: join(space.home, "journal") };
}

function ledgerOf(events) {
  const targets = join(dirname(events), "targets");
  const [file] = existsSync(targets) ? readdirSync(targets) : [];
  const state = join(targets, file ?? "", "sim-state.json");
  return (existsSync(state) && readFileSync(state, "utf8").match(/(?<=struck )\w+/g)) || [];
}

describe("kill -9 at a random moment", () => {
  const round = [
    ...coins.map((text) => ({ tool: "tap", args: { text }, taps: [text] })),
    ...Array(3).fill({ tool: "run_skill", args: { name: "strike.md" }, taps: coins }),
  ];
  const calls = [{ tool: "launch_app", args: { name: "Mint" }, taps: [] }, ...round, ...round, ...round];
  const tapsOf = (count) => calls.slice(0, count).flatMap(({ taps }) => taps);

  /** Makes the calls until the server dies, `ms` after one of them was sent. Gives what it had acknowledged. */
  async function workUntilKilled(space, { during, ms }) {
    const agent = await space.connect("--yolo");
    const gone = new Promise((resolve) => (agent.client.onclose = resolve));
    const heard = { replies: 0, steps: 0 };
    const onprogress = ({ message }) => (heard.steps += Number(message.startsWith("Step")));
    for (const [index, { tool, args }] of calls.entries()) {
      if (index === during) void sleep(ms).then(() => process.kill(agent.pid, "SIGKILL"));
      const reply = await agent.call(tool, args, { onprogress }).catch(() => undefined);
      if (!reply) break;
      expect(reply.isError, reply.text).toBeFalsy();
      heard.replies += 1;
    }
    await gone;
    return heard;
  }

  /** Says how the run went on. */
  async function killAndResume(space, moment) {
    const heard = await workUntilKilled(space, moment);
    const [run] = listRuns(space.root);
    if (!run) return (expect(heard.replies).toBe(0), "before the run began");
    expect(run.status).toBe("interrupted");
    const counts = { call: 0, step: 0, done: 0 };
    await new JournalReader(run.path).read(({ type }) => void (counts[type] += 1));
    expect(counts.done).toBeGreaterThanOrEqual(heard.replies);
    expect(counts.step).toBeGreaterThanOrEqual(heard.steps);
    expect(await replay(new JournalReader(run.path))).toMatchObject({ ok: true });
    if (counts.call === counts.done) {
      expect(ledgerOf(run.path)).toEqual(tapsOf(counts.done));
      return "between calls";
    }

    const { finish } = await prepareResume(run.path, placesFor(space.cwd, space.env), space.env, {});
    const { ok, steps } = await finish({});
    const [ledger, planned] = [ledgerOf(run.path), tapsOf(counts.call)];
    expect(ledger).toEqual(ok ? planned : planned.slice(0, ledger.length));
    expect(ledger.length).toBeGreaterThanOrEqual(tapsOf(counts.done).length);
    if (!ok) expect(steps.find(({ fault }) => fault).fault.code).toBe("interrupted");
    expect(await replay(new JournalReader(run.path))).toMatchObject({ ok: true });
    expect(listRuns(space.root)[0].status).toBe(ok ? "done" : "failed");
    return ok ? "resumed to its end" : "stopped at an action of unknown outcome";
  }

  test(
    "leaves a journal that opens, holds all that was acknowledged, and repeats nothing",
    { timeout: isSoak ? 3_600_000 : undefined },
    async () => {
      const moment = fc.record({ during: fc.nat(round.length * 2), ms: fc.nat(25) });
      const moments = fc.sample(fc.noBias(moment), { seed: 10, numRuns: isSoak ? 200 : 4 });
      const endings = {};
      const queue = moments.entries();
      const lane = async () => {
        for (const [index, at] of queue) {
          const space = mint(index % 4 === 3 ? {} : noFrames);
          space.write("strike.md", skillOf(...coins.map((coin) => `Tap "${coin}"`)));
          const ending = await killAndResume(space, at).catch((error) => {
            throw new Error(`Kill ${index + 1}, at ${JSON.stringify(at)}: ${error.message}`, {
              cause: error,
            });
          });
          endings[ending] = (endings[ending] ?? 0) + 1;
        }
      };
      await Promise.all([lane(), lane(), lane()]);
      if (!isSoak) return;
      console.log(endings);
      expect(endings["resumed to its end"]).toBeGreaterThan(0);
    },
  );
});

describe.runIf(process.platform === "linux" && hasAll(["prlimit"], "util-linux"))(
  "a disk with no room",
  () => {
    /** From now on the kernel refuses that process any file beyond this size. */
    const limit = (pid, bytes) => execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`]);

    test.for([
      ["before an action is on it", 0, []],
      ["while an action's result is written", 1, ["Silver"]],
    ])("stops all actions, %s", async ([, written, struck]) => {
      const space = mint();
      const agent = await space.connect("--yolo");
      await agent.ok("launch_app", { name: "Mint" });
      await agent.tap("Gold");
      const [{ path }] = listRuns(space.root);
      // The next tap's lines are about as long as this one's, so the limit falls in its request or in what follows.
      const lines = readFileSync(path, "utf8").split('"tool":"tap"')[1];
      const request = lines.indexOf('"type":"act"');
      limit(agent.pid, statSync(path).size + (written ? lines.indexOf("\n", request) + 200 : request + 80));

      const refusal = await agent.refused("tap", { text: "Silver" });
      expect(refusal).toMatch(/cannot be written \(EFBIG.*no more actions are taken. Free some space/);
      expect(refusal.includes("had already acted")).toBe(written > 0);
      // Room that comes back does not help: the file ends in half a line.
      limit(agent.pid, "unlimited");
      expect(await agent.refused("tap", { text: "Copper" })).toContain("no more actions are taken");
      expect(await agent.ok("journal_show")).toContain("the last line is torn");
      await agent.close();
      expect(ledgerOf(path)).toEqual(["Gold", ...struck]);
      expect(await replay(new JournalReader(path))).toMatchObject({ ok: true });
    });

    test("for a new run leaves none behind; with room for events alone, the run goes on and says so", async () => {
      const space = mint({});
      const agent = await space.connect("--yolo");
      limit(agent.pid, 0);
      expect(await agent.refused("launch_app", { name: "Mint" })).toContain("no more actions are taken");
      expect(readdirSync(space.root)).toEqual([]);

      limit(agent.pid, 15_000);
      await agent.ok("launch_app", { name: "Mint" });
      await agent.tap("Gold");
      expect(await agent.refused("screenshot")).toMatch(/A picture cannot be kept in .*EFBIG.*reprise prune/);
      await until("the warning", () => agent.heard.log.includes("without frames"));
      const [{ path }] = listRuns(space.root);
      await agent.close();
      expect(agent.heard.log.match(/The run goes on without frames/g)).toHaveLength(1);
      expect(readdirSync(join(dirname(path), "frames"))).toEqual([]);
      expect(eventsIn(path).at(-1)).toMatchObject({ type: "end", status: "done" });

      const runs = execFileSync("prlimit", ["--fsize=0", process.execPath, bin, "runs", "--json"], {
        env: space.env,
      });
      expect(JSON.parse(runs)).toMatchObject([{ path, status: "done" }]);
      expect(readdirSync(space.root)).toHaveLength(1);
    });
  },
);

test("eight processes write and list runs at once, and the index stays right", async () => {
  const { root, json } = mint();
  const each = isSoak ? 100 : 9;
  const script = fileURLToPath(new URL("many-runs.js", import.meta.url));
  const writers = Array.from({ length: 8 }, () =>
    spawn(process.execPath, [script, root, String(each)], { stdio: ["pipe", "pipe", "inherit"] }),
  );
  const codes = Promise.all(writers.map(async (writer) => (await once(writer, "exit"))[0]));
  await Promise.all(writers.map(({ stdout }) => once(stdout, "readable")));
  for (const { stdin } of writers) stdin.end();
  expect(await codes).toEqual(Array(8).fill(0));

  const runs = await json("runs");
  expect(runs).toHaveLength(8 * each);
  for (const { path, status, events } of runs)
    expect(eventsIn(path).at(-1)).toMatchObject({ status, seq: events });
  const index = join(root, "index.json");
  expect(readdirSync(root)).toHaveLength(runs.length + 1);
  const whole = readFileSync(index, "utf8");
  rmSync(index);
  expect(listRuns(root)).toEqual(runs);
  expect(readFileSync(index, "utf8")).toBe(whole);

  // The index holds an interrupted run only until that goes on.
  const { id, path, events } = runs.find(({ status }) => status === "interrupted");
  appendFileSync(path, `${JSON.stringify({ seq: events + 1, t: 0, type: "end", status: "done" })}\n`);
  expect(listRuns(root).find((run) => run.id === id)).toMatchObject({ status: "done", events: events + 1 });
});

describe("a target that is lost and comes back", () => {
  test("a shared phone whose file is damaged is named, and works again once that is mended", async () => {
    const space = mint({ ...noFrames, REPRISE_TARGET: "mint" });
    const state = join(space.cwd, "phone.json");
    const targets = { mint: { type: "sim", apps: join(space.cwd, "APP.md"), state } };
    space.write(join(space.home, "targets.json"), { targets });
    const agent = await space.connect("--yolo");
    await agent.ok("launch_app", { name: "Mint" });
    await agent.tap("Gold");
    const saved = space.read(state);
    space.write(state, saved.slice(0, 40));
    expect(await agent.refused("tap", { text: "Silver" })).toContain(`${state} is not a saved phone`);
    space.write(state, saved);
    expect(await agent.tap("Silver")).toContain("2 coins");
  });

  describe.runIf(hasDisplayTools() && hasAccessibilityBus() && hasGtk())("on a desktop", () => {
    const display = sharedDisplay({ accessibility: true });

    test("a window that closes is missed by the next call, and found when it opens again", async () => {
      const open = async () => {
        const app = await openGtkApp(display(), 3, "form");
        onTestFinished(() => app.close());
        return app;
      };
      const first = await open();
      const agent = await workspace({ ...noFrames, DISPLAY: display().name }).connect(
        "--yolo",
        "--target",
        "window:Form",
      );
      expect(await agent.look()).toContain('"Ask"');
      await first.close();
      await expect
        .poll(async () => (await agent.call("describe_screen")).isError, { timeout: 60_000 })
        .toBe(true);
      expect(await agent.refused("tap", { text: "Ask" })).toMatch(/No window.*Form/i);
      const second = await open();
      await agent.tap("Ask");
      await until("the tap", () => second.said.includes("clicked Ask"));
    });
  });
});
