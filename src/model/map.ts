import { z } from "zod";
import { pointSchema, roleSchema } from "./screen.js";

const index = z.int().min(0);

/** Where something lies on a page: `at` is where it would be in a window that is long enough. */
const spotShape = {
  text: z.string(),
  role: roleSchema,
  at: pointSchema,
  view: index.describe("The first of its screen's views that shows it well"),
  fixed: z.boolean().optional().describe("Scrolling does not move it"),
  repeated: z.boolean().optional().describe("Its screen has that label more than once"),
};

const fillSchema = z.object({
  ...spotShape,
  key: z.string().describe("The credential that goes into this field"),
  variable: z.string().describe("What a skill calls it"),
});

const controlSchema = z.object({
  ...spotShape,
  way: index.describe("Its place among the map's ways. A tab or a link that many screens show has one"),
  href: z.string().optional(),
  tab: z.boolean().optional(),
  unlabelled: z.boolean().optional().describe("An icon, which its app's APP.md names"),
  exit: z.enum(["back", "escape", "tap"]).optional().describe("It may lead back, by these means"),
  like: index.optional().describe("The way of the control that stood just there on another screen"),
  run: index.optional().describe("The way of the first of the many like controls that it stands among"),
  fills: z.array(fillSchema).optional().describe("The fields to fill in first"),
});

/** What two readings must share before their texts are worth comparing. */
export const frameSchema = z.object({
  title: z.string(),
  dialog: z.string().optional(),
  path: z.string().optional(),
});

/** One screen of an app, however it is scrolled and whatever its clocks and feeds show. */
export const placeSchema = z.object({
  title: z.string(),
  depth: index,
  parent: index.optional().describe("The screen that it was first reached from"),
  over: z.boolean().optional().describe("It is a dialog or a menu over that screen"),
  frame: frameSchema,
  marks: z.array(z.string()).describe("The texts that it has shown on every visit, before any scrolling"),
  slack: index.describe("How many other texts it has been seen to show there"),
  page: z
    .array(z.object({ text: z.string(), y: z.number().optional() }))
    .describe("Where it scrolls: all its texts, with the height of each that stands once and moves"),
  views: z.array(z.object({ screen: z.string(), offset: z.number() })),
  controls: z.array(controlSchema),
  skipped: z.array(z.object({ text: z.string(), why: z.string() })),
  recipe: z.string().optional(),
  sampled: z.boolean().optional().describe("Only some of its like items are controls"),
  revisited: z.boolean().optional(),
  glimpsed: z.boolean().optional().describe("An ordinary run passed it, so most of its controls are unknown"),
});

export const waySchema = z.object({
  from: index.describe("The screen that it was taken on"),
  kind: z.enum(["push", "modal", "tab", "back", "toggle", "dead", "external"]),
  to: index.optional(),
  after: z.string().optional().describe("What showed after a toggle"),
  forward: z.boolean().optional().describe("A way back that leads elsewhere than where one came from"),
  fixed: z.boolean().optional().describe("A way back that was seen to lead there whatever came before"),
});

/** A dialog that came unasked, and the label that dismissed it. */
const interruptionSchema = z.object({
  title: z.string(),
  texts: z.array(z.string()),
  buttons: z.array(z.string()),
  label: z.string(),
  afterMoves: index.describe("How many taps had been made since the app was launched"),
});

export const appMapSchema = z.object({
  start: index.describe("The screen that the app opens on"),
  places: z.array(placeSchema),
  ways: z.array(waySchema.nullable()).describe("Null for a control that has not been tried"),
  interruptions: z.array(interruptionSchema),
  runs: z.array(z.string()).describe("The other runs whose journals hold its screens"),
});

export type Fill = z.infer<typeof fillSchema>;
export type Spot = Omit<Fill, "key" | "variable">;
export type Control = z.infer<typeof controlSchema>;
export type Frame = z.infer<typeof frameSchema>;
export type Place = z.infer<typeof placeSchema>;
export type Way = z.infer<typeof waySchema>;
export type Interruption = z.infer<typeof interruptionSchema>;
export type AppMap = z.infer<typeof appMapSchema>;

export const EMPTY_MAP: AppMap = { start: 0, places: [], ways: [], interruptions: [], runs: [] };

export function placeAt({ places }: AppMap, id: number | undefined): Place {
  const place = places[id ?? -1];
  if (!place) throw new Error(`The map has no screen ${id}.`);
  return place;
}

/** What users and files call a screen. */
export function placeName(id: number): string {
  return `s${id + 1}`;
}

export function withPlace(map: AppMap, id: number, place: Place): AppMap {
  if (map.places[id] === place) return map;
  const places = map.places.slice();
  places[id] = place;
  const ways = map.ways.slice();
  for (const { way } of place.controls) while (ways.length <= way) ways.push(null);
  return { ...map, places, ways };
}

export function withWay(map: AppMap, id: number, way: Way): AppMap {
  const ways = map.ways.slice();
  while (ways.length < id) ways.push(null);
  ways[id] = way;
  return { ...map, ways };
}
