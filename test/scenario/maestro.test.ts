import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stepLabel } from "../../src/model/describe.js";
import { importMaestro } from "../../src/runtime/scenarios/maestro.js";
import { convertFlow } from "../../src/skills/maestro/convert.js";
import { parseFlow } from "../../src/skills/maestro/flow.js";
import { parseScenario } from "../../src/skills/scenario/parse.js";
import { corpus, hasCorpus } from "../support/needs.js";
import { workspace } from "../support/workspace.js";

const apps = { "test.notes": "Notes", "test.mail": "Mail" };
const flow = (commands: string, header = "") => `appId: test.notes\n${header}---\n${commands}\n`;

/** Imports the first of these files, and reads the result as the runner does. */
function imported(files: Record<string, string | Buffer>, { skipUnsupported = false, env = {} } = {}) {
  const user = workspace();
  for (const [name, text] of Object.entries(files)) user.write(name, text);
  const options = { cwd: user.cwd, outDir: "out", apps, skipUnsupported };
  const { paths, warnings } = importMaestro(Object.keys(files).slice(0, 1), options);
  const text = user.read(paths[0]);
  const scenario = parseScenario(text, paths[0], (name) => env[name]);
  const steps = scenario.steps.slice(1).map((step) => `${step.type} ${stepLabel({ step })}`.trim());
  return { paths, warnings, text, scenario, steps };
}

test.each([
  ["launchApp", "reset_app Notes", "launch Notes"],
  ["launchApp: { appId: test.mail, stopApp: false, clearState: false }", "launch Mail"],
  ["killApp: test.mail", "reset_app Mail"],
  ["tapOn: { text: 007, repeat: 2, optional: false }", "tap 007", "tap 007"],
  ["tapOn: Price (USD) $5.00?", "tap Price (USD) $5.00?"],
  ["tapOn: '.*\\(1\\) new.*'", "tap (1) new"],
  ["doubleTapOn: { text: Map, delay: 100 }", "double_tap Map"],
  ["waitForAnimationToEnd: { timeout: 500 }\n- scroll", "swipe up"],
  ["longPressOn: { text: Row }", "long_press Row"],
  ["eraseText: 2", "press_key delete", "press_key delete"],
  ["eraseText", ...Array(50).fill("press_key delete")],
  ["pressKey: Home", "home"],
  ["scroll", "swipe up"],
  ["swipe: { direction: LEFT, duration: 400 }", "swipe left"],
  ["openLink: { link: 'notes://a?b#c' }", "open_url notes://a?b#c"],
  ["setAirplaneMode: enabled", "set_network airplane_on"],
  ["runFlow: { when: { platform: iOS }, commands: [scroll] }", "swipe up"],
])("%s", (command, ...steps) => {
  expect(imported({ "a.yaml": flow(`- ${command}`) }).steps).toEqual(steps);
});

test("a scroll goes the way of the finger, and a wait is rounded up", () => {
  const scrolls = ["DOWN", "UP", "RIGHT"].map(
    (way) => `- scrollUntilVisible: { element: A, direction: ${way} }\n`,
  );
  const waits =
    "- assertVisible: A\n- extendedWaitUntil: { visible: { text: A }, timeout: 2001 }\n- extendedWaitUntil: { notVisible: A }";
  expect(imported({ "a.yaml": flow(scrolls.join("") + waits) }).scenario.steps.slice(1)).toMatchObject([
    ...["up", "down", "left"].map((direction) => ({ direction })),
    ...[7, 3].map((timeoutSeconds) => ({ type: "wait_for", timeoutSeconds })),
    { type: "wait_for", label: "A", gone: true },
  ]);
});

test("a subflow's constants win, and stay inside it; other variables are left for the run", () => {
  const { steps, scenario, paths } = imported(
    {
      "flows/a.yml": flow(
        "- runFlow: { file: parts/b.yaml, env: { A: given, B: given } }\n- inputText: ${A} ${B} ${C || 'a \"c\"'} ${D}",
        'name: ${A} flow\ntags: [smoke]\nenv: { A: top, D: "${D || 4}" }\nonFlowStart: [scroll]\njsEngine: graaljs\n',
      ),
      "flows/parts/b.yaml": flow('- inputText: ${A} ${B || "x"} ${E || "e"}', 'env: { A: own, E: "" }\n'),
    },
    { env: { A: "outside", B: "outside" } },
  );
  expect(steps).toEqual(["swipe up", "type own given e", 'type top outside a "c" 4']);
  expect([paths, scenario.name, scenario.tags]).toEqual([[join("out", "a.ios.yaml")], "top flow", ["smoke"]]);
});

test("any text stays text, in a step and in a comment", () => {
  const signs = fc.constantFrom(
    "$",
    "{",
    "}",
    "${A:-",
    '"',
    "'",
    "\n",
    "\u2028",
    "#",
    ": ",
    "- a",
    "e\u0301",
  );
  const check = fc.property(fc.string({ unit: signs, minLength: 1 }), (text) => {
    const typed = JSON.stringify(text.replaceAll("${", "\\${"));
    const source = flow(
      `- inputText: { text: ${typed}, label: ${JSON.stringify(text)} }\n- inputText: \${B}`,
    );
    const { text: written } = convertFlow(parseFlow(source, "a.yaml"), "a", {
      apps,
      include: (_, from) => from,
    });
    expect(parseScenario(written, "a", () => "b").steps.slice(1)).toMatchObject([{ text }, { text: "b" }]);
  });
  fc.assert(check, { seed: 9, numRuns: 150 });
});

test("a flow reads the same as Windows saves it", () => {
  const saved = Buffer.from(`\ufeff${flow("- tapOn: Zoë").replaceAll("\n", "\r\n")}`, "utf16le");
  expect(imported({ "a.yaml": saved }).steps).toEqual(["tap Zoë"]);
});

describe("what has no equivalent", () => {
  const commands = [
    ["tapOn: { text: A, below: B }", '"below"'],
    ["tapOn: Item [0-9]+", "regular expression"],
    ["assertVisible: { text: A, optional: true }", "optional"],
    ["inputText: ${output.name}", "JavaScript"],
    ["eraseText: 101", "up to 100"],
    ["launchApp: test.other", '--app "test.other=NAME"'],
    ["repeat: { while: { visible: A }, commands: [scroll] }", "loop"],
    ["runFlow: { when: { visible: A }, commands: [scroll] }", '"visible"'],
    ["tapon: A", 'did you mean "tapOn"'],
    ["constructor", "no such step"],
  ];
  const files = {
    "a.yaml": flow(
      `${commands.map(([command]) => `- ${command}\n`).join("")}- scroll`,
      "onFlowComplete: [scroll]\n",
    ),
  };

  test("is listed with its line, and no flow is written", () => {
    const user = workspace();
    user.write("a.yaml", files["a.yaml"]);
    user.write("good.yaml", flow("- scroll"));
    const importing = () =>
      importMaestro(["good.yaml", "a.yaml"], { cwd: user.cwd, outDir: "out", apps, skipUnsupported: false });
    expect(importing).toThrow(/11 unsupported items:\n {2}a.yaml:2: onFlowComplete/);
    expect(existsSync(join(user.cwd, "out"))).toBe(false);
  });

  test("is a warning and a comment where it may be skipped", () => {
    const { warnings, text, steps } = imported(files, { skipUnsupported: true });
    for (const [index, [, why]] of commands.entries()) {
      expect(warnings[index + 1]).toContain(`a.yaml:${index + 4}: `);
      expect(warnings[index + 1]).toContain(why);
    }
    expect(text.match(/# skipped \(no mirroir equivalent\): /g)).toHaveLength(11);
    expect(steps).toEqual(["swipe up"]);
  });
});

const twice = (next: number) => flow(`- runFlow: ${next}.yaml\n- runFlow: ${next}.yaml`);

test.each([
  [
    { "a.yaml": flow("- runFlow: b.yaml"), "b.yaml": flow("- runFlow: ./a.yaml") },
    /b.yaml:3: .*cycle: a.yaml → b.yaml → a.yaml/,
  ],
  [{ "a.yaml": flow("- runFlow: gone.yaml") }, /a.yaml:3: The flow gone.yaml cannot be read/],
  [
    {
      "a.yaml": flow("- repeat: { times: 999, commands: [{ repeat: { times: 999, commands: [scroll] } }] }"),
    },
    /a.yaml:3: .*over 5000/,
  ],
  [
    Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`${at}.yaml`, at < 39 ? twice(at + 1) : "[]"])),
    /over 5000/,
  ],
  [{ "a.yaml": flow("- tapOn:\n  text: A") }, /a.yaml:3: .*Indent its keys/],
  [{ "a.yaml": flow('- tapOn: "A') }, /a.yaml:\d: This is not valid YAML/],
  [{ "a.yaml": "flows: ['*']" }, /a.yaml:1: This is not a Maestro flow/],
  [{ "a.yaml": flow("- runFlow: { when: { platform: Android }, commands: [back] }") }, /nothing to import/],
])("bad input %# is refused, even with skipping", (files, message) => {
  expect(() => imported(files, { skipUnsupported: true })).toThrow(message);
});

test("two flows of one name are refused", () => {
  const user = workspace();
  const flows = ["a/Login.yaml", "b/login.yml"].map((name) => user.write(name, flow("- scroll")));
  expect(() => importMaestro(flows, { cwd: user.cwd, outDir: ".", apps, skipUnsupported: false })).toThrow(
    "would both become",
  );
});

test.skipIf(!hasCorpus())("the corpus gives the outcomes that it states", () => {
  const outDir = workspace().cwd;
  const cwd = join(corpus, "mirroir-run/fixtures/maestro");
  const run = (name: string, options = {}) => {
    const shop = { "com.example.shop": "Shop" };
    const { paths, warnings } = importMaestro([`${name}.yaml`], {
      cwd,
      outDir,
      apps: shop,
      skipUnsupported: false,
      ...options,
    });
    const { steps } = parseScenario(readFileSync(paths[0], "utf8"), name, () => "set");
    return [steps.length, ...warnings.map((warning) => warning.split(":")[1])];
  };
  expect(run("login")).toEqual([10]);
  expect(() => run("login", { apps: {} })).toThrow("--app");
  expect(run("settings-navigation")).toEqual([12]);
  expect(() => run("unsupported")).toThrow("4 unsupported items");
  expect(run("unsupported", { skipUnsupported: true })).toEqual([3, "4", "6", "9", "10"]);
});
