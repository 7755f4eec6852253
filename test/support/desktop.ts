import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startDisplay } from "./display.js";
import { openPhoneWindow } from "./phone-window/index.js";
import { workspace } from "./workspace.js";

/** One X server for the tests of a block. */
export function sharedDisplay(options = undefined) {
  let display;
  beforeAll(async () => void (display = await startDisplay(options)));
  afterAll(() => display?.close());
  return () => display;
}

/** A phone window for this test, and a client of the iphone target. */
export async function mirrored(display, options = {}, variables = {}) {
  const phone = await openPhoneWindow(display, options);
  onTestFinished(() => phone.close());
  const space = workspace({ DISPLAY: display.name, REPRISE_TARGET: "iphone", ...variables });
  const agent = await space.connect("--yolo");
  const hits = async () => (await phone.log()).flatMap(({ kind, hit }) => (kind === "tap" ? [hit] : []));
  const valueOf = async (label) => (await phone.screen()).elements.find(({ text }) => text === label)?.value;
  return { phone, space, agent, hits, valueOf };
}
