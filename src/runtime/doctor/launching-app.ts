import type { Environment } from "../config/places.js";
import { outputOf } from "./machine.js";

const terminalNames = new Map([
  ["Apple_Terminal", "Terminal"],
  ["iTerm.app", "iTerm"],
]);

/** The app that macOS holds responsible for this process, and so the one that needs the grants. */
export async function launchingApp(env: Environment): Promise<string | undefined> {
  const table = await outputOf("ps", "-A", "-ww", "-o", "pid=,ppid=,comm=").catch(() => "");
  // tmux and iTerm's session server cut the chain of parents, but the environment still tells.
  const hinted = terminalNames.get(env.TERM_PROGRAM ?? "") ?? env.__CFBundleIdentifier;
  return outermostApp(table, process.ppid) ?? (hinted || undefined);
}

/** `table` has a line of pid, parent and program for each process. A helper's bundle lies inside its app's. */
export function outermostApp(table: string, start: number): string | undefined {
  const rows = [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+(.*)$/gm)];
  const processes = new Map(rows.map(([, pid, parent, program = ""]) => [Number(pid), { parent, program }]));
  let app: string | undefined;
  for (let pid = start, row; (row = processes.get(pid)); pid = Number(row.parent)) {
    processes.delete(pid);
    const [bundle, name] = /^\/.*?([^/]+)\.app(?=\/)/.exec(row.program) ?? [];
    if (bundle) app = `${name} (${bundle})`;
  }
  return app;
}
