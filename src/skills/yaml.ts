// eslint-disable-next-line no-restricted-imports -- The one place that hands the library to its reader.
import * as library from "yaml";
import { InputError } from "../model/errors.js";
import { readYamlWith, type Yaml, type YamlOptions } from "./bounded-yaml.js";
import type { Fail } from "./bounds.js";

export function readYaml(source: string, fail: Fail, options?: YamlOptions): Yaml {
  return readYamlWith(library, source, fail, options);
}

/** Undefined for what cannot be read. */
export function tryYaml(source: string, options?: YamlOptions): Yaml | undefined {
  return unlessInvalid((fail) => readYaml(source, fail, options));
}

/**
 * A value that is written inside another text, or undefined if it is not YAML. It may have no aliases,
 * since each of many such values could then grow as large as a whole file.
 */
export function innerValue(source: string): unknown {
  return unlessInvalid((fail) => {
    const { document, valueOf } = readYaml(source, fail, { noAliases: true });
    return valueOf(document.contents, document) ?? null;
  });
}

function unlessInvalid<Value>(read: (fail: Fail) => Value): Value | undefined {
  try {
    return read((_, message) => new InputError(message));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
