import { InputError } from "../../model/errors.js";
import type { EventOf, JournalEvent, RunStatus } from "../../model/event.js";
import type { Screen } from "../../model/screen.js";
import { changesBetween, isAltered } from "../../screen/changes.js";
import { labelFor } from "../../screen/find.js";
import { writePhrase } from "../../skills/write-phrase.js";
import { draftSkill, type Draft } from "../export/draft.js";
import { partOf, type Journal, type Recording } from "../journal.js";
import { callName, type Task } from "../timeline.js";
import type { Tokens } from "../tokens.js";
import { effectsIn, type ShownEffect } from "./effects.js";
import { rowIndexAt } from "./find-row.js";
import { graphOf, GrowingMap, type MapGraph, type Sighting } from "./graph.js";
import { RowBuilder, type Row, type Span } from "./rows.js";
import { StepSearch } from "./search.js";

export interface Outline extends Pick<Journal["header"], "id" | "target" | "startedAt" | "command"> {
  status: RunStatus;
  /** How many events have been read. */
  events: number;
  tasks: Task[];
  tokens?: Tokens;
  /** The index of the first of `rows`. */
  firstRow: number;
  rows: Row[];
  frames: Record<string, string>;
  hasMap: boolean;
  warnings: string[];
}

export interface Shot {
  screen: Screen;
  frame?: string;
}

export interface StepDetail {
  row: Row;
  /** Where that has other steps too. */
  call?: { type: string; label: string };
  effects: ShownEffect[];
  /** Without the screens, which `shots` holds. */
  events: JournalEvent[];
  shots: Record<string, Shot>;
  /** Indexes of elements: `gone` before the step, the others after it. */
  changes: Record<"appeared" | "gone" | "altered", number[]>;
}

export type SkillText = Pick<Draft, "text" | "notes" | "dropped">;

/** A run as the viewer tells it. It keeps a row for each step, and reads the rest again when asked. */
export class Story<Source extends Recording = Recording> {
  private readonly builder = new RowBuilder();
  private readonly map = new GrowingMap();
  private readonly goals: EventOf<"pursued">[] = [];
  private readonly searcher: StepSearch;
  private events = 0;
  private reading: Promise<void> = Promise.resolve();

  constructor(readonly journal: Source) {
    this.searcher = new StepSearch(journal);
  }

  /** Takes in what has been written since the last time. */
  catchUp(): Promise<void> {
    const readOn = () =>
      this.journal.readOn((event) => {
        this.events += 1;
        this.builder.take(event);
        this.map.take(event);
        if (event.type === "pursued") this.goals.push(event);
      });
    return (this.reading = this.reading.then(readOn, readOn));
  }

  get spans(): Span[] {
    return this.builder.spans;
  }

  get tasks(): Task[] {
    return this.builder.timeline.tasks;
  }

  get status(): RunStatus {
    return this.builder.timeline.ending ?? this.journal.statusWithoutEnd;
  }

  get eventCount(): number {
    return this.events;
  }

  outline(firstRow = 0): Outline {
    const { header, frames, warnings, notices } = this.journal;
    const { id, target, startedAt, command } = header;
    const { status, events, tasks } = this;
    return {
      ...{ id, target, startedAt, command, status, events, tasks, firstRow },
      tokens: this.builder.timeline.tokens,
      rows: this.spans.slice(firstRow).map(({ row }) => row),
      frames: Object.fromEntries(frames),
      hasMap: this.map.current !== undefined,
      warnings: notices ?? [...warnings],
    };
  }

  shot(id: string): Shot {
    if (!this.journal.holds(id)) throw new InputError(`Run ${this.journal.header.id} holds no such screen.`);
    return { screen: this.journal.screen(id), frame: this.journal.frames.get(id) };
  }

  step(seq: number): StepDetail {
    const { row, first, last, call } = this.spanAt(seq);
    const events = this.journal
      .eventsAt(first, last)
      .filter(({ type }) => type !== "screen" && type !== "frame");
    const effects = effectsIn(events, (id) => this.journal.screen(id));
    const ids = [row.before, row.after, row.shot, ...effects.map(({ screen }) => screen)];
    const shots = Object.fromEntries(ids.flatMap((id) => (id === undefined ? [] : [[id, this.shot(id)]])));
    const changes = changesOf(shots[row.before ?? ""]?.screen, shots[row.after ?? ""]?.screen);
    const isOneOfMany = call && this.spans.some((other) => other.call === call && other.row.seq !== row.seq);
    return { row, call: isOneOfMany ? callName(call) : undefined, effects, events, shots, changes };
  }

  search(text: string): number[] {
    return this.searcher.find(this.spans, text);
  }

  /** What `export` writes for the steps from one seq to another. */
  async skill(from: number, to: number): Promise<SkillText> {
    const [{ first }, { last }] = [this.spanAt(from), this.spanAt(to)];
    // A step in the midst of a call begins where the one before it ended.
    const lead = this.spans.findLast((span) => span.last < first)?.first ?? first;
    const part = partOf(this.journal, [...this.journal.eventsAt(lead, last), ...this.goals]);
    const { text, notes, dropped } = await draftSkill(part, "skill.md", {
      name: "skill",
      params: {},
      from,
      to,
    });
    return { text, notes, dropped };
  }

  /** The step by which a skill would tap an element, if a label finds it alone. */
  phrase(id: string, index: number): string | undefined {
    const { screen } = this.shot(id);
    const element = screen.elements[index];
    const aim = element && labelFor(screen, element);
    return aim && writePhrase({ type: "tap", aim });
  }

  graph(run: string): MapGraph {
    const { current } = this.map;
    if (!current)
      throw new InputError(`Run ${this.journal.header.id} explored nothing, so it has no map of its own.`);
    return graphOf(current, (screen) => this.sighting(run, screen));
  }

  /** Undefined where this run, which is named `run`, never saw the screen. */
  sighting(run: string, screen: string): Sighting | undefined {
    if (!this.journal.holds(screen)) return undefined;
    return { run, seq: this.spans.find(({ row }) => row.shot === screen)?.row.seq };
  }

  private spanAt(seq: number): Span {
    const { spans } = this;
    const rows = spans.map(({ row }) => row);
    const span = spans[rowIndexAt(rows, seq)];
    if (!span) throw new InputError(`Run ${this.journal.header.id} has no steps.`);
    return span;
  }
}

function changesOf(before: Screen | undefined, after: Screen | undefined): StepDetail["changes"] {
  if (!before || !after) return { appeared: [], gone: [], altered: [] };
  const { appeared, gone, kept } = changesBetween(before, after);
  const indexes = ({ elements }: Screen, some: Screen["elements"]) => {
    const wanted = new Set(some);
    return elements.flatMap((element, index) => (wanted.has(element) ? [index] : []));
  };
  const altered = kept.filter(isAltered).map(([, element]) => element);
  return {
    appeared: indexes(after, appeared),
    gone: indexes(before, gone),
    altered: indexes(after, altered),
  };
}
