import { loadPlan } from "../../src/runtime/plan/index.js";
import { join } from "node:path";

export const fenced = (yaml) => `# About\n\n\`\`\`yaml\nversion: 1\n${yaml}\n\`\`\`\n`;
export const flow = (...steps) =>
  `version: 1\nname: flow\nsteps:\n${steps.map((step) => `  - ${step}\n`).join("")}`;

/** A plan of entries under must_pass, each a flow map on a line of its own from line 4. */
export const planOf = (...entries) =>
  `version: 1\nplan:\n  must_pass:\n${entries.map((entry) => `    - { ${entry} }\n`).join("")}`;

export function writeArchetype(
  space,
  folder,
  manifest = "name: chat",
  flows = { hello: flow("report: pass") },
) {
  space.write(`${folder}/archetype.md`, fenced(manifest));
  for (const [name, text] of Object.entries(flows)) space.write(`${folder}/scenarios/${name}.yaml`, text);
}

export function load(space, { env = {}, ...options } = {}) {
  return loadPlan({
    ...{ config: join(space.cwd, ".mirroir/mirroir.yaml"), env: { ...space.env, ...env } },
    ...{ local: true, compose: "auto", lock: "update", writes: true, ...options },
  });
}

export async function firstEntry(space, options = {}) {
  return (await load(space, options)).entries[0];
}
