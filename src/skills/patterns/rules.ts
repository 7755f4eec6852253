import { messageOf } from "../../model/errors.js";
import { compileExpression } from "../../model/expression.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import {
  bulletsOf,
  checkVersion,
  findEntry,
  sectionNamed,
  textOf,
  type AppDocument,
  type Entry,
  type Problems,
} from "../app-md/document.js";
import { readBoolean, readChoice, readId } from "../app-md/phrase.js";

/** Checks what element patterns and recipes both must have, and gives the name. */
export function readName(document: AppDocument, problems: Problems): string | undefined {
  checkVersion(document.frontMatter, problems);
  if (!sectionNamed(document, "Description"))
    problems.fail(1, 'It has no description. Add a "## Description" section.');
  return textOf(document.frontMatter, "name");
}

/** The `- key: value` bullets of one section. Each method gives undefined for a key that is left out. */
export class Rules {
  private readonly entries: Entry[];
  private readonly known: string[] = [];

  constructor(
    document: AppDocument,
    private readonly heading: string,
    private readonly problems: Problems,
  ) {
    const section = sectionNamed(document, heading);
    this.entries = section?.entries ?? [];
    const bare = bulletsOf(section).find(({ text }) => /^[a-z]+_\w+(\s*=.*|\s+\S+)?$/.test(text));
    if (bare) problems.fail(bare.line, `${quote(bare.text)} has no colon. Write it as "- key: value".`);
  }

  flag(key: string): boolean | undefined {
    return this.read(key, (entry) => readBoolean(entry, this.problems));
  }

  number(key: string, most = Infinity): number | undefined {
    return this.read(key, ({ value, line }) => {
      const digits = /^(\d+(?:[.,]\d{1,2}|\.\d+)?|\.\d+)(?: ?pt)?$/.exec(readId(value) ?? "")?.[1];
      const number = Number(digits?.replace(",", "."));
      if (number <= most && Number.isFinite(number)) return number;
      const range = most === Infinity ? "of 0 or more" : `from 0 to ${most}`;
      return this.problems.fail(line, `${key} cannot be ${quote(value)}. Write a number ${range}.`);
    });
  }

  count(key: string): number | undefined {
    const count = this.number(key);
    if (count === undefined || Number.isSafeInteger(count)) return count;
    return this.fail(key, `${key} cannot be ${count}. Write a whole number.`);
  }

  word(key: string): string | undefined {
    return this.read(key, ({ value }) => readId(value)?.toLowerCase());
  }

  /** `former` gives the choices that older files call by another name. */
  choice<Choice extends string>(
    key: string,
    choices: readonly Choice[],
    former: Record<string, Choice> = {},
  ) {
    return this.read(key, (entry) => {
      const renamed = Object.entries(former).find(([old]) => old === readId(entry.value)?.toLowerCase());
      return renamed?.[1] ?? readChoice(entry, choices, this.problems);
    });
  }

  choices<Choice extends string>(key: string, choices: readonly Choice[]): Choice[] | undefined {
    return this.read(key, (entry) =>
      entry.value.split(",").map((value) => readChoice({ ...entry, value }, choices, this.problems)),
    );
  }

  expression(key: string): string | undefined {
    return this.read(key, ({ value, line }) => {
      const source = /^(["`])(.+)\1$/.exec(value)?.[2] ?? value;
      try {
        compileExpression(source);
        return source;
      } catch (error) {
        return this.problems.fail(
          line,
          `${key} cannot be used: ${messageOf(error)}. Correct the expression.`,
        );
      }
    });
  }

  fail(key: string, message: string): never {
    return this.problems.fail(findEntry(this.entries, key)?.line ?? 1, message);
  }

  /** Throws for a key that nothing has asked for. */
  refuseOthers(): void {
    const stray = this.entries.find(({ key }) => !this.known.includes(key));
    if (!stray) return;
    const hint = suggestion(stray.key, this.known) || ` Use one of: ${this.known.join(", ")}.`;
    this.problems.fail(stray.line, `${quote(stray.key)} is not a key of ${this.heading}.${hint}`);
  }

  private read<Value>(key: string, parse: (entry: Entry) => Value): Value | undefined {
    this.known.push(key);
    const entry = findEntry(this.entries, key);
    return entry && !/^(null|nil|~|)$/i.test(entry.value) ? parse(entry) : undefined;
  }
}
