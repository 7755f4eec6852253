import { execFile } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { inject, onTestFinished } from "vitest";

export const bin = fileURLToPath(new URL("../../bin/reprise.js", import.meta.url));
export const labApp = fileURLToPath(new URL("../fixtures/lab/APP.md", import.meta.url));

/** Drawing its frames is most of what a run on the simulator costs. For tests that never open one. */
export const noFrames = { REPRISE_SAVE_FRAMES: "false" };

/**
 * A user's machine for one test: an empty home, a project folder, and the built command.
 * That is a bundle of dist, which starts sooner, unless `bundled` is false. With `sample`, its clients offer a model.
 * Its headless browser is Chromium's headless shell, which starts in half the time, unless `wholeBrowser` is true.
 */
export function workspace(
  variables = {},
  { onEnd = onTestFinished, bundled = true, wholeBrowser = !bundled, sample = undefined } = {},
) {
  const command = (bundled && inject("quickCommand")) || bin;
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reprise-test-")));
  const [cwd, user, temporary] = ["project", "user", "tmp"].map((name) => join(root, name));
  for (const folder of [cwd, user, temporary]) mkdirSync(folder);
  const home = join(user, ".reprise");
  const { REPRISE_BROWSER_PATH = "" } = process.env;
  const shellFolder = !wholeBrowser && inject("shellFolder");
  const PATH = shellFolder ? shellFolder + delimiter + process.env.PATH : process.env.PATH;
  const env = { PATH, REPRISE_BROWSER_PATH, HOME: user, TMPDIR: temporary, ...variables };
  const clients = [];
  onEnd(async () => {
    await Promise.all(clients.map((client) => client.close()));
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });

  const reprise = (...args) =>
    new Promise((done) => {
      const options = { cwd, env, maxBuffer: 1 << 28 };
      const child = execFile(process.execPath, [command, ...args], options, (error, stdout, stderr) =>
        done({ code: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin.end();
    });

  return {
    ...{ root, cwd, user, home, env, command, reprise },
    json: async (...args) => JSON.parse((await reprise(...args, "--json")).stdout),
    read: (path) => readFileSync(resolve(cwd, path), "utf8"),
    write(path, content) {
      const file = resolve(cwd, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(
        file,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
      return file;
    },
    /** The files under the workspace that hold this text. */
    filesHolding: (text) =>
      readdirSync(root, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((path) => readFileSync(path).includes(text)),
    async connect(...args) {
      const agent = await connect([command, ...args], cwd, env, sample);
      clients.push(agent);
      return agent;
    },
  };
}

/** The SDK's own client, on the server's stdio. */
async function connect(args, cwd, env, sample) {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd,
    env,
    stderr: "pipe",
  });
  const client = new Client(
    { name: "reprise-tests", version: "1" },
    { capabilities: sample ? { sampling: {} } : {} },
  );
  if (sample) {
    const { CreateMessageRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
    client.setRequestHandler(CreateMessageRequestSchema, async ({ params }) => ({
      ...{ role: "assistant", model: "the client's", stopReason: "endTurn" },
      content: { type: "text", text: JSON.stringify(await sample(params)) },
    }));
  }
  const heard = { log: "", replies: "", protocolErrors: [] };
  transport.stderr.on("data", (chunk) => (heard.log += chunk));
  client.onerror = (error) => heard.protocolErrors.push(error);
  await client.connect(transport);

  async function call(name, values = {}, options = undefined) {
    const { content, isError } = await client.callTool({ name, arguments: values }, undefined, options);
    const text = content.flatMap((item) => item.text ?? []).join("\n");
    heard.replies += `${text}\n`;
    return { text, isError, image: content.find(({ type }) => type === "image") };
  }
  /** A call that must succeed. Returns its text. */
  async function ok(name, values = {}) {
    const { text, isError } = await call(name, values);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  }
  /** A call that must fail. Returns its text. */
  async function refused(name, values = {}) {
    const { text, isError } = await call(name, values);
    if (!isError) throw new Error(`${name} should have failed, but said: ${text}`);
    return text;
  }
  return {
    ...{ client, heard, call, ok, refused, pid: transport.pid },
    tap: (text) => ok("tap", { text }),
    look: (values = {}) => ok("describe_screen", { omit_screenshot: true, ...values }),
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
    runId: async () => /^Run (\S+),/m.exec(await ok("status"))[1],
    close: () => client.close(),
  };
}

/** The elements that a reply lists. */
export function elementsIn(reply) {
  return [...reply.matchAll(/^- (".*?") at \((\d+), (\d+)\) \[ref=(\w+)\] ?(.*)$/gm)].map(
    ([, text, x, y, ref, rest]) => ({
      ...{ text: JSON.parse(text), x: Number(x), y: Number(y), ref, rest },
    }),
  );
}

export function elementIn(reply, text) {
  const element = elementsIn(reply).find((candidate) => candidate.text === text);
  if (!element) throw new Error(`No ${JSON.stringify(text)} in:\n${reply}`);
  return element;
}

export function eventsIn(path) {
  return readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export function asLines(events) {
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}

/** The numbered steps of a SKILL.md. */
export function stepsIn(skill) {
  return [...skill.matchAll(/^\d+\. (.*)$/gm)].map(([, step]) => step);
}

export function skillOf(...steps) {
  return `---\nname: A skill\n---\n\n## Steps\n\n${steps.map((step, index) => `${index + 1}. ${step}\n`).join("")}`;
}
