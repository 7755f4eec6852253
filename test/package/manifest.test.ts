import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/workspace.js";
import { commandsIn, filled, planFor } from "./readme.js";
import { checkout, shell } from "./support.js";

const read = (name) => JSON.parse(readFileSync(join(checkout, name), "utf8"));

test("server.json names this package at this version, within the registry's limits", () => {
  const [{ name, version, mcpName }, server] = [read("package.json"), read("server.json")];
  expect(server).toMatchObject({
    name: mcpName,
    version,
    description: expect.stringMatching(/^.{1,100}$/),
    packages: [{ registryType: "npm", identifier: name, version, transport: { type: "stdio" } }],
  });
  expect(mcpName).toMatch(new RegExp(`^[a-zA-Z0-9.-]+/${name}$`));
});

test("a global install from git is refused, with the command that works", async () => {
  const url = "git+https://example.test/reprise.git";
  const { cwd, env } = workspace({ npm_config_global: "true", _PACOTE_NO_PREPARE_: url });
  expect(await shell(`node "${join(checkout, "scripts/prepare.js")}"`, { cwd, env })).toMatchObject({
    code: 1,
    output: expect.stringContaining(`npm install -g "./$(npm pack --silent ${url})"`),
  });
});

test("a README's commands are read from its shell blocks, and an unknown one is an error", () => {
  const markdown = '```sh\n# first\nreprise show last \\\n  --grep "a #1"  # why\n```\n\n```json\n{}\n```\n';
  expect(commandsIn(markdown)).toEqual(['reprise show last --grep "a #1"']);
  expect(() => planFor("make coffee")).toThrow("does not know: make coffee");
  expect(() => filled("reprise show <run>", {})).toThrow("what <run> stands for");
});
