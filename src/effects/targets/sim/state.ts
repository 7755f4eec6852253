import { z } from "zod";
import { pointSchema } from "../../../model/screen.js";
import { changeSchema } from "../../../skills/app-md/index.js";

const itemSchema = z.object({ text: z.string(), amount: z.number().optional() });
const outcomeSchema = z.object({ changes: z.array(changeSchema), to: z.string().optional() });

/** One running app. A password field's value is only ever its dots. */
const sessionSchema = z.object({
  app: z.string(),
  screen: z.string(),
  scroll: z.record(z.string(), z.number()),
  values: z.record(z.string(), z.string()),
  lists: z.record(z.string(), z.array(itemSchema)),
  taps: z.number(),
  dismissed: z.array(z.string()),
  pending: z.array(outcomeSchema.extend({ line: z.number(), due: z.number() })),
  dialog: z.string().optional(),
  // An element is known by its line in the APP.md.
  focus: z.number().optional(),
  error: z.object({ line: z.number(), message: z.string() }).optional(),
});

const frontSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("home"), page: z.int().min(0) }),
  z.object({ kind: z.literal("spotlight"), query: z.string() }),
  z.object({ kind: z.literal("switcher"), card: z.int().min(0) }),
  z.object({ kind: z.literal("app") }),
]);

export const phoneStateSchema = z.object({
  version: z.literal(1),
  front: frontSchema,
  running: z.array(sessionSchema).describe("Most recently used first; the first is the app in front"),
  allSelected: z.boolean().optional().describe("The next key replaces the focused field's text"),
  finger: z.object({ from: pointSchema, to: pointSchema }).optional(),
});

export type Item = z.infer<typeof itemSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type Session = z.infer<typeof sessionSchema>;
export type PhoneState = z.infer<typeof phoneStateSchema>;

export function freshState(): PhoneState {
  return { version: 1, front: { kind: "home", page: 0 }, running: [] };
}

export function freshSession(app: string, screen: string): Session {
  return { app, screen, scroll: {}, values: {}, lists: {}, taps: 0, dismissed: [], pending: [] };
}

/** Ids come from a user's file, and one may well be "constructor". */
export function own<Value>(record: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** A copy in which every string that a user may have typed has gone through `mask`. */
export function maskState(state: PhoneState, mask: (text: string) => string): PhoneState {
  const { front } = state;
  return {
    ...state,
    front: front.kind === "spotlight" ? { ...front, query: mask(front.query) } : front,
    running: state.running.map((session) => ({
      ...session,
      values: mapValues(session.values, (text) => mask(text)),
      lists: mapValues(session.lists, (items) => items.map((item) => ({ ...item, text: mask(item.text) }))),
    })),
  };
}

function mapValues<Value>(record: Record<string, Value>, change: (value: Value) => Value) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
