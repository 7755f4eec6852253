import { createRequire } from "node:module";
import { z } from "zod";
import { InputError } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import { isObject } from "../../model/json.js";
import { suggestion } from "../../model/suggest.js";
import { readYamlWith } from "../../skills/bounded-yaml.js";
import { rowsOf } from "../../skills/bounds.js";

const word = z.string().trim().min(1);
const number = z.coerce.number("it must be a number");
const common = {
  name: word.optional(),
  model: word.optional(),
  system_prompt: word.optional(),
  max_tokens: number.int().min(1).optional(),
  timeout_seconds: number.gt(0).max(86_400).optional(),
};

const apiSchema = z.object({
  ...common,
  mode: z.literal("api").default("api"),
  provider: z.enum(["anthropic", "openai", "ollama", "embacle"]),
  model: z.string("it must name the model").trim().min(1),
  api_key_env: word
    .regex(/^([A-Z_][A-Z\d_]*|[a-z_]+)$/, "it must be the name of a variable, not the key itself")
    .optional(),
  base_url: word.optional(),
});

const commandSchema = z.object({
  ...common,
  mode: z.literal("command"),
  command: z.string("it must name the program").trim().min(1),
  args: z.array(z.string(), 'it must be a list, as in ["-p", "${PAYLOAD}"]').default([]),
});

export type ApiProfile = z.infer<typeof apiSchema>;
export type CommandProfile = z.infer<typeof commandSchema>;
export type Profile = ApiProfile | CommandProfile;

const namesAddress = /url|uri|host|endpoint|server|address|base/i;
const KEYS = Object.keys({ ...apiSchema.shape, ...commandSchema.shape });

/** Reads agents/<name>.yaml. No message repeats a value, since someone may have written a key there. */
export function parseProfile(text: string, file: string): Profile {
  const library = createRequire(import.meta.url)("yaml") as typeof import("yaml");
  const fail = (line: number, why: string) =>
    new InputError(
      `${file}:${line}: ${why.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase()).replace(/([^.?])$/, "$1.")}`,
    );
  const rows = rowsOf(text, fail);
  const lineOf = (key: PropertyKey | undefined) =>
    rows.findIndex((row) => row.trimStart().startsWith(`${String(key)}:`)) + 1 || 1;
  const { document, valueOf } = readYamlWith(library, mended(text), fail);
  const json = valueOf(document.contents, document);
  if (!isObject(json) || Array.isArray(json))
    throw fail(1, 'a profile holds lines such as "provider: openai"');
  const values = Object.fromEntries(
    Object.entries(json).filter(([, value]) => value !== "" && value !== null),
  );
  // Other keys are passed over, but a misspelt base_url would send the screen to the provider's own host.
  for (const key of Object.keys(values).filter((written) => !KEYS.includes(written))) {
    const meansHost = !values.base_url && !values.command && namesAddress.test(key);
    const hint = meansHost ? ' Did you mean "base_url"?' : suggestion(key, KEYS);
    if (hint) throw fail(lineOf(key), `${key}: no such key.${hint}`);
  }
  for (const key of ["mode", "provider"])
    if (typeof values[key] === "string") values[key] = values[key].toLowerCase();
  if (values.mode && values.mode !== "api" && values.mode !== "command")
    throw fail(lineOf("mode"), 'mode: it must be "api" or "command"');
  const isCommand = values.mode === "command" || (!values.mode && !values.provider && values.command);
  const parsed = isCommand
    ? commandSchema.safeParse({ ...values, mode: "command" })
    : apiSchema.safeParse(values);
  if (!parsed.success) throw fail(lineOf(parsed.error.issues[0]?.path[0]), firstIssue(parsed.error));
  return parsed.data;
}

/** mirroir reads profiles line by line, so its users' files hold two things that YAML does not allow. */
function mended(text: string): string {
  return text
    .replace(
      /^(system_prompt:[ \t]+)([^\s"'|>].*:(?: .*)?)$/m,
      (_, key: string, rest: string) => key + JSON.stringify(rest),
    )
    .replace(/^args:[ \t]*\[.*\]/m, (row) =>
      row.replace(
        /"(?:\\.|[^"\\])*"|'[^']*'|(?<![^\s,[\]"'])(?=[^\s,[\]"']*\$\{\w+\})([^\s,[\]"']+)/g,
        (whole, bare?: string) => (bare ? JSON.stringify(bare) : whole),
      ),
    );
}
