import type { EventOf, Range } from "../model/event.js";
import { isCheck } from "../model/step.js";
import type { Journal } from "./journal.js";
import { isAction, readTimeline, type Entry } from "./timeline.js";

/** An action or a check, with the screen that it led to in the end. */
export interface Move extends Entry {
  fact: EventOf<"step">;
  /** The last screen seen before the next action was sent. A slow result shows only here. */
  settled?: string;
}

/** Turns entries into moves as they come, and hands every other entry to `pass`. */
export class MoveBuilder {
  /** The last action sent, then what followed it: held until its settled screen is known. */
  held: Move[] = [];

  constructor(
    private readonly journal: Pick<Journal, "screen">,
    private readonly visit: (move: Move) => void,
    private readonly pass?: (entry: Entry) => void,
  ) {}

  take(entry: Entry): void {
    const { fact } = entry;
    const [sent] = this.held;
    if (sent && fact?.before !== undefined && fact.target === sent.fact.target && this.isInFront(fact.before))
      sent.settled = fact.before;
    if (!fact || fact.status === "skipped" || !(isAction(entry) || isCheck(fact.step)))
      return this.pass?.(entry);
    if (fact.actions > 0) this.release();
    const move = { ...entry, fact, settled: fact.after ?? (fact.actions > 0 ? undefined : fact.before) };
    if (fact.actions > 0 || this.held.length > 0) this.held.push(move);
    else this.visit(move);
  }

  release(): void {
    for (const move of this.held) this.visit(move);
    this.held = [];
  }

  /** A window that was read by name is no result of the action before. */
  private isInFront(screen: string): boolean {
    return this.journal.screen(screen).window?.focused !== false;
  }
}

/** Streams a range's actions and checks, and hands every other entry to `pass`. */
export async function readMoves(
  journal: Journal,
  range: Range,
  visit: (move: Move) => void,
  pass?: (entry: Entry) => void,
) {
  const moves = new MoveBuilder(journal, visit, pass);
  const timeline = await readTimeline(journal, range, (entry) => moves.take(entry));
  moves.release();
  return timeline;
}
