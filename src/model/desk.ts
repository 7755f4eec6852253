import { z } from "zod";
import { boxSchema, sizeSchema, windowSchema } from "./screen.js";

const deskWindowSchema = windowSchema.extend({ title: z.string(), minimised: z.boolean() });

/** The machine behind a target, and its windows from front to back. Boxes and `view` are in the target's points. */
export const deskSchema = z.object({
  host: z.string(),
  os: z.string(),
  time: z.string(),
  screen: sizeSchema.describe("In the system's own units"),
  view: sizeSchema,
  scale: z.number(),
  displays: z.array(boxSchema),
  windows: z.array(deskWindowSchema),
  idleMs: z.number().optional(),
  accessibility: z.boolean().optional(),
  screenRecording: z.boolean().optional(),
});

export type Desk = z.infer<typeof deskSchema>;
export type DeskWindow = z.infer<typeof deskWindowSchema>;
