import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { discoverPlan, readSample, sampleAbove } from "../../src/runtime/plan/index.js";
import { corpus, hasCorpus } from "../support/needs.js";
import { workspace } from "../support/workspace.js";
import { fenced, firstEntry, flow, load, planOf } from "./support.js";

const chosen = (sample) =>
  sample.scenarios.filter(({ selected }) => selected).map(({ path }) => basename(path));

function withSample(session = "boot: { command: serve }", space = workspace(), name = "shop") {
  const lists = "scenarios: { must_pass: [pay.ios.yaml, cart.yaml], nice_to_pass: [look.yaml] }";
  space.write(`.mirroir/apps/${name}/SAMPLE.md`, fenced(`session:\n  ${session}\n  ${lists}`));
  for (const file of ["pay.ios", "cart", "look"]) space.write(`.mirroir/apps/${name}/${file}.yaml`, flow());
  const folder = join(space.cwd, ".mirroir/apps", name);
  return { ...space, folder, sample: (env = {}, set = "must_pass") => readSample(folder, { env, set }) };
}

describe("SAMPLE.md", () => {
  test("gives its boot with the defaults, and the scenarios of a set", () => {
    const { sample, folder } = withSample();
    expect(sample()).toMatchObject({ name: "shop", vars: { MIRROIR_SAMPLE_DIR: folder }, warnings: [] });
    expect(sample().boot).toEqual({
      command: "serve",
      cwd: folder,
      env: {},
      once: false,
      readyTimeoutSeconds: 60,
    });
    expect(["must_pass", "nice_to_pass", "all"].map((set) => chosen(sample({}, set)).length)).toEqual([
      2, 1, 3,
    ]);
  });

  test("fills variables after parsing, and lets none vanish", () => {
    const { sample } = withSample(
      'boot: { command: "serve ${WHAT}", env: { A: "a${GONE}", B: ${API_TOKEN} } }\n  boot_ready_port: ${PORT:-81}',
    );
    expect(() => sample()).toThrow(/SAMPLE.md:6: session.boot.command: WHAT is not set/);
    const { boot, warnings, secrets } = sample({ WHAT: '"${HOME}": #', API_TOKEN: "t0k" });
    expect(boot).toMatchObject({ command: 'serve "${HOME}": #', env: { A: "a", B: "t0k" }, readyPort: 81 });
    expect([warnings, secrets]).toEqual([[expect.stringMatching(/:6: .*GONE is not set/)], ["t0k"]]);
  });

  test("is the first yaml block, however the file was saved", () => {
    const space = withSample();
    const text =
      "````md\n```yaml\nno: 1\n```\n````\n~~~YML\nversion: 1\nsession: { boot: { command: é } }\n~~~\n```yaml\nx: [\n```";
    space.write(
      `${space.folder}/SAMPLE.md`,
      Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
    );
    expect(space.sample().boot.command).toBe("é");
  });

  test.each([
    ["# Nothing", /SAMPLE.md:1: It has no yaml block/],
    [
      fenced("session:\n  boot: { comand: x }"),
      /SAMPLE.md:6: session.boot.comand: unknown key. Did you mean "command"/,
    ],
    [
      fenced("session:\n  boot: { command: x }\n  scenarios: { must_pass: [no.yaml] }"),
      /:7: .*There is no .*no.yaml/,
    ],
  ])("refuses %j", (text, fault) => {
    const space = withSample();
    space.write(`${space.folder}/SAMPLE.md`, text);
    expect(() => space.sample()).toThrow(fault);
  });
});

describe("a plan", () => {
  test("is found from below, as is a scenario's sample", () => {
    const space = withSample();
    expect(() => discoverPlan(space.folder, space.user)).toThrow(
      `Add mirroir.yaml to ${join(space.cwd, ".mirroir")}`,
    );
    const path = space.write(".mirroir/mirroir.yaml", planOf());
    expect(discoverPlan(space.folder, space.user)).toBe(path);
    expect([sampleAbove(join(space.folder, "a/b.yaml")), sampleAbove(path)]).toEqual([
      space.folder,
      undefined,
    ]);
  });

  test("picks entries and their scenarios by the set, and one entry's fault stops no other", async () => {
    const space = withSample();
    space.write(
      ".mirroir/apps/plain/SAMPLE.md",
      fenced("session: { boot: { command: x }, scenarios: { must_pass: [../shop/cart.yaml] } }"),
    );
    const musts = planOf(
      "name: a, local: apps/shop",
      "name: b, local: apps/plain",
      "name: c, local: no",
      "name: d, skip: true",
    );
    space.write(
      ".mirroir/mirroir.yaml",
      `${musts}  nice_to_pass: [{ name: e, local: apps/plain }]\ndefault_set: all`,
    );
    const outcome = async (set) =>
      (await load(space, { set })).entries.map(({ state, sample, error }) =>
        sample ? chosen(sample).length : error ? "error" : state,
      );
    expect(await outcome("must_pass")).toEqual([2, 1, "error", "skipped", "unselected"]);
    expect(await outcome("nice_to_pass")).toEqual([1, "unselected", "error", "skipped", 1]);
    expect(await outcome(undefined)).toEqual([3, 1, "error", "skipped", 1]);
  });

  test("takes local overrides: maps merge, the rest replaces, and a stranger warns", async () => {
    const space = withSample();
    const entry =
      "name: shop, local: apps/shop, flows: [cart], vars: { A: a, B: b }, boot: { command: serve, env: { X: x } }";
    space.write(".mirroir/mirroir.yaml", `${planOf(entry)}env: { E: e, F: f }`);
    const change =
      "name: shop, flows: [pay], vars: { B: '${B:-2}-${A}' }, boot: { command: debug, env: { Y: y } }";
    space.write(".mirroir/mirroir.local.yaml", `${planOf(change, "name: shp")}env: { F: '2' }`);
    const { entries, warnings } = await load(space);
    expect(entries[0].sample).toMatchObject({ vars: { A: "a", B: "2-a" }, env: { E: "e", F: "2" } });
    expect(entries[0].sample.boot).toMatchObject({ command: "debug", env: { X: "x", Y: "y", E: "e" } });
    expect(chosen(entries[0].sample)).toEqual(["pay.ios.yaml"]);
    expect(warnings).toEqual([expect.stringMatching(/local.yaml:5: .*no entry "shp".*Did you mean "shop"/)]);
    expect(chosen((await firstEntry(space, { local: false })).sample)).toEqual(["cart.yaml"]);
    for (const [text, value] of [
      ["", "f"],
      ["# env:\n\n  # F: 3\n", "f"],
      ["env: { F: '3' }", "3"],
    ]) {
      space.write(".mirroir/mirroir.local.yaml", text);
      expect((await firstEntry(space)).sample.env.F).toBe(value);
    }
  });

  test.each([
    ["serve", 'command: "true", boot_ready_port: 9', { command: "serve", readyPort: undefined }, 0],
    [
      '"true"',
      'command: "up ${PORT}", boot_ready_port: ${PORT}',
      { command: "up 81", readyPort: 81, once: true },
      0,
    ],
    [
      "serve",
      "command: serve, timeout_s: 5, boot_ready_timeout_s: 7",
      { timeoutSeconds: 5, readyTimeoutSeconds: 7, once: false },
      0,
    ],
    ["serve", 'command: "other ${UNSET}"', { command: "serve" }, 2],
  ])("boots a sample with %s whose entry has %s", async (own, given, boot, warnings) => {
    const space = withSample(`boot: { command: ${own} }`);
    space.write(
      ".mirroir/mirroir.yaml",
      planOf(`name: s, local: apps/shop, vars: { PORT: 81 }, boot: { ${given} }`),
    );
    const { sample } = await firstEntry(space);
    expect(sample.boot).toMatchObject(boot);
    expect(sample.warnings).toHaveLength(warnings);
  });

  test.each([
    ["name: a", /:4: plan.must_pass.0: It names nothing to run/],
    ["name: a, local: x, archetypes: [p/a]", /:4: .*both local and archetypes/],
    ["name: a, archetypes: [p/a, p/b]", /archetypes.1: An entry takes one archetype/],
    ["name: a, archetypes: [chat]", /"chat" does not say where/],
    ["name: a, archetypes: [p/../../x]", /does not say where/],
    ["name: a, archetypes: [p/a@new]", /has no version after its @/],
    ["name: a, local: x, boot: { boot_ready_port: 0 }", /boot_ready_port: must be a whole number/],
    ["name: a, lokal: x", /plan.must_pass.0.lokal: unknown key. Did you mean "local"/],
  ])("is refused for { %s }", async (entry, fault) => {
    const space = workspace();
    space.write(".mirroir/mirroir.yaml", planOf(entry));
    await expect(load(space)).rejects.toThrow(fault);
  });

  test("refuses variables that hold one another without end in sight", async () => {
    const space = withSample();
    const vars = Array.from({ length: 40 }, (_, at) => `V${at}: "\${V${at + 1}:-}\${V${at + 1}:-}"`);
    space.write(".mirroir/mirroir.yaml", planOf(`name: s, local: apps/shop, vars: { ${vars.join(", ")} }`));
    expect((await firstEntry(space)).error).toMatch(/hold one another too many times/);
  });

  test.skipIf(!hasCorpus())("reads the trees of mirroir-run as they are", async () => {
    const top = join(corpus, "mirroir-run");
    const plan = await load(workspace(), { config: join(top, "fixtures/emitted"), writes: false });
    expect([plan.warnings, plan.entries[0].sample.warnings, chosen(plan.entries[0].sample).length]).toEqual([
      [],
      [],
      3,
    ]);
    const { boot } = readSample(join(top, "samples/web-fixture"), { env: {}, set: "all" });
    expect(boot).toMatchObject({
      once: true,
      readyPort: 18902,
      cwd: join(top, "samples/web-fixture/public"),
    });
  });
});
