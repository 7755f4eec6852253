import { isObject, sameJson } from "../../model/json.js";

export type Table = Record<string, unknown>;

/** The text of a JSON or TOML file. An edit changes the characters of its own value and no others. */
export abstract class Document {
  abstract readonly text: string;
  abstract get(keys: string[]): unknown;
  abstract remove(keys: string[]): void;
  /** Writes a value whole, in place of `old`. */
  protected abstract put(keys: string[], value: unknown, old: unknown): void;

  /** Makes any tables that are missing on the way. */
  set(keys: string[], value: unknown): void {
    const old = this.get(keys);
    if (sameJson(old, value)) return;
    if (!isTable(old) || !isTable(value)) return this.put(keys, value, old);
    for (const key of Object.keys(old)) if (!(key in value)) this.remove([...keys, key]);
    for (const [key, inner] of Object.entries(value)) this.set([...keys, key], inner);
  }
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
