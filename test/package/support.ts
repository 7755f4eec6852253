import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** npm as this machine has set it up, with its cache, but not with what `npm test` says of the checkout. */
export function npmEnvironment(prefix) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local)/.test(name),
  );
  return {
    ...Object.fromEntries(own),
    npm_config_prefix: prefix,
    npm_config_prefer_offline: "true",
    ...{ npm_config_audit: "false", npm_config_fund: "false", npm_config_update_notifier: "false" },
  };
}

/** Commits the working tree, as it is now, to a new repository. Gives its URL. */
export async function repositoryAt(path) {
  const who = ["-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"];
  const git = (...args) => promisify(execFile)("git", [...who, ...args], { cwd: checkout });
  const places = ["--git-dir", join(path, ".git"), "--work-tree", checkout];
  await git("init", "--quiet", path);
  await git(...places, "add", "--all");
  await git(...places, "commit", "--quiet", "--no-verify", "--message", "The working tree");
  return pathToFileURL(path).href;
}

export function shell(line, options) {
  return new Promise((done) => {
    const child = execFile("sh", ["-c", line], options, (error, stdout, stderr) =>
      done({ code: error ? (error.code ?? error.signal) : 0, stdout, output: stdout + stderr }),
    );
    child.stdin.end();
  });
}

/** Gives its stdout, or throws with all that it said. */
export async function succeed(line, options) {
  const { code, stdout, output } = await shell(line, options);
  if (code !== 0) throw new Error(`${line} ended with ${code}:\n${output}`);
  return stdout;
}

/** Starts a command that prints its address on loopback, fetches that, and ends it. Gives the status. */
export async function statusServedBy(line, options) {
  const child = spawn("sh", ["-c", `exec env ${line}`], options);
  const ended = once(child, "exit");
  let said = "";
  try {
    const address = await new Promise((found, fail) => {
      for (const stream of [child.stdout, child.stderr])
        stream.on("data", (chunk) => {
          const [url] = /http:\/\/127\.0\.0\.1:\S+(?=\s)/.exec((said += chunk)) ?? [];
          if (url) found(url);
        });
      ended.then(() => fail(new Error(`${line} ended before it served:\n${said}`)), fail);
    });
    const response = await fetch(address);
    await response.text();
    return response.status;
  } finally {
    child.kill("SIGINT");
    await ended;
  }
}
