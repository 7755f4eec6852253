import { inspect } from "node:util";

type Mask = (text: string) => string;

const masks = new Set<Mask>();
let isOn = /^(1|true|yes|on)$/i.test(process.env.REPRISE_DEBUG?.trim() ?? "");

export function startDebugging(): void {
  isOn = true;
}

export function isDebugging(): boolean {
  return isOn;
}

/** Writes to stderr under --debug. The text is made only then, and must hold no secret. */
export function debug(text: () => string): void {
  if (isOn) process.stderr.write(`debug: ${text()}\n`);
}

/** Its stack, and those of its causes. Its other fields are left out: one may be a request with its key. */
export function debugError(error: unknown): void {
  const seen = new Set<unknown>();
  for (let link = error; link !== undefined && !seen.has(link); link = (link as Error | null)?.cause) {
    seen.add(link);
    debug(() => masked(link instanceof Error ? (link.stack ?? link.message) : inspect(link)));
  }
}

/** Hides a run's secrets from what is said of errors. Returns what ends that. */
export function maskErrorsWith(mask: Mask): () => void {
  masks.add(mask);
  return () => void masks.delete(mask);
}

export function masked(text: string): string {
  return [...masks].reduce((rest, mask) => mask(rest), text);
}

/** For an error that will outlive the run whose secrets it may quote. */
export function maskInPlace(error: unknown, mask: Mask): void {
  const seen = new Set<Error>();
  for (let link = error; link instanceof Error && !seen.has(link); link = link.cause) {
    seen.add(link);
    for (const key of ["stack", "message"] as const)
      Reflect.defineProperty(link, key, { value: mask(link[key] ?? ""), configurable: true, writable: true });
  }
}
