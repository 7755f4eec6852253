import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { draftSkill } from "../journal/export/draft.js";
import { exportRun, exportText } from "../journal/export/index.js";
import type { Scene } from "../journal/export/prune.js";
import { freeSlug } from "../journal/map/skills.js";
import { JournalReader } from "../journal/reader.js";
import { directionSchema } from "../model/action.js";
import { InputError } from "../model/errors.js";
import type { EventOf } from "../model/event.js";
import { secretMask } from "../model/secret.js";
import type { Step } from "../model/step.js";
import { plural, quote } from "../model/text.js";
import { looksTheSame } from "../screen/changes.js";
import { findLabel } from "../screen/find.js";
import { parsePhrase } from "../skills/phrases.js";
import { generateSchema, goalsOf, type GenerateArguments } from "../tools/explore.js";
import type { Emission, Emitter } from "./plan/emit/index.js";

/** A skill that a client is leading the way for, as the journal has it. */
interface Lead {
  app?: string;
  /** The present goal, then those to come. */
  goals: string[];
  /** The seq at which the present goal's steps begin. */
  from: number;
  /** The seq of its start, and what was declared for the goals before. */
  began: number;
  earlier: Scene[];
  screens: string[];
  isRepeat: boolean;
  /** What the client says was done by other means, and its notes. */
  declared: Scene[];
}

/** The lead as it stands at the last generate_skill call, which has been served. */
async function readLead(journal: JournalReader): Promise<Lead> {
  const calls = new Map<number, GenerateArguments>();
  let [lead, ended] = [undefined as Lead | undefined, undefined as number | undefined];
  let [seen, hasActed] = [undefined as string | undefined, false];
  await journal.read((event) => {
    const args =
      event.type === "call" && event.tool === "generate_skill"
        ? generateSchema.safeParse(event.args).data
        : undefined;
    if (args) calls.set(event.seq, args);
    if (event.type !== "step") return;
    const own = event.step.type === "look" ? calls.get(event.call) : undefined;
    if (!own || own.action === "explore") return void (hasActed ||= event.actions > 0);
    if (lead && ended !== undefined)
      lead =
        lead.goals.length > 1
          ? {
              ...lead,
              goals: lead.goals.slice(1),
              from: ended,
              screens: [],
              declared: [],
              earlier: [...lead.earlier, ...lead.declared],
            }
          : undefined;
    ended = own.action === "finish" ? event.seq : undefined;
    if (own.action === "start" && event.status === "passed")
      lead = {
        app: own.app_name,
        goals: goalsOf(own),
        from: event.call,
        began: event.call,
        earlier: [],
        screens: [],
        isRepeat: false,
        declared: [],
      };
    if (!lead || event.before === undefined) return;
    const now = journal.screen(event.before);
    lead.isRepeat = lead.screens.some((id) => looksTheSame(journal.screen(id), now));
    if (!lead.isRepeat) lead.screens.push(event.before);
    const byHand =
      !hasActed && seen !== undefined && !looksTheSame(journal.screen(seen), now) ? seen : undefined;
    lead.declared.push(...declaredBy(own, event, byHand, journal));
    [seen, hasActed] = [event.before, false];
  });
  if (lead) return lead;
  throw new InputError('No skill is being made. Call generate_skill with action "start" first.');
}

function stepDeclared({ action_type: type, arrived_via: value = "" }: GenerateArguments): Step | undefined {
  switch (type) {
    case "remember":
      return value === "" ? undefined : { type, text: value };
    case "screenshot":
      return { type, name: value || "screen" };
    case "type":
      return { type, text: "" };
    case "press_home":
      return { type: "home" };
    case "swipe":
      return { type, path: directionSchema.catch("up").parse(value.toLowerCase()) };
    case "press_key":
      return parsePhrase(`Press **${value}**`).find((step) => step.type === "press_key");
    case "scroll_to":
      return value === "" ? undefined : { type, label: value, direction: "up" };
    case "open_url":
      return value === "" ? undefined : { type, url: value };
    default:
      return value === "" ? undefined : { type: type ?? "tap", aim: { text: value } };
  }
}

/** `byHand` is the screen before, where the screen has changed with no action of ours. */
function declaredBy(
  args: GenerateArguments,
  look: EventOf<"step">,
  byHand: string | undefined,
  journal: JournalReader,
): Scene[] {
  const step = args.action === "capture" ? stepDeclared(args) : undefined;
  const isAside = step?.type === "remember" || step?.type === "screenshot";
  if (!step || (!isAside && byHand === undefined)) return [];
  const [before, after] = isAside ? [] : [byHand, look.before];
  const [was, is] = [before, after].map((id) => (id === undefined ? undefined : journal.screen(id)));
  const found = was && "aim" in step && "text" in step.aim ? findLabel(was, step.aim) : undefined;
  // What was typed by hand is not known, and so becomes a variable.
  const typed = step.type === "type" ? secretMask(look.seq) : undefined;
  const fact = {
    ...look,
    step,
    before,
    after,
    typed,
    actions: isAside ? 0 : 1,
    element: found?.kind === "found" ? found.element : undefined,
  };
  const move = {
    seq: look.seq,
    t: look.t,
    ms: 0,
    task: 0,
    type: step.type,
    label: args.arrived_via ?? "",
    status: "passed" as const,
    fact,
    settled: after,
  };
  return [{ move, before: was, after: is }];
}

export async function capturedText(path: string): Promise<string> {
  const { goals, screens, isRepeat } = await readLead(new JournalReader(path));
  return [
    isRepeat
      ? "This screen was captured already, and is skipped."
      : `${plural(screens.length, "screen")} captured.`,
    ...(goals[0] === undefined ? [] : [`The goal is ${quote(goals[0])}.`]),
    'Go on with tap, type_text and the other tools: each action is journaled, and mistakes that you undo are left out. Then call generate_skill with action "finish".',
  ].join(" ");
}

/** Writes the skill of the present goal, beside any that are there, and gives its text. */
export async function finishedText(
  path: string,
  chosen: string | undefined,
  emit?: Emitter,
): Promise<string> {
  const journal = new JournalReader(path);
  const lead = await readLead(journal);
  const { app, from, declared } = lead;
  const [goal, next] = lead.goals;
  const name = goal ?? `Explore ${app ?? "the app"}`;
  const folder = chosen ?? join(dirname(path), "skills");
  const output = join(folder, `${freeSlug(name, (slug) => existsSync(join(folder, `${slug}.md`)))}.md`);
  const exported = await exportRun(journal, {
    output,
    params: {},
    name,
    app,
    description: goal,
    from,
    declared,
  });
  const onward =
    next === undefined
      ? []
      : [
          `The next goal is ${quote(next)}. Its skill begins here, so call launch_app first if it should begin at the start.`,
        ];
  const emitted = emit ? [emit(await emissionOf(journal, lead, name))] : [];
  return [exported.text, exportText({ ...exported, dropped: [] }), ...emitted, ...onward].join("\n");
}

/** A scenario starts its app afresh, so a goal that goes on from the one before needs the way there too. */
async function emissionOf(journal: JournalReader, lead: Lead, name: string): Promise<Emission> {
  const { app, from, began, earlier, declared } = lead;
  const draft = (range: Pick<Lead, "from" | "declared">) =>
    draftSkill(journal, "flow.md", { params: {}, name, app, ...range });
  const own = await draft({ from, declared });
  const standsAlone = from === began || own.recorded[0]?.step.type === "reset_app";
  const { target, recorded } = standsAlone
    ? own
    : await draft({ from: began, declared: [...earlier, ...declared] });
  const shown = recorded.flatMap(({ fact }) =>
    fact?.after === undefined ? [] : (journal.screen(fact.after).app ?? []),
  );
  return { app: app ?? shown[0] ?? name, target, flows: [{ name, recorded }], screens: journal };
}
