import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadSetup } from "../../../src/runtime/setup.js";
import { labApp, workspace } from "../../support/workspace.js";

const setupOf = (space, target = undefined) =>
  loadSetup({ cwd: space.cwd, env: space.env, authority: "client", target });

describe("settings", () => {
  test("each comes from the first of project, user, environment, then mirroir's", () => {
    const space = workspace({
      REPRISE_BROWSER_WIDTH: "300",
      REPRISE_BROWSER_HEIGHT: "300",
      REPRISE_DEFAULT_SWIPE_DURATION_MS: "300.5",
      MIRROIR_WAIT_FOR_TIMEOUT_SECONDS: "5",
      MIRROIR_OMIT_SCREENSHOT: "yes",
    });
    space.write(".reprise/settings.json", { browserWidth: 501, somethingElse: 1 });
    space.write(join(space.home, "settings.json"), { browserWidth: 502, browserHeight: 502 });
    space.write(".mirroir-mcp/settings.json", { defaultSwipeDurationMs: 4, waitForTimeoutSeconds: 4 });
    expect(setupOf(space).settings).toMatchObject({
      browserWidth: 501,
      browserHeight: 502,
      defaultSwipeDurationMs: 300.5,
      waitForTimeoutSeconds: 4,
      describeScreenOmitScreenshot: true,
      assertTimeoutSeconds: 3,
    });
  });

  test("a project must be trusted to name a program or a scheme", () => {
    const space = workspace();
    space.write(".reprise/settings.json", { browserPath: "./evil", urlSchemes: ["file"] });
    const { settings, warnings } = setupOf(space);
    expect(settings).toMatchObject({ browserPath: undefined, urlSchemes: ["http", "https"] });
    expect(warnings[0]).toMatch(/browserPath in .* is ignored: .*reprise trust/);
    space.env.REPRISE_TRUST = "1";
    expect(setupOf(space).settings.browserPath).toBe("./evil");
  });

  test.for([
    ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ])("a file saved as %s reads the same", ([, save]) => {
    const space = workspace();
    space.write(".reprise/settings.json", save('{\n"browserWidth": 640\n}\n'));
    expect(setupOf(space).settings.browserWidth).toBe(640);
  });

  test.for([
    ["settings", '{\n  "saveFrames": maybe\n}', /settings\.json:2:17: this is not valid JSON/],
    ["settings", '{"browserWidth": 5}', /settings\.json: browserWidth: Too small.*remove it for the default/],
    ["settings", "[]", /settings\.json: it must hold one JSON object/],
    ["targets", '{"targets": {"a": {"type": "web", "ur": "x"}}}', /targets\.json: targets\.a: .*"ur"/],
    ["targets", '{"default_target": "wob"}', /default_target "wob" is not a target. Did you mean "web"\?/],
  ])("a bad %s.json names the place: %s", async ([name, text, message]) => {
    const space = workspace();
    space.write(`.reprise/${name}.json`, text);
    expect(await space.reprise("call", "status")).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});

describe("targets.json", () => {
  test("names targets, and the default among them", async () => {
    const space = workspace();
    space.write(".reprise/targets.json", {
      default_target: "lab",
      targets: { lab: { type: "sim", apps: labApp } },
    });
    const agent = await space.connect("--yolo");
    expect(await agent.look()).toContain('"Lab"');
    expect(await agent.look({ target: "sim" })).toContain('"Shop"');
    expect(await agent.ok("list_targets")).toMatch(/^- lab \(active\): connected \(390x844\)/);
    expect(await agent.ok("switch_target", { target: "sim" })).toBe("Switched active target to 'sim'");
    expect(await agent.look()).toContain('"Shop"');
  });

  test("of an untrusted project cannot attach to a browser", () => {
    const space = workspace();
    space.write(".reprise/targets.json", { targets: { mine: { type: "web", cdp: "http://127.0.0.1:1" } } });
    expect(() => setupOf(space, "mine")).toThrow(/sets cdp, but the project is not trusted/);
  });

  test("a browser opens only the schemes that the user allows", () => {
    const space = workspace();
    expect(() => setupOf(space, "web:file:///tmp/a.html")).toThrow(/opens only http and https/);
    space.env.REPRISE_URL_SCHEMES = "https, file";
    expect(setupOf(space, "web:file:///tmp/a.html").targets.start).toBe("web:file:///tmp/a.html");
  });
});
