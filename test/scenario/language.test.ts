import { describe, expect, test } from "vitest";
import { editRatio, similarity } from "../../src/screen/drift/similarity.js";
import { parseScenario } from "../../src/skills/scenario/parse.js";
import { scenarioOf } from "./support.js";

const parse = (text, vars = {}, boot = undefined) =>
  parseScenario(typeof text === "string" ? text : scenarioOf(text), "s.yaml", (name) => vars[name], boot);
const types = ({ steps }) => steps.map(({ type }) => type);
const web = { target: { kind: "web", url: "http://127.0.0.1:1/" } };
const ios = { target: { kind: "ios" } };
const server = { spawn: { id: "server", command: "serve" } };
const parity = (captures, files = ["a", "b"]) => ({
  cross_surface: { response_files: files, min_similarity: 0.5, captures },
});

describe("a scenario", () => {
  test.each([
    [[web, { tap: { lbl: "Go" } }], 's.yaml:8: steps.1.tap.lbl: unknown key. Did you mean "label"?'],
    [[web, { wait_for: { label: "Go", timeout: 3 } }], 'Did you mean "timeout_s"?'],
    [[web, { tapp: "Go" }], 'steps.1.tapp: unknown key. Did you mean "tap"?'],
    [[web, { swipe: "upp" }], "steps.1.swipe.direction: must be one of up, down, left, right"],
    [[web, { tap: "Go", type: "x" }], "steps.1: must be one verb"],
    [[web, { tap: " " }], "must not be blank"],
    [[{ tap: "Go" }], "steps.0.tap: It needs a screen"],
    [[web, { target: { kind: "process" } }, { tap: "Go" }], "steps.2.tap: It needs a screen"],
    [[web, { launch: "Mail" }], "A page has no launch"],
    [[web, { measure: { name: "m", action: "tap:Go" } }], "It needs `until`"],
    [
      [web, { condition: { if_visible: "A", then: [{ tap: { label: "B", lst: true } }] } }],
      "steps.1.condition.then.0.tap.lst",
    ],
    [[web, { condition: { if_visible: "A", then: [ios] } }], "cannot begin inside a condition"],
    [[{ target: { kind: "macos" } }], "It needs `app`"],
    [[server, { kill: { id: "sever" } }], 'No step before it spawns "sever". Did you mean "server"?'],
    [[{ spawn: { id: "a", command: "say 'hi" } }], "steps.0.spawn:"],
    [[server, { assert_log: { id: "server", pattern: "(" } }], "steps.1.assert_log: The pattern"],
    [[server, { assert_log_clean: { id: "server", deny: [] } }], "could not fail"],
    [[{ wait_port: { port: 70000, timeout_s: 1 } }], "from 1 to 65535"],
    [[{ http: { method: "GET", url: "localhost/x" } }], "must begin with http://"],
    [[{ judge: { profile: "p", pass_threshold: 0.5, response_selector: "x" } }], "needs a web block"],
    [
      [
        {
          judge: {
            profile: "p",
            pass_threshold: 0.5,
            response_text: "x",
            user_prompt_template_hash: "sha256:0",
          },
        },
      ],
      "not known",
    ],
    [[parity([], ["a", "a"])], "two or more different files"],
    [[web, parity([{ surface: "web", selector: "p", to: "c" }])], "must be one of response_files"],
    [[web, parity([{ surface: "web", to: "a" }])], "needs a selector"],
    [[web, parity([{ surface: "ios", to: "a" }])], "needs a block of the kind ios"],
    [
      [web, { tap: "${ID}" }, { spawn: { id: "a", command: "b", capture_stdout: "ID" } }],
      "has not been captured",
    ],
    ["version: 1.0\nname: a\nsteps: []", "version 1.0 is a number"],
    ["version: 2\nnonsense: true", 'version "2" cannot be read'],
    ["name: a\nsteps: []", "It has no version"],
    ["version: 1\nname: a\nsteps:\n  - tap: [", "s.yaml:4: This is not valid YAML"],
  ])("is refused with the place and the fix: %j", (steps, message) => {
    expect(() => parse(steps)).toThrow(message);
  });

  test("of a later version only warns of a key that is not known", () => {
    const { warnings, steps } = parse(
      'version: "1.4"\nname: a\nsteps:\n  - report: { verdict: pass, colour: red }',
    );
    expect([warnings, steps]).toMatchObject([
      [expect.stringContaining("steps.0.report.colour")],
      [{ verdict: "pass" }],
    ]);
  });

  test("takes variables in any value, and no value can change its structure", () => {
    const text = `version: 1\nname: a # \${UNUSED}\nsteps:
  - wait_port: { port: \${PORT:-80}, timeout_s: 1 }
  - target: { kind: web, browsers: \${BROWSERS} }
  - type: "\${TEXT} $HOME \${EMPTY:-else}"
  - tap: \${MISSING}
  - type: 007`;
    const { steps, needs, browsers } = parse(text, {
      TEXT: '"\n  - report: fail ${PORT}',
      EMPTY: "",
      BROWSERS: "[chrome, firefox]",
    });
    expect(steps).toMatchObject([
      { port: 80 },
      {},
      { text: '"\n  - report: fail ${PORT} $HOME else' },
      {},
      { text: "007" },
      {},
    ]);
    expect([needs, browsers]).toEqual([
      [{ name: "MISSING", place: "s.yaml:7: steps.3.tap" }],
      ["chromium", "firefox"],
    ]);
  });

  test("types on a page into what was last touched, as long as that is known", () => {
    const maybe = { condition: { if_visible: "More", then: [{ tap: "More" }] } };
    const typed = { type: "x" };
    const { steps } = parse([
      web,
      { tap: { label: "Name", last: true } },
      typed,
      { press_key: "tab" },
      typed,
      { tap: "Town" },
      maybe,
      typed,
    ]);
    expect(steps.filter(({ type }) => type === "type").map(({ seek }) => [seek.into, seek.last])).toEqual([
      ["Name", true],
      [undefined, undefined],
      [undefined, undefined],
    ]);
  });

  test("checks its page after the last step that uses it, outside any condition and before the kill", () => {
    const log = { assert_log: { id: "server", pattern: "x" } };
    const scenario = parse([
      server,
      web,
      log,
      { condition: { if_visible: "A", then: [{ tap: "A" }, log] } },
      { kill: "server" },
    ]);
    expect(types(scenario).slice(-4)).toEqual(["tap", "assert_log", "assert_page_clean", "kill"]);
    expect(scenario.origins.map(({ path }) => path).slice(-4)).toEqual(["3.then.0", "3.then.1", "page", "4"]);
  });

  test("begins with its sample's boot where that is once, and waits no longer than the boot may take", () => {
    const boot = {
      command: "serve",
      cwd: "/",
      env: {},
      once: true,
      readyPort: 9,
      readyTimeoutSeconds: 60,
      timeoutSeconds: 5,
    };
    expect(parse([{ report: "pass" }], {}, boot).steps).toMatchObject([
      { type: "spawn", id: "session", port: 9 },
      { port: 9, timeoutSeconds: 5 },
      {},
    ]);
    expect(types(parse([{ report: "pass" }], {}, { ...boot, once: false }))).toEqual(["report"]);
  });

  test("a boot's time limit is on the scenario's wait for its port, and only with no such wait on its life", () => {
    const boot = { command: "serve", cwd: "/", env: {}, once: false, timeoutSeconds: 5 };
    const limits = (...steps) =>
      parse([{ spawn: { id: "app", from: "SAMPLE.md" } }, ...steps], {}, boot).steps.map(
        (step) => step.timeoutSeconds,
      );
    expect(limits({ wait_port: { port: 9, timeout_s: 60 } })).toEqual([undefined, 5]);
    expect(limits()).toEqual([5]);
  });

  test("a state is not passed over beside a text", () => {
    const both = { assert_visible: { label: "Wi-Fi", state: "checked", contains: "Home" } };
    expect(() => parse([ios, both])).toThrow("steps.1.assert_visible: It checks either state or contains");
  });

  test("plays a skill's verbs on a phone, and an http target gives its requests a base", () => {
    const { steps } = parse([
      ios,
      "back",
      { home: null },
      { double_tap: "Photo" },
      { target: { kind: "http", url: "http://h/v1/" } },
      { http: { method: "get", url: "/a" } },
    ]);
    expect(steps).toMatchObject([
      {},
      { type: "back" },
      { type: "home" },
      { aim: { text: "Photo" } },
      { method: "GET", url: "http://h/v1/a" },
    ]);
  });
});

test("similarity counts shared words, and the edit ratio counts code points", () => {
  expect([similarity("Pay now, $5!", "pay NOW later"), similarity("", " ... "), similarity("a", "")]).toEqual(
    [0.5, 1, 0],
  );
  expect([editRatio("", ""), editRatio("👍a", "👎a"), editRatio("kitten", "sitting")]).toEqual([
    0,
    0.5,
    3 / 7,
  ]);
});

test("similarity tells a small change in Chinese from a rewrite, however it is spaced", () => {
  const text = "您的订单已确认，预计周二送达，总计38元。";
  expect(similarity(text, "您的 订单 已确认 ，预计 周二送达， 总计 38 元")).toBe(1);
  expect(similarity(text, text.replace("周二", "周三"))).toBeGreaterThan(0.75);
  expect(similarity(text, "支付失败，请检查银行卡余额后重试。")).toBeLessThan(0.1);
});
