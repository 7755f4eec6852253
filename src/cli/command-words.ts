import { existsSync } from "node:fs";
import type { Command } from "commander";
import { InputError } from "../model/errors.js";
import { suggestion } from "../model/suggest.js";
import { quote } from "../model/text.js";

/** Such as "reprise run pack". */
export function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

/** Left to Commander, a mistyped command goes to the default one, which then complains of its flags. */
export function checkCommandWords(parent: Command, [word, ...rest]: string[]): void {
  if (word === "--debug" || word === "help") return checkCommandWords(parent, rest);
  const [next = ""] = rest;
  if (word === "--json" && !parent.parent && namesUnder(parent).includes(next))
    throw noSuchCommand(parent, next);
  if (word === undefined || word.startsWith("-") || parent.commands.length === 0) return;
  const command = parent.commands.find((known) => known.name() === word);
  if (command) return checkCommandWords(command, rest);
  const takesPath = parent.registeredArguments.length > 0;
  if (takesPath && (existsSync(word) || /[./\\]/.test(word) || !suggestion(word, namesUnder(parent)))) return;
  throw noSuchCommand(parent, word);
}

export function noSuchCommand(parent: Command, word: string): InputError {
  const [names, lead] = [namesUnder(parent), fullName(parent)];
  return new InputError(
    names.includes(word)
      ? `A command comes before its flags, as in \`${lead} ${word} --help\`.`
      : `There is no command ${quote(word)}.${suggestion(word, [...names, "help", "--version"])} \`${lead} --help\` lists them.`,
  );
}

function namesUnder(parent: Command): string[] {
  return parent.commands.map((command) => command.name());
}
