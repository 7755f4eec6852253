import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Descendants } from "../../src/effects/scenario/descendants.js";
import { awaitLog, deniedLines } from "../../src/effects/scenario/logs.js";
import { awaitPort, isPortOpen } from "../../src/effects/scenario/ports.js";
import { psTable } from "../../src/effects/scenario/process-table.js";
import { Processes } from "../../src/effects/scenario/processes.js";
import { sendRequest } from "../../src/effects/scenario/request.js";
import { InputError, Refusal } from "../../src/model/errors.js";
import { compileLogPattern } from "../../src/skills/scenario/log-pattern.js";
import { splitCommand } from "../../src/skills/scenario/words.js";
import { workspace } from "../support/workspace.js";

const never = new AbortController().signal;
/** Longer than a test may take, so a wait that does not return early fails. */
const FOR_EVER = 600_000;
const raw = String.raw;

function bench(options = {}) {
  const space = workspace();
  const processes = new Processes(options);
  onTestFinished(() => processes.stopAll(0));
  const start = (command, more = {}) =>
    processes.start({ id: "app", command, cwd: space.cwd, env: space.env, stdoutInLog: true, ...more });
  return {
    ...{ space, processes, start },
    script: (source, more = {}) => start(`sh ${space.write(`${more.id ?? "app"}.sh`, source)}`, more),
    line: (pattern, waitMs = FOR_EVER, signal = never) =>
      awaitLog(processes, "app", { pattern }, waitMs, signal),
    denied: (deny, allow = []) =>
      deniedLines(processes, "app", ...[deny, allow].map((all) => all.map((pattern) => ({ pattern })))),
  };
}

/** Each prints its pid once it is in place: a plain child, a stubborn one, a daemon, and two with no variables. */
const BROOD = `
  stay='echo pid $$; exec sleep 600'
  sh -c "$stay" &
  sh -c "trap '' TERM; $stay" &
  (perl -e 'setpgrp; exec @ARGV' sh -c "$stay" &)
  (env -i /bin/sh -c "$stay" &)
  env -i "$(command -v perl)" -e 'setpgrp; exec @ARGV' /bin/sh -c "$stay" &
  eval "$stay"`;
const ALL_BORN = raw`(pid \d+\n){6}`;

const pidsIn = (log) => log.match(/\d+/g);
const living = (pids) =>
  String(spawnSync("ps", ["-o", "stat=", "-p", pids.join()]).stdout).match(/^\s*[^Z\s]/gm)?.length ?? 0;

describe("words", () => {
  test.each([
    raw`a  'b c' "d e"f\ g '' ""`,
    raw`a "x\"y\\z\$\n" 'it'\''s' \"q\" "\\d\\w" a#b # no more`,
    raw`a "C:\\Program Files\\x.exe" Zoë東京👍 a\b`,
    'a \\\n b\\\nc "d\\\ne" "f\ng"',
  ])("%j is split as sh does", (command) => {
    const { stdout } = spawnSync("sh", ["-c", `printf '%s\\0' ${command}`]);
    expect(splitCommand(command)).toEqual(String(stdout).split("\0").slice(0, -1));
  });

  test("nothing is expanded, and a Windows path stays whole", () => {
    const words = raw`C:\tools\app.exe .\run --out=D:\out\ \\host\share bin\start.js $HOME ~ * ; |`;
    expect(splitCommand(words)).toEqual(words.split(" "));
    expect(splitCommand(raw`"C:\Program Files\" x`)).toEqual(["C:\\Program Files\\", "x"]);
  });

  test.each(["a 'b", 'a b"c\\"', "", " \n", "# a", "'' a"])("%j is refused", (command) => {
    expect(() => splitCommand(command)).toThrow(InputError);
  });
});

describe("patterns", () => {
  // The pattern, its flags, a text that it matches and one that it does not.
  test.each([
    ["^b$", "m", "a\nb\nc", "a\rb\rc"],
    ["^b$", "", "b", "b\n"],
    [raw`\Aa.b\z`, "sm", "a\nb", "x\na\nb"],
    ["a.b", "", "a\rb", "a\nb"],
    ["(?i)étÉ", "", "ÉTé", "ete"],
    ["a(?i)b|c", "", "C", "AB"],
    ["(?i:k[^x])z", "", "KYz", "KXz KYZ"],
    ["a(?-i:b)", "i", "Ab", "AB"],
    [raw`a \  b # c${"\n"} [d e]+`, "x", "a bd", "a b "],
    [raw`(?P<n.1>\d{2,})(?<rest>\s)`, "", "٤٢\u3000", "4 "],
    [raw`\bcafé\b`, "", "un café.", "cafés écafé"],
    [raw`\Bé\B`, "", "aéa", "é"],
    [raw`\<a\> \b{start}b\b{end}`, "", "a b", "a bc"],
    [raw`^\w+\W$`, "", "東京_1👍", "東京"],
    [raw`(?-u)^\w$`, "", "e", "é"],
    [raw`\p{Han}\pL\P{greek}\p{sc!=Latin}`, "", "東ab1", "東aβ1"],
    ["^[[:alpha:][:^ascii:]_-]+[[:punct:]]$", "", "a-é_`", "a1!"],
    ["^[a-z&&[^aeiou]][0-9--4][a-c~~b-d]$", "", "b3d", "b3b"],
    [raw`^[^\W\d][]\[^]$`, "", "é]", "1]"],
    [raw`\x41\x{1F44D}\u00e9\t\-\#\"\/\:}]`, "", 'A👍é\t-#"/:}]', "A"],
    [".*a**b", "", "b", "a"],
  ])("%s with %j", (pattern, flags, yes, no) => {
    const form = compileLogPattern({ pattern, flags });
    expect([form.test(yes), form.test(no)]).toEqual([true, false]);
  });

  test("U swaps greedy and lazy", () => {
    const found = (pattern) => compileLogPattern({ pattern, flags: "U" }).exec("aaa")[0];
    expect([found("a+"), found("a+?")]).toEqual(["a", "aaa"]);
  });

  test.each([
    ...raw`(a a) [a [] *a a{ a{2,1} [z-a] (?=a) (?<!a) (a)\1 (?z) \e \p{Nope} \x{d800} [[:nope:]]`.split(" "),
    ...["a\\", "(".repeat(5000), `[a${"~~b".repeat(60)}]`],
  ])("bad pattern %#", (pattern) => {
    expect(() => compileLogPattern({ pattern })).toThrow(/cannot be read at character \d+/);
  });

  test("an unknown flag is refused", () => {
    expect(() => compileLogPattern({ pattern: "a", flags: "g" })).toThrow("imsxU");
  });
});

describe("processes", () => {
  test("one runs in its folder with its variables and no input, and may open /dev/stderr", async () => {
    const { script, processes, space } = bench();
    await script('cat; echo "$PWD $WORD"; echo oops >/dev/stderr; exit 3', {
      env: { ...space.env, WORD: "東京" },
    });
    expect(await processes.ended("app")).toEqual({ code: 3, cause: "itself" });
    expect(processes.log("app").split("\n").sort()).toEqual(["", `${space.cwd} 東京`, "oops"]);
    expect(processes.stdout("app")).toBe(`${space.cwd} 東京\n`);
    expect(await processes.stop("app", FOR_EVER)).toEqual({ code: 3, cause: "itself" });
  });

  test("stdout can stay out of the log, and a signal is 128 + n", async () => {
    const { script, processes } = bench();
    await script("echo out; echo err >&2; kill -HUP $$", { stdoutInLog: false });
    expect(await processes.ended("app")).toEqual({ code: 129, signal: "SIGHUP", cause: "itself" });
    expect([processes.log("app"), processes.stdout("app")]).toEqual(["err\n", "out\n"]);
  });

  test("what cannot start is refused with the fix, and leaves its id free", async () => {
    const { start, processes, space } = bench();
    await expect(start("no-such-program")).rejects.toThrow(/"no-such-program" \(ENOENT\).*Install it/);
    await expect(start(space.write("plain", ""))).rejects.toThrow("Make it executable");
    await expect(start("TOKEN=abc true")).rejects.toThrow(/command. Set TOKEN under env.$/);
    await expect(start("true", { cwd: `${space.cwd}/gone` })).rejects.toThrow("no such folder");
    expect(processes.ids()).toEqual([]);
    const [, second] = await Promise.allSettled([start("true"), start("true")]);
    expect(second.reason).toBeInstanceOf(Refusal);
    expect(() => processes.log("apq")).toThrow('Did you mean "app"?');
  });

  test("stop does not wait out its grace, keeps the last words, and can be repeated", async () => {
    const { script, line, processes } = bench();
    await script("trap 'echo bye; exit 0' TERM; sh -c 'echo up; exec sleep 600' & wait");
    await line("up");
    expect(processes.endOf("app")).toBeUndefined();
    expect(await processes.stop("app", FOR_EVER)).toEqual({ code: 0, cause: "stopped" });
    expect(await processes.stop("app", FOR_EVER)).toEqual({ code: 0, cause: "stopped" });
    expect(processes.tail("app")).toBe("up\nbye");
  });

  test("stop ends every descendant, and no other process", async () => {
    const { script, start, line, processes } = bench();
    await script(BROOD);
    await start("sleep 600", { id: "other" });
    await line(ALL_BORN);
    const pids = pidsIn(processes.log("app"));
    expect(living(pids)).toBe(6);
    expect(await processes.stop("app", 30)).toMatchObject({ code: 143, cause: "stopped" });
    expect(living(pids)).toBe(0);
    expect(processes.endOf("other")).toBeUndefined();
  });

  test("ps finds them too, as on macOS", async () => {
    const env = { PATH: process.env.PATH, [`MARK_${process.pid}`]: "1" };
    const child = spawn("sh", ["-c", BROOD], { env, detached: true });
    const descendants = new Descendants(`MARK_${process.pid}`, child.pid, psTable);
    let log = "";
    child.stdout.on("data", (chunk) => (log += chunk));
    await vi.waitFor(() => expect(log).toMatch(new RegExp(ALL_BORN)), 60_000);
    await descendants.end(0);
    expect(living(pidsIn(log))).toBe(0);
  });

  test("one has ended though its child holds the pipe, and that child is still ours", async () => {
    const { script, line, processes, space } = bench();
    await script(
      "env -i /bin/sh -c 'until [ -e go ]; do sleep 0.02; done; echo late; exec sleep 600' & echo $!",
    );
    await processes.ended("app");
    const pids = pidsIn(processes.log("app"));
    const late = line("late");
    space.write("go", "");
    expect(await late).toBe("late");
    await processes.stopAll(FOR_EVER);
    expect(living(pids)).toBe(0);
  });

  test("past its life one is killed", async () => {
    const { script, processes } = bench();
    await script("trap '' TERM; sleep 600", { lifeMs: 30 });
    expect(await processes.ended("app")).toMatchObject({ cause: "overdue" });
  });

  test.each(["SIGKILL", "SIGINT", "SIGUSR2"])(
    "nothing outlives a reprise that dies at %s",
    async (signal) => {
      const space = workspace();
      const module = new URL("../../dist/effects/scenario/processes.js", import.meta.url);
      const start = { id: "app", command: `sh ${space.write("app.sh", BROOD)}`, cwd: ".", stdoutInLog: true };
      const source = `
      const processes = new (await import("${module}")).Processes();
      process.on("SIGUSR2", () => { throw new Error("Uncaught"); });
      await processes.start({ ...${JSON.stringify(start)}, env: process.env });
      while (!/${ALL_BORN}/.test(processes.log("app"))) await new Promise((go) => setTimeout(go, 20));
      process.stdout.write(processes.log("app"));`;
      const reprise = spawn(process.execPath, [space.write("main.mjs", source)], {
        ...space,
        detached: true,
      });
      const pids = pidsIn(String(await once(reprise.stdout, "data")));
      expect(living(pids)).toBe(6);
      process.kill(-reprise.pid, signal);
      await vi.waitFor(() => expect(living(pids)).toBe(0), { timeout: 60_000, interval: 200 });
    },
  );
});

describe("logs", () => {
  test("colours and CRLF hide no match, and make none", async () => {
    const { script, line, denied, processes } = bench();
    await script(
      raw`printf '\033]0;title\007\033[32mready\033[0m on 80\r\nE\033[1mRROR a\r\nERROR known\r\n'`,
    );
    expect(await line("(?m)^ready on 80$")).toBe("ready on 80");
    expect(await line(raw`\x1b\[32mready`)).toBe("ready on 80");
    expect(await line("32|title")).toBeUndefined();
    expect(await denied(["^ERROR", "^$"], ["known$"])).toEqual(["ERROR a"]);
    expect(processes.tail("app", 2)).toBe("ERROR a\nERROR known");
  });

  test("neither stream tears a line or a character of the other", async () => {
    const { script, line, space } = bench();
    await script(raw`printf 'FA\303'; echo note >&2; until [ -e go ]; do sleep 0.02; done; printf '\217L\n'`);
    await Promise.all([line("FA"), line("note")]);
    space.write("go", "");
    expect(await line("FAÏL")).toBe("FAÏL");
  });

  test("a line that is still in the pipe is denied", async () => {
    const { script, denied, space } = bench();
    await script("echo PANIC; touch said; exec sleep 600");
    spawnSync("sh", ["-c", "until [ -e said ]; do sleep 0.02; done"], { cwd: space.cwd });
    expect(await denied(["PANIC"])).toEqual(["PANIC"]);
  });

  test("a wait ends at its limit, or when it is cancelled", async () => {
    const { start, line } = bench();
    await start("sleep 600");
    expect(await line("up", 20)).toBeUndefined();
    await expect(line("up", FOR_EVER, AbortSignal.timeout(10))).rejects.toThrow(/abort/);
  });

  test("a long line is masked, and then clipped around the match", async () => {
    const { start, line, processes, space } = bench({ mask: (said) => said.replaceAll("hunter2", "‹›") });
    const long = `${"hunter2 ".repeat(2000)}NEEDLE${" hunter2".repeat(2000)}\n`;
    await start(`cat ${space.write("log", long.repeat(30))}`);
    expect(await line("NEEDLE")).toMatch(/^…[‹› ]{1,200}NEEDLE[‹› ]{1,400}…$/);
    await processes.ended("app");
    expect(processes.tail("app")).toMatch(/^[‹› …\n]{400,4000}$/);
  });

  test("past the cap no check passes on what it has not seen", async () => {
    const { script, line, denied, processes } = bench({ keptOutput: 1000 });
    await script("seq 5000; echo PANIC");
    await processes.ended("app");
    const notice = "more than the 1,000 characters";
    await expect(denied(["PANIC"])).rejects.toThrow(notice);
    await expect(line("PANIC")).rejects.toThrow(notice);
    expect(() => processes.stdout("app")).toThrow(notice);
    expect(await line(raw`\A1\n`)).toBe("1");
    expect(processes.tail("app", 2)).toBe("5000\nPANIC");
  });

  test("a pattern that would never end is refused", async () => {
    const { start, line } = bench();
    await start(`echo ${"a".repeat(80)}!`);
    await expect(line("(a+)+$")).rejects.toThrow("takes too long");
  });
});

async function serve(handle, host = "127.0.0.1") {
  const server = createServer(handle);
  await once(server.listen(0, host), "listening");
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(close);
  const { port } = server.address();
  return { server, port, close, url: `http://127.0.0.1:${port}` };
}

describe("ports", () => {
  test.for(["127.0.0.1", "::1"])("one on %s is seen to close and to open", async (host, { skip }) => {
    const { server, port, close } = await serve(undefined, host).catch(() => skip("There is no IPv6."));
    expect([await isPortOpen(port), await awaitPort(port, "closed", 10, never)]).toEqual([true, false]);
    await expect(awaitPort(port, "closed", FOR_EVER, AbortSignal.timeout(10))).rejects.toThrow(/abort/);
    const closing = awaitPort(port, "closed", FOR_EVER, never);
    await close();
    expect([await closing, await isPortOpen(port)]).toEqual([true, false]);
    const opening = awaitPort(port, "open", FOR_EVER, never);
    server.listen(port, host);
    expect(await opening).toBe(true);
  });
});

describe("requests", () => {
  const send = (url, more = {}, signal = never) =>
    sendRequest({ method: "GET", url, timeoutMs: FOR_EVER, checkHost: () => {}, env: {}, ...more }, signal);
  const seen = async (...args) => JSON.parse((await send(...args)).body);
  /** /302?<address> redirects, and any other path repeats the request. */
  async function echo(request, response) {
    const { method, url, headers } = request;
    const [, status, location] = /^\/(3\d\d)\?(.*)/.exec(url) ?? [];
    const body = await text(request);
    if (status) response.writeHead(Number(status), { location: location === "again" ? url : location }).end();
    else response.end(JSON.stringify({ method, url, body, ...headers }));
  }

  test("headers, a body and an address's password arrive", async () => {
    const { port } = await serve(echo);
    const more = { method: "DELETE", body: '{"a":"東"}', headers: { "X-Id": "7" } };
    expect(await seen(`http://me:p%40ss@127.0.0.1:${port}/a?b`, more)).toMatchObject({
      ...{ method: "DELETE", url: "/a?b", body: '{"a":"東"}', "x-id": "7" },
      ...{ "content-type": "application/json", authorization: `Basic ${btoa("me:p@ss")}` },
    });
  });

  test("redirects are followed, and credentials stay with their origin", async () => {
    const [one, other] = [await serve(echo), await serve(echo)];
    const headers = { Authorization: "s3cret", Cookie: "s3cret", "X-Api-Key": "s3cret", "X-Id": "7" };
    const post = { method: "POST", body: "b", headers };
    expect(await seen(`${one.url}/307?/a`, post)).toMatchObject({
      method: "POST",
      body: "b",
      cookie: "s3cret",
    });
    const away = await seen(`${one.url}/302?${other.url}/a`, post);
    expect(away).toMatchObject({ method: "GET", body: "", "x-id": "7" });
    expect(JSON.stringify(away)).not.toMatch(/s3cret|content-/);
    expect(await send(`${one.url}/302?/a`, { expectStatus: 302 })).toMatchObject({ status: 302 });
    await expect(send(`${one.url}/302?again`)).rejects.toThrow("more than 10 times");
    await expect(send(`${one.url}/302?file:///nothing`)).rejects.toThrow("not an http or https address");
  });

  test("a host that is refused is not reached by a redirect", async () => {
    const reached = vi.fn(echo);
    const [one, other] = [await serve(echo), await serve(reached)];
    const checkHost = (host) => {
      if (host === "localhost") throw new Refusal("Not there.");
    };
    await expect(send(`${one.url}/302?http://localhost:${other.port}`, { checkHost })).rejects.toThrow(
      "Not there.",
    );
    expect(reached).not.toHaveBeenCalled();
  });

  test("a body is unpacked, decoded by its charset, and bounded", async () => {
    const { url } = await serve((request, response) => {
      if (request.url === "/big") return void response.end(Buffer.alloc(33 * 2 ** 20));
      response.writeHead(404, { "content-type": 'text/plain; charset="GBK"', "content-encoding": "gzip" });
      response.end(gzipSync(Buffer.from("c4e3bac3", "hex")));
    });
    expect(await send(url)).toEqual({ status: 404, body: "你好" });
    expect(await send(url, { method: "HEAD" })).toEqual({ status: 404, body: "" });
    await expect(send(`${url}/big`)).rejects.toThrow("more than 32 MB");
  });

  test("a proxy serves other hosts, and never this machine", async () => {
    const [proxy, site] = [await serve(echo), await serve(echo)];
    const env = { HTTP_PROXY: proxy.url };
    expect(await seen("http://app.invalid/a", { env })).toMatchObject({ url: "http://app.invalid/a" });
    expect(await seen(`${site.url}/a`, { env })).toMatchObject({ url: "/a" });
  });

  test("a failure names its cause, and no secret", async () => {
    const { url, port, close } = await serve((request, response) => {
      response.write("half", () => request.url === "/drop" && response.destroy());
    });
    await expect(send(url, { timeoutMs: 50 })).rejects.toThrow("timed out after 0.05 s");
    await expect(send(url, {}, AbortSignal.timeout(20))).rejects.toMatchObject({ name: "TimeoutError" });
    await expect(send(`${url}/drop`)).rejects.toThrow("was cut off");
    await expect(send(url.replace("http", "https"))).rejects.toThrow("http against https");
    await expect(send(url, { headers: { a: "b\r\nc: d" } })).rejects.toThrow('The header "a" cannot be sent');
    await expect(send("file:///nothing")).rejects.toThrow(InputError);
    await close();
    const { message } = await send(`http://me:s3cret@127.0.0.1:${port}/s3cret?a=s3cret`).catch(
      (error) => error,
    );
    expect(message).toContain(`${url} was refused`);
    expect(message).not.toContain("s3cret");
  });
});
