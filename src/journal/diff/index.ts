import { diffArrays } from "diff";
import { stepText } from "../../model/describe.js";
import type { Range } from "../../model/event.js";
import { isCheck, isPress, startsAfresh } from "../../model/step.js";
import { plural, quote } from "../../model/text.js";
import type { Journal } from "../journal.js";
import { readMoves, type Move } from "../moves.js";
import { sharing } from "../sharing.js";
import { comparable, contrastKey, contrastScreens, withoutSecretNumbers, type Contrast } from "./screens.js";
import { isSameTwin, labelKey, placeOf, placeWords, type Place } from "./touches.js";

/** Aligning costs the square of the number of differing steps. Past this, steps pair up by position. */
const MOST_EDITS = 2000;
const MOST_DIFFERENCES = 200;
const MOST_NAMED = 3;

export interface DiffSide {
  step: number;
  seq: number;
  type: string;
  label: string;
  status: string;
}

export interface Difference {
  /** In a, unless only b has the step. 0 is the screen that the runs start on. */
  step: number;
  a: DiffSide | null;
  b: DiffSide | null;
  words: string;
}

export interface Diff {
  same: boolean;
  first?: Difference;
  differences: Difference[];
  /** How many more there are than are listed. */
  more: number;
  runs: Record<"a" | "b", { id: string; steps: number }>;
}

/** All that is kept of a step, so that long runs fit in memory. */
interface Beat extends DiffSide {
  key: string;
  place?: Place;
  fault?: string;
  code?: string;
  before?: string;
  after?: string;
  settled?: string;
}

interface Side {
  journal: Journal;
  beats: Beat[];
}

/** Two steps that stand for each other, or one that has no counterpart. */
export interface Pairing {
  a?: PairedStep;
  b?: PairedStep;
  /** How they differ, if they do. */
  words?: string;
}

export type PairedStep = DiffSide & Pick<Beat, "before" | "settled">;

export interface Alignment extends Pick<Diff, "runs"> {
  /** How the screens that the runs start on differ, if they do. */
  start?: Pairing;
  pairs: Pairing[];
}

/** Its pairs are made as they are asked for, and can be gone through once. */
type LazyAlignment = Omit<Alignment, "pairs"> & { pairs: Iterable<Pairing> };

export async function alignRuns(journalA: Journal, journalB: Journal, range: Range): Promise<Alignment> {
  const alignment = await alignLazily(journalA, journalB, range);
  return { ...alignment, pairs: [...alignment.pairs] };
}

async function alignLazily(journalA: Journal, journalB: Journal, range: Range): Promise<LazyAlignment> {
  const [a, b] = [await readSide(journalA, range), await readSide(journalB, range)];
  const paired = (beat: Beat | undefined) =>
    beat && { ...publicSide(beat), before: beat.before, settled: beat.settled };
  const opening = contrastsBetween(a, a.beats[0]?.before, b, b.beats[0]?.before);
  const words = `before step 1: ${contrastWords(opening, () => "is")}`;
  function* pairs(): Generator<Pairing> {
    for (const [beatA, beatB] of align(a.beats, b.beats)) {
      const words = beatA && beatB ? compare(a, beatA, b, beatB) : lone(beatA, beatB);
      yield { a: paired(beatA), b: paired(beatB), words };
    }
  }
  const about = ({ journal, beats }: Side) => ({ id: journal.header.id, steps: beats.at(-1)?.step ?? 0 });
  return {
    start: opening.length > 0 ? { a: paired(a.beats[0]), b: paired(b.beats[0]), words } : undefined,
    pairs: pairs(),
    runs: { a: about(a), b: about(b) },
  };
}

export async function diffRuns(journalA: Journal, journalB: Journal, range: Range): Promise<Diff> {
  return diffOf(await alignLazily(journalA, journalB, range));
}

export function diffOf({ start, pairs, runs }: LazyAlignment): Diff {
  const differences: Difference[] = [];
  let more = 0;
  const take = ({ a, b, words }: Pairing, step = (a ?? b)?.step ?? 0) => {
    if (!words) return;
    if (differences.length === MOST_DIFFERENCES) more += 1;
    else differences.push({ step, a: a ? publicSide(a) : null, b: b ? publicSide(b) : null, words });
  };
  if (start) take(start, 0);
  for (const pair of pairs) take(pair);
  return { same: differences.length === 0, first: differences[0], differences, more, runs };
}

async function readSide(journal: Journal, range: Range): Promise<Side> {
  const beats: Beat[] = [];
  const share = sharing();
  let step = 0;
  await readMoves(journal, range, (move) => {
    const { seq, type, label, status, settled, fact } = move;
    // A check that passed is only a look. One that failed takes the number of the action before it.
    if (isCheck(fact.step) && status === "passed") return;
    if (!isCheck(fact.step)) step += 1;
    const { after, fault, element } = fact;
    // What showed before an opening fresh start was left by other work, and has no bearing on this.
    const isFreshStart = status === "passed" && startsAfresh(fact.step);
    const before = isFreshStart && beats.every((beat) => beat.type === "target") ? undefined : fact.before;
    beats.push({
      step,
      seq,
      type,
      label: share(label),
      status: status === "healed" ? "passed" : status,
      key: share(keyOf(move)),
      place:
        isPress(fact.step) && element && before !== undefined
          ? share(placeOf(element, journal.screen(before)))
          : undefined,
      fault: share(fault?.message),
      code: fault?.code,
      before: share(before),
      after: share(after),
      settled: share(settled),
    });
  });
  return { journal, beats };
}

/** Equal for two steps that mean the same, whether they named a point, a ref or a label. */
function keyOf({ type, label, fact }: Move): string {
  if (type === "type") return `${type} ${withoutSecretNumbers(label)}`;
  // A test server's port is different each time.
  if (type === "open_url")
    return `${type} ${comparable(label).replace(/\/\/(127\.0\.0\.1|localhost):\d+/, "//localhost")}`;
  if (type === "tap" && !fact.element && fact.status === "passed") return "tap";
  if (isPress(fact.step)) return `${type} ${labelKey({ text: label, role: fact.element?.role })}`;
  return `${type} ${comparable(label)}`;
}

function meanTheSame(a: Beat, b: Beat): boolean {
  return a.key === b.key && isSameTwin(a.place, b.place);
}

function* align(a: Beat[], b: Beat[]): Generator<[Beat | undefined, Beat | undefined]> {
  const changes = diffArrays(a, b, { comparator: meanTheSame, maxEditLength: MOST_EDITS });
  let [atA, atB] = [0, 0];
  function* sideBySide(countA: number, countB: number): Generator<[Beat | undefined, Beat | undefined]> {
    for (let index = 0; index < Math.max(countA, countB); index++) {
      yield [index < countA ? a[atA++] : undefined, index < countB ? b[atB++] : undefined];
    }
  }
  let [removed, added] = [0, 0];
  for (const change of changes ?? []) {
    if (change.removed) removed += change.count;
    else if (change.added) added += change.count;
    else {
      yield* sideBySide(removed, added);
      yield* sideBySide(change.count, change.count);
      [removed, added] = [0, 0];
    }
  }
  yield* sideBySide(a.length - atA, b.length - atB);
}

function name({ type, label, place }: Beat, withPlace = place?.hasTwins): string {
  return stepText(type, label) + (place && withPlace ? placeWords(place) : "");
}

function lone(beatA: Beat | undefined, beatB: Beat | undefined): string | undefined {
  const beat = beatA ?? beatB;
  if (!beat) return undefined;
  const failure = beat.fault === undefined ? "" : `, where it failed: ${beat.fault.split("\n")[0]}`;
  return `step ${beat.step}${beatA ? "" : " of b"}, ${name(beat)}: only in ${beatA ? "a" : "b"}${failure}`;
}

function compare(a: Side, beatA: Beat, b: Side, beatB: Beat): string | undefined {
  if (beatA.key !== beatB.key) return `step ${beatA.step}: ${name(beatA)} in a, ${name(beatB)} in b`;
  if (!meanTheSame(beatA, beatB))
    return `step ${beatA.step}: ${name(beatA, true)} in a, ${name(beatB, true)} in b`;
  const lead = `step ${beatA.step}, ${name(beatA)}`;
  if (beatA.status !== beatB.status || beatA.code !== beatB.code) {
    const how = ({ status, fault }: Beat) =>
      fault === undefined ? status : `${status} (${fault.split("\n")[0]})`;
    return `${lead}: ${how(beatA)} in a, ${how(beatB)} in b`;
  }
  // A slow result may be in the step's own reply in one run, and only in a later look in the other.
  const lookedAgain = ({ after, settled }: Beat) => after !== settled;
  const oneLookedAgain = lookedAgain(beatA) !== lookedAgain(beatB);
  if (oneLookedAgain && contrastsBetween(a, beatA.after, b, beatB.after).length === 0) {
    const isLast = beatA === a.beats.at(-1) || beatB === b.beats.at(-1);
    if (isLast) return undefined;
  }
  const contrasts = contrastsBetween(a, beatA.settled, b, beatB.settled);
  if (contrasts.length === 0) return undefined;
  // What already differed before the step has been told.
  const old = new Set(contrastsBetween(a, beatA.before, b, beatB.before).map(contrastKey));
  const fresh = contrasts.filter((contrast) => !old.has(contrastKey(contrast)));
  if (fresh.length === 0) return undefined;
  const verb = (side: "a" | "b", text: string) => {
    const [{ journal }, { before }] = side === "a" ? [a, beatA] : [b, beatB];
    const wasThere =
      before !== undefined && journal.screen(before).elements.some((element) => element.text === text);
    return wasThere ? "stayed" : "appeared";
  };
  return `${lead}: ${contrastWords(fresh, verb)}`;
}

function contrastsBetween(a: Side, idA: string | undefined, b: Side, idB: string | undefined): Contrast[] {
  if (idA === undefined || idB === undefined) return [];
  return contrastScreens(a.journal.screen(idA), b.journal.screen(idB));
}

function contrastWords(contrasts: Contrast[], verb: (side: "a" | "b", text: string) => string): string {
  const clauses = new Map<string, string[]>();
  for (const contrast of contrasts) {
    if (contrast.kind !== "only") continue;
    const { side, text } = contrast;
    const clause = `${verb(side, text)} in ${side}, not in ${side === "a" ? "b" : "a"}`;
    clauses.set(clause, [...(clauses.get(clause) ?? []), quote(text, 80)]);
  }
  const listed = [...clauses].map(([clause, texts]) => {
    const rest = texts.length > MOST_NAMED ? ` and ${texts.length - MOST_NAMED} more` : "";
    return `${texts.slice(0, MOST_NAMED).join(", ")}${rest} ${texts.length > 1 ? clause.replace(/^is/, "are") : clause}`;
  });
  const others = contrasts.flatMap((contrast) => (contrast.kind === "differs" ? [contrast.words] : []));
  return [...listed, ...others.slice(0, MOST_NAMED)].join("; ");
}

function publicSide({ step, seq, type, label, status }: DiffSide): DiffSide {
  return { step, seq, type, label, status };
}

export function diffText({ first, differences, more, runs }: Diff): string {
  const legend = (["a", "b"] as const).map(
    (side) => `${side} = ${runs[side].id}, ${plural(runs[side].steps, "step")}`,
  );
  if (!first) return ["The runs are the same.", ...legend].join("\n");
  const later = differences.slice(1).map(({ words }) => `  ${words}`);
  if (more > 0) later.push(`  and ${more} more`);
  return [first.words, ...(later.length > 0 ? ["", "Later differences:", ...later] : []), "", ...legend].join(
    "\n",
  );
}
