import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";
import type { Family } from "../programs.js";
import { Descendants } from "./descendants.js";

/** Keeps the last line that it read, which names the group. Unless dismissed, it runs its arguments when its input ends. */
const GUARDIAN = `while read -r line; do group=$line; done; [ "$group" = dismissed ] || exec "$@" "$group"`;
const WATCH_MS = 50;

const held = new Set<Descendants>();

function killHeld(): void {
  // The second round is for those that were born during the first.
  for (const descendants of held) if (descendants.signal("SIGKILL") > 0) descendants.signal("SIGKILL");
}

/** Sees to it that nothing of one command outlives this process, however that ends. */
export interface Custody {
  /** The command is to start with these too. */
  env: Record<string, string>;
  hold(family: Family): void;
  /** Always false on Windows, where a job is not looked into. */
  holdsAny(): boolean;
  end(graceMs: number): Promise<void>;
}

export function takeCustody(): Custody {
  return process.platform === "win32" ? inJob() : guarded();
}

/** Windows ends a job with the process that holds it. */
function inJob(): Custody {
  let family: Family | undefined;
  return {
    env: {},
    hold: (started) => void (family = started),
    holdsAny: () => false,
    end: () => Promise.resolve(family?.signal("SIGKILL")),
  };
}

function guarded(): Custody {
  // A name of its own, so that a run inside a run adds a mark and replaces none.
  const mark = `REPRISE_CHILD_${randomBytes(8).toString("hex").toUpperCase()}`;
  const sweep = [process.execPath, fileURLToPath(new URL("sweep.js", import.meta.url)), mark];
  const guardian = spawn("/bin/sh", ["-c", GUARDIAN, "reprise-process-guardian", ...sweep], {
    stdio: ["pipe", "ignore", "ignore"],
    // A signal to this process's group must not reach it.
    detached: true,
    cwd: "/",
    env: { ...process.env, NODE_OPTIONS: undefined },
  });
  guardian.on("error", () => {}).unref();
  const input = (guardian.stdin as Socket | undefined)?.on("error", () => {}).unref();
  let descendants: Descendants | undefined;
  let watch: NodeJS.Timeout | undefined;
  return {
    env: { [mark]: "1" },
    hold({ child }) {
      if (child.pid === undefined) return;
      const all = (descendants = new Descendants(mark, child.pid));
      input?.write(`${child.pid}\n`);
      if (held.size === 0) process.on("exit", killHeld);
      held.add(all);
      // Without its leader, a group's number is ours only until its last member ends.
      const watchGroup = () => {
        if (!held.has(all)) return;
        if (all.hasGroup()) watch = setTimeout(watchGroup, WATCH_MS).unref();
        else input?.write("none\n");
      };
      child.once("exit", watchGroup);
    },
    holdsAny: () => descendants?.remain() ?? false,
    async end(graceMs) {
      await descendants?.end(graceMs);
      clearTimeout(watch);
      if (descendants) held.delete(descendants);
      descendants = undefined;
      if (held.size === 0) process.off("exit", killHeld);
      if (input?.writable) input.end("dismissed\n");
    },
  };
}
