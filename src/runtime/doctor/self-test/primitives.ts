import type { Natives } from "../../../effects/natives.js";
import { timingOf } from "../../config/native.js";
import type { Settings } from "../../config/settings-schema.js";
import { attempt, type Check } from "../check.js";
import { describeAreaCapture } from "../mac.js";
import { describeDisplays } from "../machine.js";
import { tryMenu, tryPermissions, tryPress, tryTree } from "./accessibility.js";
import { Bench, type BenchOptions } from "./bench.js";
import * as seeing from "./seeing.js";
import * as touching from "./touching.js";

export interface Trial extends BenchOptions {
  natives: Natives;
  settings: Settings;
  /** Have macOS show its prompt for each grant that is missing. */
  grants: boolean;
}

/** Tries each primitive of the Desktop port. A check passes only on seeing its effect. */
export async function* tryPrimitives(trial: Trial): AsyncGenerator<Check> {
  const { desktop, natives, settings, grants } = trial;
  const bench = new Bench(trial);
  const timing = timingOf(settings);
  const primitives: Record<string, () => Promise<string>> = {
    permissions: () => tryPermissions(bench, grants),
    displays: () => describeDisplays(natives),
    windows: () => seeing.tryWindows(bench),
    "own window": () => seeing.tryOwnWindow(bench),
    app: () => seeing.tryApp(bench),
    raise: () => seeing.tryRaise(bench),
    "capture area": () => describeAreaCapture(desktop),
    "capture window": () => seeing.tryWindowCapture(bench),
    OCR: () => seeing.tryOcr(natives),
    "icon model": () => seeing.tryIconModel(natives),
    "keyboard layouts": () => touching.tryLayouts(bench, settings.keyboardLayout),
    pointer: () => touching.tryPointer(bench),
    click: () => touching.tryClick(bench, timing),
    scroll: () => touching.tryScroll(bench),
    keys: () => touching.tryKeys(bench, timing),
    text: () => touching.tryText(bench),
    menu: () => tryMenu(bench),
    listen: () => touching.tryListen(bench, timing),
    release: () => touching.tryRelease(bench),
    trackpad: () => touching.tryTrackpad(bench),
    tree: () => tryTree(bench),
    press: () => tryPress(bench),
    clipboard: () => touching.tryClipboard(bench),
    video: () => seeing.tryVideo(bench),
  };
  try {
    for (const [name, tryIt] of Object.entries(primitives)) yield await attempt(name, tryIt);
  } finally {
    await bench.close();
  }
}
