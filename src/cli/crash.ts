import { CommanderError } from "commander";
import { debugError, isDebugging, masked, maskErrorsWith } from "../journal/debug.js";
import { InputError, messageOf } from "../model/errors.js";
import { soundsSecret } from "../model/secret.js";
import { clip, tidy } from "../model/text.js";
import { EXIT, warn } from "./io.js";

/** A shorter value, such as the 1 of a switch, would be found in any stack. */
const SHORTEST_SECRET = 4;
const LONGEST_LINE = 300;

export function isBadInput(error: unknown): error is CommanderError | InputError {
  return error instanceof CommanderError || error instanceof InputError;
}

/** Gives the exit code. Commander has said its own piece, which may be the help that was asked for. */
export function reportBadInput(error: CommanderError | InputError): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  maskErrorsWith(withoutGivenSecrets);
  debugError(error);
  warn(error.message);
  return EXIT.badInput;
}

/** Ends the process, which a browser or a listener that is left over would keep alive. */
export function crash(error: unknown, command: string | undefined): never {
  maskErrorsWith(withoutGivenSecrets);
  debugError(error);
  const what = clip(tidy(masked(messageOf(error))), LONGEST_LINE).replace(/\.$/, "");
  const more = isDebugging() ? "" : " Add --debug, or set REPRISE_DEBUG=1, to see where.";
  warn(`stopped by an unexpected error: ${what}.${more}`);
  // The codes of `run` are those of the runner that it replaces, where any error is 1.
  process.exit(command === "run" ? EXIT.failed : EXIT.crashed);
}

/** A crash may come before a run has learnt of the secrets in its variables and flags. */
function withoutGivenSecrets(text: string): string {
  const flags = process.argv.map((word) => /^(?:--\w+=)?(\w+)=(.*)$/s.exec(word)?.slice(1) ?? []);
  return [...Object.entries(process.env), ...flags]
    .flatMap(([name = "", value = ""]) =>
      name !== "PWD" && soundsSecret(name) && value.length >= SHORTEST_SECRET ? [value] : [],
    )
    .sort((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "‹secret›"), text);
}
