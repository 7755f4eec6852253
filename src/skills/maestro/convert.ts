import { InputError } from "../../model/errors.js";
import { DEEPEST_SUBFLOW, MOST_FLOW_STEPS } from "../../model/limits.js";
import { suggestion } from "../../model/suggest.js";
import { clip, quote } from "../../model/text.js";
import { appNameOf, countOf, fieldsOf, translations, type Setting } from "./commands.js";
import { isFields, type Command, type Flow } from "./flow.js";
import { commentOf, constantOf, textOf, Unsupported, written, type Scope } from "./text.js";

const headerKeys = /^(appId|name|tags|env|onFlowStart|jsEngine)$/;

export interface Sources {
  apps: Record<string, string>;
  /** The flow that `from` names by this path. One file always gives the same object. */
  include(path: string, from: Flow, line: number): Flow;
}

export interface Converted {
  text: string;
  /** Such as `login.yaml:4: back: …`. Each stands in the text as a comment. */
  unsupported: string[];
}

interface Place extends Setting {
  flow: Flow;
  /** The flows that led here, and this one. */
  trail: Flow[];
}

const isStep = (line: string) => line.startsWith("- ");
const headerOf = ({ header }: Flow, key: string) => header.find(({ name }) => name === key);

/** A Maestro flow as a scenario of one ios block. */
export function convertFlow(root: Flow, stem: string, sources: Sources): Converted {
  const unsupported = new Set<string>();
  let spent = 0;

  function spend(count: number, { file }: Flow, line: number): void {
    if ((spent += count) > MOST_FLOW_STEPS)
      throw new InputError(
        `${file}:${line}: Written out, the flow has over ${MOST_FLOW_STEPS} steps. Lower its repeats, or split it.`,
      );
  }

  function attempt({ name, line }: Command, { file }: Flow, work: () => string[]): string[] {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      const what = `${/^\w+$/.test(name) ? clip(name, 60) : quote(name, 60)}: ${error.message}.`;
      unsupported.add(`${file}:${line}: ${what}`);
      return [commentOf(`skipped (no mirroir equivalent): ${what}`)];
    }
  }

  function linesOf(commands: Command[], place: Place): string[] {
    return commands.flatMap((command) => {
      spend(1, place.flow, command.line);
      const label = isFields(command.value) ? command.value.label : undefined;
      return [
        ...(typeof label === "string" ? [commentOf(label)] : []),
        ...attempt(command, place.flow, () => translated(command, place)),
      ];
    });
  }

  function translated(command: Command, place: Place): string[] {
    const { name, value, line } = command;
    if (name === "runFlow") return subflow(command, place);
    if (name === "repeat") return unrolled(command, place);
    const translate = Object.hasOwn(translations, name) ? translations[name] : undefined;
    if (!translate) {
      const guess = suggestion(name, Object.keys(translations)).replace(/^ Did(.*)\?$/, " (did$1?)");
      throw new Unsupported(`the import knows no such step${guess}`);
    }
    const steps = translate(value, place);
    spend(Math.max(steps.length - 1, 0), place.flow, line);
    return steps.map((step) => `- ${step}`);
  }

  function unrolled({ value, commands, line }: Command, place: Place): string[] {
    const count = countOf(fieldsOf(value, "times", "commands").times, place.scope, MOST_FLOW_STEPS);
    if (!commands) throw new Unsupported("it needs a list of commands, written in place");
    const body = linesOf(commands, place);
    spend(body.length * Math.max(count - 1, 0), place.flow, line);
    return Array.from({ length: count }, () => body).flat();
  }

  function subflow({ value, commands, line }: Command, place: Place): string[] {
    const { file, env, when } = fieldsOf(value, "file", "commands", "env", "when");
    const { flow, trail } = place;
    if (when !== undefined && !isFields(when)) throw new Unsupported("its `when` must be a map");
    const platform =
      when?.platform === undefined ? "ios" : constantOf(when.platform, place.scope, "a platform");
    if (!/^(ios|android|web)$/i.test(platform))
      throw new Unsupported(`its platform ${quote(platform, 20)} is not iOS, Android or Web`);
    if (!/^ios$/i.test(platform)) return [commentOf(`left out: a runFlow for ${platform} only`)];
    fieldsOf(when, "platform");
    const inner = { ...place, scope: extended(place.scope, env) };
    if (file === undefined && commands) return linesOf(commands, inner);
    if (commands) throw new Unsupported("it has both a file and commands");
    const next = sources.include(constantOf(file, inner.scope, "a file or commands"), flow, line);
    const files = [...trail, next].map((each) => each.file).join(" → ");
    if (trail.includes(next))
      throw new InputError(`${flow.file}:${line}: The flows include each other in a cycle: ${files}.`);
    if (trail.length > DEEPEST_SUBFLOW)
      throw new InputError(
        `${flow.file}:${line}: Subflows are nested over ${DEEPEST_SUBFLOW} deep. Flatten some.`,
      );
    return played(next, inner).lines;
  }

  /** A flow's own constants win over those that it is given. */
  function played(flow: Flow, outer: Omit<Place, "flow">): { lines: string[]; place: Place } {
    const appId = headerOf(flow, "appId")?.value ?? outer.appId;
    const place = { ...outer, flow, appId, trail: [...outer.trail, flow] };
    const skipped = flow.header.flatMap((item) =>
      attempt(item, flow, () => {
        if (!headerKeys.test(item.name)) throw new Unsupported("this key of the header has no equivalent");
        if (item.name === "env") place.scope = extended(place.scope, item.value);
        if (item.name === "onFlowStart" && item.value !== undefined && !item.commands)
          throw new Unsupported("it needs a list of commands");
        return [];
      }),
    );
    const opening = headerOf(flow, "onFlowStart")?.commands ?? [];
    return { place, lines: [...skipped, ...linesOf([...opening, ...flow.commands], place)] };
  }

  const { lines, place } = played(root, {
    scope: new Map(),
    appId: undefined,
    apps: sources.apps,
    trail: [],
  });
  if (!lines.some(isStep) && unsupported.size === 0)
    throw new InputError(`${root.file}: It has no command for iOS, so there is nothing to import.`);
  const head = headOf(stem, place);
  return {
    text: [...head, ...lines.map((line) => `  ${line}`), ""].join("\n"),
    unsupported: [...unsupported],
  };
}

function extended(outer: Scope, env: unknown): Scope {
  if (env !== undefined && !isFields(env)) throw new Unsupported("env must be a map of texts");
  const scope = new Map(outer);
  for (const [name, value] of Object.entries(env ?? {})) scope.set(name, textOf(value ?? "", scope));
  return scope;
}

function orElse<Value>(work: () => Value, instead: Value): Value {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unsupported) return instead;
    throw error;
  }
}

function headOf(stem: string, place: Place): string[] {
  const words = (value: string) => written([orElse(() => constantOf(value, place.scope, ""), value)]);
  const isWorded = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";
  const name = headerOf(place.flow, "name")?.value;
  const tags = [headerOf(place.flow, "tags")?.value].flat().filter(isWorded);
  const app = orElse(() => `, app: ${appNameOf(undefined, place)}`, "");
  return [
    commentOf(`Imported from the Maestro flow ${place.flow.file}`),
    "version: 1",
    `name: ${isWorded(name) ? words(name) : written([stem])}`,
    ...(tags.length > 0 ? [`tags: [${tags.map(words).join(", ")}]`] : []),
    "steps:",
    `  - target: { kind: ios${app} }`,
  ];
}
