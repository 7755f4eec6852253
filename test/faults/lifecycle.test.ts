import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { findBrowser } from "../../src/effects/targets/web/find-browser.js";
import { onEachTarget } from "../support/lab.js";
import { labApp, workspace } from "../support/workspace.js";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });

function livingProcesses() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function familyOf(pid, all = livingProcesses()) {
  return [pid, ...all.filter(({ parent }) => parent === pid).flatMap((child) => familyOf(child.pid, all))];
}

/** A client with no library, which can go away in any manner. */
function bareClient(space, target) {
  const server = spawn(process.execPath, [space.command, "--target", target, "--yolo"], {
    cwd: space.cwd,
    env: space.env,
  });
  onTestFinished(() => void server.kill());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const send = (method, params) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
  const next = async () => JSON.parse((await lines.next()).value);
  send("initialize", {
    protocolVersion: "2024-11-05",
    capabilities: {},
    clientInfo: { name: "bare", version: "1" },
  });
  return { server, next, call: (name, values = {}) => send("tools/call", { name, arguments: values }) };
}

const waitForEver = { steps: ['Wait for "Never" to appear (max 600s)'] };

onEachTarget("nothing is left behind", (lab) => {
  test.for([
    ["closes stdin", ({ stdin }) => stdin.end(), false, "done"],
    [
      "goes away during a call",
      ({ stdin, stdout }) => [stdin, stdout].forEach((pipe) => pipe.destroy()),
      true,
      "interrupted",
    ],
    ["sends SIGTERM during a call", (server) => server.kill("SIGTERM"), true, "interrupted"],
    ["sends SIGKILL during a call", (server) => server.kill("SIGKILL"), true, "interrupted"],
  ])("when the client %s, every process ends and the journal replays", async ([, leave, busy, status]) => {
    const space = workspace({}, { wholeBrowser: true });
    const { server, next, call } = bareClient(space, lab.target());
    expect((await next()).result.protocolVersion).toBe("2024-11-05");
    call("launch_app", { name: "Lab" });
    expect((await next()).result.isError).toBe(false);
    if (busy) call("run_steps", waitForEver);
    call("status");
    await next();
    expect((await space.json("runs"))[0].status).toBe("running");
    const family = familyOf(server.pid);
    expect(family.length > 1).toBe(lab.kind === "web");

    const exited = once(server, "exit");
    leave(server);
    await exited;
    await eventually(() => expect(livingProcesses().filter(({ pid }) => family.includes(pid))).toEqual([]));
    expect((await space.json("runs"))[0].status).toBe(status);
    expect(await space.json("replay", "last")).toMatchObject({ ok: true });
  });

  async function sharedDevice(space) {
    if (lab.kind === "sim") return { type: "sim", apps: labApp, state: "phone.json" };
    const profile = join(space.root, "profile");
    const options = {
      executablePath: findBrowser(process.env.REPRISE_BROWSER_PATH),
      args: ["--remote-debugging-port=0"],
    };
    const browser = await chromium.launchPersistentContext(profile, options);
    onTestFinished(() => browser.close());
    const [port] = readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n");
    await browser.pages()[0].goto(lab.target().slice("web:".length));
    return { type: "web", cdp: `http://127.0.0.1:${port}` };
  }

  test("a shared device is locked for a call, not by an idle server, and not by a dead one", async () => {
    const space = workspace();
    space.write(join(space.home, "targets.json"), { targets: { shared: await sharedDevice(space) } });
    const [first, second] = [await space.connect("--yolo"), await space.connect("--yolo")];
    await (lab.kind === "sim" ? first.ok("launch_app", { name: "Lab" }) : first.look());
    expect(await second.tap("Detail")).toContain('"Detail body"');

    let begun;
    const running = new Promise((resolve) => (begun = resolve));
    const steps = ['Verify "Detail body" is visible', ...waitForEver.steps];
    const held = first.call("run_steps", { steps }, { onprogress: begun }).catch(() => "gone");
    await running;
    expect(await second.refused("press_back")).toContain(
      `in use by process ${first.pid} (run ${await first.runId()})`,
    );

    process.kill(first.pid, "SIGKILL");
    await held;
    expect(await second.tap("Inert")).toContain('on "Inert"');
  });
});
