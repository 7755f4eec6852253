import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { programNamed } from "../../effects/programs.js";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { isObject } from "../../model/json.js";
import { withoutSecrets } from "../../model/secret.js";
import { clip, quote, tidy } from "../../model/text.js";
import type { Environment } from "../config/places.js";

const MOST_MS = 300_000;
/** A hook of the user's own repository has these set, and they would aim every command at it. */
const OF_ANOTHER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;

/** Without the password or token that it may carry. The user of an SSH address is neither. */
export function publicAddress(repo: string): string {
  return /^https?:/i.test(repo) ? withoutSecrets(repo) : repo;
}

async function git(args: string[], cwd: string, env: Environment): Promise<string> {
  const own = Object.entries(env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name));
  // A checksum is of the bytes that were committed, on any system.
  const settings = ["-c", "core.autocrlf=false", "-c", "core.eol=lf"];
  const { stdout } = await promisify(execFile)(programNamed("git", env), [...settings, ...args], {
    ...{ cwd, timeout: MOST_MS },
    env: {
      ...Object.fromEntries(own),
      GIT_TERMINAL_PROMPT: "0",
      GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
    },
  });
  return stdout.trim();
}

/** Puts the files of a branch, tag or commit into an empty folder. */
export async function checkOut(repo: string, ref: string | undefined, folder: string, env: Environment) {
  const shown = quote(publicAddress(repo));
  if (repo.startsWith("-") || ref?.startsWith("-"))
    throw new InputError(
      `Neither a repository nor a ref can begin with "-". Give a git URL or a path, and a tag, branch or commit.`,
    );
  const ask = (...args: string[]) => git(args, folder, env).catch(() => undefined);
  const commitOf = (name: string) => ask("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
  try {
    await git(["clone", "--quiet", "--no-checkout", "--origin", "origin", "--", repo, "."], folder, env);
    const commit = (await commitOf(ref ?? "HEAD")) ?? (ref && (await commitOf(`origin/${ref}`)));
    if (!commit || !/^[\da-f]+$/.test(commit))
      throw new InputError(
        `${shown} has no ${ref ? quote(ref) : "default branch"}. Give a tag, branch or commit of it with --ref.`,
      );
    await git(["checkout", "--quiet", "--force", "--detach", commit], folder, env);
    const tags = (await ask("tag", "--points-at", commit))?.split("\n").filter(Boolean) ?? [];
    return { commit, tag: tags.find((tag) => tag === ref) ?? tags[0] };
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (codeOf(error) === "ENOENT")
      throw new InputError("A pack is fetched with git, which is not on the PATH. Install it.");
    const said = isObject(error) && typeof error.stderr === "string" ? error.stderr : messageOf(error);
    const why = clip(tidy(said.replace(/https?:\/\/[^\s']+/gi, withoutSecrets)), 400) || "git was stopped";
    throw new InputError(
      `${shown} cannot be fetched (${why}). Check the address, and that git clone works with it.`,
    );
  }
}
