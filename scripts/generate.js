// Writes the files that are derived from the source. With --check, fails if one is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { z } from "zod";
import { eventSchema, FORMAT_VERSION } from "../dist/model/event.js";
import { guardedSettings, settingsSchema } from "../dist/runtime/config/settings-schema.js";
import { variableOf } from "../dist/runtime/config/settings.js";
import { machineCharts } from "../dist/runtime/machine-charts.js";
import { jsonSchemaOf } from "../dist/tools/arguments.js";
import { tools } from "../dist/tools/index.js";
import { limitRows } from "./limits.js";

const cell = (text = "") => text.replaceAll("|", "\\|").replaceAll("*", "\\*");
const table = (heads, rows) =>
  [heads, heads.map(() => "-"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

function toolSection({ name, toolset, description, changes, schema }) {
  const { properties, required = [] } = jsonSchemaOf(schema);
  const rows = Object.entries(properties).map(([key, property]) => [
    `\`${key}\`${required.includes(key) ? " (required)" : ""}`,
    property.enum?.join(", ") ?? property.type,
    cell(property.description),
  ]);
  const parameters = rows.length > 0 ? table(["Parameter", "Type", "Meaning"], rows) : "";
  return `### ${name}${toolset === "desktop" ? " (desktop)" : ""}\n\n${description.replaceAll("*", "\\*")}${changes ? " _Needs permission._" : ""}\n\n${parameters}`;
}

const settingsTable = table(
  ["Setting", "Variable", "Default", "Meaning"],
  Object.entries(settingsSchema.shape).map(([key, schema]) => [
    `\`${key}\``,
    `\`${variableOf(key)}\``,
    String(schema.parse(undefined) ?? ""),
    `${schema.description}${guardedSettings.includes(key) ? ". A project must be trusted to set it" : ""}`,
  ]),
);

/** A chart in Mermaid's words. Two levels may have a state of one name, so an inner one's id holds its parent's. */
function stateLines({ initial, states, arrows }, prefix = "") {
  const id = (name = "any") => prefix + name;
  const labels = new Map();
  for (const { from, to, label } of arrows) {
    const arrow = `${id(from)} --> ${id(to)}`;
    labels.set(arrow, new Set([...(labels.get(arrow) ?? []), label]));
  }
  return [
    ...(arrows.some(({ from }) => from === undefined) ? [`state "any state" as ${id()}`] : []),
    ...states.flatMap(({ name, inner }) => [
      ...(prefix ? [`state "${name}" as ${id(name)}`] : []),
      ...(inner
        ? [`state ${id(name)} {`, ...stateLines(inner, `${id(name)}_`).map((line) => `  ${line}`), "}"]
        : []),
    ]),
    ...(initial ? [`[*] --> ${id(initial)}`] : []),
    ...[...labels].map(([arrow, words]) => `${arrow}: ${[...words].join(", ")}`),
    ...states.filter(({ isFinal }) => isFinal).map(({ name }) => `${id(name)} --> [*]`),
  ];
}

const chartSection = ([name, chart]) =>
  `## ${name}\n\n\`\`\`mermaid\nstateDiagram-v2\n${stateLines(chart)
    .map((line) => `  ${line}\n`)
    .join("")}\`\`\``;

/** The page with all that follows its marker written anew. */
async function withTail(path, tail) {
  const marker = "<!-- The rest is written by `npm run generate`. -->";
  const [head] = readFileSync(path, "utf8").split(marker);
  return format(`${head}${marker}\n\n${tail}\n`, { ...(await resolveConfig(path)), filepath: path });
}

const schema = {
  title: `One line of a reprise journal, format ${FORMAT_VERSION}`,
  ...z.toJSONSchema(eventSchema, { io: "input", reused: "ref" }),
};
const files = {
  "journal/event.schema.json": `${JSON.stringify(schema, null, 2)}\n`,
  "docs/limits.md": await withTail("docs/limits.md", table(["What", "At most"], limitRows)),
  "docs/tools.md": await withTail("docs/tools.md", tools.map(toolSection).join("\n\n")),
  "docs/charts.md": await withTail(
    "docs/charts.md",
    Object.entries(machineCharts()).map(chartSection).join("\n\n"),
  ),
  "docs/configuration.md": await withTail("docs/configuration.md", settingsTable),
};

for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date. Run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
