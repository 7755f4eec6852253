import { stepLabel } from "../model/describe.js";
import { InputError, messageOf } from "../model/errors.js";
import type { EventOf } from "../model/event.js";
import { sameJson } from "../model/json.js";
import type { Screen } from "../model/screen.js";
import { holdsSecret, soundsSecret } from "../model/secret.js";
import { isCheck, isPress, startsAfresh, toolOfStep, type Step } from "../model/step.js";
import { plural } from "../model/text.js";
import { withoutSightings } from "../screen/sightings.js";
import { isWholePicture } from "../screen/windows.js";
import {
  COMPILED_FORMAT,
  compiledPathOf,
  compiledText,
  mapScreenTexts,
  type Compiled,
} from "../skills/compiled.js";
import { escapeVariables } from "../skills/variables.js";
import { textWithVariables, type Replacements } from "./export/variables.js";
import { sha256, writeWhole } from "./files.js";
import { encodeLook } from "./looks.js";
import type { Screens } from "./reader.js";

/** A step of a skill, and what a run saw of it. */
export interface Recorded {
  step: Step;
  fact?: Pick<EventOf<"step">, "before" | "after" | "via" | "element" | "target">;
  /** It is a check that must be made on the recorded screen, as it opens the skill. */
  opens?: boolean;
}

/** Writes the compiled file of the skill at `path`, whose text is `text`, from a journal that has been read. */
export async function writeCompiled(
  journal: Screens,
  { path, text }: { path: string; text: string },
  recorded: Recorded[],
  replacements: Replacements,
  expansions?: Compiled["expansions"],
): Promise<string> {
  // Names that count up keep a file's changes small.
  const names = new Map(screensIn(recorded).map((id, index) => [id, `s${index + 1}`]));
  const open = new Map(
    [...replacements].filter(([value, name]) => !holdsSecret(value) && !soundsSecret(name)),
  );
  const general = <Value>(value: Value) => mapScreenTexts(value, (text) => textWithVariables(text, open));
  const looks = new Map<string, string | undefined>();
  for (const id of names.keys()) {
    const screen = keptOf(journal.screen(id));
    // A picture would keep a value that the text has given up for its variable.
    if (isWholePicture(screen) && sameJson(general(screen), mapScreenTexts(screen, escapeVariables)))
      looks.set(id, await lookAt(journal, id));
  }
  // Both are made as they are written, since those of a long run do not all fit in memory.
  const screens = lazily(names, ([id, name]): [string, Compiled["screens"][string]] => [
    name,
    { screen: general(keptOf(journal.screen(id))), look: looks.get(id) },
  ]);
  const steps = lazily(recorded.entries(), ([index, { step, fact, opens }]) => {
    const acts = toolOfStep[step.type] !== undefined;
    const isGuarded = opens || (acts && !isCheck(step) && !startsAfresh(step));
    const title = isGuarded && fact?.before !== undefined ? journal.screen(fact.before).title : undefined;
    return {
      ...{ index, type: step.type, label: step.type === "type" ? "" : stepLabel({ step }) },
      // A long number is mostly that of an order or a ticket.
      title:
        title === undefined || /\d{4}/.test(title) || holdsSecret(title)
          ? undefined
          : textWithVariables(title, replacements),
      element:
        (isPress(step) || step.type === "type") && !fact?.element?.byModel
          ? general(fact?.element)
          : undefined,
      before: names.get(fact?.before ?? ""),
      after: names.get(fact?.after ?? ""),
    };
  });
  const [firstId] = names.keys();
  const first = firstId === undefined ? undefined : journal.screen(firstId);
  const { w = 0, h = 0 } = first?.size ?? {};
  const target = recorded.find(({ fact }) => fact)?.fact?.target ?? journal.header.target;
  const head: Omit<Compiled, "steps" | "screens"> = {
    reprise: COMPILED_FORMAT,
    source: { sha256: sha256(text), compiledAt: new Date().toISOString(), run: journal.header.id },
    device: {
      target,
      windowWidth: w,
      windowHeight: h,
      orientation: h > w ? "portrait" : "landscape",
      ocr: first?.source === "ocr" || undefined,
    },
    expansions,
  };
  try {
    writeWhole(compiledPathOf(path), compiledText(head, steps, screens), 0o666);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${compiledPathOf(path)} cannot be written (${messageOf(error)}).`);
  }
  return compiledPathOf(path);
}

function screensIn(recorded: Recorded[]): string[] {
  const ids = new Set<string>();
  for (const { fact } of recorded)
    for (const id of [fact?.before, ...(fact?.via ?? []), fact?.after]) if (id !== undefined) ids.add(id);
  return [...ids];
}

/** What a compiled file keeps of a screen. */
function keptOf(screen: Screen): Screen {
  const { recalled, busy, offscreen, treeError, ...seen } = withoutSightings(screen);
  const { window } = seen;
  // The system numbers windows anew each time.
  return { ...seen, window: window && { ...window, id: 0, pid: 0 } };
}

function* lazily<Item, Made>(items: Iterable<Item>, make: (item: Item) => Made): Generator<Made> {
  for (const item of items) yield make(item);
}

/** What the compiled file of these steps must do without, if frames that it would use have been pruned. */
export function lostLookNotes(journal: Screens, recorded: Recorded[]): string[] {
  const lost = screensIn(recorded).filter(
    (id) => journal.lostPicture?.(id) && isWholePicture(journal.screen(id)),
  );
  if (lost.length === 0) return [];
  return [
    `The frames of ${plural(lost.length, "screen")} were pruned or left behind, so the skill reads those by OCR and checks their text, but not their looks. \`reprise compile\` records them again.`,
  ];
}

/** None for a screen that shows a secret, which its picture would keep, or whose frame is gone. */
async function lookAt(journal: Screens, id: string): Promise<string | undefined> {
  const [screen, picture] = [journal.screen(id), journal.picture(id)];
  if (picture === undefined || holdsSecret(JSON.stringify(screen))) return undefined;
  try {
    return await encodeLook(picture, screen);
  } catch {
    return undefined;
  }
}
