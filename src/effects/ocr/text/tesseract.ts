import { createHash } from "node:crypto";
import type { Sighting } from "../../../native/port.js";
import { Tesseract } from "../../../native/tesseract/index.js";
import { around, right } from "../boxes.js";
import type { Plane } from "../pixels/plane.js";
import type { OcrSettings } from "../port.js";
import { Recent } from "../recent.js";
import { metricsOf } from "../shapes/lines.js";
import type { Candidate } from "../shapes/survey.js";
import { isBelievable, mayBeText } from "./belief.js";
import { attemptOf, bestOf, isSettled, type Attempt, type Reading } from "./reading.js";
import type { Sheet, TextSource } from "./source.js";
import { cutOut, stripOf, type Framing } from "./strip.js";

/** The first serves most lines. The others are second opinions on those that it is unsure of. */
const FRAMINGS: Framing[] = [
  { fill: 0.72, floor: 0.08, stretch: 1 },
  { fill: 0.6, floor: 0.08, stretch: 1.25 },
  { fill: 0.8, floor: 0.35, stretch: 1.1 },
];
const REMEMBERED_LINES = 4000;

/**
 * Reads each line that the survey found on its own. A line is known by its pixels, so after a scroll,
 * a key press or a tick of the clock only the new ones are read.
 */
export class TesseractText implements TextSource {
  private engine?: Promise<Tesseract>;
  private readonly known = new Recent<Reading>(REMEMBERED_LINES);

  constructor(private readonly settings: Pick<OcrSettings, "languages" | "fast">) {}

  async read({ plane, shapes }: Sheet, signal: AbortSignal): Promise<Sighting[]> {
    const engine = await this.open();
    const lines = shapes.candidates.filter((line) => mayBeText(plane, line));
    const readings = new Map<Candidate, Reading>();
    const queue = lines.values();
    const work = async () => {
      for (const line of queue) readings.set(line, await this.readLine(engine, plane, line, signal));
    };
    // One more than there are engines, so that the next strip is ready when one comes free.
    await Promise.all(Array.from({ length: engine.engines + 1 }, work));
    return lines.flatMap((line) => {
      const reading = readings.get(line);
      if (!reading || !isBelievable(plane, line, reading)) return [];
      const { text, confidence, margins } = reading;
      const letters = line.blobs.filter(({ x }) => x >= line.x + margins[0] && x < right(line) - margins[1]);
      return [{ text, confidence, box: around(letters) }];
    });
  }

  async check(): Promise<string> {
    const { version, languages } = await this.open();
    return `Tesseract ${version} reads ${languages.join(", ")}`;
  }

  async close(): Promise<void> {
    const engine = await this.engine?.catch(() => undefined);
    await engine?.close();
  }

  /** A failure is not kept, so that installing what was missing needs no restart. */
  private open(): Promise<Tesseract> {
    this.engine ??= Tesseract.open(this.settings.languages).catch((error: unknown) => {
      this.engine = undefined;
      throw error;
    });
    return this.engine;
  }

  private async readLine(
    engine: Tesseract,
    plane: Plane,
    line: Candidate,
    signal: AbortSignal,
  ): Promise<Reading> {
    const cutting = cutOut(plane, line);
    const body = bodyOf(line);
    const key = createHash("sha1").update(`${cutting.width} ${body} `).update(cutting.cover).digest("base64");
    const known = this.known.get(key);
    if (known) return known;
    const attempts: Attempt[] = [];
    for (const framing of this.settings.fast ? FRAMINGS.slice(0, 1) : FRAMINGS) {
      signal.throwIfAborted();
      attempts.push(attemptOf(line, await engine.readLine(stripOf(cutting, body, framing))));
      if (isSettled(attempts)) break;
    }
    const reading = bestOf(attempts);
    this.known.set(key, reading);
    return reading;
  }
}

/** Leaves room for descenders where a line has none, so that its letters come out at the usual size. */
function bodyOf(line: Candidate): number {
  return Math.max(line.h, (metricsOf(line.blobs).baseline - line.y) * 1.2);
}
