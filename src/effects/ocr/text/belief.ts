import { contrastOf } from "../pixels/blobs.js";
import { holdsSquare, inkShare } from "../pixels/ink.js";
import { plainness, type Plane } from "../pixels/plane.js";
import type { Candidate } from "../shapes/survey.js";
import type { Reading } from "./reading.js";

/** Tesseract takes no wider picture than 32,767 pixels, and no line of text is so long. */
const LONGEST_SHAPE = 400;
const IDEOGRAPHS = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;

export function mayBeText(plane: Plane, line: Candidate): boolean {
  if (line.sign || line.h < Math.max(5, 4.5 * plane.unit) || line.w > line.h * LONGEST_SHAPE) return false;
  // Any speck of a photograph reads as a letter or two, so those count only on a plain background.
  const isShort = line.w < line.h * 2.2;
  if (isShort && plainness(plane, line, 3, Math.max(contrastOf(line) * 0.2, 20)) < 0.66) return false;
  if (line.blobs.length === 1) return inkShare(plane, line) < 0.8;
  return !line.blobs.every((blob) => Math.abs(blob.w - blob.h) <= 1 && inkShare(plane, blob) > 0.7);
}

/** The network reads letters into anything. This tells a label from an icon that it took for one. */
export function isBelievable(plane: Plane, line: Candidate, { text, confidence }: Reading): boolean {
  const characters = [...text.replaceAll(" ", "")];
  const letters = characters.filter((character) => /[\p{L}\p{N}]/u.test(character)).length;
  const shape = line.w / line.h;
  if (characters.length === 1) return isLoneCharacter(plane, line, text, confidence);
  if (letters === 0 || (characters.length === 2 && shape < 1.7 && line.crowded)) return false;
  const width = IDEOGRAPHS.test(text) ? 1.5 : 1.25;
  if (shape > characters.length * width + 0.5 || shape < characters.length * 0.2) return false;
  const upright = line.blobs.filter(({ h }) => h >= line.h * 0.45).length;
  if (letters >= 4 && shape >= 2.2)
    return confidence >= (upright >= 4 && contrastOf(line) >= 50 ? 0.25 : 0.55);
  if (isOnTile(plane, line) && confidence < (/^\d+$/.test(text) ? 0.6 : 0.9)) return false;
  // An icon is one piece, where letters are several.
  if (upright < 2 && shape < 1.5) return false;
  return confidence >= (letters === characters.length ? 0.6 : 0.72);
}

function isLoneCharacter(plane: Plane, line: Candidate, text: string, confidence: number): boolean {
  const shape = line.w / line.h;
  const { plate } = line;
  const onTile = isOnTile(plane, line);
  if (line.crowded || holdsSquare(plane, line, Math.max(line.h * 0.38, 4))) return false;
  if (/[()]/.test(text)) return plate !== undefined && shape < 0.45 && confidence >= 0.6;
  if (/\d/.test(text))
    return line.blobs.length <= 2 && shape < 0.88 && confidence >= (text === "0" ? 0.3 : 0.6);
  if (IDEOGRAPHS.test(text)) return !onTile && confidence >= 0.9 && shape > 0.8 && shape < 1.2;
  if (/[%?$€£]/.test(text)) return confidence >= 0.8;
  // Rings and magnifiers read as O and Q, and a letter on a tile is a logo.
  const plain = /[\p{L}]/u.test(text) && !/[OoQe]/.test(text) && line.blobs.length === 1;
  return (
    plain &&
    !onTile &&
    shape < (/[MW]/.test(text) ? 1.5 : 0.94) &&
    line.h < 24 * plane.unit &&
    confidence >= 0.75
  );
}

function isOnTile({ unit }: Plane, { plate }: Candidate): boolean {
  return plate !== undefined && plate.w < plate.h * 1.15 && plate.h < 70 * unit;
}
