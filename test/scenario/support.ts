import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { JournalReader } from "../../dist/journal/reader.js";
import { replay } from "../../dist/runtime/replay.js";
import { modelServer } from "../support/model-servers/index.js";

export const scenarioOf = (steps, rest = {}) => stringify({ version: 1, name: "A scenario", ...rest, steps });

export const sampleOf = (session) =>
  `# A sample\n\n\`\`\`yaml\n${stringify({ version: 1, session })}\`\`\`\n`;

export const THRESHOLDS = stringify({
  version: 1,
  fingerprint_similarity: { min: 0.85 },
  judge_score_swing: { max_delta: 0.1 },
  response_levenshtein_pct: { max: 0.25 },
  step_latency_pct_increase: { max: 0.3 },
});

/** Takes a loopback port. It is below those that the system gives out, so no other test gets it once it is let go. */
export async function takePort() {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    const server = createServer((socket) => socket.destroy()).listen(port, "127.0.0.1");
    const isOurs = await once(server, "listening").then(
      () => true,
      () => false,
    );
    if (isOurs) return { port, release: () => new Promise((done) => server.close(done)) };
  }
}

export async function freePort() {
  const { port, release } = await takePort();
  await release();
  return port;
}

/** Has the profile byte-stable ask a local server. */
export async function withJudge(space, decide = () => "0.9") {
  const server = await modelServer({ decide, key: "" });
  onTestFinished(() => server.close());
  const profile = {
    name: "byte-stable",
    api_target: "ollama",
    base_url: `${server.url}/api/chat`,
    model: "qwen2.5:0.5b",
  };
  space.write(
    join(space.user, ".mirroir/oracles/profiles.yaml"),
    stringify({ version: 1, profiles: [profile] }),
  );
  return server;
}

/** Runs `reprise run`, and gives its summary with the scenarios of all its samples. */
export async function run(space, ...args) {
  const { code, stdout, stderr } = await space.reprise("run", ...args, "--json");
  const summary = JSON.parse(stdout || JSON.stringify({ error: stderr }));
  return { code, stderr, summary, scenarios: summary.samples?.flatMap(({ scenarios }) => scenarios) ?? [] };
}

export const eventsPathOf = (space, { run: id }) => join(space.home, "journal", id, "events.jsonl");

export const replayOf = (space, scenario) => replay(new JournalReader(eventsPathOf(space, scenario)));

/** A process that has ended and has not been collected counts as gone. */
export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return (
      process.platform !== "linux" || !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${Number(pid)}/stat`, "utf8"))
    );
  } catch {
    return false;
  }
}

export const spawn = (id, script, rest = {}) => ({ spawn: { id, command: `sh -c '${script}'`, ...rest } });
export const PASS = { report: "pass" };

/** Writes a sample of these scenarios, each named by its key. */
export function writeSample(space, folder, scenarios, session = {}) {
  for (const [name, steps] of Object.entries(scenarios))
    space.write(`${folder}/${name}.yaml`, scenarioOf(steps, { name }));
  const must_pass = Object.keys(scenarios).map((name) => `${name}.yaml`);
  space.write(
    `${folder}/SAMPLE.md`,
    sampleOf({ boot: { command: "true" }, scenarios: { must_pass }, ...session }),
  );
}

/** Plays them in one command, sees that each replays, and gives why each failed, or "pass". */
export async function outcomes(space, scenarios, session = undefined, ...args) {
  writeSample(space, "sample", scenarios, session);
  const played = await run(space, "sample", ...args);
  expect(played.summary.error).toBeUndefined();
  for (const scenario of played.scenarios.filter(({ run: id }) => id))
    expect(await replayOf(space, scenario)).toMatchObject({ ok: true });
  return {
    ...played,
    why: Object.fromEntries(played.scenarios.map(({ name, error, verdict }) => [name, error ?? verdict])),
  };
}

export const saying = (pattern) => expect.stringMatching(pattern);
