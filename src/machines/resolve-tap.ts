import { pointText } from "../model/describe.js";
import type { Fault, View } from "../model/job.js";
import {
  hasState,
  isControl,
  touchPoint,
  type Point,
  type Screen,
  type ScreenElement,
  type Size,
} from "../model/screen.js";
import type { Label, StepOf } from "../model/step.js";
import { quote } from "../model/text.js";
import { withoutClocks } from "../screen/clocks.js";
import { asOcrReads } from "../screen/echo.js";
import { elementAt, findLabel, isPartOf, likeliestLabels } from "../screen/find.js";
import { elementMismatch, gistOn } from "../screen/guard.js";
import { isWithinWindow } from "../screen/windows.js";
import { linesOf } from "../screen/lines.js";
import { elementOfRef } from "../screen/refs.js";
import type { Resolution } from "./resolve.js";

const MOST_LISTED = 12;

/** The resolution's action is a tap, which its caller may turn into another touch. */
export function resolveTap(
  { aim, guard, seek }: Pick<StepOf<"tap">, "aim" | "guard" | "seek">,
  view: View,
  known: View | undefined,
): Resolution {
  if ("at" in aim) {
    const there = elementAt(view.screen, aim.at);
    const [was, is] = [guard?.element?.text ?? "", there?.text ?? ""];
    const gist = gistOn(view.screen);
    // Other data has other words, in an element of the same kind.
    const isSame = guard?.varies
      ? (guard.role ?? guard.element?.role) === there?.role
      : !guard?.texts || gist(was) === gist(is);
    if (isSame) return byPoint(aim.at, view.screen, known?.screen);
    return unmet(
      "wrong_screen",
      `${pointText(aim.at)} held ${quote(was)} when this step was recorded, and now holds ${quote(is)}.`,
    );
  }
  if ("ref" in aim) return byRef(aim.ref, view);
  const resolution = byLabel(aim, view, seek?.last);
  const element = resolution.kind === "act" ? resolution.element : undefined;
  const mismatch = guard && element && elementMismatch(guard, element, view.screen, aim.index !== undefined);
  if (mismatch) return unmet("wrong_screen", mismatch);
  // The very label may be about to appear, unless the recording says that this is the one.
  const isStandIn = resolution.kind === "act" && element && !guard?.element && isPartOf(aim.text, element);
  return isStandIn ? { ...resolution, provisional: true } : resolution;
}

/** What is on a screen that lacks a label, and where else it may be. */
export function absence(screen: Screen, label: string): string {
  const labels = likeliestLabels(screen, label, 5).map((text) => quote(text, 60));
  return [
    labels.length > 0
      ? `The nearest labels are ${labels.join(", ")}.`
      : `The screen ${screen.blank ? "is blank" : "shows no text"}.`,
    ...(screen.more ? [`More lies ${screen.more.join(" and ")}; scroll_to brings a label into view.`] : []),
    ...(screen.busy ? [`The screen has not settled: ${screen.busy}.`] : []),
  ].join(" ");
}

function byLabel(label: Label, view: View, takesLast = false): Resolution {
  const finding = findLabel(view.screen, label);
  const last = takesLast && finding.kind === "ambiguous" ? finding.matches.at(-1) : undefined;
  if (last) return touch(last);
  const name = quote(label.text);
  switch (finding.kind) {
    case "found":
      return touch(finding.element);
    case "covered":
      return covered(label.text, finding.by);
    case "missing":
      return unmet(
        "missing",
        `No ${label.role ?? "element"} is labelled ${name}. ${absence(view.screen, label.text)}`,
      );
    default: {
      const { length } = finding.matches;
      const lines = linesOf(view, finding.matches.slice(0, MOST_LISTED));
      if (length > MOST_LISTED) lines.push(`and ${length - MOST_LISTED} more`);
      return finding.kind === "ambiguous"
        ? unmet(
            "ambiguous",
            `${length} elements are labelled ${name}. Choose with ref, near or index.`,
            lines,
          )
        : unmet("missing", `No ${name} fits that near or index; these have the label.`, lines);
    }
  }
}

function byRef(ref: string, view: View): Resolution {
  const element = elementOfRef(view, ref);
  if (!element) {
    const message = `The ref ${quote(ref)} is stale: it is not on the screen as it is now. Nothing was tapped. Use a ref from the latest reply, or describe_screen.`;
    return { kind: "impossible", fault: { code: "stale", message } };
  }
  if (element.side)
    return unmet("outside", `${quote(element.text)} lies ${element.side}, out of view. Scroll to it.`);
  return element.by === undefined ? touch(element) : covered(element.text, element.by);
}

/** Why points that were read off `known` cannot be used on this screen, if they cannot. */
export function misplaced(
  points: Point[],
  screen: Screen,
  known: Screen | undefined,
): Resolution | undefined {
  const { size } = screen;
  const sizeText = ({ w, h }: Size) => `${w}x${h}`;
  if (points.length > 0 && known && sizeText(known.size) !== sizeText(size)) {
    const message = `The window was resized or rotated since it was last read, from ${sizeText(known.size)} to ${sizeText(size)}. Nothing was touched.`;
    return { kind: "impossible", fault: { code: "stale", message } };
  }
  const isOutside = ({ x, y }: Point) => x < 0 || y < 0 || x > size.w || y > size.h;
  // A window's menus and dialogs may reach beyond it.
  const stray = points.find((point) => isOutside(point) && !(screen.window && elementAt(screen, point)));
  if (!stray) return undefined;
  const message = `${pointText(stray)} is outside the window, which is ${sizeText(size)} points.`;
  return { kind: "impossible", fault: { code: "outside", message } };
}

function byPoint(at: Point, screen: Screen, known: Screen | undefined): Resolution {
  const refusal = misplaced([at], screen, known);
  if (refusal) return refusal;
  const element = elementAt(screen, at);
  // Nothing is known of a point in another window than the one that was last read.
  const wasRead = known && known !== screen && (!known.window || isWithinWindow(known, at));
  const meant = wasRead ? elementAt(known, at) : element;
  if (gist(meant, screen) !== gist(element, screen)) {
    const name = (hit: ScreenElement | undefined) => (hit ? quote(hit.text, 60) : "nothing");
    const message = `The screen changed since it was last read: ${pointText(at)} held ${name(meant)} and now holds ${name(element)}. Nothing was tapped.`;
    return { kind: "impossible", fault: { code: "stale", message } };
  }
  return element ? touch(element, at) : { kind: "act", action: { kind: "tap", at } };
}

/** A ticking clock, or a counter in plain text, is still the thing that was aimed at. */
function gist(element: ScreenElement | undefined, { source }: Screen): string {
  // Whether a shape counts as an icon can change with the least change around it.
  if (!element?.text) return "";
  const text = withoutClocks(`${element.text}\n${element.parent ?? ""}`);
  const steady = isControl(element) ? text : text.replace(/\d+/g, "0");
  return source === "ocr" ? asOcrReads(steady) : `${element.role}\n${steady}`;
}

function touch(element: ScreenElement, at = touchPoint(element)): Resolution {
  if (hasState(element, "disabled")) return unmet("disabled", `${quote(element.text)} is disabled.`);
  return { kind: "act", action: { kind: "tap", at }, element };
}

function covered(text: string, by: string): Resolution {
  return unmet("covered", `${quote(text)} is covered by ${by}. Deal with that first.`);
}

function unmet(code: Fault["code"], why: string, lines: string[] = []): Resolution {
  return { kind: "unmet", fault: { code, message: [`${why} Nothing was tapped.`, ...lines].join("\n") } };
}
