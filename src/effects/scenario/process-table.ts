import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface Row {
  pid: number;
  parent: number;
  group: number;
  /** In the system's own unit. With the pid it tells a process from a later one. */
  born: number;
}

export interface ProcessTable {
  /** Without those that have ended and only wait to be reaped, which in a container may be for ever. */
  living(): Row[];
  /** Those of `rows` that started with this variable set. */
  having(variable: string, rows: Row[]): Row[];
}

function procFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    // It has ended, or is another user's.
    return "";
  }
}

export const procTable: ProcessTable = {
  living: () =>
    readdirSync("/proc").flatMap((name) => {
      const stat = /^\d+$/.test(name) ? procFile(name, "stat") : "";
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      const [state, parent, group] = fields;
      // Its ports stay open until its last thread has gone.
      if (!stat || (state === "Z" && Number(fields[17]) <= 1)) return [];
      return { pid: Number(name), parent: Number(parent), group: Number(group), born: Number(fields[19]) };
    }),
  having: (variable, rows) => rows.filter(({ pid }) => procFile(pid, "environ").includes(`${variable}=`)),
};

function ps(...args: string[]): string[] {
  const { stdout } = spawnSync("/bin/ps", args, { env: { LC_ALL: "C", TZ: "UTC" }, maxBuffer: 2 ** 28 });
  return String(stdout ?? "").split("\n");
}

export const psTable: ProcessTable = {
  living: () =>
    ps("ax", ...["pid=", "ppid=", "pgid=", "stat=", "lstart="].flatMap((column) => ["-o", column])).flatMap(
      (line) => {
        const [pid, parent, group, state, ...date] = line.trim().split(/\s+/);
        if (!state || state.startsWith("Z")) return [];
        const born = Date.parse(`${date.join(" ")} UTC`);
        return { pid: Number(pid), parent: Number(parent), group: Number(group), born };
      },
    ),
  having(variable, rows) {
    if (rows.length === 0) return [];
    const lines = ps("eww", "-o", "pid=", "-o", "command=", "-p", rows.map(({ pid }) => pid).join());
    const pids = lines.filter((line) => line.includes(` ${variable}=`)).map((line) => Number.parseInt(line));
    return rows.filter(({ pid }) => pids.includes(pid));
  },
};

export const processTable = process.platform === "linux" ? procTable : psTable;
