import { quote } from "../../model/text.js";
import { findEntry, textOf, type Problems, type Section } from "./document.js";
import { isElementEntry, readElement } from "./element.js";
import { applyOption } from "./options.js";
import { readBoolean, readId, unquote } from "./phrase.js";
import {
  plainElement,
  type SimDialog,
  type SimElement,
  type SimObstacle,
  type SimScreen,
} from "./sim-app.js";

/** More would not fit on the phone. */
const MAX_DIALOG_BUTTONS = 10;

export function readScreen(id: string, section: Section, problems: Problems): SimScreen {
  const all = readElements(section, ["title", "back", "tab_bar", "tabs_from"], problems);
  const tabs = all.filter(({ kind, to }) => kind === "tab" && to !== undefined);
  const tabBar = findEntry(section.entries, "tab_bar");
  return {
    id,
    title: textOf(section.entries, "title") ?? id,
    back: readId(findEntry(section.entries, "back")?.value),
    elements: all.filter(({ kind }) => kind !== "tab"),
    tabs: (tabBar ? readBoolean(tabBar, problems) : tabs.length > 0) ? tabs : undefined,
  };
}

export function readDialog(section: Section, problems: Problems): SimDialog {
  const title = textOf(section.entries, "title");
  if (!title) problems.fail(section.line, `${quote(section.heading)} has no title. Add a line "- title: …".`);

  const listed = findEntry(section.entries, "buttons");
  const labels = (listed?.value.split(",") ?? []).map(unquote).filter(Boolean);
  const buttons = [
    ...labels.map((label) => plainElement("button", label, section.line)),
    ...readElements(section, ["title", "body", "buttons", "trigger"], problems),
  ];
  const misfit = buttons.find(({ kind }) => kind !== "button");
  if (misfit) problems.fail(misfit.line, `A dialog cannot hold a ${misfit.kind}. Put it on a screen.`);
  if (buttons.length > MAX_DIALOG_BUTTONS) {
    problems.fail(section.line, `This dialog has too many buttons. Keep ${MAX_DIALOG_BUTTONS} at most.`);
  }
  return {
    title,
    body: textOf(section.entries, "body"),
    buttons: buttons.length > 0 ? buttons : [plainElement("button", "OK", section.line)],
  };
}

export function readObstacle(id: string, section: Section, problems: Problems): SimObstacle {
  return { id, ...readDialog(section, problems), afterTaps: readTrigger(section, problems) };
}

function readTrigger(section: Section, problems: Problems): number {
  const entry = findEntry(section.entries, "trigger");
  const trigger = readId(entry?.value)?.toLowerCase();
  if (!entry || trigger === undefined || trigger === "on_first_describe") return 0;
  if (trigger === "never") return Infinity;
  const taps = /^after_n_taps\s*:\s*(\d+)$/.exec(trigger)?.[1];
  if (taps !== undefined) return Number(taps);
  return problems.fail(
    entry.line,
    `${quote(entry.value)} is not a trigger. Write on_first_describe, after_n_taps:3 or never.`,
  );
}

function readElements(section: Section, ownKeys: string[], problems: Problems): SimElement[] {
  const elements: SimElement[] = [];
  for (const entry of section.entries) {
    const last = elements.at(-1);
    if (isElementEntry(entry)) {
      elements.push(readElement(entry, problems));
    } else if (!ownKeys.includes(entry.key) && !(last && applyOption(last, entry, problems))) {
      problems.warn(entry.line, `${quote(entry.key)} means nothing here, so the line is ignored.`);
    }
  }
  return elements;
}
