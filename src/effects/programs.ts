import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isFile } from "./skills/files.js";

const isWindows = process.platform === "win32";
/** The last line of a .cmd file that npm, pnpm or Yarn wrote: a path from its own folder, then all its arguments. */
const SHIM_TARGET = /^(.*)"%(?:~dp0|dp0%)\\?([^"%]+)"\s+%\*/m;

type Environment = Record<string, string | undefined>;

/** A program with all that it starts. */
export interface Family {
  child: ChildProcess;
  /** Windows has no gentler way than to end them. */
  signal: (name: NodeJS.Signals) => void;
}

/** Gives what starts a program, with no shell. */
export async function familyStarter() {
  const jobs = isWindows ? await import("../native/win32/job.js") : undefined;
  return (command: string, args: string[], options: SpawnOptions): Family => {
    const [program, ...first] = commandLine(command, options.env, options.cwd?.toString());
    const child = spawn(program, [...first, ...args], { ...options, detached: !isWindows });
    const { pid } = child;
    const endJob = pid === undefined ? undefined : jobs?.confine(pid);
    function signal(name: NodeJS.Signals): void {
      if (isWindows) return endJob ? endJob() : void child.kill();
      try {
        if (pid !== undefined) process.kill(-pid, name);
      } catch {
        // Its group is empty already.
      }
    }
    return { child, signal };
  };
}

/** What to start for a name on the PATH. Windows would look first in the working folder, which may be a stranger's. */
export function programNamed(name: string, env: Environment = process.env): string {
  if (!isWindows || basename(name) !== name) return name;
  // With no such file, starting it fails as it does on any system.
  return onPath(name, env, [".exe", ".com"]) ?? join(dirname(process.execPath), name);
}

/**
 * Only cmd.exe runs a .cmd file, and no quoting keeps every text safe from it.
 * So where a package manager wrote the file, what it would start is started instead.
 */
function commandLine(command: string, env: Environment = process.env, cwd = "."): [string, ...string[]] {
  if (!isWindows) return [command];
  const endings = [".exe", ".com", ".cmd", ".bat"];
  const isName = basename(command) === command;
  const file = isName ? onPath(command, env, endings) : withEnding(resolve(cwd, command), endings);
  if (file === undefined) return [programNamed(command, env)];
  const [, runner = "", target] = (/\.cmd$/i.test(file) && SHIM_TARGET.exec(readShim(file))) || [];
  if (target === undefined) return [file];
  const path = join(dirname(file), target);
  if (/\.exe$/i.test(path)) return [path];
  return /node/i.test(runner) ? [process.execPath, path] : [file];
}

/** With the program that runs the script, which npm names further up. */
function readShim(file: string): string {
  const text = readFileSync(file, "utf8");
  return text.replaceAll("%_prog%", /SET "_prog=([^"%]+)"/i.exec(text)?.[1] ?? "");
}

/** The folders of the PATH, but for those that lead from the working folder, which may be a stranger's. */
export function pathFolders(env: Environment = process.env): string[] {
  // A copy of the environment keeps the spelling that Windows has, which is mostly Path.
  const path = isWindows
    ? Object.entries(env)
        .find(([key]) => key.toUpperCase() === "PATH")?.[1]
        ?.replaceAll('"', "")
    : env.PATH;
  return (path ?? "").split(delimiter).filter(isAbsolute);
}

function onPath(name: string, env: Environment, endings: string[]): string | undefined {
  return pathFolders(env)
    .map((folder) => withEnding(join(folder, name), endings))
    .find(Boolean);
}

function withEnding(path: string, endings: string[]): string | undefined {
  const hasOne = endings.some((ending) => path.toLowerCase().endsWith(ending));
  return (hasOne ? [path] : endings.map((ending) => path + ending)).find(isFile);
}
