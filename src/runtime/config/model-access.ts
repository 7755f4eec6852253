import { join } from "node:path";
import type { Proxy } from "../../effects/models/agent.js";
import { readBounded } from "../../effects/skills/files.js";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { decodeText } from "../../model/text.js";
import { userHomeOf, type Environment, type Places } from "./places.js";

/** A value, and the variable or file that it came from. */
export interface Found {
  value: string;
  place: string;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Undefined if there is no such file. */
export function readTextFile(path: string): string | undefined {
  try {
    return decodeText(readBounded(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new InputError(`${path} cannot be read (${messageOf(error)}). Mend or remove it.`);
  }
}

export function fromVariable(env: Environment, name: string): Found | undefined {
  const value = env[name]?.trim();
  return value ? { value, place: name } : undefined;
}

function fromFile(path: string): Found | undefined {
  const value = readTextFile(path)?.trim();
  return value ? { value, place: path } : undefined;
}

/** reflex-cu keeps each of its settings in a file of its own. */
export function fromReflexFile(env: Environment, name: string): Found | undefined {
  return fromFile(join(userHomeOf(env), ".reflexcu", name));
}

/** The key of OPENAI_API_KEY may also lie in the file openai_key. */
export function keyFile({ home }: Places, variable: string): string {
  return join(home, keyName(variable));
}

function keyName(variable: string): string {
  return `${variable.toLowerCase().replace(/(_api)?_key$/, "")}_key`;
}

/** A project's folders are never searched: its key would put the screens in someone else's account. */
export function findKey(places: Places, env: Environment, variable: string): Found | undefined {
  const key =
    fromVariable(env, variable) ??
    fromFile(keyFile(places, variable)) ??
    fromReflexFile(env, keyName(variable));
  if (key && (!/^[!-~]+$/.test(key.value) || /^(["']|\w+_KEY=)/.test(key.value)))
    throw new InputError(
      `${key.place} must hold the key alone: one word of plain characters, with no quotes or name.`,
    );
  return key;
}

/** The message never repeats the address, which may carry a password. */
export function addressOf({ value, place }: Found): URL {
  const written = value.includes("://") ? value : `http://${value}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError(`${place} must be an http or https address, such as http://127.0.0.1:8080.`);
  return url;
}

/** A bare domain name is reached by https, or the key and the screen would cross the network in the clear. */
export function serviceAt(found: Found): URL {
  const isDomain = /^([\w-]+\.)+(?!local\b|localhost\b|internal\b|lan\b)[a-z]+(:443)?(\/|$)/i.test(
    found.value,
  );
  return addressOf(isDomain ? { ...found, value: `https://${found.value}` } : found);
}

export function isLocal(url: URL): boolean {
  return LOOPBACK.test(url.hostname);
}

/** The proxy that the usual variables give for an address. This machine is always reached directly. */
export function proxyFor(url: URL, env: Environment): Proxy | undefined {
  const scheme = url.protocol.slice(0, -1);
  const either = (name: string) => fromVariable(env, name) ?? fromVariable(env, name.toUpperCase());
  const found = either(`${scheme}_proxy`) ?? either("all_proxy");
  if (!found || isLocal(url)) return undefined;
  return { url: addressOf(found).href, bypass: either("no_proxy")?.value ?? "" };
}
