import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseProfile } from "../../src/runtime/config/agent-profile.js";
import { readGuide } from "../../src/skills/app-md/guide.js";
import { parseSimApp } from "../../src/skills/app-md/index.js";
import { parseSkill, writeSkill } from "../../src/skills/formats.js";
import { convertFlow } from "../../src/skills/maestro/convert.js";
import { parseFlow } from "../../src/skills/maestro/flow.js";
import { readPatternData } from "../../src/skills/patterns/data.js";
import { readElementPattern } from "../../src/skills/patterns/element.js";
import { readRecipe } from "../../src/skills/patterns/recipe.js";
import { readPlanFile } from "../../src/skills/plan/entries.js";
import { readFenced } from "../../src/skills/plan/fence.js";
import { archetypeSchema, sampleSchema } from "../../src/skills/plan/schemas.js";
import { Scope } from "../../src/skills/plan/scope.js";
import { parseScenario } from "../../src/skills/scenario/parse.js";
import { parseSceneSkill } from "../../src/skills/scene-md.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const textAt = (path) => readFileSync(join(root, path), "utf8");
export const textsIn = (folder, name) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((file) => name.test(file))
    .sort()
    .map((file) => textAt(join(folder, file)));

const skill = `---
version: 1
name: Renew
app: Library
tags: ["loans", "café"]
---

Renews what is due.

## Steps

1. Launch **Library**
> Note: the loop
2. Repeat while "Overdue" is visible (max 6):
   1. If "Renew" is visible:
      1. Tap "Renew" button near "Dune" #2
      2. Press **Cmd+Return**
      Otherwise:
      1. Type "\${TITLE:-Emma}"
   2. Wait for "Loans" to appear (max 40s)
<!-- the rest -->
3. Measure (open): tap "Loans" and wait for "Due" (max 5s)
4. Scroll down until "Fees" is visible
5. swipe: { from: [10, 400], to: [10, 100], duration: 200 }
6. condition: visible "Later" -> tap: "Later"
7. wait_for: "Done" timeout: 4
8. long_press: { text: "Dune", duration: 900 }
9. Find the oldest loan

## Obstacles

- "Rate us" → tap "Later"
`;

const scene = `---
kind: game
controls: [jump, steer, cell, run]
budget: { max_frames: 20, max_tokens: 9000, max_seconds: 60 }
success: { visible: "You win" }
crop: [0, 0.1, 1, 0.8]
---

## Objective

Reach the flag.

## Controls

- jump: tap at 0.5,0.8
- steer: drag at 0.2,0.8 by 0.1 for 400 ms
- cell: grid at 0.1,0.2 to 0.9,0.8 3x3
- run: keys right+space for 200 ms
`;

const scenario = `version: "1.2"
name: Order
tags: \${TAGS:-[shop, web]}
steps:
  - spawn: { id: server, command: "serve --port \${PORT:-80}", env: { A: b }, capture_stdout: ORDER }
  - wait_port: &port { port: 8080, timeout_s: 5 }
  - wait_port: { <<: *port, expect: closed }
  - target: { kind: web, url: "http://127.0.0.1:1/" }
  - condition:
      if_visible: Later
      then:
        - tap: Later
  - type: \${ORDER}
  - assert_log: { id: server, pattern: '(?i)order \\d+ [a-z&&[^x]]{2,3}' }
`;

const plan = `version: 1
default_set: all
env: { HOST: "\${NAME:-shop}.test" }
plan:
  must_pass:
    - name: shop
      local: apps/shop
      vars: &vars { URL: "http://\${HOST}/" }
      boot: { command: "serve \${URL}", boot_ready_port: 8080, env: *vars }
  nice_to_pass:
    - { name: blog, archetypes: [pack/blog@2.1], flows: [read], skip: true }
`;

const archetype = `# Blog

\`\`\`yaml
version: 1
archetype_version: 2.1.0
requires:
  vars: [{ name: URL, required: true }]
provides: { flows: [read] }
compatible_with: { blog: ">=1.2, <3" }
\`\`\`
`;

const flow = `appId: com.example.shop
env: { WHO: ann, GREETING: "Hi \${WHO}" }
onFlowStart:
  - launchApp
---
- tapOn: &cart { text: ".*Cart.*" }
- longPressOn: *cart
- inputText: \${NOTE || "none"}
- repeat:
    times: 2
    commands:
      - swipe: { direction: UP }
- runFlow:
    when: { platform: iOS }
    commands:
      - extendedWaitUntil: { visible: "\${GREETING}", timeout: 3000 }
`;

const profile = `mode: command
command: ask
args: [-p, \${PAYLOAD}, "--json"]
system_prompt: Answer as follows: briefly
timeout_seconds: 30
`;

const apps = [...textsIn("patterns/apps", /APP\.md$/), textAt("test/fixtures/lab/APP.md")];
const patterns = textsIn("patterns/elements", /\.md$/);

/** Each reader of text: the name of its file, how to read it, and sound files to start from. */
export const readers = {
  "skill.md": { read: parseSkill, seeds: [skill] },
  "skill.yaml": { read: parseSkill, seeds: [writeSkill(parseSkill(skill, "a.md"), "a.yaml")] },
  "scene.md": { read: parseSceneSkill, seeds: [scene] },
  "APP.md": { read: (text, file) => [readGuide(text, file), parseSimApp(text, file)], seeds: apps },
  "element.md": { read: readElementPattern, seeds: patterns.filter((text) => text.includes("## Match")) },
  "data.md": { read: readPatternData, seeds: patterns.filter((text) => !text.includes("## Match")) },
  "recipe.md": { read: readRecipe, seeds: textsIn("patterns/screens", /\.recipe\.md$/) },
  "scenario.yaml": {
    read: (text, file) => parseScenario(text, file, () => undefined),
    seeds: [scenario, textAt("examples/bakery/scenarios/order.yaml")],
  },
  "SAMPLE.md": {
    read: (text, file) => readFenced(text, sampleSchema, { file, lookup: () => undefined }).value,
    seeds: [textAt("examples/bakery/SAMPLE.md")],
  },
  "archetype.md": {
    read: (text, file) => readFenced(text, archetypeSchema, { file }).value,
    seeds: [archetype],
  },
  "plan.yaml": {
    read(text, file) {
      const { env, entries } = readPlanFile({ text, file });
      return entries.map(({ vars }) => new Scope([vars, env], () => undefined, "/").variables());
    },
    seeds: [plan],
  },
  "flow.yaml": {
    read(text, file) {
      const parsed = parseFlow(text, file);
      return convertFlow(parsed, "flow", { apps: { "com.example.shop": "Shop" }, include: () => parsed });
    },
    seeds: [flow],
  },
  "profile.yaml": { read: parseProfile, seeds: [profile] },
};
