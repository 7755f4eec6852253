import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { readingsSchema, type Finding, type Readings } from "../../model/drift.js";
import { InputError, Refusal } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import { sameJson, tryJson } from "../../model/json.js";
import { tidy } from "../../model/text.js";
import { ratioText } from "../../screen/drift/similarity.js";
import { lockDevice } from "../lock.js";
import { isFile } from "../skills/files.js";
import { discard, keepFile, keptText } from "./kept-files.js";

const LOCK_TRIES = 200;
const LOG_HEAD =
  "| Observed at | Scenario | Metric | Observed | Threshold | Detail |\n|---|---|---|---|---|---|\n";

const fileSchema = z.looseObject({
  version: z.unknown(),
  scenarios: z
    .record(z.string(), z.looseObject({ ...readingsSchema.shape, sample: z.string().optional() }))
    .default({}),
});

/** Whose baseline is meant. Two samples may each have a scenario of one name. */
export interface Subject {
  name: string;
  sample?: string;
  /** The paths of its judge steps, in order. */
  judges: string[];
}

/** A baseline goes by a step's number. Where steps have come or gone around the judges, each keeps its own. */
function renumbered<Entry extends Readings>(entry: Entry, judges: string[]): Entry {
  const were = Object.keys(entry.responses).sort(new Intl.Collator("en", { numeric: true }).compare);
  if (were.length !== judges.length || were.every((path) => judges.includes(path))) return entry;
  const moved = <Value>(values: Record<string, Value>) =>
    Object.fromEntries(
      Object.entries(values).map(([path, value]) => [judges[were.indexOf(path)] ?? path, value]),
    );
  return { ...entry, responses: moved(entry.responses), judge_scores: moved(entry.judge_scores) };
}

/** The .harness folder: what each scenario showed when it first passed, and the drift since. */
export class Harness {
  private readonly baselines: string;
  private readonly log: string;

  constructor(
    folder: string,
    private readonly locks: string,
  ) {
    this.baselines = join(folder, "last-green.json");
    this.log = join(folder, "drift-log.md");
  }

  baselineOf(subject: Subject): Readings {
    const { entry } = this.find(subject);
    return readingsSchema.parse(entry ?? {});
  }

  /** Unless it is `accepting`, only what has no baseline yet is added, or drift in small steps would never show. */
  keep(subject: Subject, readings: Readings, accepting: boolean): Promise<string[]> {
    return this.alone(() => {
      const { file, key, entry } = this.find(subject);
      const old = readingsSchema.parse(entry ?? {});
      const kept: Readings = accepting
        ? readings
        : {
            judge_scores: { ...readings.judge_scores, ...old.judge_scores },
            responses: { ...readings.responses, ...old.responses },
            metrics: { ...readings.metrics, ...old.metrics },
            scenes: { ...readings.scenes, ...old.scenes },
          };
      if (sameJson(kept, old)) return [];
      const scenarios = {
        ...file.scenarios,
        [key]: { ...entry, ...kept, sample: subject.sample ?? entry?.sample },
      };
      return [keepFile(this.baselines, `${JSON.stringify({ ...file, scenarios }, null, 2)}\n`)];
    });
  }

  logDrift({ name }: Subject, findings: Finding[]): Promise<string[]> {
    const number = (value: number | undefined) => (value === undefined ? "n/a" : ratioText(value));
    const plain = (text: string) => tidy(text).replace(/[\\|<[\]`]/g, "\\$&");
    const rows = findings.map(
      ({ metric, observed, threshold, detail }) =>
        `| ${[new Date().toISOString(), plain(name), metric, number(observed), number(threshold), plain(detail)].join(" | ")} |\n`,
    );
    return this.alone(() => {
      if (!isFile(this.log)) keepFile(this.log, LOG_HEAD);
      appendFileSync(this.log, rows.join(""));
      return [this.log];
    });
  }

  clearLog(): void {
    discard(this.log, "file");
  }

  private find({ name, sample, judges }: Subject) {
    const text = keptText(this.baselines);
    const json = text === undefined ? { version: 1 } : tryJson(text);
    const parsed = fileSchema.safeParse(json);
    if (!parsed.success) {
      const why = json === undefined ? "it is not JSON" : firstIssue(parsed.error);
      throw new InputError(
        `${this.baselines} cannot be read (${why}). Restore it, or delete it and run \`reprise run accept\`.`,
      );
    }
    const file = parsed.data;
    const entryAt = (key: string) => (Object.hasOwn(file.scenarios, key) ? file.scenarios[key] : undefined);
    const owner = entryAt(name)?.sample;
    const apart = `${name} (${sample})`;
    const key =
      entryAt(apart) || (owner !== undefined && sample !== undefined && owner !== sample) ? apart : name;
    const entry = entryAt(key);
    return { file, key, entry: entry && renumbered(entry, judges) };
  }

  /** Shards on one machine share the folder. */
  private async alone<Result>(work: () => Result): Promise<Result> {
    for (let tries = 1; ; tries++) {
      let release: () => void;
      try {
        release = lockDevice(this.locks, this.baselines, "writing baselines");
      } catch (error) {
        if (!(error instanceof Refusal) || tries === LOCK_TRIES) throw error;
        await sleep(Math.random() * 50);
        continue;
      }
      try {
        return work();
      } finally {
        release();
      }
    }
  }
}
