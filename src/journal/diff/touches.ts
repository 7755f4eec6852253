import type { Screen, ScreenElement } from "../../model/screen.js";
import { quote } from "../../model/text.js";
import { withoutClocks } from "../../screen/clocks.js";
import { onOneLine, sameBox } from "../../screen/find.js";
import { comparable, withoutSecretNumbers } from "./screens.js";

/** As in "Book at 9:00". A longer label is a row's summary. */
const MOST_WORDS_BESIDE_A_TIME = 2;
/** Ages, timings and ids, which nobody chooses. */
const unchosen = /\bago\b|just now|\d ?ms\b|[0-9a-f]{8}/i;

/** Which of several controls with one label was touched. */
export interface Place {
  hasTwins: boolean;
  row?: string;
  /** From 1, among the twins that its row does not tell it from. */
  index?: number;
}

/** A touched label as two runs compare it. A time that names the control stays; a row's clock does not. */
export function labelKey({ text, role }: Pick<ScreenElement, "text"> & Partial<ScreenElement>): string {
  const words = withoutClocks(text).match(/[\p{L}\p{N}]+/gu)?.length ?? 0;
  const offersChoice = role === "button" || role === "option" || role === "radio" || role === "tab";
  const isNamedByTime =
    role !== "status" && !unchosen.test(text) && words <= (offersChoice ? MOST_WORDS_BESIDE_A_TIME : 0);
  return isNamedByTime ? withoutSecretNumbers(text) : comparable(text);
}

export function placeOf(element: ScreenElement, screen: Screen): Place {
  const key = labelKey(element);
  const twins = screen.elements.filter((other) => other.role === element.role && labelKey(other) === key);
  const rowOf = (twin: ScreenElement) =>
    twin.parent ?? screen.elements.find((other) => other.text !== twin.text && onOneLine(other, twin))?.text;
  const row = rowOf(element);
  const alike = twins.filter((twin) => isSameRow(rowOf(twin), row));
  const index = alike.length > 1 ? alike.findIndex((twin) => sameBox(twin, element)) + 1 : undefined;
  return { hasTwins: twins.length > 1, row, index };
}

function isSameRow(one = "", other = ""): boolean {
  return comparable(one) === comparable(other);
}

export function isSameTwin(a: Place | undefined, b: Place | undefined): boolean {
  if (!a || !b || !(a.hasTwins || b.hasTwins)) return true;
  return isSameRow(a.row, b.row) && (a.index ?? 1) === (b.index ?? 1);
}

/** Such as: near "Budget". */
export function placeWords({ row, index }: Place): string {
  return `${row === undefined ? "" : ` near ${quote(row, 80)}`}${index === undefined ? "" : ` #${index}`}`;
}
