import { InputError } from "../../model/errors.js";
import { MoveBuilder, type Move } from "../moves.js";
import { JournalReader } from "../reader.js";
import { TimelineBuilder } from "../timeline.js";
import { deviceKey, keyOf, readExplorations, type Charts } from "./chart.js";
import { Student } from "./student.js";

/** Gives the maps with what was written since, or undefined if the run must be read from its start. */
type ReadOn = () => Promise<Charts | undefined>;

/** What one run adds to the maps in `base`. Asked again, it reads only what has been appended. */
export class Lesson {
  private readOn?: ReadOn;

  constructor(
    private readonly path: string,
    readonly base: Charts,
  ) {}

  async learned(): Promise<Charts> {
    try {
      for (;;) {
        const charts = await this.readOn?.();
        if (charts) return charts;
        this.readOn = await follow(new JournalReader(this.path), this.base);
      }
    } catch (error) {
      // A damaged run takes nothing from the others.
      if (!(error instanceof InputError)) throw error;
      return this.base;
    }
  }
}

/** A run's explorations are taken first, and its other moves add to them, so each new one means starting again. */
async function follow(journal: JournalReader, base: Charts): Promise<ReadOn> {
  const charts = { ...base };
  const explorations = await readExplorations(journal);
  const adopted = new Set<number>();
  for (const { call, explored, chart } of explorations) {
    const key = keyOf(deviceKey(chart.target, journal.header.cwd), chart);
    // One that was cut short adds to a larger map as any run does.
    if (explored.fresh && !chart.complete && chart.map.places.length < (charts[key]?.map.places.length ?? 0))
      continue;
    charts[key] = { ...chart, goals: [] };
    adopted.add(call);
  }
  const teach = (student: Student, move: Move) => student.take(move, adopted.has(move.fact.call));
  const student = new Student(charts, journal);
  const moves = new MoveBuilder(journal, (move) => teach(student, move));
  const timeline = new TimelineBuilder((entry) => moves.take(entry));
  let ended = 0;
  return async () => {
    if (!journal.canReadOn) return undefined;
    await journal.readOn((event) => {
      if (event.type === "explored") ended += 1;
      timeline.take(event);
    });
    if (ended > explorations.length) return undefined;
    // A later look may yet show where the last action led, so only a copy learns from it.
    const copy = student.copy();
    for (const move of moves.held) teach(copy, move);
    return copy.charts;
  };
}
