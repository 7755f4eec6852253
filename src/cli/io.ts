import { constants } from "node:os";
import { InvalidArgumentError } from "commander";
import { InputError } from "../model/errors.js";

export const EXIT = { ok: 0, failed: 1, badInput: 2, sceneBudget: 66, crashed: 70 } as const;
/** As in the settings. A timer that is far longer overflows, and fires at once. */
const LONGEST_SECONDS = 86_400;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function log(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function warn(text: string): void {
  log(`reprise: ${text}`);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(Number(text)))
    throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

export function atLeastOne(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError("Give 1 or more.");
  return Number(text);
}

export function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("Give a port, up to 65535.");
  return Number(text);
}

export function seconds(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) > LONGEST_SECONDS)
    throw new InvalidArgumentError(`Give a number of seconds, up to ${LONGEST_SECONDS}.`);
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Commander would repeat a bad value in its message, and this one may be a secret. */
export function assignments(flag: string, pairs: string[] = []): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(pair) ?? [];
      if (name === undefined || value === undefined) {
        throw new InputError(`${flag} takes NAME=value, where NAME is letters, digits and _.`);
      }
      return [name, value];
    }),
  );
}

/** Ends the process in good order on Ctrl-C or a kill. Returns what takes the handlers away again. */
export function onInterrupt(close: () => Promise<void>): () => void {
  // On Windows, SIGBREAK is Ctrl-Break and SIGHUP the closing of the console.
  const signals = ["SIGINT", process.platform === "win32" ? "SIGBREAK" : "SIGTERM", "SIGHUP"] as const;
  const handler = (signal: (typeof signals)[number]) =>
    void close().finally(() => process.exit(128 + constants.signals[signal]));
  for (const signal of signals) process.once(signal, handler);
  return () => signals.forEach((signal) => process.off(signal, handler));
}
