import { z } from "zod";
import type { Client } from "./clients.js";
import type { Table } from "./document.js";

const entrySchema = z.looseObject({
  command: z.string(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.unknown()).nullish(),
});

/** How a client starts this copy of reprise. */
export interface Launch {
  node: string;
  script: string;
  target?: string;
  /** What every client passes. */
  variables: Record<string, string>;
  /** What only a client that does not hand on its environment passes. */
  display: Record<string, string>;
}

/** A client's entry that starts some copy of reprise. */
export interface OwnEntry {
  fields: z.infer<typeof entrySchema>;
  /** A program that the user has put in front of Node, such as xvfb-run. */
  wrapper?: string;
  /** The arguments before the script, the script, and reprise's own. */
  before: string[];
  script?: string;
  after: string[];
}

/** Undefined if the entry starts something else, or is not one that we can read. */
export function ownEntry(value: unknown): OwnEntry | undefined {
  const { data: fields } = entrySchema.safeParse(value);
  if (!fields) return undefined;
  const { command, args } = fields;
  const program = command.split(/[\\/]/).at(-1) ?? "";
  if (/^reprise(\.js|\.cmd)?$/.test(program)) return { fields, before: [], after: args };
  const isNpx = /^npx(\.cmd)?$/.test(program);
  const ours = isNpx ? /^reprise(-mcp)?(@.*)?$/ : /(^|[\\/])reprise\.js$/;
  const index = args.findLastIndex((arg) => ours.test(arg));
  if (index < 0) return undefined;
  const after = args.slice(index + 1);
  if (isNpx) return { fields, before: [], after };
  const wrapper = /^node/.test(program) ? undefined : command;
  return { fields, wrapper, before: args.slice(0, index), script: args[index], after };
}

export function variablesFor(client: Client, launch: Launch): Record<string, string> {
  return { ...(!client.inherits && launch.display), ...launch.variables };
}

/** `written` is the variables that an earlier install wrote. Any other variable, argument or field is the user's. */
export function entryFor(
  client: Client,
  launch: Launch,
  old: OwnEntry | undefined,
  written: Record<string, string> = {},
): Table {
  const usersOwn = Object.entries(old?.fields.env ?? {}).filter(([name, value]) => written[name] !== value);
  const env = { ...old?.fields.env, ...variablesFor(client, launch), ...Object.fromEntries(usersOwn) };
  return {
    ...(client.typed && { type: "stdio" }),
    ...old?.fields,
    command: old?.wrapper ?? launch.node,
    args: [...(old?.before ?? []), launch.script, ...withTarget(old?.after ?? [], launch.target)],
    ...(Object.keys(env).length > 0 && { env }),
  };
}

function withTarget(args: string[], target: string | undefined): string[] {
  if (target === undefined) return args;
  const index = args.findLastIndex((arg) => /^--target(=|$)/.test(arg));
  if (index < 0) return [...args, "--target", target];
  return args[index] === "--target"
    ? args.toSpliced(index + 1, 1, target)
    : args.with(index, `--target=${target}`);
}
