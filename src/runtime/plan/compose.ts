import { join, relative, resolve } from "node:path";
import { filesUnder } from "../../effects/skills/files.js";
import { InputError } from "../../model/errors.js";
import type { Boot } from "../../model/scenario.js";
import { suggestion } from "../../model/suggest.js";
import { quote, tidy } from "../../model/text.js";
import { misfitsOf } from "../../skills/plan/compatibility.js";
import { composeFlow, composeText } from "../../skills/plan/compose-text.js";
import type { Definitions, Entry, Written } from "../../skills/plan/entries.js";
import { isSecretName, Scope } from "../../skills/plan/scope.js";
import { faultsIn } from "../../skills/scenario/document.js";
import { escapeVariables, lookupIn } from "../../skills/variables.js";
import { jsonLine } from "../../skills/write-verb.js";
import { readTextFile } from "../config/model-access.js";
import { version } from "../version.js";
import type { Archetype } from "./archetype.js";
import { settleBuild } from "./build.js";
import { bootOf, layersOf, type Surroundings } from "./entry-boot.js";
import { isFolder, SAMPLE_FILE } from "./tree.js";
import type { Sample } from "./types.js";

function defaultsOf({ manifest: { value, placeOf } }: Archetype, kind: "vars" | "env"): Definitions {
  return Object.fromEntries(
    value.requires[kind].flatMap(({ name, default: text }, at) =>
      text === undefined ? [] : [[name, { text, place: placeOf(["requires", kind, at, "default"]) }]],
    ),
  );
}

function scopeOf(entry: Entry, archetype: Archetype, around: Surroundings): Scope {
  const { requires, compatible_with: compatibleWith } = archetype.manifest.value;
  const outer = lookupIn(around.env);
  const optional = requires.vars
    .filter(({ name, required }) => !required && outer(name) === undefined)
    .map(({ name }) => [name, { text: "", place: entry.place }] as const);
  const defaults = [
    defaultsOf(archetype, "vars"),
    defaultsOf(archetype, "env"),
    Object.fromEntries(optional),
  ];
  const scope = new Scope([...layersOf(entry, around), ...defaults], outer, archetype.folder);
  const faults: string[] = [];
  for (const [kind, key] of [
    ["vars", "vars"],
    ["env", "boot.env"],
  ] as const)
    for (const { name, required, description } of requires[kind]) {
      const [unset] = scope.valueOf(name)?.unset ?? [name];
      if (unset === undefined) continue;
      const fix = unset === name ? `Give it under ${key} or in the environment` : `Set ${unset}`;
      const lack = `${entry.place}: ${archetype.pin.ref} needs ${name}${description ? ` (${tidy(description)})` : ""}. ${fix}.`;
      if (required) faults.push(lack);
      else if (kind === "env") scope.warnings.add(lack);
    }
  if (faults.length > 0) throw faultsIn(faults);
  for (const misfit of misfitsOf(compatibleWith, version, scope.lookup))
    scope.warnings.add(`${archetype.manifest.placeOf(["compatible_with"])}: ${misfit}`);
  return scope;
}

/** The files of the flows that an entry names, or else of all that its archetype provides. */
function flowFilesOf({ flows = [], place }: Entry, { folder, manifest, pin }: Archetype): string[] {
  const present = filesUnder(join(folder, "scenarios")).filter((file) => /\.ya?ml$/.test(file));
  const stems = present.map((file) => file.replace(/\.ya?ml$/, ""));
  const provided = manifest.value.provides.flows.map((text, at) => ({
    text,
    place: manifest.placeOf(["provides", "flows", at]),
  }));
  const chosen = [flows, provided, stems.map((text) => ({ text, place }))].find((list) => list.length > 0);
  if (!chosen)
    throw new InputError(`${place}: ${pin.ref} has no flows. Add one to ${join(folder, "scenarios")}.`);
  const files = chosen.map(({ text, place }) => {
    const file = present[stems.indexOf(text)] ?? present[stems.indexOf(`${text}.ios`)];
    if (file !== undefined) return `scenarios/${file}`;
    throw new InputError(
      `${place}: ${pin.ref} has no flow ${quote(text)}.${suggestion(text, stems) || ` It has: ${stems.join(", ") || "none"}.`}`,
    );
  });
  return [...new Set(files)];
}

/** For a reader, and for --sample. The run itself takes its boot from the plan. */
function sampleText(
  entry: Entry,
  boot: Boot,
  env: Definitions,
  flows: string[],
  scope: Scope,
  folder: string,
): string {
  const open = (written: Written | undefined) => written && composeText(written.text, scope);
  const { cwd, command } = entry.boot;
  const shownEnv = Object.entries(env).map(
    ([name, written]) => [name, isSecretName(name) ? `\${${name}}` : open(written)] as const,
  );
  const lines = (indent: string, fields: (readonly [string, unknown])[]) =>
    fields.flatMap(([key, value]) =>
      value === undefined ? [] : [`${indent}${/^\w+$/.test(key) ? key : jsonLine(key)}: ${jsonLine(value)}`],
    );
  return [
    "<!-- Composed by reprise run, which writes it anew when the plan or the archetype changes. -->",
    ...["", "```yaml", "version: 1", `name: ${jsonLine(escapeVariables(entry.name))}`, "session:"],
    ...lines("  ", [
      ["boot_once", boot.once],
      ["boot_ready_port", boot.readyPort],
      ["boot_ready_timeout_s", boot.readyTimeoutSeconds],
    ]),
    "  boot:",
    ...lines("    ", [
      ["command", open(command)],
      ["cwd", cwd && scope.fill(cwd).isWithheld ? open(cwd) : escapeVariables(relative(folder, boot.cwd))],
      ["timeout_s", boot.timeoutSeconds],
    ]),
    ...(shownEnv.length > 0 ? ["    env:", ...lines("      ", shownEnv)] : []),
    ...[
      "  scenarios:",
      "    must_pass:",
      ...flows.map((flow) => `      - ${jsonLine(escapeVariables(flow))}`),
      "```",
      "",
    ],
  ].join("\n");
}

/** A cwd starts at the project, unless it plainly climbs out of the entry's folder in .build. */
function startOf({ boot: { cwd } }: Entry, folder: string, root: string): string {
  return cwd?.text.startsWith("../../..") && isFolder(resolve(folder, cwd.text)) ? folder : root;
}

/** Makes a sample of an archetype and an entry, in `folder`. */
export function composedSample(
  entry: Entry,
  archetype: Archetype,
  folder: string,
  around: Surroundings,
): Sample {
  const scope = scopeOf(entry, archetype, around);
  const bootEnv = { ...defaultsOf(archetype, "env"), ...around.planEnv, ...entry.bootEnv };
  const boot = { ...bootOf(entry, scope, startOf(entry, folder, around.root)), env: scope.fillMap(bootEnv) };
  const flows = flowFilesOf(entry, archetype);
  const files = new Map([[SAMPLE_FILE, sampleText(entry, boot, bootEnv, flows, scope, folder)]]);
  for (const file of ["APP.md", "SKILL.md", ...flows]) {
    const text = readTextFile(join(archetype.folder, file));
    if (text !== undefined) files.set(file, (flows.includes(file) ? composeFlow : composeText)(text, scope));
  }
  const { ref, resolved } = archetype.pin;
  settleBuild(folder, files, { entry: entry.name, archetype: ref, checksum: resolved.checksum }, around);
  const selected = around.set !== "nice_to_pass" || entry.tier === around.set;
  return {
    ...{ name: entry.name, folder, sourceFolder: archetype.folder, boot },
    scenarios: flows.map((flow) => ({
      path: join(folder, flow),
      tier: "must_pass",
      selected,
      text: files.get(flow),
    })),
    ...{ vars: scope.variables(), env: scope.fillMap(around.planEnv), secrets: [...scope.secrets] },
    warnings: [...archetype.manifest.warnings, ...scope.warnings],
  };
}
