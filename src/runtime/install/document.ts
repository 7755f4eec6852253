import { isObject } from "../../model/json.js";

export type Table = Record<string, unknown>;

/** The text of a JSON or TOML file. An edit changes the characters of its own value and no others. */
export interface Document {
  readonly text: string;
  get(keys: string[]): unknown;
  /** Makes any tables that are missing on the way. */
  set(keys: string[], value: unknown): void;
  remove(keys: string[]): void;
}

export function isTable(value: unknown): value is Table {
  return isObject(value) && !Array.isArray(value);
}

export function isEmptyTable(value: unknown): boolean {
  return isTable(value) && Object.keys(value).length === 0;
}

export function valueAt(root: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => (isTable(value) ? value[key] : undefined), root);
}

export function nested(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}
