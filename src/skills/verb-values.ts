import { z } from "zod";
import { InputError } from "../model/errors.js";
import { isObject } from "../model/json.js";
import { roleSchema } from "../model/screen.js";
import type { Aim } from "../model/step.js";

export const text = z.union([z.string(), z.number().transform(String)]).pipe(z.string().min(1));
export const number = z.coerce.number().min(0);
export const count = number.pipe(z.int().min(1));
export const signed = z.coerce.number().min(-10_000).max(10_000);
export const point = z.tuple([number, number]).transform(([x, y]) => ({ x, y }));
export const milliseconds = count.pipe(z.int().max(60_000));
export const flag = z.union([z.boolean(), z.stringbool()]);

/** A verb's value is its main field alone, or a map of all its fields. */
export function fields<Shape extends z.ZodRawShape>(main: keyof Shape, shape: Shape) {
  const asMap = (value: unknown) => (typeof value === "object" && value !== null ? value : { [main]: value });
  return z.preprocess(asMap, z.strictObject(shape));
}

const tapAtPoint = z
  .string()
  .regex(/^@\s*\d+(\.\d+)?\s*,\s*\d+(\.\d+)?$/)
  .transform((value): unknown => value.slice(1).split(","))
  .pipe(point);

const tapFields = fields("text", {
  text: text.optional(),
  role: roleSchema.optional(),
  near: text.optional(),
  index: count.optional(),
  ref: text.optional(),
  x: number.optional(),
  y: number.optional(),
});

export function readAim(value: unknown): Aim {
  const at = tapAtPoint.safeParse(value).data;
  if (at) return { at };
  const { text, ref, x, y, ...choice } = tapFields.parse(value);
  if (text !== undefined) return { text, ...choice };
  if (ref !== undefined) return { ref };
  if (x !== undefined && y !== undefined) return { at: { x, y } };
  throw new InputError('A touch needs a label, such as tap: "General", or a point, such as tap: "@120,340".');
}

/** An aim alone, or a map that has these fields beside the aim's own. */
export function readAimWith<Shape extends z.ZodRawShape>(value: unknown, shape: Shape) {
  const entries = Object.entries(isObject(value) ? value : { text: value });
  const aim = Object.fromEntries(entries.filter(([key]) => !Object.hasOwn(shape, key)));
  return {
    own: z.object(shape).parse(Object.fromEntries(entries)),
    aim: () => readAim(tapAtPoint.safeParse(aim.text).success ? aim.text : aim),
    hasAim: Object.keys(aim).length > 0,
  };
}
