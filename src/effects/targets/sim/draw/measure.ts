export interface Font {
  size: number;
  bold?: boolean;
}

/**
 * Advances of the printable ASCII characters in thousandths of an em, for Helvetica and the fonts
 * that share its metrics. Layout uses these and no installed font, so it is the same on every machine.
 */
const REGULAR = [
  278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556,
  556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278,
  500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469,
  556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500,
  278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];
const BOLD = [
  278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556,
  556, 556, 556, 556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667, 611, 778, 722, 278,
  556, 722, 611, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 333, 278, 333, 584,
  556, 333, 556, 611, 556, 611, 556, 333, 611, 611, 278, 278, 556, 278, 889, 611, 611, 611, 611, 389, 556,
  333, 611, 556, 778, 556, 556, 500, 389, 280, 389, 584,
];
const PUNCTUATION: Record<string, number> = {
  "•": 350,
  "‘": 250,
  "’": 250,
  "“": 420,
  "”": 420,
  "°": 400,
  "·": 333,
};

export function textWidth(text: string, font: Font): number {
  let width = 0;
  for (const character of text) width += advance(character, font);
  return Math.ceil(width);
}

/** The text, cut with an ellipsis if it is wider than `width`. */
export function cutToFit(text: string, font: Font, width: number): string {
  if (fittingLength(text, font, width) === text.length) return text;
  return `${text.slice(0, fittingLength(text, font, width - font.size)).trimEnd()}…`;
}

/** As much of the text's end as fits, which is what a field shows while one types. */
export function tailToFit(text: string, font: Font, width: number): string {
  const tail = [...text.slice(-400)];
  let start = tail.length;
  for (let used = 0; start > 0 && (used += advance(tail[start - 1] ?? "", font)) <= width;) start--;
  return tail.slice(start).join("");
}

/** Breaks at spaces, or inside a word that is wider than a line. The last line is cut if need be. */
export function wrap(text: string, font: Font, width: number, maxLines: number): string[] {
  const lines: string[] = [];
  let rest = text.trim();
  while (lines.length < maxLines - 1) {
    const length = Math.max(1, fittingLength(rest, font, width));
    if (length >= rest.length) break;
    const space = rest.lastIndexOf(" ", length);
    const end = space > 0 ? space : length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...lines, cutToFit(rest, font, width)];
}

/** The largest size, from the font's own down to `smallest`, at which the text fits. */
export function shrinkToFit(text: string, font: Font, width: number, smallest: number): Font {
  const size = Math.floor((font.size * width) / Math.max(width, textWidth(text, font)));
  return { ...font, size: Math.max(smallest, size) };
}

function fittingLength(text: string, font: Font, width: number): number {
  let [length, used] = [0, 0];
  for (const character of text) {
    used += advance(character, font);
    if (used > width) break;
    length += character.length;
  }
  return length;
}

function advance(character: string, { size, bold }: Font): number {
  const table = bold ? BOLD : REGULAR;
  const thousandths =
    table[character.charCodeAt(0) - 32] ??
    table[character.normalize("NFD").charCodeAt(0) - 32] ??
    PUNCTUATION[character] ??
    estimate(character);
  return (thousandths * size) / 1000;
}

function estimate(character: string): number {
  if (/[\p{M}\p{Cf}]/u.test(character)) return 0;
  if (/\p{Extended_Pictographic}/u.test(character)) return 1250;
  if (character < "\u2000") return /\p{Lu}/u.test(character) ? 780 : 620;
  return 1000;
}
