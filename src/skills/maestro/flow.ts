import { isMap, isScalar, isSeq, type Document } from "yaml";
import { isObject } from "../../model/json.js";
import { failureIn } from "../bounds.js";
import { readYaml } from "../yaml.js";

export interface Command {
  name: string;
  /** Its scalars are all text. Undefined for a bare name. */
  value: unknown;
  line: number;
  /** Those under its `commands` key. */
  commands?: Command[];
}

export interface Flow {
  file: string;
  header: Command[];
  commands: Command[];
}

export function isFields(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !Array.isArray(value);
}

/** Reads a Maestro flow: a header, `---`, and a list of commands. A subflow may lack the header. */
export function parseFlow(text: string, file: string): Flow {
  const fail = failureIn(file);
  const { documents: all, lineOf, valueOf } = readYaml(text, fail, { merge: true, several: true });
  const fault = (node: unknown, message: string) => fail(lineOf(node), message);
  const documents = all.filter(({ contents }) => contents && !(isScalar(contents) && !contents.value));
  const [body, head, extra] = documents.toReversed();
  if (!body || !isSeq(body.contents) || extra || (head && !isMap(head.contents)))
    throw fault(
      documents[0]?.contents,
      "This is not a Maestro flow, which is a header such as `appId: …`, a line `---`, and a list of commands.",
    );

  function commandOf(name: string, node: unknown, line: number, document: Document): Command {
    const inner: unknown = isMap(node) ? node.get("commands", true) : node;
    const isBare = isScalar(node) && node.type === "PLAIN" && node.value === "";
    const holdsCommands = isSeq(inner) && (inner !== node || name === "onFlowStart");
    return {
      name,
      line,
      value: isBare ? undefined : valueOf(node, document),
      commands: holdsCommands ? inner.items.map((item) => itemOf(item, document)) : undefined,
    };
  }

  function itemOf(item: unknown, document: Document): Command {
    const line = lineOf(item);
    if (isMap(item) && item.items.length === 1 && isScalar(item.items[0]?.key))
      return commandOf(String(item.items[0].key.value), item.items[0].value, line, document);
    const value = valueOf(item, document);
    if (typeof value === "string" && value) return { name: value, value: undefined, line };
    const [only, ...others] = isFields(value) ? Object.entries(value) : [];
    if (only && others.length === 0) return { name: only[0], value: only[1], line };
    throw fault(item, "A command is a name, or one name with its value. Indent its keys under the name.");
  }

  const header =
    head && isMap(head.contents)
      ? head.contents.items.map(({ key, value }) => commandOf(String(key), value, lineOf(key), head))
      : [];
  return { file, header, commands: body.contents.items.map((item) => itemOf(item, body)) };
}
