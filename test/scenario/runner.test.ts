import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser } from "../support/browser.js";
import { until } from "../support/display.js";
import { serve } from "../support/site.js";
import { noFrames, workspace } from "../support/workspace.js";
import {
  freePort,
  isRunning,
  outcomes,
  PASS,
  replayOf,
  run,
  saying,
  spawn,
  takePort,
  writeSample,
} from "./support.js";

const LISTEN = `node -e "require('net').createServer().listen(process.env.PORT, '127.0.0.1')"`;

describe.skipIf(process.platform === "win32")("runner steps", () => {
  test("each key of a process does what it says, and one that dies fails its scenario at once with its log", async () => {
    const space = workspace();
    const [closed, taken] = [await freePort(), await takePort()];
    onTestFinished(taken.release);
    space.write("late.sh", `(sleep 2.5; exec ${LISTEN}) &`);
    const wait = (port) => ({ wait_port: { port, timeout_s: 3600 } });
    const sleeper = (rest) => spawn("s", "echo $$ >> pids; echo up; exec sleep 3600", rest);
    const up = { assert_log: { id: "s", pattern: "^UP$", flags: "im", timeout_s: 60 } };
    const never = { assert_log: { id: "s", pattern: "never", timeout_s: 3600 } };
    const { code, why, scenarios } = await outcomes(space, {
      dies: [spawn("a", "echo no database; exit 3"), wait(closed)],
      diesMeanwhile: [
        sleeper(),
        up,
        spawn("b", "echo crash >&2; kill -9 $$"),
        never,
        { assert_log_clean: { id: "s", deny: ["up"] } },
      ],
      leaves: [spawn("a", "true"), wait(closed)],
      leavesServer: [
        { spawn: { id: "a", command: "sh late.sh", env: { PORT: String(closed) } } },
        wait(closed),
      ],
      kept: [
        spawn("a", "echo said", { capture_stdout: true, wait: true }),
        spawn("b", "echo said", { capture_stdout: "taken-away.txt" }),
        spawn("c", "rm taken-away.txt", { wait: true }),
        { kill: "a" },
      ],
      taken: [sleeper(), wait(taken.port)],
      overdue: [sleeper({ timeout_s: 1 }), never],
      expected: [spawn("a", "exit 3", { expect_exit: 3 })],
      unexpected: [spawn("a", "exit 0", { expect_exit: 3 }), PASS],
      captured: [
        spawn("a", "echo 1+1", { capture_stdout: "SUM" }),
        spawn("b", "echo got $N", { env: { N: "${SUM}" }, capture_stdout: "out.txt" }),
        { assert_log: { id: "b", pattern: "got ${SUM}" } },
      ],
      restarted: [
        sleeper(),
        up,
        { kill: { id: "s", grace_s: 3600, cleanup: "touch cleaned" } },
        { kill: "s" },
        sleeper(),
        up,
      ],
      cleanedAnyway: [sleeper(), { report: "fail" }, { kill: { id: "s", cleanup: "touch cleaned-anyway" } }],
      reused: [sleeper(), sleeper(), PASS],
      lone: [sleeper(), { remember: "a note" }, { kill: "s" }],
    });
    expect(why).toEqual({
      dies: saying(/exited with code 3.*no database/s),
      diesMeanwhile: saying(/"b" was ended by SIGKILL.*crash/s),
      leaves: saying(/every process has exited/),
      leavesServer: "pass",
      kept: "pass",
      taken: saying(`Port ${taken.port} is in use`),
      overdue: saying(/still running after 1 s/),
      expected: "pass",
      unexpected: saying(/exited with code 0, where expect_exit is 3/),
      captured: "pass",
      restarted: "pass",
      cleanedAnyway: saying(/reports a failure/),
      reused: saying(/already has the id/),
      lone: saying(/checked nothing/),
    });
    expect(code).toBe(1);
    expect(scenarios[1].notes[0]).toMatch(/lines that are denied:\s+up/);
    expect(scenarios.find(({ name }) => name === "kept").files).toContainEqual(saying(/a\.stdout\.txt$/));
    expect(existsSync(join(space.cwd, "taken-away.txt"))).toBe(false);
    expect(space.read("out.txt")).toBe("got 1+1\n");
    expect(readdirSync(space.cwd)).toEqual(expect.arrayContaining(["cleaned", "cleaned-anyway"]));
    expect(space.read("pids").trim().split("\n").filter(isRunning)).toEqual([]);
  });

  test("a sample boots once for all its scenarios, and none is played if it does not come up", async () => {
    const port = await freePort();
    const space = workspace({ PORT: String(port) });
    space.write("sample/boot.sh", `echo $$ >> boots; exec ${LISTEN}`);
    const uses = [
      { spawn: { id: "session", from: "SAMPLE.md" } },
      { kill: "session" },
      { wait_port: { port, timeout_s: 60 } },
    ];
    const session = { boot_once: true, boot_ready_port: port, boot: { command: "sh boot.sh" } };
    expect((await outcomes(space, { one: uses, two: uses }, session)).why).toEqual({
      one: "pass",
      two: "pass",
    });
    expect(space.read("sample/boots").trim().split("\n").map(isRunning)).toEqual([false]);

    const { why } = await outcomes(
      space,
      { one: uses, two: uses },
      // It may have started a service, so its end does not end the wait.
      { ...session, boot: { command: "true", timeout_s: 3 } },
    );
    expect(why).toEqual({ one: saying(/still closed after 3 s/), two: saying(/did not boot/) });
  });

  test("Ctrl-C ends every process and runs its cleanup, and the run replays", async () => {
    const space = workspace();
    const steps = [
      spawn("s", "echo $$ $PPID > own; exec sleep 3600"),
      { assert_log: { id: "s", pattern: "never", timeout_s: 3600 } },
      { kill: { id: "s", cleanup: "touch cleaned" } },
    ];
    writeSample(
      space,
      "sample",
      { first: steps, second: [spawn("t", "touch second"), PASS] },
      { boot_once: true, boot: { command: "sh -c 'sleep 3600 & echo $! > ../booted; wait'" } },
    );
    space.write("mirroir-run-report.json", { ok: true });
    const running = space.reprise("run", "sample");
    const pids = (file) => (existsSync(join(space.cwd, file)) ? space.read(file).match(/\d+(?=\s)/g) : null);
    await until("the processes", () => pids("own")?.length === 2 && pids("booted"));
    const [child, command] = pids("own");
    // Were it killed now, no earlier pass would stand for it.
    expect(existsSync(join(space.cwd, "mirroir-run-report.json"))).toBe(false);
    process.kill(Number(command), "SIGINT");
    expect((await running).code).toBe(130);
    expect(JSON.parse(space.read("mirroir-run-report.json"))).toMatchObject({
      error: "It was interrupted.",
      samples: [{ verdict: "fail" }],
    });
    expect([child, ...pids("booted")].filter(isRunning)).toEqual([]);
    expect(["cleaned", "second"].map((file) => existsSync(join(space.cwd, file)))).toEqual([true, false]);
    const [{ id, status }] = await space.json("runs");
    expect([status, await replayOf(space, { run: id })]).toMatchObject(["interrupted", { ok: true }]);
  });

  test("a request has headers and a body, and no secret of its own or of a process is stored", async () => {
    const heard = [];
    const echo = async (request, response) => {
      heard.push([request.method, request.headers.authorization, await textOf(request)]);
      response.writeHead(201).end(JSON.stringify(heard.at(-1)));
    };
    const site = await serve(".", { routes: { "/echo": echo } });
    onTestFinished(site.close);
    const space = workspace({
      DB_PASSWORD: "marker-one",
      DATABASE_URL: "postgres://app:marker-three@db/app",
      DEPLOY_TOKEN: "marker-inherited",
    });
    const post = (rest) => ({
      http: {
        method: "POST",
        url: `${site.url}echo`,
        headers: { Authorization: "Bearer ${TOKEN}" },
        body: '{"a": "${DB_PASSWORD}"}',
        ...rest,
      },
    });
    const token = spawn("token", "echo marker-$((1+1))000", { capture_stdout: "TOKEN" });
    const { why } = await outcomes(space, {
      unnamed: [spawn("a", "echo $DEPLOY_TOKEN ${DATABASE_URL}; exit 1", { wait: true })],
      passes: [token, post({ expect_status: 201, expect_body_contains: ["${DB_PASSWORD}"] })],
      status: [token, post({ expect_status: 200 })],
      body: [token, post({ expect_body_contains: ["POST", "absent"] })],
      printed: [spawn("a", "echo ${DB_PASSWORD}; exit 1", { wait: true })],
    });
    expect(why).toEqual({
      unnamed: saying(/\| ‹secret \d+› postgres:\/\/app:‹secret \d+›@db/),
      passes: "pass",
      status: saying(/is 201, not 200.*‹secret/),
      body: saying(/lacks "absent"/),
      printed: saying(/\| ‹secret/),
    });
    expect(heard[0]).toEqual(["POST", "Bearer marker-2000", '{"a": "marker-one"}']);
    expect(
      ["one", "2000", "three", "inherited"].flatMap((end) => space.filesHolding(`marker-${end}`)),
    ).toEqual([]);
  });

  test("an unknown key in any scenario stops the command before anything starts", async () => {
    const space = workspace();
    writeSample(space, "sample", {
      good: [spawn("a", "touch started", { wait: true })],
      bad: [{ wait_port: { ports: 1, timeout_s: 1 } }],
    });
    const { code, summary } = await run(space, "sample");
    expect([code, summary.error]).toEqual([
      1,
      saying(/bad.yaml:\d+: steps.0.wait_port.ports: unknown key. Did you mean "port"/),
    ]);
    expect(existsSync(join(space.cwd, "started"))).toBe(false);
  });
});

describe.runIf(hasBrowser())("a web block", () => {
  test("fails on what goes wrong in its page unless that is allowed, and follows conditions", async () => {
    const html = (body) => (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${body}`);
    const site = await serve(".", {
      routes: {
        "/faulty": html(
          `<script>console.error("grumble"); fetch("/gone").then(() => document.write("<p>Done</p>"))</script>`,
        ),
        "/login": html(
          `<input type="password" aria-label="Password"><button onclick="this.remove()">Delete account</button>`,
        ),
      },
    });
    onTestFinished(site.close);
    const faulty = (allow) => [
      { target: { kind: "web", url: `${site.url}faulty`, allow } },
      { wait_for: "Done" },
    ];
    const gone = { responses: [{ status: 404, url: "/gone" }] };
    const maybe = (label) => ({ condition: { if_visible: label, then: [{ tap: label }], else: [PASS] } });
    const { why, scenarios } = await outcomes(workspace({ ...noFrames, PASSWORD: "password" }), {
      response: faulty({ ...gone, responses: [{ status: 401 }], console_errors: [] }),
      allowed: faulty(gone),
      login: [
        { target: { kind: "web", url: `${site.url}login` } },
        { type: { text: "${PASSWORD}", into: "Password" } },
        maybe("Accept"),
        maybe("Delete account"),
        { assert_not_visible: "Delete account" },
      ],
    });
    expect(why).toEqual({
      response: saying(/2 faults.*grumble.*404 GET http:\S+\/gone/s),
      allowed: "pass",
      login: "pass",
    });
    expect(scenarios[1].steps.at(-1).message).toContain("grumble");
    expect(scenarios[2].steps.filter(({ type }) => type === "condition").map(({ holds }) => holds)).toEqual([
      false,
      true,
    ]);
  });
});

test.runIf(hasBrowser())(
  "a scenario finds nothing that the one before it stored in the browser",
  async () => {
    const count = `<p id="n"></p><script>n.append(localStorage.length + document.cookie.length); localStorage.a = document.cookie = "a=b"</script>`;
    const site = await serve(".", {
      routes: { "/": (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(count) },
    });
    onTestFinished(site.close);
    const steps = [
      { target: { kind: "web", url: site.url } },
      { assert_visible: "0" },
      { open_url: site.url },
      { assert_visible: "4" },
    ];
    expect((await outcomes(workspace(noFrames), { one: steps, two: steps })).why).toEqual({
      one: "pass",
      two: "pass",
    });
  },
);

describe("a plan", () => {
  test("gives its summary, JUnit, exit codes and shards", async () => {
    const space = workspace();
    const entry = (name, rest = {}) => ({ name, local: name, boot: { command: "true" }, ...rest });
    writeSample(space, ".mirroir/good", { a: [PASS], b: [PASS] });
    writeSample(space, ".mirroir/moved", { c: [{ report: { verdict: "drift", reason: "a | b" } }] });
    writeSample(space, ".mirroir/wish", { "]]> <d>": [{ report: "fail" }] });
    const plan = {
      must_pass: [entry("good"), entry("moved"), entry("off", { skip: true })],
      nice_to_pass: [entry("wish")],
    };
    space.write(".mirroir/mirroir.yaml", { version: 1, plan });

    const { code, summary } = await run(space, "--scenarios", "all", "--junit", "out/junit.xml");
    expect(summary.samples.map(({ verdict }) => verdict)).toEqual(["pass", "drift", "skipped", "fail"]);
    expect([code, summary.version, summary.totals]).toEqual([
      65,
      2,
      { samples: 4, passed: 1, failed: 1, drifted: 1, skipped: 1 },
    ]);
    expect(JSON.parse(space.read("mirroir-run-report.json"))).toEqual(summary);
    expect(space.read("out/junit.xml")).toMatch(
      /<testsuites [^>]*failures="2".*name="wish \/ \]\]&#62; &#60;d&#62;"/s,
    );
    expect(space.read(".harness/drift-log.md")).toContain("| c | declared | n/a | n/a | step 0: a \\| b |");
    expect((await run(space, "--scenarios", "all", "--strict")).code).toBe(1);

    const shard = await run(space, "--shard", "2/2");
    expect([shard.code, shard.scenarios.map(({ name }) => name), shard.summary.totals.skipped]).toEqual([
      0,
      ["b"],
      3,
    ]);
    expect((await run(space, ".mirroir/good", "--scenarios", "nice-to-pass")).code).toBe(1);
    expect((await space.reprise("run", "--sample", "a", "--config", "b")).code).toBe(2);
  });
});
