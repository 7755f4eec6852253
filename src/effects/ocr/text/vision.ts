import type { Box } from "../../../model/screen.js";
import type { Sighting, SystemVision } from "../../../native/port.js";
import { around, grow, right, scaled, shareIn } from "../boxes.js";
import { resize } from "../pixels/plane.js";
import type { OcrSettings } from "../port.js";
import type { Candidate } from "../shapes/survey.js";
import type { Sheet, TextSource } from "./source.js";

/** What the system's OCR makes of a chevron, a magnifier, a radio button and the like. */
const ICON_LOOKALIKE = /^([^\p{L}\p{N}]{1,2}|[QOo0])$/u;
const PROBE = { width: 64, height: 64, data: Buffer.alloc(64 * 64 * 4, 255) };

/** Reads with the system's own OCR, and mends its lines by the shapes that were found. */
export class VisionText implements TextSource {
  constructor(
    private readonly vision: SystemVision,
    private readonly settings: OcrSettings,
  ) {}

  async read({ bitmap, plane, shapes }: Sheet, signal: AbortSignal): Promise<Sighting[]> {
    const { languages, fast, correction, minImageWidth } = this.settings;
    const picture = bitmap.width < minImageWidth ? await resize(bitmap, Math.ceil(minImageWidth)) : bitmap;
    signal.throwIfAborted();
    const sightings = await this.vision.readText(picture, { languages, fast, correction });
    return sightings
      .map((sighting) => ({ ...sighting, box: scaled(sighting.box, plane.width / picture.width) }))
      .map((sighting) =>
        shapes.carets.some((caret) => endsAt(sighting.box, caret)) ? withoutCaret(sighting) : sighting,
      )
      .flatMap((sighting) => part(sighting, shapes.candidates))
      .filter(({ text }) => text !== "");
  }

  async check(): Promise<string> {
    const { languages, fast, correction } = this.settings;
    await this.vision.readText(PROBE, { languages, fast, correction });
    return `Vision reads ${languages.join(", ") || "its default language"}`;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}

function endsAt(box: Box, caret: Box): boolean {
  return shareIn(grow(box, 2, box.h / 2), caret) > 0.5;
}

function withoutCaret(sighting: Sighting): Sighting {
  return { ...sighting, text: sighting.text.replace(/^\||\|$/g, "") };
}

/** The system joins what lies on one line. Each word goes to the shape that it lies on. */
function part(sighting: Sighting, candidates: Candidate[]): Sighting[] {
  const { box } = sighting;
  const text = sighting.text.trim().replace(/^([<‹〈])(?=\p{L})/u, "$1 ");
  const shapes = candidates
    .filter((shape) => shape.h >= box.h * 0.35 && shareIn(grow(box, box.h * 0.3), shape) > 0.7)
    .sort((one, other) => one.x - other.x);
  const span = around(shapes);
  if (shapes.length === 0 || span.w < box.w * 0.75) return [{ ...sighting, text }];
  const words = text.split(/\s+/);
  // Gaps between shapes hold no characters, so only the shapes' own widths are shared out.
  const inked = shapes.reduce((sum, { w }) => sum + w, 0);
  const length = words.join("").length;
  const groups = shapes.map((shape) => ({ shape, words: [] as string[] }));
  let passed = 0;
  for (const word of words) {
    let along = ((passed + word.length / 2) / length) * inked;
    passed += word.length;
    (groups.find(({ shape }) => (along -= shape.w) <= 0) ?? groups.at(-1))?.words.push(word);
  }
  const isSquare = ({ w, h }: Box) => w < h * 1.5;
  // A word that spans two shapes shows that they are one label.
  const overlap = shapes.some((shape, index) => index > 0 && shape.x < right(shapes[index - 1] ?? shape));
  if (overlap || groups.some((group) => group.words.length === 0 && !isSquare(group.shape)))
    return [{ ...sighting, text }];
  return groups.flatMap(({ shape, words: own }) => {
    const label = own.join(" ");
    const isIcon =
      shape.sign !== undefined || (ICON_LOOKALIKE.test(label) && isSquare(shape) && shape.w > shape.h * 0.88);
    const { x, y, w, h } = shape;
    return isIcon && label.length <= 2 ? [] : [{ ...sighting, text: label, box: { x, y, w, h } }];
  });
}
