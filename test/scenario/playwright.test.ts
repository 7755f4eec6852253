import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect, createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { emitPlaywright } from "../../src/runtime/scenarios/emit.js";
import { Code, splitAt } from "../../src/skills/playwright/code.js";
import { hasBrowser } from "../support/browser.js";
import { serve, serveTodoMvc } from "../support/site.js";
import { elementIn, elementsIn, noFrames, stepsIn, workspace } from "../support/workspace.js";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const site = join(repository, "test/fixtures/port");
const SECRETS = { PASSWORD: "hunter2-marker", API_TOKEN: "token-marker" };
const AWKWARD = '`a` \\ "b" ${$}{c} */ </script>';

/** What a scenario's file does not show: lists, dialogs, tabs, and controls beside their labels. */
const UNSEEN = [
  ...[
    "tap: More",
    "tap: Tone",
    "wait_for: Cold",
    "assert_visible: { label: Warm, state: selected }",
    "tap: Cold",
  ],
  ...["wait_for: Tone Cold", "assert_not_visible: Warm", "press_key: x", "wait_for: Pressed x"],
  ...["tap: Tone", "tap: Ring", "wait_for: Rang", "tap: City", "wait_for: In the city"],
  ...["type: { into: Code, last: true, text: '7' }", "wait_for: Code 7"],
  ...["assert_visible: { label: Note, contains: Fragile }", "tap: Agree"],
  "assert_visible: { label: Agree, state: checked }",
  ...["tap: Forget", "wait_for: Kept", "tap: Forget", "wait_for: Sure?", "tap: OK"],
  ...["wait_for: Forgotten", "tap: Rename", "assert_visible: Careful", "type: { into: Who?, text: Ada }"],
  ...["tap: OK", "wait_for: Named Ada", "tap: OK", "tap: OK", "wait_for: Twice OK"],
  ...["tap: Later", "wait_for: Still there?", "tap: Cancel", "wait_for: Left"],
  ...["tap: Pop", "wait_for: Tab scripted", "tap: More", "wait_for: Desk again"],
  ...["tap: Again", "tap: Plain", "wait_for: Tab linked", "wait_for: Plain was hit"],
]
  .map((step) => `  - ${step}\n`)
  .join("");

function emitted(user: ReturnType<typeof workspace>, name: string, steps: string, options = {}) {
  const env = { ...SECRETS, MIRROIR_PLAYWRIGHT_HOME: repository };
  const file = user.write(`${name}.yaml`, `version: 1\nname: ${name}\n${steps}`);
  const lookup = (key: string) => env[key];
  const paths = emitPlaywright(file, { cwd: user.cwd, folder: "specs", lookup, env, ...options });
  return { ...paths, text: readFileSync(paths.spec, "utf8") };
}

describe("what is written", () => {
  test("any text, with or without a variable in it, is code for that very text", () => {
    const signs = fc.constantFrom(
      "`",
      "\\",
      "$",
      "{",
      "}",
      '"',
      "\n",
      "\r",
      "\u2028",
      "\ud800",
      "é",
      "*/",
      "<V>",
    );
    const check = fc.property(fc.string({ unit: signs }), (text) => {
      const code = new Code(splitAt(new Map([["<V>", { name: "V" }]])));
      const value = new Function("env", `${code.comment(text)}\nreturn ${code.text(text)};`)({ V: "${v}" });
      expect(value).toBe(text.replaceAll("<V>", () => "${v}"));
    });
    fc.assert(check, { seed: 9, numRuns: 300 });
  });

  test("what Playwright cannot do is a warning, a comment and an annotation", () => {
    const { text, warnings, config } = emitted(
      workspace(),
      "mixed",
      `drift: { judge_score_swing: { max_delta: 0.1 } }
steps:
  - target: { kind: web, browsers: [chrome, webkit], url: "http://127.0.0.1:9/" }
  - wait_for: { label: Done, timeout_s: 600 }
  - judge: { profile: byte-stable, response_selector: "#a", pass_threshold: 0.5 }
  - target: { kind: ios, app: Clock }
  - tap: Alarm
  - cross_surface: { response_files: [a, b], min_similarity: 0.5, captures: [{ surface: ios, to: a }] }
`,
    );
    const gaps = [
      "mixed.yaml:7: judge",
      "mixed.yaml:8: the ios block, of 1 step",
      "mixed.yaml:10: cross_surface",
      "mixed.yaml: drift",
    ];
    expect(warnings).toHaveLength(gaps.length);
    for (const [index, gap] of gaps.entries()) {
      expect(warnings[index]).toContain(gap);
      expect(text).toContain(`// NOT RUN: ${gap}`);
      expect(text).toContain(`description: "${gap}`);
    }
    expect(text).not.toMatch(/Alarm|child_process/);
    expect(Number(/setTimeout\((\d+)\)/.exec(text)?.[1])).toBeGreaterThan(600_000);
    expect(readFileSync(config, "utf8").match(/(?<=name: ")\w+/g)).toEqual(["chromium", "webkit"]);
  });

  test("it says where a spec may outrun a new tab, and that a Playwright Test is too old to follow one", () => {
    const user = workspace();
    user.write("node_modules/@playwright/test/package.json", '{ "version": "1.61.1" }');
    const steps = [
      "tap: Name",
      "type: Ada",
      "tap: Help",
      "wait_for: Topics",
      "tap: Pay",
      "press_key: return",
    ];
    const lines = ['target: { kind: web, url: "http://127.0.0.1:9/" }', ...steps].map(
      (step) => `  - ${step}\n`,
    );
    expect(emitted(user, "hasty", `steps:\n${lines.join("")}`, { env: {} }).warnings).toEqual([
      expect.stringMatching(/^hasty.yaml:9: If a tap there opens a tab by script/),
      expect.stringMatching(/is 1.61.1 .* Install 1.62 or later/),
    ]);
  });

  test("a scenario of which nothing can be checked is skipped, not passed", () => {
    const steps = "steps:\n  - target: { kind: ios }\n  - assert_visible: Alarm\n";
    const { text, warnings } = emitted(workspace(), "phone", steps, { env: {} });
    expect(text).toContain("test.skip(true");
    expect(warnings.at(-1)).toContain("npm install -D @playwright/test");
  });

  test("a run on the phone is refused, and nothing is written", async () => {
    const user = workspace(noFrames);
    await user.reprise("call", "launch_app", '{"name":"Settings"}', "--target", "sim", "--yolo");
    const { code, stderr } = await user.reprise(
      "export",
      "last",
      "--format",
      "playwright",
      "-o",
      "a.spec.ts",
    );
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining("was on sim, and Playwright works only web pages"),
    ]);
    expect(existsSync(join(user.cwd, "a.spec.ts"))).toBe(false);
  });
});

describe.skipIf(!hasBrowser())("under Playwright Test", () => {
  const endings: (() => unknown)[] = [];
  const user = workspace(noFrames, { onEnd: (end) => endings.push(end) });
  const results: Record<string, { status: string; errors: { message: string }[] }> = {};
  let port: number;
  let unseen: Awaited<ReturnType<typeof user.reprise>>;
  let output: string;
  afterAll(() => Promise.all(endings.map((end) => end())));

  function emitScenarios(url: string) {
    const boot = { command: `node server.js ${port}`, cwd: site, env: { API_TOKEN: SECRETS.API_TOKEN } };
    const own = `http://127.0.0.1:${port}`;
    user.write("phone.txt", "Looked");
    emitted(
      user,
      "uncaught",
      `steps:\n  - target: { kind: web, url: "${url}" }\n  - tap: Break\n  - assert_visible: It broke\n`,
    );
    emitted(
      user,
      "sample",
      `description: "Two\\nlines */\\u2028throw 1"
tags: [smoke test]
steps:
  - spawn: { id: late, command: "node -e 'setTimeout(process.exit, 200, 3)'", expect_exit: 3 }
  - spawn: { id: who, command: "node -p \\"'Zo' + 'ë'\\"", capture_stdout: WHO }
  - target: { kind: web, url: "${own}/", allow: { responses: [{ status: 404, url: /nothing }] } }
  - tap: Name
  - type: replaced
  - type: '\${WHO} ${AWKWARD}'
  - type: { into: Password, text: "\${PASSWORD}" }
  - tap: Gift
  - assert_visible: { label: "#gift", state: checked }
  - measure: { name: greeting, action: "tap:Greet", until: "text=/^Hello/", max_seconds: 60 }
  - assert_visible: { label: status, contains: 'Hello \${WHO} ${AWKWARD}, 14 signs' }
  - http:
      { method: POST, url: "${own}/echo", headers: { authorization: "\${API_TOKEN}" }, body: '{"a":1}',
        expect_status: 201, expect_body_contains: ['application/json {"a":1}'] }
  - condition: { if_visible: Open, then: [{ tap: { label: Open, last: true } }], else: [{ report: fail }] }
  - assert_visible: Opened Alice
  - assert_not_visible: Ready
  - press_key: { key: tab, modifiers: [shift] }
  - press_key: return
  - wait_for: Opened Bob
  - tap: "role=button[name=Look]"
  - swipe: down
  - scroll_to: Looked
  - screenshot: ../end
  - cross_surface:
      { response_files: [web.txt, phone.txt], min_similarity: 1, captures: [{ surface: web, selector: status, to: web.txt }] }
  - open_url: "${own}/"
${UNSEEN}  - assert_log: { id: session, pattern: "(?i)post /echo$", flags: m }
  - assert_log_clean: { id: session, deny: [{ pattern: "nothing|\${PASSWORD}" }], allow: [{ pattern: ^GET }] }
`,
      { boot: { ...boot, once: true, readyPort: port, readyTimeoutSeconds: 60 } },
    );
  }

  async function exportSession(url: string, todos: string) {
    const agent = await user.connect("--yolo", "--target", `web:${url}`);
    const screen = await agent.look();
    const { x, y } = elementIn(screen, "Name");
    await agent.ok("tap", { x, y });
    await agent.ok("type_text", { text: "Alice" });
    await agent.tap("Password");
    await agent.ok("type_text", { text: SECRETS.PASSWORD });
    const tapThenCheck = (labels: string[], label: string) =>
      agent.ok("run_steps", { steps: [...labels.map((tap) => ({ tap })), { assert_visible: label }] });
    await tapThenCheck(["Size"], "Large");
    await tapThenCheck(["Large", "Gift", "Greet", "Plain", "Forget"], "Sure?");
    await agent.tap("OK");
    await agent.ok("tap", {
      ref: elementsIn(await agent.look()).findLast(({ text }) => text === "Open").ref,
    });
    await agent.ok("journal_export", {
      output: "specs/desk.spec.ts",
      format: "playwright",
      params: { WHO: "Alice" },
    });
    await agent.ok("journal_mark", { label: "todos" });
    await agent.ok("open_url", { url: todos });
    await agent.tap("What needs to be done?");
    for (const text of ["Buy milk\n", "Buy milk powder\n"]) await agent.ok("type_text", { text });
    for (const label of ["toggle Buy milk", "destroy Buy milk"]) await agent.tap(label);
    await agent.close();
    await user.reprise(
      "export",
      "last",
      "--task",
      "todos",
      "--format",
      "playwright",
      "-o",
      "specs/todos.spec.ts",
    );
  }

  async function exportScenarioRun(url: string) {
    const steps = [
      `http: { method: GET, url: "${url}", expect_status: 200 }`,
      `target: { kind: web, url: "${url}" }`,
      "assert_visible: title",
      'type: { into: "#name", text: Ann }',
      'type: { into: "#name", text: Eve }',
      "tap: send",
      "assert_visible: { label: status, contains: Hello Eve }",
      'tap: "css=li:nth-child(2) button"',
      "wait_for: Opened Bob",
    ];
    user.write(
      "played.yaml",
      `version: 1\nname: played\nsteps:\n${steps.map((step) => `  - ${step}\n`).join("")}`,
    );
    expect(await user.reprise("run", "--run-scenario", "played.yaml")).toMatchObject({ code: 0 });
    await user.reprise("export", "last", "-o", "specs/played.spec.ts");
  }

  beforeAll(async () => {
    const [desk, todos] = await Promise.all([serve(site), serveTodoMvc()]);
    endings.push(desk.close, todos.close);
    const opening = `version: 1\nname: unseen\nsteps:\n  - target: { kind: web, url: "${desk.url}" }\n`;
    unseen = await user.reprise("run", user.write("unseen.yaml", opening + UNSEEN));
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    port = (probe.address() as AddressInfo).port;
    await exportSession(desk.url, todos.url);
    await exportScenarioRun(desk.url);
    probe.close();
    emitScenarios(desk.url);
    const command = [
      join(repository, "node_modules/@playwright/test/cli.js"),
      "test",
      "-c",
      "specs",
      "--trace",
      "off",
    ];
    const options = { cwd: user.cwd, env: { ...user.env, ...SECRETS, WHO: "Bob" } };
    output = await new Promise((done) =>
      execFile(process.execPath, command, options, (_, out, err) => done(out + err)),
    );
    expect(output).toContain("Running 5 tests");
    for (const { specs } of JSON.parse(user.read("specs/playwright-report.json")).suites)
      results[specs[0].title] = specs[0].tests[0].results[0];
  }, 300_000);

  test("a sample's scenario boots its app, passes, and leaves nothing running", async () => {
    expect(results.sample.status, output).toBe("passed");
    expect(user.read("web.txt")).toBe("Looked");
    expect(existsSync(join(user.cwd, "specs/screenshots/..-end.png"))).toBe(true);
    await expect(once(connect(port, "127.0.0.1"), "connect")).rejects.toThrow("ECONNREFUSED");
  });

  test("reprise passes the steps on lists, dialogs and tabs that the sample's spec has too", () => {
    expect(unseen.code, unseen.stdout).toBe(0);
  });

  test("a page that throws fails, although every step holds", () => {
    expect(results.uncaught.status).toBe("failed");
    expect(results.uncaught.errors).toEqual([
      { message: expect.stringMatching(/Errors on the page[^]*TypeError/), location: expect.anything() },
    ]);
  });

  test("a session recorded with Alice passes with Bob, while Bobby is listed", () => {
    expect(results.desk.status, output).toBe("passed");
    expect(user.read("specs/desk.spec.ts")).toContain('byRole(page, "button", "Open", env.WHO).click()');
    expect(user.read("specs/desk.spec.ts")).toContain("`Opened ${env.WHO}`");
  });

  test("a session's checks of an open list or dialog are named as not run", () => {
    expect(user.read("specs/desk.spec.ts").match(/(?<=NOT RUN: ).*/g)).toEqual([
      'assert_visible "Large": the list was open.',
      `assert_visible "Sure?": the browser's dialog was open.`,
    ]);
  });

  test("a task passes whose controls have no names", () => {
    expect(results.todos.status, output).toBe("passed");
    expect(user.read("specs/todos.spec.ts")).toContain("destroy Buy milk");
    expect(user.read("specs/todos.spec.ts")).not.toContain("Password");
  });

  test("a scenario's run keeps its checks' selectors in a spec, and has only labels in a skill", async () => {
    expect(results.played.status, output).toBe("passed");
    expect(user.read("specs/played.spec.ts")).toContain('locate(page, "status")).toContainText("Hello Eve")');
    expect(user.read("specs/played.spec.ts")).toContain("// NOT RUN: http");
    const { dropped } = await user.json("export", "last", "-o", "played.md");
    expect(dropped.map(({ step, why }) => `${step.split(" ")[0]}: ${why}`)).toEqual([
      "http: only a scenario can have this step",
      "assert_visible: no label on the screen stands for its selector",
      "assert_page_clean: only a scenario can have this step",
    ]);
    expect(stepsIn(user.read("played.md")).slice(2)).toEqual([
      ...[
        'Tap "Name"',
        'Type "Ann"',
        "Clear the field",
        'Type "Eve"',
        'Tap "Greet"',
        'Verify "Hello Eve" is visible',
      ],
      ...['Tap "Open" near "Bob"', 'Wait for "Opened Bob" to appear'],
    ]);
  });

  test("no spec holds a secret", () => {
    for (const name of ["sample", "desk"]) {
      expect(user.read(`specs/${name}.spec.ts`)).toContain("process.env.PASSWORD");
      expect(user.read(`specs/${name}.spec.ts`)).not.toContain("-marker");
    }
  });
});
