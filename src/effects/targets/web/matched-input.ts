import type { ActionOf } from "../../../model/action.js";
import { Refusal } from "../../../model/errors.js";
import { LOOK_AGAIN, type Query } from "../../../model/match.js";
import { quote } from "../../../model/text.js";
import type { ActReport } from "../target.js";
import { pressKey } from "./keyboard.js";
import { find } from "./locate.js";
import type { Tabs } from "./tabs.js";
import { GAVE_UP, ignore, within } from "./waiting.js";

const DRAG_STEPS = 5;
/** Far enough for any page to take it for a drag. */
const DRAG_START = 8;
const RELEASE_LIMIT_MS = 1000;

const nameOf = ({ selector }: Query) => (selector === undefined ? "The focused field" : quote(selector));

async function findAgain(tabs: Tabs, query: Query, signal: AbortSignal) {
  const found = await find(tabs, query, signal);
  if (found?.match.count === 1) return found.frame;
  throw new Refusal(`${nameOf(query)} changed before it could be reached. ${LOOK_AGAIN}.`);
}

export async function revealMatch(tabs: Tabs, query: Query, signal: AbortSignal): Promise<void> {
  const frame = await findAgain(tabs, { ...query, need: undefined }, signal);
  await tabs.answer(frame.call("revealMatch"), signal);
}

/** Replaces a field's value at once, as a paste would. */
export async function fill(tabs: Tabs, into: Query, text: string, signal: AbortSignal): Promise<ActReport> {
  const { driver } = tabs.front;
  const frame = await findAgain(tabs, into, signal);
  const start = await tabs.answer(frame.call("fillMatch", text), signal);
  if (!start || start === GAVE_UP)
    throw new Refusal(`${nameOf(into)} did not take the focus. ${LOOK_AGAIN}.`);
  if (start.wants) throw new Refusal(`${nameOf(into)} takes only ${start.wants}. Nothing was typed.`);
  if (start.awaitsKeys && text === "") await pressKey(tabs, "forwarddelete", [], signal);
  else if (start.awaitsKeys) await tabs.answer(driver.insertText(text), signal);
  return start.secure ? { secure: true } : {};
}

/** By Playwright's mouse, which also carries out the browser's own drag and drop. */
export async function dragOnto(
  tabs: Tabs,
  { from, to }: ActionOf<"drag">,
  onto: Query,
  signal: AbortSignal,
): Promise<void> {
  const { page, driver } = tabs.front;
  const { mouse } = page;
  const frame = await findAgain(tabs, { ...onto, need: undefined }, signal);
  if (!driver.dropsByMouse && (await tabs.answer(frame.call("dropOnMatch", from), signal))) return;
  const sent = async (work: Promise<void>) => (await tabs.answer(work, signal)) !== GAVE_UP;
  const toward = (start: number, end: number) => start + Math.sign(end - start) * Math.min(DRAG_START, start);
  try {
    if (!(await sent(mouse.move(from.x, from.y))) || !(await sent(mouse.down()))) return;
    if (!(await sent(mouse.move(toward(from.x, to.x), toward(from.y, to.y))))) return;
    const goal = await tabs.answer(frame.call("revealGoal"), signal);
    if (goal === GAVE_UP) return;
    if (!goal) throw new Error(`${nameOf(onto)} could not be brought into view during the drag.`);
    // A page learns that something is over it only from a move after the one that entered.
    if (await sent(mouse.move(goal.x, goal.y, { steps: DRAG_STEPS }))) await sent(mouse.move(goal.x, goal.y));
  } finally {
    await within(RELEASE_LIMIT_MS, mouse.up().catch(ignore));
  }
}
