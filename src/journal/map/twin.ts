import { placeAt, placeName, type Control, type Place } from "../../model/map.js";
import { isControl, type Screen } from "../../model/screen.js";
import { secretMasks } from "../../model/secret.js";
import { clip, fold, tidy } from "../../model/text.js";
import { changesBetween, content } from "../../screen/changes.js";
import { onOneLine } from "../../screen/find.js";
import { backArrow } from "../../screen/ios.js";
import { gist } from "../../screen/map/look.js";
import { pageOf, type Entry } from "../../screen/map/page.js";
import { destination, exitOf } from "../../screen/map/route.js";
import { writeObstacles } from "../../skills/obstacles.js";
import type { Screens } from "../reader.js";
import type { Chart } from "./chart.js";

const MOST_TABS = 6;
const MOST_BUTTONS = 10;
const LONGEST_TEXT = 200;
/** In lines. Past this a page would be taken for an endless one, so it keeps only its controls. */
const LONGEST_PAGE = 130;
const LINE_LENGTH = 60;

/** A text as an APP.md holds it, whatever signs it has. */
function quoted(text: string): string {
  return `"${clip(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), LONGEST_TEXT)
    .replace(secretMasks, "•••")
    .replace(/["“”„\\]/g, "\\$&")}"`;
}

/** An APP.md whose Simulator sections play the app as it was explored. */
export function twinOf(chart: Chart, screens: Screens): string {
  const { app, target, date, map, guide, skip } = chart;
  const section = (heading: string, lines: string[]) =>
    lines.length === 0 ? [] : [`## ${heading}\n\n${lines.join("\n")}`];
  const fills = new Map(
    map.places.flatMap(({ controls }) =>
      controls.flatMap(({ fills = [] }) => fills.map(({ key, variable }) => [key, variable])),
    ),
  );
  const rules = [
    ...map.interruptions.map(({ title, label }) => ({ trigger: title, label })),
    ...(guide?.obstacleMode === "auto" ? guide.obstacles : []),
  ];
  const parts = [
    [
      "---",
      "version: 1",
      `app: ${quoted(app)}`,
      `twin_of: ${quoted(target.replace(/:.*/s, ""))}`,
      `explored: ${date}`,
      "---",
    ].join("\n"),
    "A twin, written from a map. A skill that passes on it is sound; whether the app still is, only the app can show.",
    ...writeObstacles(rules),
    ...section(
      "Skip",
      skip.map((entry) => `- ${tidy(entry)}`),
    ),
    ...section(
      "Credentials",
      [...fills].map(([key, variable]) => `- ${key}: \${${variable}:-any-text-will-do}`),
    ),
    ...section("Simulator", [`- root: ${placeName(map.start)}`]),
    ...map.places.flatMap((_, id) => section(...sectionOf(chart, id, screens))),
    ...map.interruptions.flatMap(({ title, texts, buttons, afterMoves }, index) =>
      section(`Simulator Obstacle o${index + 1}`, [
        ...dialogLines(title, texts),
        `- trigger: after_n_taps:${afterMoves}`,
        ...buttons.slice(-MOST_BUTTONS).map((label) => `- element button: ${quoted(label)}`),
      ]),
    ),
  ];
  return `${parts.join("\n\n")}\n`;
}

function dialogLines(title: string, texts: string[]): string[] {
  return [`- title: ${quoted(title)}`, ...(texts.length > 0 ? [`- body: ${quoted(texts.join(" "))}`] : [])];
}

function sectionOf(chart: Chart, id: number, screens: Screens): [heading: string, lines: string[]] {
  const { map } = chart;
  const place = placeAt(map, id);
  const readings = place.views.map(({ screen }) => ({ id: screen, screen: screens.screen(screen) }));
  const screen = readings[0]?.screen ?? screens.screen("");
  const under = place.over && screen.dialog === undefined ? placeAt(map, place.parent) : undefined;
  const isUnder = ({ text }: Entry) =>
    !!under && (under.marks.includes(fold(text)) || under.page.some((line) => line.text === gist(text)));
  const entries = pageOf(readings).entries.filter(
    (entry) =>
      entry.role !== "image" &&
      /[\p{L}\p{N}]/u.test(entry.text) &&
      entry.element !== backArrow(readings[entry.view]?.screen ?? screen) &&
      !(entry.role === "heading" && entry.text === place.title) &&
      !isUnder(entry),
  );
  const leadsOn = place.controls.some(
    (control) => !control.exit && destination(map.ways[control.way], id, control) !== undefined,
  );
  if (screen.dialog !== undefined && !leadsOn)
    return [`Simulator Dialog ${placeName(id)}`, dialogOf(place, entries)];

  const back = exitOf(map, id)?.way.to ?? (chart.device === "phone" ? undefined : place.parent);
  const lines = [
    `- title: ${quoted(place.title)}`,
    ...(back === undefined ? [] : [`- back: ${placeName(back)}`]),
    ...elementsOf(chart, id, entries, screen, screens),
    // Two pages may differ in nothing else.
    ...(place.frame.path ? [`- element text: ${quoted(place.frame.path)}`, "  - style: note"] : []),
  ];
  return [`Simulator Screen ${placeName(id)}`, lines];
}

function dialogOf({ title, controls }: Place, entries: Entry[]): string[] {
  const closing = controls.find(({ exit, text }) => exit && text !== "");
  const isButton = (entry: Entry) =>
    isControl(entry) || (!!closing && entry.at.y >= closing.at.y - entry.element.box.h);
  const labels = entries.filter(isButton).map(({ text }) => text);
  const buttons = [...new Set([...labels.slice(0, MOST_BUTTONS - 1), closing?.text ?? "Close"])];
  const texts = entries.filter((entry) => !isButton(entry) && entry.text !== title).map(({ text }) => text);
  return [...dialogLines(title, texts), ...buttons.map((label) => `- element button: ${quoted(label)}`)];
}

function elementsOf(
  { map }: Chart,
  id: number,
  entries: Entry[],
  screen: Screen,
  screens: Screens,
): string[] {
  const { controls } = placeAt(map, id);
  const controlOf = (entry: Entry) =>
    controls.find(({ text, at }) => text === entry.text && at.x === entry.at.x && at.y === entry.at.y);
  const arrow = (control: Control | undefined) => {
    const to = control && destination(map.ways[control.way], id, control);
    return to === undefined ? "" : ` → ${placeName(to)}`;
  };
  const tabs = controls
    .filter(({ tab }) => tab)
    .sort((one, other) => one.at.x - other.at.x || one.at.y - other.at.y);
  const bar = tabs.length <= MOST_TABS ? tabs : [];
  const isRead = screen.source === "ocr";
  const isRow = (entry: Entry) =>
    entry.role === "row" || (isRead && entry.role === "text" && arrow(controlOf(entry)) !== "");
  const partsOf = (row: Entry) =>
    entries.filter(
      (part) =>
        part !== row &&
        part.role === "text" &&
        part.view === row.view &&
        !controlOf(part) &&
        (isRead
          ? onOneLine(part.element, row.element)
          : part.element.parent === row.text && Math.abs(part.at.y - row.at.y) < row.element.box.h / 2),
    );
  const absorbed = new Set(entries.filter(isRow).flatMap((row) => partsOf(row).slice(0, 2)));
  let room = LONGEST_PAGE - controls.length;

  const lines = entries.flatMap((entry) => {
    const control = controlOf(entry);
    const label = quoted(entry.text);
    if (absorbed.has(entry) || (control && bar.includes(control))) return [];
    if (!control && (room -= Math.ceil(Math.min(entry.text.length, LONGEST_TEXT) / LINE_LENGTH)) < 0)
      return [];
    if (entry.role === "field" || entry.role === "password")
      return [`- element ${entry.role === "field" ? "textfield" : "password"}: ${label}`];
    if (entry.role === "switch" || entry.role === "checkbox" || entry.role === "radio")
      return [`- element switch: ${label} = ${entry.element.state?.includes("checked") ? "on" : "off"}`];
    if (entry.role === "slider") return [`- element slider: ${label}`];
    if (controls.some(({ fills }) => fills?.some(({ text }) => text === entry.text)))
      return [`- element textfield: ${label}`];
    if (isRow(entry) || entry.role === "link" || entry.role === "tab") {
      const parts = partsOf(entry).slice(0, 2);
      const value = parts.findLast((part) => part.at.x > screen.size.w / 2);
      const subtitle = parts.find((part) => part !== value);
      return [
        `- element row: ${label}${value ? ` = ${quoted(value.text)}` : ""}${arrow(control)}`,
        ...(subtitle ? [`  - subtitle: ${quoted(subtitle.text)}`] : []),
      ];
    }
    const after = control && map.ways[control.way]?.after;
    if (after !== undefined)
      return toggling(
        label,
        `toggled_${control?.way}`,
        screens.screen(placeAt(map, id).views[entry.view]?.screen ?? ""),
        screens.screen(after),
      );
    if (entry.role === "button" || arrow(control) !== "")
      return [`- element button: ${label}${arrow(control)}`];
    return [`- element ${entry.role === "heading" ? "header" : "text"}: ${label}`];
  });
  const unseen = controls.filter(
    (control) =>
      !control.exit &&
      !bar.includes(control) &&
      arrow(control) !== "" &&
      !entries.some((entry) => controlOf(entry) === control),
  );
  return [
    ...lines,
    ...unseen.map((control) => `- element row: ${quoted(control.text)}${arrow(control)}`),
    ...bar.map((tab) => `- element tab: ${quoted(tab.text)}${arrow(tab) || ` → ${placeName(id)}`}`),
  ];
}

/** A button that brings up the texts that it brought up in the app. */
function toggling(label: string, variable: string, before: Screen, after: Screen): string[] {
  const known = new Set(content(before).map(({ text }) => text));
  const texts = changesBetween(before, after).appeared.filter(
    ({ text }) => /[\p{L}\p{N}]/u.test(text) && !known.has(text),
  );
  if (texts.length === 0) return [`- element button: ${label}`];
  return [
    `- element button: ${label}`,
    `  - set: ${variable} = "yes"`,
    ...texts.slice(0, 3).flatMap(({ text }) => [`- element text: ${quoted(text)}`, `  - when: ${variable}`]),
  ];
}
