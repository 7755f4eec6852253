import type { Connection } from "./connection.js";
import { Guardian } from "./guardian.js";
import type { Request } from "./wire.js";

/** `input` is a key or button that is down. A `setting` of the keyboard is changed only within one `post`. */
export type Kind = "input" | "setting";

export interface Change {
  name: string;
  apply: Request;
  undo: Request;
}

/** All that has been done to the server and must be undone, however this process ends. */
export class Held {
  private readonly changes = new Map<string, { kind: Kind; undo: Request }>();
  private readonly guardian: Guardian;

  constructor(private readonly connection: Connection) {
    this.guardian = new Guardian(connection.socket);
  }

  get hasInput(): boolean {
    return [...this.changes.values()].some(({ kind }) => kind === "input");
  }

  has(name: string): boolean {
    return this.changes.has(name);
  }

  async take(kind: Kind, { name, apply, undo }: Change): Promise<void> {
    this.changes.set(name, { kind, undo });
    this.tellGuardian();
    await this.connection.send(apply);
  }

  async undo(name: string): Promise<void> {
    const change = this.changes.get(name);
    if (!change) return;
    await this.connection.send(change.undo);
    this.changes.delete(name);
    this.tellGuardian();
  }

  /** Synchronous, and in reverse order. */
  undoAll(kind?: Kind): void {
    const due = [...this.changes].filter(([, change]) => (kind ?? change.kind) === change.kind).reverse();
    if (due.length === 0) return;
    this.connection.sendBlocking(due.map(([, { undo }]) => undo));
    for (const [name] of due) this.changes.delete(name);
    this.tellGuardian();
  }

  close(): void {
    this.undoAll();
    this.guardian.dismiss();
  }

  private tellGuardian(): void {
    // A closed socket's number may by now be some other file's.
    if (!this.connection.isOpen) return this.guardian.dismiss();
    this.guardian.entrust([...this.changes.values()].map(({ undo }) => undo).reverse());
  }
}
