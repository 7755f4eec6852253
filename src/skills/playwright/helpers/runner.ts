/** The source of what a spec may need besides its page. */
export const runnerHelpers = {
  missing: String.raw`
function missing(name: string): never {
  throw new Error("Set the environment variable " + name + ".");
}`,

  beside: String.raw`
/** A path from this file's folder. */
function beside(...path: string[]): string {
  return resolve(dirname(test.info().file), ...path);
}`,

  start: String.raw`
interface Start {
  cwd: string;
  env?: Record<string, string>;
  /** The port that it is to open. */
  port?: number;
  lifeSeconds?: number;
  expectExit?: number;
  logsStdout?: boolean;
  stdoutFile?: string;
}

interface Started extends Start {
  child: ChildProcess;
  log: string;
  stdout: string;
  /** Its exit code once it has ended, with 128 + n for a signal. */
  exit?: number;
  wasStopped?: boolean;
  wasLate?: boolean;
}

const processes = new Map<string, Started>();

function started(id: string): Started {
  const found = processes.get(id);
  if (!found) throw new Error("Nothing was started as " + id + ".");
  return found;
}

/** Starts a program, with no shell, in a process group of its own. */
async function start(id: string, [program, ...args]: string[], options: Start): Promise<void> {
  const { cwd, env, port, lifeSeconds, logsStdout = true, stdoutFile } = options;
  const wasOpen = port !== undefined && (await isOpen(port));
  const detached = process.platform !== "win32";
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached, stdio: ["ignore", "pipe", "pipe"] });
  const own: Started = { ...options, child, log: "", stdout: "" };
  processes.set(id, own);
  if (stdoutFile) write(stdoutFile, "");
  child.stderr.setEncoding("utf8").on("data", (text: string) => (own.log += stripVTControlCharacters(text)));
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    own.stdout += text;
    if (logsStdout) own.log += stripVTControlCharacters(text);
    if (stdoutFile) appendFileSync(stdoutFile, text);
  });
  child.on("exit", async (code, name) => {
    await Promise.race([once(child, "close"), sleep(200)]);
    own.exit = name ? 128 + constants.signals[name] : (code ?? 1);
  });
  if (lifeSeconds !== undefined)
    setTimeout(() => (own.wasLate = own.exit === undefined) && signal(own, "SIGKILL"), lifeSeconds * 1000).unref();
  await once(child, "spawn");
  // A command that only sees to it that a server is up ends by itself.
  if (wasOpen) await expect.poll(() => own.exit, { message: "Port " + port + " is in use", timeout: 2000 }).toBe(0);
}

/** Waits until it has ended well, and gives what it printed. */
async function finish(id: string): Promise<string> {
  const own = started(id);
  const timeout = (own.lifeSeconds ?? 30) * 1000 + 1000;
  await expect.poll(() => own.exit, { message: id + " should end", timeout, intervals: [50] }).toBeDefined();
  expect(own.exit, "The exit code of " + id + ", whose log is:\n" + own.log).toBe(own.expectExit ?? 0);
  return own.stdout.trim();
}

async function stop(id: string, graceSeconds: number, finishSeconds = graceSeconds): Promise<void> {
  const own = started(id);
  if (own.wasStopped) return;
  const awaitEnd = async (seconds: number) => {
    for (const end = Date.now() + seconds * 1000; own.exit === undefined && Date.now() < end; ) await sleep(20);
  };
  // One that is no server, and whose exit code counts, gets the time to come to it.
  if (own.expectExit !== undefined && own.port === undefined) await awaitEnd(finishSeconds);
  const hadEnded = own.exit !== undefined;
  signal(own, "SIGTERM");
  await awaitEnd(graceSeconds);
  signal(own, "SIGKILL");
  own.wasStopped = true;
  expect(own.wasLate, id + " should end within " + own.lifeSeconds + " s").toBeFalsy();
  if (hadEnded || own.expectExit !== undefined) await finish(id);
}

function signal({ child: { pid }, wasStopped }: Started, name: NodeJS.Signals): void {
  if (!pid || wasStopped) return;
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, name);
  } catch {
    // It has ended already.
  }
}

process.on("exit", () => processes.forEach((own) => signal(own, "SIGKILL")));

test.afterEach(async () => {
  const stops = await Promise.allSettled([...processes].map(([id, own]) => stop(id, 3, own.lifeSeconds ?? 30)));
  for (const [id, { log }] of processes) await test.info().attach(id + ".log", { body: log });
  processes.clear();
  for (const each of stops) if (each.status === "rejected") throw each.reason;
});`,

  waitForPort: String.raw`
/** It fails at once if the process that should open the port dies first. */
async function waitForPort(port: number, state: "open" | "closed", seconds: number, owner?: { exit?: number; log: string }): Promise<void> {
  for (const end = Date.now() + seconds * 1000; (await isOpen(port)) !== (state === "open"); await sleep(100)) {
    if (owner?.exit) throw new Error("The process ended (" + owner.exit + ") before port " + port + " opened:\n" + owner.log);
    if (Date.now() > end) throw new Error("Port " + port + " is not " + state + " after " + seconds + " s.\n" + (owner?.log ?? ""));
  }
}`,

  isOpen: String.raw`
async function isOpen(port: number): Promise<boolean> {
  const tries = ["127.0.0.1", "::1"].map((host) => {
    const socket = connect(port, host);
    return once(socket, "connect").then(() => true, () => false).finally(() => socket.destroy());
  });
  return (await Promise.all(tries)).includes(true);
}`,

  deniedLines: String.raw`
function deniedLines(log: string, deny: RegExp[], allow: RegExp[] = []): string[] {
  const fits = (line: string, patterns: RegExp[]) => patterns.some((pattern) => pattern.test(line));
  return log.split(/\r?\n/).filter((line) => fits(line, deny) && !fits(line, allow));
}`,

  write: String.raw`
function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}`,

  similarity: String.raw`
/** The share of their words that two files have in common. Chinese counts by characters and their pairs. */
function similarity(...files: [string, string]): number {
  const unspaced = /(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]\s*)+/gu;
  const gaps = /[\s\u3001-\u3004\u3008-\u3020\u30fb\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65]/;
  const [one, other] = files.map((file) => {
    const text = readFileSync(file, "utf8").toLowerCase();
    const spaced = text.replace(unspaced, " ").split(gaps).map((word) => word.replace(/^[!-/:-@[-\x60{-~]+|[!-/:-@[-\x60{-~]+$/g, ""));
    const runs = (text.match(unspaced) ?? []).map((run) => [...run.replace(/\s/g, "")]);
    const pairs = runs.flatMap((run) => run.flatMap((character, at) => [character, (run[at - 1] ?? "") + character]));
    const tokens = [...spaced, ...pairs].filter(Boolean);
    expect(tokens, "The words of " + file).not.toEqual([]);
    return new Set(tokens);
  });
  return [...one].filter((token) => other.has(token)).length / new Set([...one, ...other]).size;
}`,
};
