import { showsNativeDialog } from "../../../journal/export/playwright-steps.js";
import { InputError } from "../../../model/errors.js";
import { hasState, type Screen } from "../../../model/screen.js";
import { isCheck } from "../../../model/step.js";
import { tidy } from "../../../model/text.js";
import { escapeVariables } from "../../../skills/variables.js";
import { line, type Beat, type Line } from "./flow.js";

// A recorded `type` presses keys: it adds to a field, and Return and Tab act. On a page, a scenario's replaces a value.

const keyNames = new Map([
  ["\n", "return"],
  ["\t", "tab"],
]);

function textOf(beat: Beat | undefined): string | undefined {
  if (beat?.step.type !== "type") return undefined;
  if (typeof beat.step.text === "string") return beat.step.text;
  throw new InputError("it holds a secret that no variable stands for");
}

/** Whether the next step goes on with this one's text. */
function isContinued(beats: Beat[], at: number): boolean {
  const text = textOf(beats[at]);
  return text !== undefined && !/[\n\t]$/.test(text) && textOf(beats[at + 1]) !== undefined;
}

function heldOn(screen: Screen | undefined): string {
  const field = screen?.elements.find((element) => element.role === "field" && hasState(element, "focused"));
  return escapeVariables(field?.value ?? "");
}

/** Whether the field's text was selected as typing began: a prompt's suggestion, or after Tab or select-all. */
function isSelected(beats: Beat[], start: number): boolean {
  const earlier = beats.slice(0, start).filter(({ step }) => !isCheck(step));
  if (showsNativeDialog(beats[start]?.before)) {
    const last = earlier.findLast(({ step, element }) => step.type !== "tap" || element?.text !== "Answer");
    return !showsNativeDialog(last?.before) || !/[^\n]$/.test(textOf(last) ?? "");
  }
  const last = earlier.at(-1);
  if (last?.step.type !== "press_key") return textOf(last)?.endsWith("\t") ?? false;
  const { key, modifiers } = last.step;
  return key === "tab" || (key === "a" && modifiers.some((one) => one === "command" || one === "control"));
}

/** The steps for the text that ends with this beat. `into` is absent where it goes to what was last tapped. */
export function typingLines(
  beats: Beat[],
  at: number,
  intoAt: (start: number) => string | undefined,
): Line[] {
  if (isContinued(beats, at)) return [];
  let start = at;
  while (isContinued(beats, start - 1)) start--;
  const text = beats
    .slice(start, at + 1)
    .map(textOf)
    .join("");
  const [before, after] = [heldOn(beats[start]?.before), heldOn(beats[at]?.after)];
  // A field of several lines keeps the breaks as text.
  const isOneValue = /\n./s.test(text) && !text.includes("\t") && tidy(after).includes(tidy(text));
  const [first = "", ...rest] = isOneValue ? [text] : text.split(/([\n\t])/);
  // After a key, the field may hold anything.
  const looksReplaced = after === first || (rest.length === 0 && !after.startsWith(before));
  const kept = after !== before + first && (looksReplaced || isSelected(beats, start)) ? "" : before;
  return [
    ...(first === "" ? [] : [line("type", { text: kept + first, into: intoAt(start) })]),
    ...rest.filter(Boolean).map((piece): Line => {
      const key = keyNames.get(piece);
      return key ? ["press_key", key] : line("type", { text: piece, into: ":focus" });
    }),
  ];
}
