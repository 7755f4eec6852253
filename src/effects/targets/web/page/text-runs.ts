import type { Box, Role } from "../../../../model/screen.js";
import type { Geometry } from "./geometry.js";
import type { Measures } from "./measures.js";
import type { Names } from "./names.js";
import type { Found } from "./types.js";

export type TextRuns = ReturnType<typeof createTextRuns>;

/** Joins neighbouring text nodes into the texts that a person would read as one. */
export function createTextRuns(geometry: Geometry, names: Names, measures: Measures) {
  const LONG_TEXT = 200;
  const APART = 14;
  const range = document.createRange();

  /** The first offset whose character passes `test`, which must hold from there on. */
  function firstOffset(node: Text, test: (character: Box) => boolean): number {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      // Collapsed white space has no box, so the range reaches to the next character that has one.
      range.setEnd(
        node,
        Math.min(node.length, middle + 1 + Math.max(0, node.data.slice(middle).search(/\S/))),
      );
      const character = geometry.linesOf(range).at(-1);
      if (!character || test(character)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  function linesInView(node: Text, clip: Box): string {
    const start = firstOffset(node, (box) => box.y + box.h / 2 >= clip.y);
    const end = firstOffset(node, (box) => box.y + box.h / 2 > clip.y + clip.h);
    return node.data.slice(start, end);
  }

  /** Collects into `found`. `end` closes the text that is being joined. */
  return function startRuns(found: Found[]) {
    let run: Required<Omit<Found, "source">> | undefined;

    function end(): void {
      const text = names.clean(run?.text);
      if (run && text) found.push({ ...run, text });
      run = undefined;
    }

    function add(node: Text, block: Element, role: Role, clip: Box): void {
      if (!/\S/.test(node.data)) {
        if (run) run.text += " ";
        return;
      }
      const lines = measures.linesOf(node);
      const rects = geometry.visibleParts(lines, clip);
      const [first] = rects;
      if (!first) return;
      const last = run?.rects.at(-1);
      const sameLine = last && first.y < last.y + last.h / 2;
      const gap = sameLine ? Math.max(first.x - last.x - last.w, last.x - first.x - first.w) : 0;
      if (gap > Math.max(APART, first.h)) end();
      run ??= { node: block, role, text: "", rects: [] };
      const isCut = rects.length < lines.length && node.length > LONG_TEXT;
      run.text += (gap > 2 ? " " : "") + (isCut ? linesInView(node, clip) : node.data);
      run.rects.push(...rects);
    }

    return { add, end };
  };
}
