import { codeOf } from "../../model/errors.js";
import { poll } from "./polling.js";
import { processTable, type Row } from "./process-table.js";

/** What outlasts this after SIGKILL is stuck in the kernel, or another user's. */
const DYING_MS = 5000;

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/**
 * A process and all that it started, on a POSIX system: its group, whatever inherited its marking variable,
 * and the children of those. Each is looked up just before it is signalled, so a pid that was reused is safe.
 */
export class Descendants {
  /** When each was born, by pid. One that is ending shows its variables no longer. */
  private known = new Map<number, number>();

  constructor(
    private readonly mark: string,
    private group: number | undefined,
    private readonly table = processTable,
  ) {}

  /** Once a group has been empty, its number may become anyone's. */
  hasGroup(): boolean {
    if (this.group !== undefined && !send(-this.group, 0)) this.group = undefined;
    return this.group !== undefined;
  }

  remain(): boolean {
    return this.find().length > 0;
  }

  /** SIGTERM, and SIGKILL after the grace. Returns as soon as all have gone. */
  async end(graceMs: number): Promise<void> {
    if (this.signal("SIGTERM") === 0) return;
    if (await poll(() => this.find().length === 0, graceMs)) return;
    await poll(() => this.signal("SIGKILL") === 0, DYING_MS);
  }

  /** Gives how many there were. */
  signal(name: NodeJS.Signals): number {
    const found = this.find();
    if (this.hasGroup()) send(-Number(this.group), name);
    for (const { pid, group } of found) if (group !== this.group) send(pid, name);
    return found.length;
  }

  private find(): Row[] {
    const rows = this.table.living();
    const ownBirth = rows.find(({ pid }) => pid === process.pid)?.born ?? 0;
    const younger = rows.filter(({ pid, born }) => born >= ownBirth && pid !== process.pid);
    this.hasGroup();
    const isKnown = ({ pid, group, born }: Row) => group === this.group || this.known.get(pid) === born;
    const others = younger.filter((row) => !isKnown(row));
    const found = new Set([...rows.filter(isKnown), ...this.table.having(this.mark, others)]);
    for (const { pid } of found) for (const row of others) if (row.parent === pid) found.add(row);
    this.known = new Map([...found].map(({ pid, born }) => [pid, born]));
    return [...found];
  }
}
