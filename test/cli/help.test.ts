import { describe, expect, test } from "vitest";
import { suggestion } from "../../dist/model/suggest.js";
import { workspace } from "../support/workspace.js";

/** The names under the headings of a help text that list commands. */
function commandsIn(help) {
  const lists = help
    .split("\n\n")
    .filter((part) => /^(?!Usage|Arguments|(Global )?Options|Examples).*:\n/.test(part));
  return [...lists.join("\n").matchAll(/^ {2}([a-z]+)\b/gm)]
    .map(([, name]) => name)
    .filter((name) => name !== "help");
}

test("every command is listed under a job, and has examples that use its own flags", async () => {
  const space = workspace();
  const helps = new Map();
  async function read(words) {
    const { code, stdout } = await space.reprise(...words, "--help");
    expect(code).toBe(0);
    helps.set(["reprise", ...words].join(" "), stdout);
    for (const name of commandsIn(stdout)) await read([...words, name]);
  }
  await read([]);
  expect([...helps.keys()]).toContain("reprise run import maestro");
  expect(helps.get("reprise")).toMatch(/^Set up:\n {2}install [^]*^Test:\n[^]*^Other:\n {2}help /m);
  for (const [name, help] of helps) {
    expect(help, name).toContain("--debug");
    expect(help, `src/cli/help.ts needs an example of ${name}`).toContain(`Examples:\n  ${name}`);
    for (const [, example] of help.matchAll(/^ {2}(reprise .*)$/gm)) {
      const owner = [...helps.keys()].findLast((other) => `${example} `.startsWith(`${other} `));
      const [usage] = helps.get(owner).split("Examples:");
      for (const flag of example.match(/(?<= )--?[a-z][\w-]*/g) ?? [])
        expect(usage, example).toMatch(new RegExp(` ${flag}[ ,]`));
    }
  }
});

test.for([
  ["shwo last --failed", /no command "shwo". Did you mean "show"\?/],
  ["help exprot", /Did you mean "export"\?/],
  ["--target sim runs", /A command comes before its flags/],
  ["--json runs", /A command comes before its flags/],
  ["version", /Did you mean "--version"\?/],
  ["test --timeout 3000000", /seconds, up to 86400/],
  ["run acept", /Did you mean "accept"\? `reprise run --help`/],
  ["run import meastro flow.yaml", /Did you mean "maestro"\?/],
  ["daemon stauts", /Did you mean "status"\?/],
  ["--tagret sim", /Did you mean --target\?/],
  ["show last --faield", /Did you mean --failed\?/],
])("reprise %s is answered with what was meant", async ([words, message]) => {
  expect(await workspace().reprise(...words.split(" "))).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("a scenario's file may have a name like a command's", async () => {
  const space = workspace();
  space.write("acept", "version: 9\n");
  expect((await space.reprise("run", "acept")).stderr).not.toContain("no command");
});

describe("a suggestion", () => {
  const choices = ["mode", "model", "tap", "map", "runs", "run"];
  test.for([
    ["modle", "model"],
    ["tpa", "tap"],
    ["rnus", "runs"],
    ["TAP", "tap"],
    ["modell", "model"],
  ])("for %s is %s", ([written, meant]) => {
    expect(suggestion(written, choices)).toBe(` Did you mean "${meant}"?`);
  });

  test.for(["", "pat", "export"])("is not made for %j", (written) => {
    expect(suggestion(written, choices)).toBe("");
  });
});
