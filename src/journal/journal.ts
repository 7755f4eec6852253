import type { EventOf, JournalEvent, RunStatus } from "../model/event.js";
import type { Screen } from "../model/screen.js";

/** All that the views need of a run, whether it lies in a file or travels inside a page. */
export interface Journal {
  /** Known once reading has begun. */
  readonly header: Pick<EventOf<"start">, "id" | "target" | "startedAt" | "command">;
  /** Its status, should it have no `end` line. */
  readonly statusWithoutEnd: RunStatus;
  /** Calls `visit` with each event in order, until it returns false. */
  read(visit: (event: JournalEvent) => boolean | void): Promise<void>;
  /** A screen that an event read so far has named. */
  screen(id: string): Screen;
}

/** A journal that may still grow, and whose events can be had again by their position. */
export interface Recording extends Journal {
  /** The picture of each screen that has one. */
  readonly frames: ReadonlyMap<string, string>;
  readonly warnings: Iterable<string>;
  /** Its warnings, and a word on frames that have been pruned. */
  readonly notices?: string[];
  holds(screen: string): boolean;
  /** Visits the events that no earlier call has. */
  readOn(visit: (event: JournalEvent) => void): Promise<void>;
  /** Positions count the events that `readOn` has visited, from 0. Both ends are included. */
  eventsAt(first: number, last: number): JournalEvent[];
}

/** Some events of a journal, as a journal. */
export function partOf(journal: Omit<Journal, "read">, events: JournalEvent[]): Journal {
  return {
    header: journal.header,
    statusWithoutEnd: journal.statusWithoutEnd,
    screen: (id) => journal.screen(id),
    read: (visit) => Promise.resolve(void events.some((event) => visit(event) === false)),
  };
}
