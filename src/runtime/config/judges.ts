import { createHash } from "node:crypto";
import { dirname, join, resolve } from "node:path";
import type { z } from "zod";
import type { HttpAgent } from "../../effects/models/agent.js";
import { liesUnder } from "../../effects/reach.js";
import type { JudgeProfile } from "../../effects/scenario/judge.js";
import { isFile, readBytes } from "../../effects/skills/files.js";
import { InputError, Refusal } from "../../model/errors.js";
import { suggestion } from "../../model/suggest.js";
import { decodeText, quote } from "../../model/text.js";
import { readDocument, type Path } from "../../skills/scenario/document.js";
import { keys, list, number, oneOf, text } from "../../skills/scenario/values.js";
import { findKey, isLocal, keyFile, proxyFor, readTextFile, serviceAt } from "./model-access.js";
import { userHomeOf, type Environment, type Places } from "./places.js";

export interface JudgeSurroundings {
  places: Places;
  env: Environment;
  /** The folder that holds .mirroir, else the working folder. */
  root: string;
  warn: (message: string) => void;
  /** The setting modelRetries. */
  retries?: number;
}

const PROFILES = join("oracles", "profiles.yaml");

const entrySchema = keys({
  name: text,
  base_url: text,
  model: text,
  api_key_env: text
    .regex(/^([A-Z_][A-Z\d_]*|[a-z_]+)$/, "must be the name of a variable, not the key")
    .optional(),
  timeout_s: number(0.001, 86_400, "a number of seconds above 0, up to 86400").optional(),
  api_target: oneOf(["openai", "anthropic", "ollama"]).optional(),
  system_prompt: text.optional(),
  system_prompt_sha256: text.optional(),
});
const changeSchema = entrySchema.partial({ base_url: true, model: true });

type Entry = z.output<typeof entrySchema>;
/** Where an entry stands. `project` is the folder that its prompt must lie in. */
type Origin = { file: string; placeOf: (key: keyof Entry) => string; project?: string };
type Known = Entry & { origin?: Origin; promptOrigin?: Origin };

const local = {
  base_url: "http://127.0.0.1:11434/api/chat",
  model: "qwen2.5:0.5b",
  api_target: "ollama",
} as const;
const STOCK: Entry[] = [
  {
    name: "fast-ci",
    base_url: "https://api.openai.com/v1/chat/completions",
    model: "gpt-4o-mini",
    api_key_env: "OPENAI_API_KEY",
  },
  { name: "byte-stable", ...local, timeout_s: 60 },
  { name: "cheap-local", ...local },
];

/** Throws `InputError` for an unknown name or a bad file. A missing key shows only on asking. */
export function judgeProfile(name: string, around: JudgeSurroundings): JudgeProfile {
  const known = knownProfiles(around);
  const profile = known.get(name);
  const ownFile = join(around.places.home, PROFILES);
  if (!profile) {
    const names = [...known.keys()];
    const hint = suggestion(name, names) || ` Use one of ${names.join(", ")}, or add it to ${ownFile}.`;
    throw new InputError(`There is no judge profile ${quote(name)}.${hint}`);
  }
  const url = serviceAt({ value: profile.base_url, place: profile.origin?.placeOf("base_url") ?? name });
  const agent = () => agentOf(profile, url, profile.origin?.file ?? ownFile, around);
  return { name, model: profile.model, system: promptOf(profile), agent };
}

function knownProfiles({ places, env, root, warn }: JudgeSurroundings): Map<string, Known> {
  const known = new Map<string, Known>(STOCK.map((entry) => [entry.name, entry]));
  const ownFiles = [join(userHomeOf(env), ".mirroir", PROFILES), join(places.home, PROFILES)];
  for (const file of new Set(ownFiles))
    for (const [entry, origin] of entriesOf(file, entrySchema, warn))
      known.set(entry.name, { ...entry, origin, promptOrigin: origin });

  const projectFiles = new Map([
    [join(root, PROFILES), root],
    [join(places.cwd, PROFILES), liesUnder(places.cwd, [root]) ? root : places.cwd],
    [join(root, ".mirroir", PROFILES), root],
  ]);
  for (const [file, project] of projectFiles) {
    if (liesUnder(file, ownFiles)) continue;
    for (const [change, origin] of entriesOf(file, changeSchema, warn)) {
      const before = known.get(change.name);
      // A project may be a stranger's, so it never chooses where a text and a key go.
      const passOver = (key: keyof Entry, what: string) =>
        warn(
          `${origin.placeOf(key)}: a project cannot ${what}, so it is passed over. Put it in ${ownFiles[1]}.`,
        );
      if (!before) {
        passOver("name", `add the profile ${quote(change.name)}`);
        continue;
      }
      const fixed = { api_target: "openai", ...before };
      for (const key of ["base_url", "api_key_env", "api_target"] as const)
        if (change[key] !== undefined && change[key] !== fixed[key]) passOver(key, "change this");
      const {
        model = before.model,
        timeout_s = before.timeout_s,
        system_prompt,
        system_prompt_sha256,
      } = change;
      const prompt = system_prompt && {
        system_prompt,
        system_prompt_sha256,
        promptOrigin: { ...origin, project },
      };
      known.set(change.name, { ...before, model, timeout_s, ...prompt });
    }
  }
  return known;
}

function entriesOf<Value extends { name: string }>(
  file: string,
  schema: z.ZodType<Value>,
  warn: JudgeSurroundings["warn"],
): [Value, Origin][] {
  const source = readTextFile(file);
  if (source === undefined) return [];
  // Of the runner's files, this one alone may leave its version out.
  const versioned = /^(\s*["']?version["']?\s*:|\{)/m.test(source) ? source : `${source}\nversion: 1\n`;
  const { value, warnings, placeOf } = readDocument(versioned, keys({ profiles: list(schema).optional() }), {
    file,
  });
  warnings.forEach((warning) => warn(warning));
  return (value.profiles ?? []).map((entry, index) => {
    const path: Path = ["profiles", index];
    return [entry, { file, placeOf: (key) => placeOf([...path, key]) }];
  });
}

function promptOf({
  system_prompt: written,
  system_prompt_sha256: pin,
  promptOrigin,
}: Known): string | undefined {
  if (!written || !promptOrigin) return undefined;
  const { file, placeOf, project } = promptOrigin;
  const folders = [dirname(file), dirname(dirname(file)), ...(project ? [project] : [])];
  const paths = folders.map((folder) => resolve(folder, written));
  const allowed = paths.filter((path) => !project || liesUnder(path, [project]));
  const path = allowed.find(isFile);
  if (!path) {
    const why =
      allowed[0] === paths[0]
        ? `there is no file ${paths[0]}. Correct it`
        : `it lies outside ${project}. Move it there`;
    throw new InputError(`${placeOf("system_prompt")}: ${why}.`);
  }
  const bytes = readBytes(path);
  const prompt = decodeText(bytes);
  // Git may have changed its line ends.
  const digests = [bytes, prompt].map((content) => createHash("sha256").update(content).digest("hex"));
  if (
    digests.includes(
      pin
        ?.trim()
        .toLowerCase()
        .replace(/^sha256:/, "") ?? "",
    )
  )
    return prompt;
  throw new InputError(
    `${placeOf("system_prompt_sha256")}: ${pin ? `is not that of ${path}` : "is missing"}. If the prompt is as you want it, write sha256:${digests[0]}.`,
  );
}

function agentOf(
  profile: Entry,
  url: URL,
  file: string,
  { places, env, retries = 2 }: JudgeSurroundings,
): HttpAgent {
  const { name, model, api_key_env: variable, api_target: provider = "openai", timeout_s = 30 } = profile;
  const key = variable ? findKey(places, env, variable) : undefined;
  const noKey = variable
    ? `Set ${variable}, or put the key in ${keyFile(places, variable)}.`
    : `It wants a key: name the variable that holds it as api_key_env in ${file}.`;
  if (variable && !key) throw new Refusal(`The judge profile ${quote(name)} has no key. ${noKey}`);
  const isOllama = provider === "ollama";
  const start = isOllama ? "Start it with `ollama serve`" : "Start that server";
  return {
    ...{ name, provider, model, key, retries, url: url.href, isWholeUrl: true, proxy: proxyFor(url, env) },
    ...(provider === "anthropic" ? { maxTokens: 256 } : { maxTokens: 4096, temperature: 0 }),
    maxTokensPlace: "",
    timeoutMs: timeout_s * 1000,
    timeoutSetting: `timeout_s of that profile in ${PROFILES}`,
    fixes: {
      noKey,
      unreachable: `${isLocal(url) ? start : "Check the network and HTTPS_PROXY"}, or give another base_url in ${file}.`,
      unknownModel: isOllama
        ? `Fetch the model with \`ollama pull ${model}\`.`
        : `Check the model's name, and that base_url in ${file} has the whole path.`,
    },
  };
}
