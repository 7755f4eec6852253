import { InputError } from "../../model/errors.js";

/** C:\tools, .\run, \\host\share or bin\run.js, also as an option's value. No shell word is written so on purpose. */
const WINDOWS_PATH =
  /^(?:[\w-]+=)?(?:[a-z]:\\(?![\\"])|\.{1,2}\\[\w.]|\\\\[\w.?-]+\\\w|(?:[\w.-]+\\)+\w[\w-]*\.\w+(?!\S))/i;
const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\\$|[^ \t\r\n'"\\])+/sy;
const WINDOWS_WORD = /(?:'[^']*'|"[^"]*"|[^ \t\r\n'"])+/y;
const GAP = /(?:[ \t\r\n]|\\\r?\n|#.*)*/y;

/** Splits a command as a POSIX shell does, and expands nothing. A Windows path keeps its backslashes. */
export function splitCommand(command: string): string[] {
  let at = 0;
  const take = (form: RegExp) => {
    form.lastIndex = at;
    const [taken = ""] = form.exec(command) ?? [];
    at += taken.length;
    return taken;
  };
  const words: string[] = [];
  for (take(GAP); at < command.length; take(GAP)) {
    const isPath = WINDOWS_PATH.test(command.slice(at, at + 200).replace(/^([\w-]+=)?"/, "$1"));
    const word = take(isPath ? WINDOWS_WORD : WORD);
    const next = command.charAt(at);
    // The command is not repeated, since it may hold a secret.
    if (next === "'" || next === '"')
      throw new InputError(
        `The command's ${next} at character ${at + 1} is never closed. Close it, or write \\${next} for the sign itself.`,
      );
    words.push(isPath ? word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2") : unquoted(word));
  }
  if (!words[0]) throw new InputError("The command names no program. Give one, such as `npm start`.");
  return words;
}

function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\\n|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(?:\n|([$`"\\]))/g, "$1") ?? escaped ?? "",
  );
}
