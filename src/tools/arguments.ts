import { z } from "zod";
import { InputError } from "../model/errors.js";
import { firstIssue, issuePath } from "../model/issues.js";
import { isObject, tryJson } from "../model/json.js";
import { suggestion } from "../model/suggest.js";
import { quote } from "../model/text.js";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const listed = new WeakMap<z.ZodObject, JsonSchema>();

/** A tool's schema as clients get it. */
export function jsonSchemaOf(schema: z.ZodObject): JsonSchema {
  let json = listed.get(schema);
  if (!json) {
    const { $schema, ...rest } = z.toJSONSchema(schema, {
      io: "input",
      override: ({ jsonSchema }) => {
        // These say nothing, and some clients' strict checks turn them down.
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        delete jsonSchema.propertyNames;
      },
    });
    listed.set(schema, (json = rest));
  }
  return json;
}

/** Checks a client's arguments. The message never repeats a value, which may be a secret. */
export function parseArguments<Schema extends z.ZodObject>(
  tool: string,
  schema: Schema,
  raw: unknown,
): z.output<Schema> {
  const json = jsonSchemaOf(schema);
  const args = coerce(raw ?? {}, json);
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data;
  const names = Object.keys(json.properties ?? {});
  const { issues } = parsed.error;
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown?.keys[0] !== undefined && unknown.path.length === 0) {
    const takes = names.length > 0 ? `It takes ${names.join(", ")}.` : "It takes none.";
    throw new InputError(
      `${tool} has no parameter ${quote(unknown.keys[0], 40)}.${suggestion(unknown.keys[0], names)} ${takes}`,
    );
  }
  const name = issues[0] ? issuePath(issues[0]) : "";
  const property = json.properties?.[name];
  if (isObject(args) && isObject(property) && args[name] === undefined) {
    throw new InputError(`Missing required parameter: ${name} (${String(property.type)})`);
  }
  throw new InputError(`Bad arguments for ${tool}: ${firstIssue(parsed.error)}`);
}

export function parseRecorded<Recorded>(tool: string, schema: z.ZodType<Recorded>, args: unknown): Recorded {
  const parsed = schema.safeParse(args);
  if (!parsed.success) throw new InputError(`Bad arguments for ${tool}: ${firstIssue(parsed.error)}`);
  return parsed.data;
}

/** Clients send numbers, lists and objects as strings, and null for what they leave out. */
function coerce(value: unknown, schema: unknown): unknown {
  if (!isObject(schema) || schema.type === undefined) return value;
  if (schema.type === "string") return typeof value === "number" ? String(value) : value;
  const decoded = typeof value === "string" ? (tryJson(value) ?? value) : value;
  if (schema.type === "array") {
    const items: unknown = typeof decoded === "string" ? [decoded] : decoded;
    return Array.isArray(items) ? items.map((item) => coerce(item, schema.items)) : items;
  }
  if (schema.type !== "object" || !isObject(decoded) || Array.isArray(decoded)) return decoded;
  const properties = isObject(schema.properties) ? schema.properties : {};
  return Object.fromEntries(
    Object.entries(decoded)
      .filter(([, item]) => item !== null)
      .map(([key, item]) => [key, coerce(item, properties[key] ?? schema.additionalProperties)]),
  );
}
